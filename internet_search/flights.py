"""Identical work that is under way is done once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

from internet_search.deadline import Deadline
from internet_search.errors import CancelledError

T = TypeVar("T")

# Less time than this would only buy a second request that times out too.
_SECONDS_WORTH_A_TRY = 0.25


class Flights(Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way: dict[Hashable, tuple[Future[T], Deadline]] = {}

    def share(self, key: Hashable, deadline: Deadline, work: Callable[[], T]) -> T:
        """The first caller does the work. If its own deadline cuts that short, one who has time left takes over."""
        while True:
            with self._lock:
                future, leader = self._under_way.setdefault(key, (Future(), deadline))
            if leader is deadline:
                return self._lead(key, future, deadline, work)
            try:
                return deadline.wait_for(future)
            except CancelledError:
                if deadline.remaining < _SECONDS_WORTH_A_TRY:
                    deadline.sleep(_SECONDS_WORTH_A_TRY)

    def _lead(self, key: Hashable, future: Future[T], deadline: Deadline, work: Callable[[], T]) -> T:
        outcome: Future[T] = Future()
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001
            outcome.set_exception(error)
        finally:
            with self._lock:
                del self._under_way[key]
            if not outcome.done() or not deadline.remaining:
                future.set_exception(CancelledError("The call that was doing this work ended."))
            elif failure := outcome.exception():
                future.set_exception(failure)
            else:
                future.set_result(outcome.result())
        return outcome.result()
