"""Trying again after a transient failure, inside the deadline."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import InternetSearchError

T = TypeVar("T")

_JITTER = 0.25
# A wait that would leave less than this for the request itself only turns a clear failure into a timeout.
_SECONDS_FOR_A_TRY = 0.1


@dataclass(frozen=True)
class RetryPolicy:
    max_retries: int
    backoff_base: float

    def run(
        self, attempt: Callable[[], T], deadline: Deadline, pause: Callable[[float, InternetSearchError], None]
    ) -> T:
        """`pause` is given the seconds to wait and the failure that is to be retried."""

        def out_of_tries_or_time(state: RetryCallState) -> bool:
            no_time = state.upcoming_sleep + _SECONDS_FOR_A_TRY >= deadline.remaining
            return state.attempt_number > self.max_retries or no_time

        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, InternetSearchError) and error.transient),
            wait=self._wait,
            stop=out_of_tries_or_time,
            before_sleep=lambda state: pause(state.upcoming_sleep, _failure(state)),
            sleep=lambda _: None,
            reraise=True,
        )
        return retrying(attempt)

    def _wait(self, state: RetryCallState) -> float:
        backoff = self.backoff_base * 2.0 ** (state.attempt_number - 1) * random.uniform(1, 1 + _JITTER)
        return max(backoff, _failure(state).retry_after or 0.0)


def _failure(state: RetryCallState) -> InternetSearchError:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, InternetSearchError)
    return failure
