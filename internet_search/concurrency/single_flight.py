"""Identical work that is under way is done once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from internet_search.concurrency.deadline import Deadline

T = TypeVar("T")
Task = Callable[[], None]

# Less time than this would only buy a second request that times out too.
_SECONDS_WORTH_A_TRY = 0.25


@dataclass
class _Flight(Generic[T]):
    deadline: Deadline
    outcome: Future[T] = field(default_factory=Future)
    was_cut_short: bool = False


@dataclass(frozen=True)
class SharedResult(Generic[T]):
    # Done when the work that was joined is.
    arrival: Future[T]
    wait: Callable[[], T]


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way: dict[Hashable, _Flight[T]] = {}

    def join(
        self,
        key: Hashable,
        deadline: Deadline,
        work: Callable[[], T],
        run: Callable[[Task], None] = lambda task: task(),
    ) -> SharedResult[T]:
        """Have `run` start the work unless it is under way.

        The work runs under the first caller's deadline. If that cuts it short, a caller with time left starts again.
        """
        mine: _Flight[T] = _Flight(deadline)
        with self._lock:
            flight = self._under_way.setdefault(key, mine)
        if flight is mine:
            run(lambda: self._fly(key, mine, work))

        def wait() -> T:
            deadline.wait_for(flight.outcome)
            if flight.was_cut_short and deadline.remaining > _SECONDS_WORTH_A_TRY:
                return self.join(key, deadline, work, run).wait()
            return flight.outcome.result()

        return SharedResult(flight.outcome, wait)

    def _fly(self, key: Hashable, flight: _Flight[T], work: Callable[[], T]) -> None:
        try:
            try:
                result = work()
            finally:
                flight.was_cut_short = not flight.deadline.remaining
                with self._lock:
                    del self._under_way[key]
        except Exception as error:  # noqa: BLE001
            flight.outcome.set_exception(error)
        else:
            flight.outcome.set_result(result)
