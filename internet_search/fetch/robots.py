"""robots.txt, for operators who ask that it be obeyed."""

import threading
from urllib.parse import urljoin, urlsplit

from cachetools import TTLCache
from protego import Protego

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.core.urls import is_web_url, without_credentials
from internet_search.core.wire import Request
from internet_search.errors import HTTPError
from internet_search.net.redirects import RedirectChain
from internet_search.net.session import RequestLimits, Session

_PRODUCT_TOKEN = "internet-search"
_KEPT_SECONDS = 3600
_KEPT_SITES = 128
# The least that RFC 9309 lets a reader stop at.
_MAX_BYTES = 500 * 1024


class Robots:
    def __init__(self, session: Session, headers: dict[str, str], user_agent: str | None) -> None:
        self._session = session
        self._headers = headers
        self._agent = user_agent or _PRODUCT_TOKEN
        self._lock = threading.Lock()
        self._kept: TTLCache[str, Protego] = TTLCache(_KEPT_SITES, _KEPT_SECONDS)
        self._flights: SingleFlight[Protego] = SingleFlight()

    def check(self, url: str, deadline: Deadline) -> None:
        url = without_credentials(url)
        if not is_web_url(url):
            return
        source = urljoin(url, "/robots.txt")
        rules = self._flights.join(source, deadline, lambda: self._rules(source, deadline)).wait()
        # The path is checked as it will be sent, with "/x/../private" resolved.
        parts = urlsplit(url)
        if not rules.can_fetch(urljoin(source, f".{parts.path}?{parts.query}"), self._agent):
            raise HTTPError("The site's robots.txt does not allow reading this page. Try another source.")

    def _rules(self, source: str, deadline: Deadline) -> Protego:
        with self._lock:
            if kept := self._kept.get(source):
                return kept
        request = Request(source, headers=self._headers)
        reply = RedirectChain().follow(request, lambda hop: self._session.send(hop, RequestLimits(deadline)))
        # By RFC 9309 a missing file allows everything, and a failing server nothing.
        if reply.status >= 500:
            raise HTTPError(f"The site's robots.txt could not be read (HTTP {reply.status}). Try again later.")
        rules = Protego.parse(
            reply.content.read(0, _MAX_BYTES).decode("utf-8-sig", "replace") if reply.status == 200 else ""
        )
        with self._lock:
            self._kept[source] = rules
        return rules
