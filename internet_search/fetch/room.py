"""A bound on the memory that large downloads hold together, however many workers there are."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from internet_search.concurrency.deadline import Deadline

_FREE_BYTES = 1_000_000
_SHARED_BYTES = 6_000_000


class Room:
    """Past their first megabyte, bodies share a budget. When it is spent, one goes on outside it and others pause."""

    def __init__(self) -> None:
        self._freed = threading.Condition()
        self._held: dict[object, int] = {}
        self._goes_on: object = None

    @contextmanager
    def lease(self, deadline: Deadline) -> Iterator[Callable[[int], None]]:
        """Gives a function to tell the body's size so far. It returns when there is room for that."""
        holder = object()

        def grow_to(size: int) -> None:
            if size > _FREE_BYTES:
                self._grow(holder, size - _FREE_BYTES, deadline)

        try:
            yield grow_to
        finally:
            with self._freed:
                if self._held.pop(holder, None):
                    self._goes_on = None if self._goes_on is holder else self._goes_on
                    self._freed.notify_all()

    def _grow(self, holder: object, size: int, deadline: Deadline) -> None:
        with self._freed:
            self._held[holder] = size
            while self._goes_on is not holder and self._shared_bytes() > _SHARED_BYTES:
                if self._goes_on is None:
                    self._goes_on = holder
                else:
                    # Short waits, because a cancellation does not wake this condition.
                    self._freed.wait(min(deadline.remaining, 0.25))
                    deadline.check()

    def _shared_bytes(self) -> int:
        return sum(size for holder, size in self._held.items() if holder is not self._goes_on)
