"""An engine as this process knows it: its backend, its threads, and the health and pace that all processes share."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

from internet_search.cache.cache import Cache, key_for
from internet_search.config.settings import Settings
from internet_search.engines.base import Backend
from internet_search.errors import InternetSearchError
from internet_search.search.health import Health
from internet_search.search.pacing import Pace


class Engine:
    def __init__(self, backend: Backend, settings: Settings, cache: Cache) -> None:
        self.backend = backend
        self.name = backend.name
        # Another address or key is another engine, as far as blocks, quotas and answers go.
        self.identity = key_for(backend.name, backend.base_url, backend.key)
        # A pool of its own, so that an engine which hangs holds up no other.
        self.pool = ThreadPoolExecutor(settings.max_workers, thread_name_prefix=f"internet-search-{self.name}")
        self._cache = cache
        self._chosen_rate: float | None = getattr(settings, f"{self.name}_rate")
        self._pace_key = key_for("pace", self.identity)

    def health(self, search_type: str) -> Health:
        return Health(**self._cache.state(self._health_key(search_type)))

    def claim_probe(self, search_type: str, seconds: float) -> bool:
        """True for the one search, in any process, that may find out whether the engine has recovered."""
        claimed = False

        def claim(health: Health) -> Health:
            nonlocal claimed
            claimed = health.needs_probe(time.time())
            return health.while_probed(time.time(), seconds) if claimed else health

        self._change_health(search_type, claim)
        return claimed

    def release_probe(self, search_type: str, claimed_at: float) -> None:
        """For a probe that ended without telling anything."""
        self._change_health(
            search_type, lambda health: replace(health, until=0.0) if health.failed_at <= claimed_at else health
        )

    def record_success(self, search_type: str, asked_at: float) -> None:
        if self.health(search_type).failures:
            self._change_health(search_type, lambda health: health.after_success(asked_at))

    def record_failure(self, search_type: str, error: InternetSearchError, asked_at: float) -> None:
        self._change_health(search_type, lambda health: health.after_failure(error, asked_at, time.time()))

    def take_turn(self, patience: float) -> float:
        """The seconds until the next free turn, which is reserved unless that is longer than `patience`."""
        pace = Pace(**self._cache.state(self._pace_key))
        wait = pace.wait(self._rate(pace), time.time())
        if wait > patience or not self._rate(pace):
            return wait

        def reserve(pace: Pace) -> Pace:
            nonlocal wait
            now = time.time()
            wait = pace.wait(self._rate(pace), now)
            return pace if wait > patience else pace.with_turn_at(now + wait)

        self._change_pace(reserve)
        return wait

    def hold(self, seconds: float) -> None:
        """Make every process honour a `Retry-After`."""
        self._change_pace(lambda pace: pace.held(time.time() + seconds))

    def learn_rate(self, rate: float) -> None:
        if Pace(**self._cache.state(self._pace_key)).advertised_rate != rate:
            self._change_pace(lambda pace: replace(pace, advertised_rate=rate))

    def _rate(self, pace: Pace) -> float:
        if self._chosen_rate is not None:
            return self._chosen_rate
        return pace.advertised_rate or self.backend.requests_per_second

    def _health_key(self, search_type: str) -> str:
        return key_for("health", self.identity, search_type if self.backend.blocks_by_type else None)

    def _change_health(self, search_type: str, change: Callable[[Health], Health]) -> None:
        self._cache.update_state(self._health_key(search_type), lambda state: asdict(change(Health(**state))))

    def _change_pace(self, change: Callable[[Pace], Pace]) -> None:
        self._cache.update_state(self._pace_key, lambda state: asdict(change(Pace(**state))))
