"""Downloads a page that a caller named: through the guard, one hop at a time, each queued under its own host."""

import threading
from collections.abc import Callable
from dataclasses import replace

from cachetools import LRUCache

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import Settings
from internet_search.core.agents import BROWSER_AGENT, product_agent
from internet_search.core.regions import accept_language
from internet_search.core.urls import site_of
from internet_search.core.wire import Reply, Request
from internet_search.errors import UnsupportedContentError
from internet_search.fetch.robots import Robots
from internet_search.net.guard import Guard
from internet_search.net.origin_headers import with_origin_headers
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits, Session
from internet_search.readers.reader import useful_bytes

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_REMEMBERED_HOSTS = 1000


class UnreadableBodyError(UnsupportedContentError):
    """A body's first bytes showed that it cannot be read, so the rest was not downloaded."""

    def __init__(self, message: str, media_type: str) -> None:
        super().__init__(message, status_code=200)
        self.media_type = media_type


class NotCachedError(Exception):
    pass


class Downloader:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        guard = Guard(settings.fetch_allow_private)
        self.session = Session(
            cache, guard, max_bytes=settings.fetch_max_bytes, connections_per_host=settings.max_per_host
        )
        # One slot always stays free of any single host.
        self.slots = Slots(settings.max_workers, max(1, min(settings.max_per_host, settings.max_workers - 1)))
        self._headers = {
            "User-Agent": settings.user_agent or BROWSER_AGENT,
            "Accept": _ACCEPT,
            "Accept-Language": accept_language(settings.default_region),
        }
        self._configured_headers = settings.fetch_headers
        self._robots = (
            Robots(self.session, self._headers, settings.user_agent) if settings.fetch_respect_robots else None
        )
        self._own_agent = None if settings.user_agent else product_agent()
        self._lock = threading.Lock()
        self._hosts_that_want_our_name: LRUCache[str, bool] = LRUCache(_REMEMBERED_HOSTS)
        # Everything besides its URL that decides what a download gives.
        self.rules = repr(
            (
                guard,
                settings.fetch_max_bytes,
                self._headers,
                settings.fetch_respect_robots,
                settings.fetch_headers.digest,
            )
        )

    def headers_for(self, page: PageRequest) -> HeadersByOrigin:
        """The operator's headers for each origin, with the caller's for the origin of the page's URL."""
        return self._configured_headers.adding(page.url, page.headers)

    def was_sent_headers(self, chain: RedirectChain, page: PageRequest) -> bool:
        by_origin = self.headers_for(page)
        return any(by_origin.for_url(sent.url) for sent in chain.requests)

    def download(self, url: str, chain: RedirectChain, *, page: PageRequest, deadline: Deadline) -> Reply:
        """The reply at the end of the redirects, whatever its status. `chain` records the way there."""
        limits, by_origin = RequestLimits(deadline, _useful_bytes_for(page.view)), self.headers_for(page)

        def send(request: Request) -> Reply:
            self.check(request.url, by_origin, page=page, deadline=deadline)
            return self.send(request, by_origin, limits, refresh=page.refresh, before_second_try=page.before_hop)

        return chain.follow(Request(url), send)

    def check(self, url: str, by_origin: HeadersByOrigin, *, page: PageRequest, deadline: Deadline) -> None:
        """Raises if a crawl's rules or robots.txt forbid the URL."""
        if page.before_hop:
            page.before_hop(url)
        if self._robots:
            self._robots.check(url, by_origin, deadline)

    def send(
        self,
        request: Request,
        by_origin: HeadersByOrigin,
        limits: RequestLimits,
        *,
        refresh: bool,
        before_second_try: Callable[[str], None] | None = None,
    ) -> Reply:
        """One hop. Some sites refuse a browser's name over Python's TLS, and accept a program that gives its own."""
        site = site_of(request.url)
        with self.slots.hold(limits.deadline, site):
            gives_our_name = self._wants_our_name(site)
            reply = self.session.send(self._completed(request, by_origin, gives_our_name), limits, refresh=refresh)
            if reply.status != 403 or not self._own_agent or gives_our_name or request.method != "GET":
                return reply
            if before_second_try:
                before_second_try(request.url)
            second_reply = self.session.send(self._completed(request, by_origin, True), limits, refresh=refresh)
        if second_reply.status >= 400:
            return reply
        with self._lock:
            self._hosts_that_want_our_name[site] = True
        return second_reply

    def stale_copy(self, url: str, chain: RedirectChain, *, page: PageRequest) -> Reply:
        """Like `download`, from cached replies of any age. Raises `NotCachedError` if a hop is missing."""

        def look_up(request: Request) -> Reply:
            sent = self._completed(request, self.headers_for(page), self._wants_our_name(site_of(request.url)))
            if reply := self.session.cached(sent, stale=True):
                return reply
            raise NotCachedError

        return chain.follow(Request(url), look_up)

    def close(self) -> None:
        self.session.close()

    def _wants_our_name(self, site: str) -> bool:
        with self._lock:
            return self._hosts_that_want_our_name.get(site, False)

    def _completed(self, request: Request, by_origin: HeadersByOrigin, gives_our_name: bool) -> Request:
        agent = {"User-Agent": self._own_agent} if gives_our_name and self._own_agent else {}
        return with_origin_headers(replace(request, headers={**self._headers, **agent, **request.headers}), by_origin)


def _useful_bytes_for(view: str) -> Callable[[str, bytes], int | None]:
    def useful(media_type: str, head: bytes) -> int | None:
        try:
            return useful_bytes(media_type, head, view)
        except UnsupportedContentError as error:
            raise UnreadableBodyError(str(error), media_type) from None

    return useful
