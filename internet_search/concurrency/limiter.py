"""The bound on calls that wait for the network. Calls that the cache answers never come here."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from internet_search.config.settings import PREFIX, Settings
from internet_search.errors import RateLimitedError


class CallLimiter:
    def __init__(self, settings: Settings) -> None:
        self._most = settings.max_workers + settings.max_queue
        # What one slow site cannot use of the workers stays free for the others.
        self._most_for_a_host = min(settings.max_per_host, settings.max_workers) + settings.max_queue
        self._lock = threading.Lock()
        self._admitted: Counter[str | None] = Counter()

    @contextmanager
    def admit(self, host: str | None = None) -> Iterator[None]:
        with self._lock:
            if self._admitted.total() >= self._most or (host and self._admitted[host] >= self._most_for_a_host):
                raise RateLimitedError(
                    f"Too many calls are waiting here. Try again in a second, or raise {PREFIX}MAX_QUEUE.",
                    retry_after=1,
                )
            self._admitted[host] += 1
        try:
            yield
        finally:
            with self._lock:
                self._admitted -= Counter([host])
