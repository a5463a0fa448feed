"""Decides when a page has finished writing its text. "Network idle" comes too early for pages such as Swagger UI."""

from dataclasses import dataclass

_QUIET_SECONDS = 0.25
# Many pages always have a timer set or a request open, so neither is waited for without end.
_TIMER_SECONDS = 2.0
_REQUEST_SECONDS = 6.0


@dataclass(frozen=True)
class PageState:
    # A hash of the page's text without its digits, so that a clock on the page does not count as a change.
    fingerprint: int
    is_loading: bool
    has_timers: bool


class Settling:
    def __init__(self, now: float) -> None:
        self.fingerprint: int | None = None
        self._changed_at = now

    def unchanged_for(self, now: float) -> float:
        return now - self._changed_at

    def has_settled(self, state: PageState | None, pending: int, last_request_at: float, now: float) -> bool:
        """`state` is `None` between two documents. `last_request_at` is when a request last began or ended."""
        if state is None or state.fingerprint != self.fingerprint:
            self.fingerprint, self._changed_at = state.fingerprint if state else None, now
            return False
        if self.unchanged_for(now) >= _REQUEST_SECONDS:
            return not state.is_loading
        if pending or state.is_loading:
            return False
        quiet_for = now - max(self._changed_at, last_request_at)
        return quiet_for >= _QUIET_SECONDS and (not state.has_timers or self.unchanged_for(now) >= _TIMER_SECONDS)
