"""A thread pool in which no one key, such as a slow host, can take every worker."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from internet_search.deadline import Deadline

T = TypeVar("T")


class Lanes:
    """Work beyond a lane's width waits in that lane, where it holds no worker."""

    def __init__(self, workers: int, width: int) -> None:
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="internet-search-page")
        self._width = max(1, min(width, workers - 1))
        self._lock = threading.Lock()
        self._running: Counter[str] = Counter()
        self._waiting: defaultdict[str, deque[Callable[[], None]]] = defaultdict(deque)

    def submit(self, lane: str, work: Callable[[], T], deadline: Deadline) -> Future[T]:
        future: Future[T] = Future()
        task = partial(self._run, lane, work, deadline, future)
        with self._lock:
            if self._running[lane] >= self._width:
                self._waiting[lane].append(task)
                return future
            self._running[lane] += 1
        self._start(task)
        return future

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, task: Callable[[], None]) -> None:
        # A closed pool refuses work, and closing has stopped the deadline of whoever waits for it.
        with suppress(RuntimeError):
            self._pool.submit(task)

    def _run(self, lane: str, work: Callable[[], Any], deadline: Deadline, future: Future[Any]) -> None:
        try:
            deadline.check()
            future.set_result(work())
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)
        with self._lock:
            following = self._waiting[lane].popleft() if self._waiting[lane] else None
            if not following:
                self._running -= Counter([lane])
                del self._waiting[lane]
        if following:
            self._start(following)
