"""Sends the requests of a site's reader, and keeps to the API's rate limit and to the pauses that it asks for."""

import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from internet_search.cache.cache import Entry, State, key_for
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.concurrency.slots import Slots
from internet_search.core.body import Body
from internet_search.core.quotas import Pause
from internet_search.core.text import spoken_duration
from internet_search.core.urls import origin_of, site_of
from internet_search.core.wire import Reply, Request
from internet_search.errors import CancelledError, DeadlineError, NetworkError, RateLimitedError
from internet_search.fetch.site_apis.routing import FetchServices
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits, Session
from internet_search.sites.base import Ask, Site

_ALL_METHODS = "*"
# Requests that leave exactly one interval apart can arrive closer together than that.
_MARGIN = 1.15
# An API that stayed silent for this long is left alone for a minute, so that it does not delay every page.
_SILENT_SECONDS = 3
_PAUSE_AFTER_SILENCE = 60


class SiteRequests:
    """Pauses are kept in the cache, where all processes see them. No reply is kept there."""

    def __init__(self, site: Site, services: FetchServices) -> None:
        settings, cache = services.settings, services.cache
        self.site = site
        # The operator chose the API's address, so it needs no guard.
        self._session = Session(
            cache, None, max_bytes=settings.fetch_max_bytes, connections_per_host=settings.max_per_host
        )
        self.under_way: SingleFlight[Entry] = SingleFlight()
        self._cache = cache
        self._slots = services.pipeline.downloader.hops.slots
        self._search_quota = services.search_quotas(site.shares_quota_with) if site.shares_quota_with else None
        self._pauses_key = key_for("site pauses", site.api_name, site.base_url, site.key)
        self._lines = Slots(sys.maxsize, per_host=1)

    def for_one_page(self, deadline: Deadline, share: float) -> Ask:
        """The requests get this `share` of the time that is left.

        The first waits for the pauses of all methods, so that no quota is spent on half a page.
        """
        is_first, reserve = True, deadline.remaining * (1 - share)

        def ask(request: Request) -> Reply:
            nonlocal is_first
            with deadline.child(deadline.remaining - reserve) as own:
                self._wait_for_turn(None if is_first else _method_of(request), own)
            is_first = False
            self._keep_to_rate(request, deadline)
            with self._slots.hold(deadline, site_of(request.url)), timed(deadline, deadline.remaining - reserve) as own:
                return self._follow(request, own)

        return ask

    def close(self) -> None:
        self._session.close()

    def _keep_to_rate(self, request: Request, deadline: Deadline) -> None:
        """Only the first in line books a moment, so a cancelled page delays no other."""
        if not (interval := self.site.seconds_apart(request)):
            return
        moment = 0.0

        def book(state: State) -> State:
            nonlocal moment
            moment = max(time.time(), state.get("next", 0.0))
            return {"next": moment + _MARGIN * interval}

        with self._lines.hold(deadline, str(interval)):
            self._cache.update_state(key_for(self._pauses_key, interval), book)
            deadline.sleep(max(0.0, moment - time.time()))
            # A request ahead in the line may have met a limit.
            self._check_pause(_ALL_METHODS, 0.0)

    def _wait_for_turn(self, method: str | None, deadline: Deadline) -> None:
        while seconds := self._check_pause(method, deadline.remaining):
            deadline.sleep(seconds)
        if self._search_quota:
            self._search_quota.wait_for_turn(deadline)

    def _follow(self, request: Request, deadline: Deadline) -> Reply:
        """A redirect is followed within the API and without the token, since it may lead to a private repository."""
        anonymous = {name: value for name, value in request.headers.items() if name != "Authorization"}
        chain = RedirectChain()

        def send(hop: Request) -> Reply:
            sent = replace(hop, headers=anonymous) if chain.replies else hop
            reply = self._send(sent, deadline)
            # A request without the token counts against another quota.
            if sent.headers == request.headers and (pause := self.site.requested_pause(reply)):
                self._pause(pause, _method_of(request))
            return reply

        reply = chain.follow(request, send, may_follow=lambda url: origin_of(url) == origin_of(request.url))
        if (key := (self.site.key or "").encode()) and reply.content.contains(key):
            return replace(reply, content=Body(reply.body.replace(key, b"***")))
        return reply

    def _send(self, request: Request, deadline: Deadline) -> Reply:
        sent_at = time.monotonic()
        try:
            return self._session.send(request, RequestLimits(deadline), refresh=True)
        except (DeadlineError, NetworkError) as error:
            if time.monotonic() - sent_at >= _SILENT_SECONDS and not isinstance(error, CancelledError):
                self._pause_method(_ALL_METHODS, _PAUSE_AFTER_SILENCE)
            raise

    def _pause(self, pause: Pause, method: str) -> None:
        self._pause_method(method if pause.is_for_one_method else _ALL_METHODS, pause.seconds)
        if self._search_quota and not pause.is_for_one_method:
            self._search_quota.pause(pause.seconds)

    def _pause_method(self, method: str, seconds: float) -> None:
        until = time.time() + seconds
        self._cache.update_state(self._pauses_key, lambda ends: ends | {method: max(ends.get(method, 0), until)})

    def _check_pause(self, method: str | None, longest: float) -> float:
        """The seconds that a pause still lasts. It raises if they are too many."""
        ends: dict[str, float] = self._cache.state(self._pauses_key)
        relevant = [end for name, end in ends.items() if method is None or name in (method, _ALL_METHODS)]
        if (seconds := max(relevant, default=0) - time.time()) > longest:
            message = f"It is not asked for another {spoken_duration(seconds)}, because of a limit or a failure."
            raise RateLimitedError(message, retry_after=seconds)
        return max(seconds, 0.0)


@contextmanager
def timed(deadline: Deadline, seconds: float) -> Iterator[Deadline]:
    """A deadline has no timer of its own, and without one a reply that trickles in would use up the whole call."""
    with deadline.child(seconds) as child:
        timer = threading.Timer(child.remaining, child.stop)
        timer.start()
        try:
            yield child
        finally:
            timer.cancel()


def _method_of(request: Request) -> str:
    """The request's path without its ids."""
    return key_for(re.sub(r"/[0-9]+(?=/|$)", "/", urlsplit(request.url).path))
