"""A search from start to finish: the cache, a shared flight, the race, and a stale answer if all else fails."""

import math
import time
from dataclasses import replace

from internet_search.cache.cache import Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.search_arguments import SearchRequest
from internet_search.config.settings import Settings
from internet_search.core.version import __version__
from internet_search.engines.registry import backends_for
from internet_search.errors import DeadlineError
from internet_search.net.retry import RetryPolicy
from internet_search.net.session import Session
from internet_search.search.answer import Answer, answer_of, without_results
from internet_search.search.attempt import Means
from internet_search.search.engine import Engine
from internet_search.search.harvest import Goal
from internet_search.search.lineup import Lineup, line_up
from internet_search.search.race import Race
from internet_search.search.sites import SiteFilter, query_for
from internet_search.telemetry.metrics import Metrics

_STALE_SECONDS = 24 * 3600
# Several times the largest page of results known.
_REPLY_BYTES = 3_000_000


class Searcher:
    def __init__(self, settings: Settings, cache: Cache, admission: CallLimiter, metrics: Metrics) -> None:
        self.engines = {name: Engine(backend, settings, cache) for name, backend in backends_for(settings).items()}
        self.means = Means(
            Session(cache, None, max_bytes=_REPLY_BYTES, connections_per_host=settings.max_workers),
            RetryPolicy(settings.max_retries, settings.backoff_base),
            metrics,
            settings.hedge_after or math.inf,
        )
        self._chosen_engines = settings.search_engines
        self._cache = cache
        self._admission = admission
        self._flights: SingleFlight[Answer] = SingleFlight()

    def search(self, request: SearchRequest, deadline: Deadline) -> Answer:
        sites = SiteFilter.of(request)
        query = query_for(request, sites)
        lineup = line_up(self.engines, request.engines or self._chosen_engines, query, request.offset)
        goal = Goal(query, sites, request.offset, request.max_results)
        if request.merge:
            goal = replace(goal, offset=0, count=request.offset + request.max_results)
        engines = [engine.identity for engine in lineup.engines]
        key = key_for(__version__, query, request.offset, request.merge, engines)
        if not (answer := self._cached(key, request)):
            with self._admission.admit():
                ticket = self._flights.join(
                    (key, request.max_results, lineup.last_resort),
                    deadline,
                    lambda: self._cached(key, request) or self._ask(key, request, lineup, goal, deadline),
                )
                try:
                    answer = ticket.wait()
                except DeadlineError as error:
                    answer = self._stale(key, Answer()) or Answer(error=error)
        return replace(answer, warnings=list(dict.fromkeys([*lineup.warnings, *answer.warnings])))

    def close(self) -> None:
        for engine in self.engines.values():
            engine.pool.shutdown(wait=False, cancel_futures=True)
        self.means.session.close()

    def _cached(self, key: str, request: SearchRequest) -> Answer | None:
        entry = self._cache.get(EntryKind.ANSWERS, key)
        answer = Answer.from_json(entry.value) if entry else None
        return answer if answer and (answer.exhausted or len(answer.hits) >= request.max_results) else None

    def _ask(self, key: str, request: SearchRequest, lineup: Lineup, goal: Goal, deadline: Deadline) -> Answer:
        race = Race(lineup.engines, lineup.last_resort, goal, self.means, deadline, all_at_once=request.merge)
        race.run()
        answer = answer_of(race, request, goal.query)
        if answer.given_at is not None:
            self._cache.put(EntryKind.ANSWERS, key, Entry(answer.given_at, answer.to_json()), grace=_STALE_SECONDS)
        if any(attempt.succeeded or attempt.harvest.hits for attempt in race.attempts):
            return answer
        return self._stale(key, without_results(race)) or answer

    def _stale(self, key: str, instead_of: Answer) -> Answer | None:
        entry = self._cache.get(EntryKind.ANSWERS, key, grace=max(0.0, _STALE_SECONDS - self._cache.ttl))
        if not entry or not (stale := Answer.from_json(entry.value)).hits:
            return None
        notice = f"Every engine failed, so this is a stale answer from {_age(time.time() - entry.saved_at)} ago."
        return replace(stale, tried=instead_of.tried, warnings=[notice, *instead_of.warnings, *stale.warnings])


def _age(seconds: float) -> str:
    size, unit = (3600, "hours") if seconds >= 7200 else (60, "minutes") if seconds >= 120 else (1, "s")
    return f"{seconds / size:.0f} {unit}"
