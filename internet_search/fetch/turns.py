"""Taking turns at work that only computes.

The interpreter runs one thread at a time, so more readers at once finish no sooner. They only hold more memory, and
starve the threads that serve cache hits and the protocol.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from internet_search.concurrency.deadline import Deadline

LARGE_SIZE = 1_000_000


class Turns:
    """Large jobs have a line of their own, so that ordinary pages do not wait behind them."""

    def __init__(self) -> None:
        self._large = threading.Semaphore(1)
        self._ordinary = threading.Semaphore(2)

    @contextmanager
    def take(self, size: int, deadline: Deadline) -> Iterator[None]:
        line = self._large if size > LARGE_SIZE else self._ordinary
        if not line.acquire(timeout=deadline.remaining):
            raise deadline.error
        try:
            deadline.check()
            yield
        finally:
            line.release()
