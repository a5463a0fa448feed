"""What the server, the command or an async caller shares with the blocking call that it makes."""

import math
import random
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from internet_search.concurrency.deadline import Deadline
from internet_search.models import PageContent

Progress = Callable[[int, int], None]
# Takes pages, for each a function that cuts it again to a `max_chars`, and one that makes the response of them.
Fit = Callable[
    [list[PageContent], list[Callable[[int], PageContent]], Callable[[list[PageContent]], object]], list[PageContent]
]


@dataclass(frozen=True)
class Call:
    """`progress` is told how many pages have been read, and of how many. Stopping `cancellation` cancels the call."""

    progress: Progress = lambda done, total: None
    # Is told the size of each piece that is downloaded, from the threads that download.
    received: Callable[[int], None] = lambda size: None
    # Runs before any work that needs the network. A server makes the call wait there while its process is busy.
    wait_for_turn: Callable[[Deadline, float], None] = lambda deadline, later_wait: None
    cancellation: Deadline = field(default_factory=lambda: Deadline(math.inf))
    id: str = field(default_factory=lambda: f"{random.getrandbits(64):016x}")
    # A model's call has one deadline, which it cannot change.
    is_models: bool = False
    # Shortens pages until the response that is made of them fits a tool's limit.
    fit: Fit | None = None


# A context variable keeps these out of the public methods' arguments.
current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)
