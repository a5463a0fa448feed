"""Stops work on a text soon after its call has run out of time or been cancelled."""

import math
import time
from collections.abc import Callable

SecondsLeft = Callable[[], float]
# Every loop whose length a page controls calls this, and it raises OutOfTimeError.
Watch = Callable[[], None]

# A call that is out of time still returns what it has, and this much CPU is enough to search most pages.
_GRACE_SECONDS = 0.3


class OutOfTimeError(Exception):
    pass


def unlimited() -> float:
    return math.inf


def unwatched() -> None:
    pass


def share_of(seconds_left: SecondsLeft, share: float) -> SecondsLeft:
    kept = seconds_left() * (1 - share) if share < 1 else 0
    return lambda: max(seconds_left() - kept, 0)


def watching(seconds_left: SecondsLeft) -> Watch:
    """For use in one thread, whose own CPU time is counted."""
    stop_at = math.inf

    def watch() -> None:
        nonlocal stop_at
        if seconds_left() <= 0:
            stop_at = min(stop_at, time.thread_time() + _GRACE_SECONDS)
            if time.thread_time() > stop_at:
                raise OutOfTimeError

    return watch
