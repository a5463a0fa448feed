"""Single flight: callers who ask for the same thing at the same time share one piece of work."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from internet_search.concurrency.deadline import Deadline
from internet_search.telemetry.events import log_event

T = TypeVar("T")

# Less time than this would only buy a second request that times out too.
_SECONDS_WORTH_A_TRY = 0.25


@dataclass
class _Flight(Generic[T]):
    deadline: Deadline
    outcome: Future[T] = field(default_factory=Future)
    ran_out_of_time: bool = False


class SingleFlight(Generic[T]):
    """The work runs in the first caller's thread, under its deadline.

    If it runs out of time, or its result is not enough, a caller who joined it and has time left starts again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way: dict[Hashable, _Flight[T]] = {}

    def run(
        self, key: Hashable, deadline: Deadline, work: Callable[[], T], is_enough: Callable[[T], bool] = lambda _: True
    ) -> T:
        with self.share(key, deadline, work, is_enough) as result:
            return result

    @contextmanager
    def share(
        self, key: Hashable, deadline: Deadline, work: Callable[[], T], is_enough: Callable[[T], bool] = lambda _: True
    ) -> Iterator[T]:
        """Latecomers get the result for as long as the first caller is in this block, such as until it is cached."""
        mine: _Flight[T] = _Flight(deadline)
        try:
            while (flight := self._join(key, mine)) is not mine:
                log_event("cache", decision="joined an identical call")
                with deadline.queueing(behind=flight.deadline):
                    deadline.wait_for(flight.outcome)
                falls_short = flight.ran_out_of_time or not is_enough(flight.outcome.result())
                if not falls_short or deadline.remaining <= _SECONDS_WORTH_A_TRY:
                    break
                self._end(key, flight)
            else:
                _fly(mine, work)
            yield flight.outcome.result()
        finally:
            self._end(key, mine)

    def _join(self, key: Hashable, mine: _Flight[T]) -> _Flight[T]:
        with self._lock:
            return self._under_way.setdefault(key, mine)

    def _end(self, key: Hashable, flight: _Flight[T]) -> None:
        with self._lock:
            if self._under_way.get(key) is flight:
                del self._under_way[key]


def _fly(flight: _Flight[T], work: Callable[[], T]) -> None:
    try:
        try:
            result = work()
        finally:
            flight.ran_out_of_time = not flight.deadline.remaining
    except Exception as error:  # noqa: BLE001
        flight.outcome.set_exception(error)
    else:
        flight.outcome.set_result(result)
