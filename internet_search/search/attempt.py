"""One engine's part in one search. It runs in that engine's thread pool, and reports to the scheduler with events."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.threads import start_daemon
from internet_search.core.wire import Reply, Request
from internet_search.errors import DeadlineError, DecoyError, InternetSearchError, ParseError
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits
from internet_search.search.cookies import HOME_PAGE_SECONDS
from internet_search.search.engine_state import EngineState
from internet_search.search.progress import Done, Event, Failed, PageRead, Sent, Waiting
from internet_search.search.rate_limit import NotAskedError
from internet_search.search.results import WantedResults, collect
from internet_search.search.services import SearchServices
from internet_search.telemetry.events import log_event
from internet_search.telemetry.faults import as_our_error, detached

_POLL_SECONDS = 0.02


class Attempt:
    """Reports each rate-limit or retry wait, so that the scheduler can ask another engine meanwhile."""

    def __init__(
        self,
        engine: EngineState,
        wanted: WantedResults,
        services: SearchServices,
        deadline: Deadline,
        report: Callable[[Event], None],
    ) -> None:
        self._engine = engine
        self._backend = engine.backend
        self._wanted = wanted
        self._services = services
        self._session = services.session_for(engine.backend)
        self._deadline = deadline
        self._report = report
        self._home_page = engine.backend.home_page(wanted.query)
        self._created_at = time.time()
        self._last_reply: Reply | None = None

    def run(self) -> None:
        try:
            self._services.retries.run(self._read_pages, self._deadline, self._before_retry)
        except Exception as error:  # noqa: BLE001
            # The whole engine was out of order, and not just its home page, so that is worth asking for next time.
            if self._home_page and not isinstance(error, DecoyError):
                self._engine.cookies.forget_failure()
            # When the search has ended, the scheduler decides whether this engine was too slow.
            if self._deadline.remaining or not isinstance(error, DeadlineError):
                self._report(Failed(as_our_error(error), self._last_reply))
        else:
            self._report(Done())

    def _read_pages(self) -> None:
        """A retry starts from the first page again, and gets the pages that were already read from the cache."""
        pages = self._backend.pages(self._wanted.query, self._ask)
        try:
            for results in collect(pages, self._wanted, self._backend):
                assert self._last_reply
                # A reply is cached only now that it has proved to be results, and not a block or a limit.
                if not results.exhausted:
                    self._session.keep(self._last_reply)
                self._report(PageRead(results, self._last_reply.received_at))
        except InternetSearchError as error:
            if self._deadline.remaining and not isinstance(error, NotAskedError):
                self._services.metrics.record_error(self._engine.name)
            raise

    def _before_retry(self, seconds: float, failure: InternetSearchError) -> None:
        if failure.retry_after:
            self._engine.rate_limiter.pause(failure.retry_after)
        self._report(Waiting(seconds, detached(failure)))

    def _ask(self, request: Request) -> Reply:
        self._last_reply = None
        request = replace(request, secrets=frozenset(filter(None, [self._backend.key])))
        reply = self._session.cached(self._with_cookies(request)) or self._send(request)
        if reply.cut and reply.status == 200:
            raise ParseError("Its reply was far too large to be a page of results, or broke off.")
        self._last_reply = reply
        return reply

    def _send(self, request: Request) -> Reply:
        if self._home_page:
            self._await_session(self._home_page)
        self._engine.rate_limiter.take_slot(self._deadline, self._before_rate_limit_wait)
        self._check_not_suspended()
        log_event("engine_request", engine=self._engine.name, search_type=self._wanted.query.search_type)
        self._report(Sent(time.time()))
        chain, limits, sent_at = RedirectChain(), RequestLimits(self._deadline), time.monotonic()
        try:
            reply = chain.follow(
                request, lambda hop: self._session.send(self._with_cookies(hop), limits), self._backend.may_follow
            )
        finally:
            self._services.metrics.record_request(self._engine.name, time.monotonic() - sent_at)
        if self._backend.keeps_cookies:
            self._engine.cookies.remember(chain.replies)
        if rate := self._backend.advertised_rate(reply):
            self._engine.rate_limiter.learn_rate(rate)
        if reply.status == 200 and (seconds := self._backend.requested_pause(reply)):
            self._engine.rate_limiter.pause(seconds)
        return reply

    def _with_cookies(self, request: Request) -> Request:
        return self._engine.cookies.added_to(request) if self._home_page or self._backend.keeps_cookies else request

    def _await_session(self, home_page: Request) -> None:
        """Most of the time is kept for the search, which is tried even if the session does not come."""
        if self._engine.cookies.claim_opening():
            start_daemon(lambda: self._open_session(home_page), "internet-search-session")
        ends_at = time.monotonic() + min(HOME_PAGE_SECONDS, self._deadline.remaining / 3)
        while self._engine.cookies.is_opening and time.monotonic() < ends_at:
            self._deadline.sleep(_POLL_SECONDS)

    def _open_session(self, home_page: Request) -> None:
        """This may outlast the search. If a quicker engine's answer cancelled it, a slow line would never get one."""
        log_event("engine_session", engine=self._engine.name)
        chain = RedirectChain()
        with suppress(InternetSearchError), self._services.lifetime.child(HOME_PAGE_SECONDS) as deadline:
            limits = RequestLimits(deadline)
            chain.follow(home_page, lambda hop: self._session.send(hop, limits, refresh=True), self._backend.may_follow)
        # A client that closed has learnt nothing, and must not keep the next process from trying.
        if self._services.lifetime.remaining:
            self._engine.cookies.opened_by(chain.replies)

    def _before_rate_limit_wait(self, seconds: float) -> None:
        log_event("rate_limit_wait", engine=self._engine.name, wait_s=round(seconds, 2))
        self._report(Waiting(seconds))

    def _check_not_suspended(self) -> None:
        """Another search may have been blocked while this one waited. A brief suspension is waited out."""
        health = self._engine.health(self._wanted.query.search_type)
        seconds = health.until - time.time()
        if health.is_suspended(time.time()) and health.failed_at > self._created_at:
            if seconds > self._services.retries.backoff_base:
                raise NotAskedError(f"Suspended. {health.cause}", retry_after=seconds)
            self._deadline.sleep(seconds)
        self._deadline.check()
