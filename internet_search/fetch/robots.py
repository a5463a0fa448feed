"""robots.txt, for operators who ask that it be obeyed."""

import threading
from urllib.parse import urljoin, urlsplit

from cachetools import TTLCache
from protego import Protego

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.headers import HeadersByOrigin
from internet_search.core.urls import is_web_url, without_credentials
from internet_search.core.wire import Request
from internet_search.errors import HTTPError
from internet_search.net.origin_headers import with_origin_headers
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits, Session

_PRODUCT_TOKEN = "internet-search"
_KEPT_SECONDS = 3600
_KEPT_SITES = 128
# The least that RFC 9309 lets a reader stop at.
_MAX_BYTES = 500 * 1024


class RobotsRules:
    """What one site's robots.txt allows this program, and the sitemaps that it names."""

    def __init__(self, text: str, user_agent: str | None) -> None:
        self._rules = Protego.parse(text[:_MAX_BYTES])
        self._agent = user_agent or _PRODUCT_TOKEN
        self.sitemaps: list[str] = list(self._rules.sitemaps)

    def check(self, url: str) -> None:
        # The path is checked as it will be sent, with "/x/../private" resolved.
        parts = urlsplit(url)
        if not self._rules.can_fetch(urljoin(urljoin(url, "/"), f".{parts.path}?{parts.query}"), self._agent):
            raise HTTPError("The site's robots.txt does not allow reading this page. Try another source.")


class Robots:
    def __init__(self, session: Session, headers: dict[str, str], user_agent: str | None) -> None:
        self._session = session
        self._headers = headers
        self._user_agent = user_agent
        self._lock = threading.Lock()
        self._kept: TTLCache[tuple[str, HeadersByOrigin], RobotsRules] = TTLCache(_KEPT_SITES, _KEPT_SECONDS)
        self._flights: SingleFlight[RobotsRules] = SingleFlight()

    def check(self, url: str, by_origin: HeadersByOrigin, deadline: Deadline) -> None:
        url = without_credentials(url)
        if not is_web_url(url):
            return
        source = urljoin(url, "/robots.txt")
        rules = self._flights.join((source, by_origin), deadline, lambda: self._rules(source, by_origin, deadline))
        rules.wait().check(url)

    def _rules(self, source: str, by_origin: HeadersByOrigin, deadline: Deadline) -> RobotsRules:
        with self._lock:
            if kept := self._kept.get((source, by_origin)):
                return kept
        request, limits = Request(source, headers=self._headers), RequestLimits(deadline)
        reply = RedirectChain().follow(
            request, lambda hop: self._session.send(with_origin_headers(hop, by_origin), limits)
        )
        # By RFC 9309 a missing file allows everything, and a failing server nothing.
        if reply.status >= 500:
            raise HTTPError(f"The site's robots.txt could not be read (HTTP {reply.status}). Try again later.")
        text = reply.content.read(0, _MAX_BYTES).decode("utf-8-sig", "replace") if reply.status == 200 else ""
        rules = RobotsRules(text, self._user_agent)
        with self._lock:
            self._kept[source, by_origin] = rules
        return rules
