"""A thread pool in which no one host can take every worker."""

import threading
from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from internet_search.concurrency.single_flight import Task


class HostLimitedPool:
    """A task beyond its lane's width waits in that lane, where it holds no worker."""

    def __init__(self, workers: int, width: int) -> None:
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="internet-search-page")
        self._width = max(1, min(width, workers - 1))
        self._lock = threading.Lock()
        self._running: Counter[str] = Counter()
        self._waiting: defaultdict[str, deque[Task]] = defaultdict(deque)

    def submit(self, lane: str, task: Task) -> None:
        with self._lock:
            if self._running[lane] >= self._width:
                self._waiting[lane].append(task)
                return
            self._running[lane] += 1
        self._start(lane, task)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, lane: str, task: Task) -> None:
        # A closed pool refuses work, and closing has stopped the deadline of whoever waits for it.
        with suppress(RuntimeError):
            self._pool.submit(task).add_done_callback(lambda _: self._move_up(lane))

    def _move_up(self, lane: str) -> None:
        with self._lock:
            following = self._waiting[lane].popleft() if self._waiting[lane] else None
            if not following:
                self._running -= Counter([lane])
                del self._waiting[lane]
        if following:
            self._start(lane, following)
