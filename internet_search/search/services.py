"""What all the searches of one client share."""

import math

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from internet_search.engines.base import Backend
from internet_search.net.impersonate import BrowserTLSAdapter
from internet_search.net.retry import RetryPolicy
from internet_search.net.session import Session
from internet_search.search.engine_state import EngineStates
from internet_search.telemetry.metrics import Metrics

# This is several times the largest page of results that we know of.
_REPLY_BYTES = 3_000_000


class SearchServices:
    def __init__(self, settings: Settings, cache: Cache, metrics: Metrics) -> None:
        self.engines = EngineStates(settings, cache)
        self.retries = RetryPolicy(settings.max_retries, settings.backoff_base)
        self.metrics = metrics
        # The seconds of silence after which the next engine is asked as well.
        self.hedge_after = settings.hedge_after or math.inf
        # A background probe allows more time than that, so that an engine which is merely slow can recover.
        self.probe_seconds = min(2 * self.hedge_after, settings.search_timeout / 3)
        # A background probe can outlast its search. Closing the client stops this deadline, and so the probes.
        self.lifetime = Deadline(math.inf)
        connections = settings.max_workers
        browser_tls = BrowserTLSAdapter(max_bytes=_REPLY_BYTES, connections_per_host=connections)
        self._api_session, self._scraping_session = (
            Session(cache, None, max_bytes=_REPLY_BYTES, connections_per_host=connections, adapter=adapter)
            for adapter in (None, browser_tls)
        )

    def session_for(self, backend: Backend) -> Session:
        return self._scraping_session if backend.is_scraped else self._api_session

    def close(self) -> None:
        self.lifetime.stop()
        self.engines.close()
        self._api_session.close()
        self._scraping_session.close()
