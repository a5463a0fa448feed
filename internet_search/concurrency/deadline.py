"""The time limit of a call, which also carries its cancellation."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from types import TracebackType
from typing import Any, Self

from internet_search.errors import CancelledError, DeadlineError


class Deadline:
    """No timer runs. The caller waits inside a `with` block, and leaving it runs the callbacks that stop the work."""

    def __init__(self, seconds: float, parent: "Deadline | None" = None, *, since: float | None = None) -> None:
        self.seconds = seconds
        self.began_at = time.monotonic() if since is None else since
        self._ends_at: float = self.began_at + seconds
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._callbacks: list[Callable[[], None]] = []
        self._parent = parent
        if parent:
            if parent._ends_at < self._ends_at:
                self.seconds, self._ends_at = parent.seconds, parent._ends_at
            parent.on_stop(self.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.stop()

    def child(self, seconds: float = float("inf"), *, since: float | None = None) -> "Deadline":
        """A deadline that can be stopped on its own, and stops with this one. `since` is a monotonic time."""
        return Deadline(seconds, self, since=since)

    @property
    def remaining(self) -> float:
        return 0.0 if self._stopped.is_set() else max(0.0, self._ends_at - time.monotonic())

    @property
    def error(self) -> DeadlineError:
        if time.monotonic() < self._ends_at and self._stopped.is_set():
            return CancelledError("The call was cancelled.")
        return DeadlineError(f"No answer within {self.seconds:g} s. Try again later, or allow more time.")

    def check(self) -> None:
        if not self.remaining:
            raise self.error

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(min(seconds, self.remaining))
        self.check()

    def wait_for(self, *futures: Future[Any]) -> None:
        """Return when one of the futures is done; raise if the deadline passes or is stopped first."""
        if not any(future.done() for future in futures):
            # A callback could not be taken off again, and would pile up on a future that many waits share.
            stopped: Future[None] = Future()
            wake = partial(stopped.set_result, None)
            self.on_stop(wake)
            wait([*futures, stopped], self.remaining, FIRST_COMPLETED)
            self.forget(wake)
        if not any(future.done() for future in futures):
            raise self.error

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
