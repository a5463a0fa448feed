"""Refuses a call that cannot be served, before any work is done for it. Cache hits never come here."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from internet_search.concurrency.calls import current_call
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.config.settings import PREFIX, Settings
from internet_search.errors import DeadlineError, RateLimitedError
from internet_search.telemetry.events import log_event

# The rest of a call's time is for its own work, and for error in the estimate of its wait.
_WAITING_SHARE = 0.6


class CallLimiter:
    def __init__(self, settings: Settings) -> None:
        self._max_calls = settings.max_workers + settings.max_queue
        # One slow host cannot fill the queue, so calls for other hosts still get in.
        self._max_calls_per_host = min(settings.max_per_host, settings.max_workers) + settings.max_queue
        self._lock = threading.Lock()
        self._admitted: Counter[str | None] = Counter()

    @contextmanager
    def admit(self, deadline: Deadline, host: str | None = None, *, later_wait: float = 0.0) -> Iterator[None]:
        """`later_wait` is how long the call is expected to wait in other queues, once it has been admitted."""
        refuse_if_too_late(later_wait, deadline)
        with self._lock:
            if self._admitted.total() >= self._max_calls or (host and self._admitted[host] >= self._max_calls_per_host):
                log_event("refused", level=logging.INFO, reason="queue full")
                raise RateLimitedError(
                    f"Too many calls are waiting here. Try again in a second, or raise {PREFIX}MAX_QUEUE.",
                    retry_after=1,
                )
            self._admitted[host] += 1
        try:
            if call := current_call.get():
                call.wait_for_turn(deadline, later_wait)
            yield
        finally:
            with self._lock:
                self._admitted -= Counter([host])


@contextmanager
def turn_or_refusal(slots: Slots, deadline: Deadline, later_wait: float = 0.0) -> Iterator[None]:
    """Holds a slot. Raises `RateLimitedError` if the line for it is too long, or proves to be as the load rises."""
    refuse_if_too_late(slots.expected_wait() + later_wait, deadline)
    with ExitStack() as turn:
        with deadline.child(_WAITING_SHARE * deadline.remaining) as patience:
            try:
                turn.enter_context(slots.hold(patience))
            except DeadlineError:
                deadline.check()
                raise _backlog_error(patience.seconds) from None
        yield


def refuse_if_too_late(expected_wait: float, deadline: Deadline) -> None:
    if expected_wait > _WAITING_SHARE * deadline.remaining > 0 and not deadline.is_patient:
        raise _backlog_error(expected_wait)


def _backlog_error(expected_wait: float) -> RateLimitedError:
    log_event("refused", level=logging.INFO, reason="backlog", expected_wait_s=round(expected_wait, 2))
    return RateLimitedError(
        f"The calls already waiting here will take about {expected_wait:.1f} s, which leaves too little time for "
        "this one. Try again after retry_after seconds.",
        retry_after=expected_wait / 2,
    )
