"""The time limit of a call, which also carries its cancellation."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from types import TracebackType
from typing import Any, Self

from internet_search.errors import CancelledError, DeadlineError

# A wait of this share of a call's time is named as the reason why it ran out.
_QUEUED_SHARE = 0.25
_SHORTEST_CHECK_SECONDS = 0.05


class Deadline:
    """No timer runs. The caller waits inside a `with` block, and leaving it runs the callbacks that stop the work.

    The clock of a patient deadline stands still while it waits in one of our own queues. Its parent's runs on.
    """

    def __init__(
        self, seconds: float, parent: "Deadline | None" = None, *, since: float | None = None, is_patient: bool = False
    ) -> None:
        self.seconds = seconds
        self.began_at = time.monotonic() if since is None else since
        self.is_patient = is_patient
        # What the caller can do about running out of time.
        self.advice: str = parent.advice if parent else "Try again later."
        self._own_end = self.began_at + seconds
        self._parents_end: float = parent._end if parent else math.inf
        # The seconds of the waits that are over, and a function that gives those of the present one.
        self._queued: tuple[float, Callable[[], float]] = (0.0, float)
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._callbacks: list[Callable[[], None]] = []
        self._parent = parent
        if parent:
            if self._parents_end < self._own_end:
                self.seconds = parent.seconds
            parent.on_stop(self.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.stop()

    def child(self, seconds: float = math.inf, *, since: float | None = None, is_patient: bool = False) -> "Deadline":
        """A deadline that can be stopped on its own, and stops with this one. `since` is a monotonic time."""
        return Deadline(seconds, self, since=since, is_patient=is_patient)

    @property
    def remaining(self) -> float:
        return 0.0 if self._is_stopped else max(0.0, self._end - time.monotonic())

    @property
    def next_check(self) -> float:
        """How long a waiter may sleep. A clock that stands still just before its end must not make it spin."""
        remaining = self.remaining
        return max(remaining, _SHORTEST_CHECK_SECONDS) if remaining and self.is_patient else remaining

    @property
    def is_cancelled(self) -> bool:
        return self._is_stopped and time.monotonic() < self._end

    @property
    def error(self) -> DeadlineError:
        if self.is_cancelled:
            return CancelledError("The call was cancelled.")
        has_counted = not self.is_patient or self._end == self._parents_end
        if has_counted and (queued := self._seconds_queued()) > _QUEUED_SHARE * self.seconds:
            return DeadlineError(
                f"Time ran out after {queued:.1f} s were spent here, waiting for a turn behind other requests. "
                "Ask for this again."
            )
        return DeadlineError(f"No answer within {self.seconds:g} s. {self.advice}")

    @contextmanager
    def queueing(self, behind: "Deadline | None" = None) -> Iterator[None]:
        """Marks a wait in a queue of ours. A wait for another caller's work is one only while that work queues."""
        clock = behind._seconds_queued if behind else time.monotonic
        before, began_at = self._queued[0], clock()
        self._queued = (before, lambda: clock() - began_at)
        try:
            yield
        finally:
            self._queued = (before + clock() - began_at, float)

    def check(self) -> None:
        if not self.remaining:
            raise self.error

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(min(seconds, self.remaining))
        self.check()

    def wait_for(self, *futures: Future[Any]) -> None:
        """Return when one of the futures is done; raise if the deadline passes or is stopped first."""
        while not any(future.done() for future in futures):
            self.check()
            # A callback could not be taken off again, and would pile up on a future that many waits share.
            stopped: Future[None] = Future()
            wake = partial(stopped.set_result, None)
            self.on_stop(wake)
            wait([*futures, stopped], min(self.next_check, threading.TIMEOUT_MAX), FIRST_COMPLETED)
            self.forget(wake)

    def on_stop(self, callback: Callable[[], None]) -> None:
        with self._lock:
            if not self._stopped.is_set():
                self._callbacks.append(callback)
                return
        callback()

    def forget(self, callback: Callable[[], None]) -> None:
        with self._lock, suppress(ValueError):
            self._callbacks.remove(callback)

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()
        if self._parent:
            self._parent.forget(self.stop)

    @property
    def _is_stopped(self) -> bool:
        """Children are stopped one by one, and a slot that the first gives up must not start the work of the next."""
        return self._stopped.is_set() or (self._parent is not None and self._parent._is_stopped)

    @property
    def _end(self) -> float:
        return min(self._own_end + (self._seconds_queued() if self.is_patient else 0.0), self._parents_end)

    def _seconds_queued(self) -> float:
        before, present = self._queued
        return before + present()
