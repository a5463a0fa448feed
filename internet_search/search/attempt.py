"""One engine's part in one search. It runs in the engine's pool, and the race watches it from the caller's thread."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from internet_search.concurrency.deadline import Deadline
from internet_search.core.wire import Reply, Request
from internet_search.errors import DeadlineError, InternetSearchError, ParseError, RateLimitedError
from internet_search.net.redirects import RedirectChain
from internet_search.net.retry import RetryPolicy
from internet_search.net.session import RequestLimits, Session
from internet_search.search.engine import Engine
from internet_search.search.harvest import Goal, Harvest, gather
from internet_search.telemetry.faults import as_our_error, detached
from internet_search.telemetry.metrics import Metrics


class NotAskedError(RateLimitedError):
    """We held the request back ourselves, so it says nothing about the engine's health."""


@dataclass(frozen=True)
class Means:
    """What all attempts of a client share. `hedge_after` is infinite if engines are never raced."""

    session: Session
    retries: RetryPolicy
    metrics: Metrics
    hedge_after: float


class Attempt:
    """Rather than sleep while another engine could be asked, it stands aside until the race lets it go on."""

    def __init__(
        self, engine: Engine, goal: Goal, means: Means, deadline: Deadline, notify: Callable[[], None]
    ) -> None:
        self.engine = engine
        self.harvest = Harvest()
        self.error: InternetSearchError | None = None
        self.started = False
        self.finished = False
        # Times on the monotonic clock. An attempt that is not waiting to go on has no `expects_to_go_at`.
        self.silent_since = 0.0
        self.not_before = 0.0
        self.expects_to_go_at: float | None = 0.0
        # Times on the wall clock, which processes share: of the last request sent, and of the oldest reply used.
        self.asked_at: float | None = None
        self.replied_at = math.inf
        self.awaits_reply = False
        self.last_reply: Reply | None = None
        self._goal = goal
        self._means = means
        self._deadline = deadline
        self._notify = notify
        self._go_on: Future[None] = Future()
        self._created_at = time.time()

    @property
    def succeeded(self) -> bool:
        return self.finished and self.error is None

    def proceed(self) -> None:
        self.silent_since, self.expects_to_go_at = time.monotonic(), None
        if self.started:
            self._go_on.set_result(None)
            return
        self.started = True
        try:
            self.engine.pool.submit(self.run)
        except RuntimeError:
            self.refuse(self._deadline.error)

    def refuse(self, error: InternetSearchError) -> None:
        self.error, self.expects_to_go_at, self.finished = error, None, True

    def run(self) -> None:
        try:
            self._means.retries.run(self._walk, self._deadline, self._back_off)
            self.error = None
        except Exception as error:  # noqa: BLE001
            if isinstance(error, DeadlineError) and not self._deadline.remaining:
                return
            self.error = as_our_error(error)
        self.finished = True
        self._notify()

    def _walk(self) -> None:
        if self.error:
            self._deadline.wait_for(self._go_on)
        pages = self.engine.backend.pages(self._goal.query, self._ask)
        try:
            for harvest in gather(pages, self._goal, self.engine.name):
                self.harvest = harvest
                if self.last_reply and not harvest.exhausted:
                    self._means.session.keep(self.last_reply)
        except InternetSearchError as error:
            if self._deadline.remaining and not isinstance(error, NotAskedError):
                self._means.metrics.record_error(self.engine.name)
            raise

    def _ask(self, request: Request) -> Reply:
        try:
            reply = RedirectChain().follow(request, self._send, self.engine.backend.may_follow)
        finally:
            if self.awaits_reply:
                self._means.metrics.record_request(self.engine.name, time.monotonic() - self.silent_since)
        self.awaits_reply, self.silent_since = False, time.monotonic()
        if reply.cut and reply.status == 200:
            raise ParseError("Its reply was far too large to be a page of results.")
        self.last_reply, self.replied_at = reply, min(self.replied_at, reply.received_at)
        if rate := self.engine.backend.advertised_rate(reply):
            self.engine.learn_rate(rate)
        return reply

    def _send(self, request: Request) -> Reply:
        if reply := self._means.session.cached(request):
            return reply
        self._wait_for_turn()
        return self._means.session.send(request, RequestLimits(self._deadline))

    def _wait_for_turn(self) -> None:
        self._deadline.check()
        self.awaits_reply = False
        # Once an engine has begun to answer, its further pages are worth waiting for.
        patience = min(self._deadline.remaining, math.inf if self.asked_at else self._means.hedge_after)
        if (wait := self.engine.take_turn(patience)) > patience:
            self._stand_aside(expected_wait=wait)
            patience = self._deadline.remaining
            if (wait := self.engine.take_turn(patience)) > patience:
                raise NotAskedError("Its turn would come after the deadline.", retry_after=wait)
        self.silent_since = time.monotonic() + wait
        self._deadline.sleep(wait)
        health = self.engine.health(self._goal.query.search_type)
        if health.is_resting(time.time()) and health.failed_at > self._created_at:
            if health.until - time.time() > self._means.retries.backoff_base:
                raise NotAskedError(health.cause, retry_after=health.until - time.time())
            self._deadline.sleep(health.until - time.time())
        self.asked_at, self.awaits_reply = time.time(), True

    def _back_off(self, seconds: float, failure: InternetSearchError) -> None:
        self.error, self.awaits_reply = detached(failure), False
        if failure.retry_after:
            self.engine.hold(failure.retry_after)
        self.not_before = time.monotonic() + seconds
        self._announce_wait(seconds)

    def _stand_aside(self, expected_wait: float) -> None:
        self._announce_wait(expected_wait)
        self._deadline.wait_for(self._go_on)

    def _announce_wait(self, expected_wait: float) -> None:
        self._go_on = Future()
        self.expects_to_go_at = time.monotonic() + expected_wait
        self._notify()
