"""What the scheduler knows about one engine's part in a search, and the events from which it learns that.

The events are all that an attempt's thread shares with the scheduler's.
"""

import math
from dataclasses import dataclass, field

from internet_search.core.wire import Reply
from internet_search.errors import InternetSearchError
from internet_search.search.engine_state import EngineState
from internet_search.search.results import EngineResults


@dataclass(frozen=True)
class Waiting:
    """The attempt expects to wait this long for the engine's rate limit or, after an `error`, for a retry."""

    seconds: float
    error: InternetSearchError | None = None


@dataclass(frozen=True)
class Sent:
    """A request left at this time on the wall clock, which processes share."""

    at: float


@dataclass(frozen=True)
class PageRead:
    """`results` include those of earlier pages. `received_at` is earlier than now if the reply came from the cache."""

    results: EngineResults
    received_at: float


@dataclass(frozen=True)
class Failed:
    """The attempt gave up. `reply` is the reply that made it fail, if there was one."""

    error: InternetSearchError
    reply: Reply | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Done:
    """The engine gave enough results, or all that it has."""


Event = Waiting | Sent | PageRead | Failed | Done


@dataclass(eq=False)
class Progress:
    engine: EngineState
    started: bool = False
    finished: bool = False
    was_demoted: bool = False
    results: EngineResults = field(default_factory=EngineResults)
    # The latest failure, which a retry can still clear, and the reply that caused it.
    error: InternetSearchError | None = None
    failed_reply: Reply | None = None
    # Times on the wall clock: when the last request was sent, the oldest reply arrived, and a probe was claimed.
    asked_at: float | None = None
    replied_at: float = math.inf
    probe_claimed_at: float | None = None
    # Times on the monotonic clock: since when a reply is awaited, and when the next engine should be asked as well.
    silent_since: float | None = None
    overdue_at: float = math.inf

    @property
    def succeeded(self) -> bool:
        return self.finished and self.error is None

    @property
    def is_running(self) -> bool:
        return self.started and not self.finished

    def apply(self, event: Event, now: float, hedge_after: float, *, merge: bool) -> None:
        self.silent_since = None
        self.overdue_at = now + hedge_after
        match event:
            case Sent(at):
                self.asked_at, self.silent_since = at, now
            case Waiting(seconds, None):
                # Once an engine has begun to answer, its further pages are worth waiting for.
                is_worth_it = seconds <= hedge_after or merge or self.asked_at is not None
                self.overdue_at = now + seconds + hedge_after if is_worth_it else now
            case Waiting(_, error):
                self.error = error
            case PageRead(results, received_at):
                self.results, self.replied_at = results, min(self.replied_at, received_at)
            case Failed(error, reply):
                self.finished, self.error, self.failed_reply = True, error, reply
            case Done():
                self.finished, self.error = True, None


@dataclass(frozen=True)
class SearchOutcome:
    """How far each engine of a plan got. `tried` names those that were started, in that order."""

    engines: list[Progress]
    last_resort: Progress | None
    tried: list[str]

    @property
    def failures(self) -> dict[str, InternetSearchError]:
        return {each.engine.name: each.error for each in [*self.engines, self.last_resort] if each and each.error}
