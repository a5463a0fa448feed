"""Tries again after a transient failure, within the deadline. tenacity decides when, and does the waiting."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    wait_exponential_jitter,
)

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import InternetSearchError
from internet_search.telemetry.events import log_event

T = TypeVar("T")

_JITTER_SHARE = 0.25
# A wait that would leave less than this for the request itself only turns a clear failure into a timeout.
_SECONDS_FOR_A_TRY = 0.1


@dataclass(frozen=True)
class RetryPolicy:
    max_retries: int
    backoff_base: float

    def run(
        self,
        attempt: Callable[[], T],
        deadline: Deadline,
        on_wait: Callable[[float, InternetSearchError], None] = lambda seconds, failure: None,
    ) -> T:
        """`on_wait` is told, before each wait, its length and the failure that is to be retried."""
        backoff = wait_exponential_jitter(multiplier=self.backoff_base, jitter=_JITTER_SHARE * self.backoff_base)

        def report(state: RetryCallState) -> None:
            failure, seconds = _failure(state), state.upcoming_sleep
            log_event(
                "retry", level=logging.INFO, attempt=state.attempt_number, wait_s=round(seconds, 2), cause=str(failure)
            )
            on_wait(seconds, failure)

        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, InternetSearchError) and error.transient),
            wait=lambda state: max(backoff(state), _failure(state).retry_after or 0.0),
            stop=lambda state: (
                state.attempt_number > self.max_retries
                or state.upcoming_sleep > deadline.remaining - _SECONDS_FOR_A_TRY
            ),
            before_sleep=report,
            sleep=deadline.sleep,
            reraise=True,
        )
        return retrying(attempt)


NO_RETRIES = RetryPolicy(max_retries=0, backoff_base=0)


def _failure(state: RetryCallState) -> InternetSearchError:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, InternetSearchError)
    return failure
