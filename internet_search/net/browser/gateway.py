"""Answers the requests of one page in the browser, and decides which of them may be sent and with what headers.

Playwright lets a script read whatever is fetched for it, whatever the site's CORS headers say. So only a page's own
origin may be private or get the operator's headers.
"""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from http.cookiejar import Cookie
from typing import Any

from internet_search.config.headers import Headers, HeadersByOrigin
from internet_search.core.text import one_line
from internet_search.core.urls import host_of, origin_of, redacted, with_credentials_of
from internet_search.core.wire import HTML_TYPES, Reply, Request
from internet_search.errors import HTTPError, InternetSearchError
from internet_search.net.guard import PrivateAddressError
from internet_search.net.origin_headers import with_origin_headers
from internet_search.net.redirects import RedirectChain
from internet_search.telemetry.faults import as_our_error

MAX_REQUESTS = 300
MAX_BYTES = 50_000_000

_STATIC_KINDS = ("script", "stylesheet")
_ANSWERED_KINDS = ("document", "xhr", "fetch", *_STATIC_KINDS)
# They describe the transfer that our session has already undone, or would make the browser connect by itself.
_DROPPED_REPLY_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "alt-svc", "link")
_DROPPED_REQUEST_HEADERS = ("host", "connection", "content-length", "accept-encoding", "accept-language", "user-agent")
_FAILURE_STATUSES = (401, 403, 429, *range(500, 600))


@dataclass(frozen=True)
class BrowserRequest:
    url: str
    # Playwright's resource type.
    kind: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes | None = field(default=None, repr=False)
    # False for a frame or a pop-up.
    is_from_page: bool = True


@dataclass(frozen=True)
class BrowserReply:
    status: int
    headers: dict[str, str]
    body: bytes = b""
    # In the form that Playwright's `add_cookies` takes.
    cookies: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Hop:
    """One request that the gateway allows. Unless it is trusted, it must go to a public address, without headers."""

    request: Request
    is_trusted: bool
    is_navigation: bool
    # Only scripts and style sheets come from the cache. A page's data is always asked for anew.
    is_static: bool
    max_bytes: int


