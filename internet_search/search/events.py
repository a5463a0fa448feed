"""The events that an attempt sends from its thread to the scheduler. They are all that the two threads share."""

from dataclasses import dataclass, field

from internet_search.core.wire import Reply
from internet_search.errors import InternetSearchError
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
