"""Decides when a page has finished writing its text. "Network idle" comes too early for pages such as Swagger UI."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from typing import TYPE_CHECKING, TypeVar

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import DeadlineError, UnsupportedContentError
from internet_search.net.browser.gateway import Gateway

if TYPE_CHECKING:
    from internet_search.net.browser.chromium import Tab

T = TypeVar("T")

_POLL_SECONDS = 0.05
# A page that takes longer to answer is computing, and that time is no sign that it has come to rest.
_LONGEST_QUIET_POLL_SECONDS = 0.2
# How long a page that has settled without text is given to show some.
_EMPTY_PAGE_SECONDS = 4.0
_QUIET_SECONDS = 0.25
# Many pages always have a timer set or a request open, so neither is waited for without end.
_TIMER_SECONDS = 2.0
_REQUEST_SECONDS = 6.0
# A number that counts up changes more often than this, and a clock less often.
_COUNTING_SECONDS = 0.7


@dataclass(frozen=True)
class PageState:
    # A hash of the page's text without its digits.
    fingerprint: int
    is_loading: bool
    has_timers: bool
    # A hash of its digits, but for those of a clock.
    numbers: int = 0
    is_scrolling: bool = False
    # The page knows of its requests before they reach the gateway.
    has_requests: bool = False


class Verdict(Enum):
    BUSY = auto()
    SETTLED = auto()
    # The text has long been the same, but requests go on or a number keeps counting.
    STALLED = auto()


class Settling:
    def __init__(self, now: float) -> None:
        self._fingerprint: int | None = None
        self._numbers = 0
        self._changed_at = now
        self._counted_at = self._scrolled_at = -inf
        # Seconds since the text changed or a request was under way.
        self.quiet_for = 0.0

    def judge(self, state: PageState | None, pending: int, last_request_at: float, now: float) -> Verdict:
        """`state` is `None` between two documents. `last_request_at` is when a request last began or ended."""
        if state is None or state.fingerprint != self._fingerprint:
            self._fingerprint, self._changed_at, self.quiet_for = state.fingerprint if state else None, now, 0.0
            self._numbers = state.numbers if state else 0
            return Verdict.BUSY
        pending += state.has_requests
        if state.numbers != self._numbers:
            self._numbers, self._counted_at = state.numbers, now
        if state.is_scrolling:
            self._scrolled_at = now
        self.quiet_for = 0.0 if pending else now - max(self._changed_at, self._scrolled_at, last_request_at)
        unchanged_for = now - self._changed_at
        if state.is_loading or state.is_scrolling:
            return Verdict.BUSY
        if pending or self.quiet_for < _QUIET_SECONDS or now - self._counted_at < _COUNTING_SECONDS:
            has_stalled = min(unchanged_for, now - self._scrolled_at) >= _REQUEST_SECONDS
            return Verdict.STALLED if has_stalled else Verdict.BUSY
        return Verdict.BUSY if state.has_timers and unchanged_for < _TIMER_SECONDS else Verdict.SETTLED


def wait_for_text(tab: "Tab", gateway: Gateway, take: Callable[[bool], T | None], waiting: Deadline) -> T:
    """`take` is told whether the page has settled, and gives `None` if it has no text yet."""
    settling, empty_state = Settling(0), None
    polled_at, quiet_time, last_request_at = time.monotonic(), 0.0, 0.0
    while waiting.remaining:
        state = tab.state()
        earlier, polled_at = polled_at, time.monotonic()
        quiet_time += min(polled_at - earlier, _LONGEST_QUIET_POLL_SECONDS)
        if gateway.last_active_at >= earlier:
            last_request_at = quiet_time
        verdict = settling.judge(state, gateway.pending, last_request_at, quiet_time)
        if verdict is not Verdict.BUSY:
            if state != empty_state and (snapshot := take(verdict is Verdict.SETTLED)):
                return snapshot
            empty_state = state
            if settling.quiet_for > _EMPTY_PAGE_SECONDS:
                raise UnsupportedContentError(
                    f"The page shows no text in a browser either. {gateway.failure_report() or 'Try another source.'}"
                )
        with suppress(DeadlineError):
            waiting.sleep(_POLL_SECONDS)
    if snapshot := take(False):
        return snapshot
    raise waiting.error
