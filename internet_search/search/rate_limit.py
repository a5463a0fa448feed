"""Each engine's rate limit, which all processes that share a cache obey together.

A limiter library can only grant or refuse a request now. A search needs to know how long the wait is, so that it can
choose between waiting and another engine, and the rate changes when an engine advertises its own.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.core.text import spoken_duration
from internet_search.engines.base import Backend
from internet_search.errors import RateLimitedError

# Requests that leave exactly one interval apart can arrive closer together than that.
_MARGIN = 1.1


class NotAskedError(RateLimitedError):
    """We held the request back ourselves, so this error says nothing about the engine's health."""


class Rate(NamedTuple):
    """A rate of 0 means no limit."""

    per_second: float
    per_minute: int = 0


@dataclass(frozen=True)
class RateState:
    """What the processes share. The methods do no I/O, and the time is passed in."""

    sent_at: Sequence[float] = ()
    paused_until: float = 0.0
    advertised_rate: float | None = None

    def next_slot(self, rate: Rate, now: float) -> float:
        moments = [now, self.paused_until]
        if rate.per_second and self.sent_at:
            moments.append(self.sent_at[-1] + _MARGIN / rate.per_second)
        if rate.per_minute and len(self.sent_at) >= rate.per_minute:
            moments.append(self.sent_at[-rate.per_minute] + _MARGIN * 60)
        return max(moments)

    def after_request(self, rate: Rate, moment: float) -> "RateState":
        return replace(self, sent_at=[*self.sent_at, moment][-max(rate.per_minute, 1) :])


class RateLimiter:
    """Requests wait in one line, and only the first takes a slot, at the moment when it is sent.

    So a search that is cancelled while it waits just leaves the line, and delays nobody.
    """

    def __init__(self, backend: Backend, chosen_rate: float | None, cache: Cache, key: str) -> None:
        self._backend = backend
        self._chosen_rate = chosen_rate
        self._cache = cache
        self._key = key
        self._line = Slots(1)

    @property
    def waiting(self) -> int:
        return self._line.held + self._line.waiting

    def expected_wait(self, ahead: int) -> float:
        """The seconds until a request could be sent, if `ahead` others go before it."""
        state, now = self._state(), time.time()
        rate = self._rate(state)
        for _ in range(ahead):
            state = state.after_request(rate, state.next_slot(rate, now))
        return state.next_slot(rate, now) - now

    def take_slot(self, deadline: Deadline, on_wait: Callable[[float], None]) -> None:
        """Returns when the request may be sent. `on_wait` is told how long that is expected to take."""
        if wait := self.expected_wait(ahead=self.waiting):
            _check_wait(wait, deadline)
            on_wait(wait)
        elif not any(self._rate(self._state())):
            return
        with self._line.hold(deadline):
            # Another process can take the slot first, and then we wait for the next.
            while wait := self._take_slot_if_free():
                _check_wait(wait, deadline)
                deadline.sleep(wait)

    def pause(self, seconds: float) -> None:
        """Makes every process honour a wait that the engine asked for."""
        until = time.time() + seconds
        self._change(lambda state: replace(state, paused_until=max(state.paused_until, until)))

    def learn_rate(self, rate: float) -> None:
        if self._state().advertised_rate != rate:
            self._change(lambda state: replace(state, advertised_rate=rate))

    def _take_slot_if_free(self) -> float:
        """Returns 0 if it took the slot, and otherwise the seconds until the next."""
        wait = 0.0

        def take(state: RateState) -> RateState:
            nonlocal wait
            rate, now = self._rate(state), time.time()
            wait = state.next_slot(rate, now) - now
            return state if wait else state.after_request(rate, now)

        self._change(take)
        return wait

    def _rate(self, state: RateState) -> Rate:
        if self._chosen_rate is not None:
            return Rate(self._chosen_rate)
        per_second = state.advertised_rate or self._backend.requests_per_second
        return Rate(per_second, self._backend.requests_per_minute() or 0)

    def _state(self) -> RateState:
        return RateState(**self._cache.state(self._key))

    def _change(self, change: Callable[[RateState], RateState]) -> None:
        self._cache.update_state(self._key, lambda state: asdict(change(RateState(**state))))


def _check_wait(wait: float, deadline: Deadline) -> None:
    deadline.check()
    if wait >= deadline.remaining:
        message = f"Its rate limit allows the next request in {spoken_duration(wait)}, which is after the deadline."
        raise NotAskedError(message, retry_after=wait)
