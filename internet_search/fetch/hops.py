"""Sends one request for a page: in a slot of its host, under the right name, with its origin's headers."""

import threading
from collections.abc import Callable
from dataclasses import replace

from cachetools import LRUCache

from internet_search.cache.cache import Cache
from internet_search.concurrency.slots import Slots
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.settings import Settings
from internet_search.core.agents import BROWSER_AGENT, product_agent
from internet_search.core.regions import accept_language
from internet_search.core.urls import host_of, is_within, site_of
from internet_search.core.wire import Reply, Request
from internet_search.fetch.status import wall_in
from internet_search.net.guard import Guard
from internet_search.net.origin_headers import with_origin_headers
from internet_search.net.session import RequestLimits, Session

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_REFUSALS = (403, 406)
_REMEMBERED_HOSTS = 1000
# Their policy forbids a borrowed name.
_WIKIMEDIA = (
    *("wikipedia", "wikimedia", "wiktionary", "wikidata", "wikibooks", "wikiquote", "wikisource", "wikinews"),
    *("wikiversity", "wikivoyage", "wikifunctions", "wikimediafoundation", "mediawiki"),
)


class HopSender:
    """Walls such as Anubis challenge a browser's name and serve an honest one, while some plain filters do the reverse.

    So our own name goes first. If a site refuses it without a wall and accepts a browser's, that is remembered.
    """

    def __init__(self, settings: Settings, cache: Cache) -> None:
        guard = Guard(settings.fetch_allow_private)
        self.session = Session(
            cache, guard, max_bytes=settings.fetch_max_bytes, connections_per_host=settings.max_per_host
        )
        # One slot always stays free of any single host.
        self.slots = Slots(settings.max_workers, max(1, min(settings.max_per_host, settings.max_workers - 1)))
        self._headers = {"Accept": _ACCEPT, "Accept-Language": accept_language(settings.default_region)}
        self._chosen_agent = settings.user_agent
        self._own_agent = settings.user_agent or product_agent(settings.contact)
        self._lock = threading.Lock()
        self._wants_a_browser: LRUCache[str, bool] = LRUCache(_REMEMBERED_HOSTS)
        # Everything besides its URL and its origin's headers that decides what a request gives.
        self.rules = repr((guard, settings.fetch_max_bytes, self._headers, self._own_agent))

    def send(
        self,
        request: Request,
        headers: HeadersByOrigin,
        limits: RequestLimits,
        *,
        refresh: bool = False,
        before_second_try: Callable[[str], None] | None = None,
    ) -> Reply:
        site = site_of(request.url)
        with self.slots.hold(limits.deadline, site):
            first, *others = self._named(request, headers)
            reply = self.session.send(first, limits, refresh=refresh)
            if reply.status not in _REFUSALS or not others or wall_in(reply):
                return reply
            if before_second_try:
                before_second_try(request.url)
            second_reply = self.session.send(others[0], limits, refresh=refresh)
        if second_reply.status >= 400 or wall_in(second_reply):
            return reply
        with self._lock:
            self._wants_a_browser[site] = others[0].headers["User-Agent"] == BROWSER_AGENT
        return second_reply

    def stale_copy(self, request: Request, headers: HeadersByOrigin) -> Reply | None:
        """The cached reply of any age. Nothing is sent."""
        copies = (self.session.cached(each, stale=True) for each in self._named(request, headers))
        return next(filter(None, copies), None)

    def close(self) -> None:
        self.session.close()

    def _named(self, request: Request, headers: HeadersByOrigin) -> list[Request]:
        """The request under each name that it may have, in the order to try."""
        agents, host = [self._own_agent], host_of(request.url)
        is_named = self._chosen_agent or "user-agent" in headers.for_url(request.url)
        if not (is_named or request.method != "GET" or any(is_within(host, f"{name}.org") for name in _WIKIMEDIA)):
            with self._lock:
                agents.insert(0 if self._wants_a_browser.get(site_of(request.url)) else 1, BROWSER_AGENT)
        named = (replace(request, headers={"User-Agent": each, **self._headers, **request.headers}) for each in agents)
        return [with_origin_headers(each, headers) for each in named]
