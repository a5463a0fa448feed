"""robots.txt, which a crawl always obeys, and other fetches do if the operator asks for that."""

import threading
from urllib.parse import urljoin, urlsplit

from cachetools import TTLCache
from protego import Protego

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.headers import HeadersByOrigin
from internet_search.core.urls import is_web_url
from internet_search.core.wire import Request
from internet_search.errors import HTTPError
from internet_search.fetch.hops import HopSender
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits

_PRODUCT_TOKEN = "internet-search"
_KEPT_SECONDS = 3600
_KEPT_SITES = 128
# The least that RFC 9309 lets a reader stop at.
_MAX_BYTES = 500 * 1024


class RobotsRules:
    """What one site's robots.txt allows this program, and the sitemaps that it names."""

    def __init__(self, text: str, user_agent: str | None) -> None:
        self._rules = Protego.parse(text)
        self._agent = user_agent or _PRODUCT_TOKEN
        self.sitemaps: list[str] = list(self._rules.sitemaps)
        self.crawl_delay: float = self._rules.crawl_delay(self._agent) or 0.0

    def check(self, url: str) -> None:
        if not is_web_url(url):
            return
        # The path is checked as it will be sent, with "/x/../private" resolved.
        parts = urlsplit(url)
        if not self._rules.can_fetch(urljoin(urljoin(url, "/"), f".{parts.path}?{parts.query}"), self._agent):
            raise HTTPError("The site's robots.txt does not allow reading this page. Try another source.")


class Robots:
    def __init__(self, hops: HopSender, user_agent: str | None) -> None:
        self._hops = hops
        self._user_agent = user_agent
        self._lock = threading.Lock()
        self._kept: TTLCache[tuple[str, HeadersByOrigin], RobotsRules] = TTLCache(_KEPT_SITES, _KEPT_SECONDS)
        self._under_way: SingleFlight[RobotsRules] = SingleFlight()

    def rules_for(self, url: str, headers: HeadersByOrigin, deadline: Deadline) -> RobotsRules:
        """By RFC 9309 a missing file allows everything. One that cannot be reached allows nothing, and this raises."""
        key = (urljoin(url, "/robots.txt") if is_web_url(url) else url, headers)
        with self._lock:
            kept = self._kept.get(key)
        return kept or self._under_way.run(key, deadline, lambda: self._download(*key, deadline))

    def _download(self, url: str, headers: HeadersByOrigin, deadline: Deadline) -> RobotsRules:
        limits = RequestLimits(deadline, lambda media_type, head: _MAX_BYTES)
        reply = RedirectChain().follow(Request(url), lambda hop: self._hops.send(hop, headers, limits))
        if reply.status >= 500 or reply.status == 429:
            raise HTTPError(f"The site's robots.txt could not be read (HTTP {reply.status}). Try again later.")
        rules = RobotsRules(reply.body.decode("utf-8-sig", "replace") if reply.status == 200 else "", self._user_agent)
        with self._lock:
            self._kept[url, headers] = rules
        return rules