class Gateway:
    """`chain` is the download of the page, whose last reply the browser gets without a second request."""

    def __init__(self, chain: RedirectChain, send: Callable[[Hop], Reply]) -> None:
        self._send = send
        self._lock = threading.Lock()
        self._url_with_credentials = chain.requests[-1].url
        self._trusted_origin = origin_of(chain.replies[-1].url)
        self._next_document: RedirectChain | None = chain
        self._requests = self._bytes = 0
        self.document = chain.replies[-1]
        self.pending = 0
        self.last_active_at = time.monotonic()
        # What the page asked for and did not get, as a host and its error.
        self.failures: list[tuple[str, InternetSearchError]] = []
        self.may_be_stored = True

    def wants(self, request: BrowserRequest) -> bool:
        """Pictures, fonts, media, beacons and frames add nothing to the page's text."""
        return request.is_from_page and request.kind in _ANSWERED_KINDS and request.method in ("GET", "POST")

    def answer(self, request: BrowserRequest) -> BrowserReply | None:
        """`None` refuses the request. Several threads may call this at once."""
        if not self.wants(request):
            return None
        self._count_pending(1)
        try:
            return self._navigate(request) if request.kind == "document" else self._fetch(request)
        except Exception as error:  # noqa: BLE001
            self.record_failure(request, as_our_error(error))
            return None
        finally:
            self._count_pending(-1)

    def failure_report(self) -> str:
        if not self.failures:
            return ""
        host, error = self.failures[0]
        # The guard's own message advises a setting that has no effect here.
        is_private = isinstance(error, PrivateAddressError)
        reason = "A page may not reach a private address of another origin." if is_private else redacted(str(error))
        return f"{len(self.failures)} of the page's requests failed, the first to {host}: {one_line(reason, 300)}"

    def _fetch(self, request: BrowserRequest) -> BrowserReply:
        chain = self._follow(request)
        status = chain.replies[-1].status
        # Pages often try for data that may not exist, but a script that they name must.
        if status in _FAILURE_STATUSES or (status >= 400 and request.kind == "script"):
            self.record_failure(request, HTTPError(f"It answered HTTP {status}.", transient=status >= 429))
        return _for_the_browser(chain)

    def _navigate(self, request: BrowserRequest) -> BrowserReply:
        chain, self._next_document = self._next_document, None
        if not chain or origin_of(chain.replies[-1].url) != origin_of(request.url):
            chain = self._follow(request)
            if chain.replies[-1].status < 300 and chain.replies[-1].media_type not in HTML_TYPES:
                raise HTTPError(f"The page leads to a file, which must be fetched by itself: {chain.replies[-1].url}")
            if len(chain.replies) > 1:
                # Playwright does not ask us about a redirect's target, and a document must run under its own URL.
                self._next_document = chain
                return BrowserReply(200, {"content-type": "text/html", "refresh": f"0; url={chain.replies[-1].url}"})
        self.document = chain.replies[-1]
        if origin_of(self.document.url) != self._trusted_origin:
            self._trusted_origin = None
        reply = _for_the_browser(chain)
        return replace(reply, headers=reply.headers | {"content-type": _document_type(self.document)})

    def _follow(self, request: BrowserRequest) -> RedirectChain:
        chain = RedirectChain()
        data = (request.body or b"") if request.method == "POST" else None
        chain.follow(Request(request.url, data=data), partial(self._send_hop, request))
        return chain

    def _send_hop(self, first: BrowserRequest, request: Request) -> Reply:
        # A sandboxed document has the page's URL, but names its origin as "null".
        origins = {origin_of(request.url), origin_of(first.headers.get("origin", request.url))}
        is_trusted = self._trusted_origin is not None and origins == {self._trusted_origin}
        request = with_origin_headers(request, _headers_of(first))
        if is_trusted:
            request = replace(request, url=with_credentials_of(self._url_with_credentials, request.url))
        bytes_left = self._spend(requests=1, size=len(request.data or b""))
        is_static = first.kind in _STATIC_KINDS
        reply = self._send(Hop(request, is_trusted, first.kind == "document", is_static, bytes_left))
        self._spend(size=reply.content.size)
        if reply.cut:
            raise HTTPError("Its reply was too large, or broke off.")
        self.may_be_stored &= is_static or reply.may_be_stored
        return reply

    def _spend(self, *, requests: int = 0, size: int) -> int:
        """Returns the bytes that are left."""
        with self._lock:
            self._requests += requests
            self._bytes += size
            if (requests and self._requests > MAX_REQUESTS) or self._bytes >= MAX_BYTES:
                raise HTTPError(f"A page may make {MAX_REQUESTS} requests and load {MAX_BYTES // 10**6} MB.")
            return MAX_BYTES - self._bytes

    def _count_pending(self, change: int) -> None:
        with self._lock:
            self.pending += change
            self.last_active_at = time.monotonic()

    def record_failure(self, request: BrowserRequest, error: InternetSearchError) -> None:
        if request.kind != "stylesheet":
            self.failures.append((host_of(request.url), error))


def _headers_of(request: BrowserRequest) -> HeadersByOrigin:
    """What the browser or a script set, cookies included, does not follow a redirect to another origin."""
    headers = {name: value for name, value in request.headers.items() if name not in _DROPPED_REQUEST_HEADERS}
    if request.kind in _STATIC_KINDS and (origin := origin_of(headers.get("referer", ""))):
        # The cache's key holds the headers, and all pages of a site should share its scripts.
        headers["referer"] = f"{origin}/"
    return HeadersByOrigin().adding(request.url, Headers(headers.items()))


def _for_the_browser(chain: RedirectChain) -> BrowserReply:
    reply = chain.replies[-1]
    headers = {name: value for name, value in reply.headers.items() if name not in _DROPPED_REPLY_HEADERS}
    cookies = [_cookie(cookie, hop.url) for hop in chain.replies for cookie in hop.cookies]
    return BrowserReply(reply.status, headers, reply.body, cookies)


def _cookie(cookie: Cookie, url: str) -> dict[str, Any]:
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": cookie.domain if cookie.domain_specified else host_of(url),
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly"))),
    }


def _document_type(reply: Reply) -> str:
    """Our reader knows HTML and UTF-8 by their content. Left to guess, a browser would not."""
    media_type, charset = reply.media_type if reply.media_type in HTML_TYPES else "text/html", reply.charset
    if not charset and not (reply.body.isascii() and b"charset" in reply.content.read(0, 1024).lower()):
        with suppress(UnicodeDecodeError):
            reply.body.decode()
            charset = "utf-8"
    return f"{media_type}; charset={charset}" if charset else media_type
