"""Single flight: callers who ask for the same thing at the same time share one piece of work."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from internet_search.concurrency.deadline import Deadline
from internet_search.telemetry.events import log_event

T = TypeVar("T")
Task = Callable[[], None]

# Less time than this would only buy a second request that times out too.
_SECONDS_WORTH_A_TRY = 0.25


@dataclass
class _Flight(Generic[T]):
    deadline: Deadline
    outcome: Future[T] = field(default_factory=Future)
    ran_out_of_time: bool = False


@dataclass(frozen=True)
class SharedResult(Generic[T]):
    """`wait` gives the result. `arrival` is done once the shared work has ended."""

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
        run: Callable[[Task], object] = lambda task: task(),
        is_whole: Callable[[T], bool] = lambda result: True,
    ) -> SharedResult[T]:
        """Has `run` start the work, unless it is under way.

        The work runs under the first caller's deadline. If it runs out of time, or its result is not whole, a caller
        who joined it and has time left starts again.
        """
        mine: _Flight[T] = _Flight(deadline)
        with self._lock:
            flight = self._under_way.setdefault(key, mine)
        if flight is mine:
            run(lambda: self._run(key, mine, work))
        else:
            log_event("cache", decision="joined an identical call")

        def wait() -> T:
            deadline.wait_for(flight.outcome)
            may_start_again = flight is not mine and deadline.remaining > _SECONDS_WORTH_A_TRY
            if may_start_again and (flight.ran_out_of_time or not is_whole(flight.outcome.result())):
                return self.join(key, deadline, work, run, is_whole).wait()
            return flight.outcome.result()

        return SharedResult(flight.outcome, wait)

    def _run(self, key: Hashable, flight: _Flight[T], work: Callable[[], T]) -> None:
        try:
            try:
                result = work()
            finally:
                flight.ran_out_of_time = not flight.deadline.remaining
                with self._lock:
                    del self._under_way[key]
        except Exception as error:  # noqa: BLE001
            flight.outcome.set_exception(error)
        else:
            flight.outcome.set_result(result)
