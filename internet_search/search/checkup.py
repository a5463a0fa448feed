"""Asks each engine once for each search type, whatever its health, for the doctor."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.config.search_arguments import search_request
from internet_search.config.settings import Settings
from internet_search.errors import InternetSearchError, ParseError
from internet_search.search.attempt import Attempt, NotAskedError
from internet_search.search.engine import Engine
from internet_search.search.harvest import Goal
from internet_search.search.searcher import Searcher
from internet_search.search.sites import SiteFilter, query_for
from internet_search.telemetry.metrics import Metrics


@dataclass(frozen=True)
class Finding:
    engine: str
    search_type: str
    # "ok", "empty", "off", or an error type.
    outcome: str
    detail: str
    latency_ms: int | None = None
    unreadable_reply: bytes | None = None


class Checkup:
    def __init__(self, settings: Settings, query: str) -> None:
        self._settings = replace(settings, cache_ttl=0, max_retries=0, hedge_after=0)
        self._request = search_request(settings.default_region, query=query)
        self.cache = Cache(self._settings)
        self._searcher = Searcher(self._settings, self.cache, CallLimiter(self._settings), Metrics())
        self._lifetime = Deadline(math.inf)

    def run(self) -> list[Finding]:
        engines = [self._searcher.engines[name] for name in self._settings.search_engines or self._searcher.engines]
        with ThreadPoolExecutor(len(engines)) as pool, self._lifetime:
            findings = [finding for each in pool.map(self._examine, engines) for finding in each]
        self._searcher.close()
        return findings

    def _examine(self, engine: Engine) -> list[Finding]:
        if setting := engine.backend.missing_setting():
            return [Finding(engine.name, "all", "off", f"Set {setting} to switch it on.")]
        return [self._ask(engine, kind) for kind, depth in engine.backend.reach._asdict().items() if depth]

    def _ask(self, engine: Engine, search_type: str) -> Finding:
        query = query_for(replace(self._request, search_type=search_type), SiteFilter())
        changed = threading.Event()
        with self._lifetime.child(self._settings.search_timeout) as deadline:
            deadline.on_stop(changed.set)
            attempt = Attempt(engine, Goal(query, SiteFilter(), 0, 1), self._searcher.means, deadline, changed.set)
            while not attempt.finished and deadline.remaining:
                changed.clear()
                if attempt.expects_to_go_at is not None:
                    attempt.proceed()
                changed.wait(0 if attempt.finished else deadline.remaining)
        latency = round(1000 * (time.time() - attempt.asked_at)) if attempt.asked_at else None
        error = attempt.error if attempt.finished else deadline.error
        if attempt.asked_at and error is None:
            engine.record_success(search_type, attempt.asked_at)
        elif attempt.asked_at and error and not isinstance(error, NotAskedError):
            engine.record_failure(search_type, error, attempt.asked_at)
        if error is None:
            count = len(attempt.harvest.hits)
            return Finding(engine.name, search_type, "ok" if count else "empty", f"{count} results.", latency)
        reply = attempt.last_reply.body if attempt.last_reply and isinstance(error, ParseError) else None
        return Finding(engine.name, search_type, error.error_type, _advice(engine, search_type, error), latency, reply)


def _advice(engine: Engine, search_type: str, error: InternetSearchError) -> str:
    health, now = engine.health(search_type), time.time()
    if health.is_resting(now):
        return f"{error} It rests for {health.until - now:.0f} s. Wait, or add an engine with a key or of your own."
    return f"{error} Searches ask the other engines first until it recovers."
