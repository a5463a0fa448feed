"""Threads, locks and sockets do not survive a fork, so each process needs its own."""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """A forked child makes a new value. It keeps the parent's untouched, since closing that could harm the parent."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._values = {os.getpid(): make()}

    def get(self) -> T:
        pid = os.getpid()
        return self._values.get(pid) or self._values.setdefault(pid, self._make())
