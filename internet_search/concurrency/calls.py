"""What the server, the command or an async caller shares with the blocking call that it makes."""

import math
import random
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from internet_search.concurrency.deadline import Deadline


@dataclass(frozen=True)
class Call:
    """`progress` is told how many pages have been read, and of how many. Stopping `cancellation` cancels the call."""

    progress: Callable[[int, int], None] = lambda done, total: None
    # Is told the size of each piece that is downloaded, from the threads that download.
    received: Callable[[int], None] = lambda size: None
    # Runs before any work that needs the network. A server makes the call wait there while its process is busy.
    wait_for_turn: Callable[[Deadline, float], None] = lambda deadline, later_wait: None
    cancellation: Deadline = field(default_factory=lambda: Deadline(math.inf))
    id: str = field(default_factory=lambda: f"{random.getrandbits(64):016x}")
    # A tool call's limit on the JSON of its result, or 0.
    max_result_bytes: int = 0


# A context variable keeps these out of the public methods' arguments.
current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)
