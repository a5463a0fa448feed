"""What lasts from one search to the next for each engine: its backend, threads, cookies, health and rate limit."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from importlib import import_module

from internet_search.cache.cache import Cache, key_for
from internet_search.concurrency.deadline import Deadline
from internet_search.config.engine_registry import ENGINES
from internet_search.config.settings import Settings
from internet_search.engines.base import Backend
from internet_search.errors import InternetSearchError
from internet_search.search.cookies import EngineCookies
from internet_search.search.health import Health
from internet_search.search.rate_limit import NotAskedError, RateLimiter
from internet_search.telemetry.events import log_event

# This spares nearly every search of a healthy engine a write to the cache.
_SECONDS_BETWEEN_SUCCESS_RECORDS = 300


def load_backend(name: str, settings: Settings) -> Backend:
    backend: type[Backend] = getattr(import_module(f"internet_search.engines.{name}"), ENGINES[name].class_name)
    own = settings.of_engine(name)
    return backend(own.url, own.api_key, settings.user_agent, settings.contact)


class EngineState:
    """Blocks and quotas attach to the IP address, so health is kept in the cache, where all processes see it."""

    def __init__(self, name: str, settings: Settings, cache: Cache) -> None:
        self.name = name
        self.backend = backend = load_backend(name, settings)
        # With another URL or key, an engine has other blocks, quotas and answers.
        self.identity = key_for(name, backend.base_url, backend.key)
        # Each engine has its own threads, so that one which hangs holds up no other.
        self.pool = ThreadPoolExecutor(settings.max_workers, thread_name_prefix=f"internet-search-{name}")
        self.rate_limiter = RateLimiter(backend, settings.of_engine(name).rate, cache, key_for("rate", self.identity))
        self.cookies = EngineCookies(cache, key_for("cookies", self.identity))
        self._cache = cache

    def health(self, search_type: str) -> Health:
        return Health(**self._cache.state(self._health_key(search_type)))

    def claim_probe(self, search_type: str, seconds: float) -> bool:
        """Returns true to the one search, in any process, that may find out whether the engine has recovered."""
        claimed = False

        def claim(health: Health) -> Health:
            nonlocal claimed
            claimed = health.needs_probe(time.time())
            return health.while_probed(time.time(), seconds) if claimed else health

        self._change_health(search_type, claim)
        return claimed

    def release_probe(self, search_type: str, claimed_at: float) -> None:
        """Lets the next search probe the engine, after a probe that ended without an outcome."""
        self._change_health(
            search_type, lambda health: replace(health, until=0.0) if health.failed_at <= claimed_at else health
        )

    def record_success(self, search_type: str, asked_at: float) -> None:
        before = self.health(search_type)
        if before.failures or asked_at - before.answered_at > _SECONDS_BETWEEN_SUCCESS_RECORDS:
            self._change_health(search_type, lambda health: health.after_success(asked_at))
            if before.failures and not self.health(search_type).failures:
                log_event("engine_recovered", level=logging.INFO, engine=self.name)

    def record_failure(self, search_type: str, error: InternetSearchError, asked_at: float) -> float:
        """Returns the seconds for which the engine is now suspended or demoted."""
        self._change_health(search_type, lambda health: health.after_failure(error, asked_at, time.time()))
        health = self.health(search_type)
        seconds = max(0.0, health.until - time.time())
        event = "engine_suspended" if health.blocked else "engine_demoted"
        log_event(event, level=logging.INFO, engine=self.name, seconds=round(seconds), cause=str(error))
        return seconds

    def wait_for_turn(self, deadline: Deadline) -> None:
        """For a request that reads a page through this engine's API, and so counts against the same quota."""
        health, now = self.health("discussions"), time.time()
        if health.is_suspended(now):
            raise NotAskedError(f"It is suspended. {health.cause}", retry_after=health.until - now)
        self.rate_limiter.take_slot(deadline, on_wait=lambda seconds: None)

    def pause(self, seconds: float) -> None:
        self.rate_limiter.pause(seconds)

    def _health_key(self, search_type: str) -> str:
        return key_for("health", self.identity, search_type if self.backend.is_scraped else None)

    def _change_health(self, search_type: str, change: Callable[[Health], Health]) -> None:
        self._cache.update_state(self._health_key(search_type), lambda state: asdict(change(Health(**state))))


class EngineStates:
    """A client's engines. Each is loaded when a search first considers it."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings = settings
        self._cache = cache
        self._lock = threading.Lock()
        self._loaded: dict[str, EngineState] = {}

    def __getitem__(self, name: str) -> EngineState:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = EngineState(name, self._settings, self._cache)
            return self._loaded[name]

    def close(self) -> None:
        with self._lock:
            for engine in self._loaded.values():
                engine.pool.shutdown(wait=False, cancel_futures=True)
