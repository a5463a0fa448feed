"""Starts a server's calls no faster than its own process can work on them.

All threads share the GIL, and each system call gives it up. If every call starts at once, each of its steps waits
behind all the others, and so does the event loop. No deadline can cut that wait short. Here calls wait in one line
instead, where the wait can be measured, and a call that would wait too long is refused.
"""

import time
from contextlib import suppress

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import turn_or_refusal
from internet_search.concurrency.slots import Slots
from internet_search.errors import DeadlineError

# A call needs the GIL a few hundred times. Starting one every so many turns leaves several calls competing for it.
_MAX_TURNS = 30
# Getting the GIL back this quickly, this many times in a row, shows that no other thread wants it.
_QUICK_SECONDS = 0.0005
_QUICK_TURNS = 3


class Pacer:
    def __init__(self) -> None:
        self._line = Slots(1)

    def wait_for_turn(self, deadline: Deadline, later_wait: float) -> None:
        """Raises `RateLimitedError` if the line is too long, or proves to be. A cancelled call goes on, and ends."""
        with suppress(DeadlineError), turn_or_refusal(self._line, deadline, later_wait):
            _let_other_threads_run(deadline)


def _let_other_threads_run(deadline: Deadline) -> None:
    quick_turns = 0
    for _ in range(_MAX_TURNS):
        began_at = time.perf_counter()
        time.sleep(0)
        quick_turns = quick_turns + 1 if time.perf_counter() - began_at < _QUICK_SECONDS else 0
        if quick_turns == _QUICK_TURNS or not deadline.remaining:
            return
