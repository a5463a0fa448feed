"""Follows redirects one hop at a time, so that the caller can check, queue and cache each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import quote, urljoin

from requests.cookies import RequestsCookieJar, get_cookie_header

from internet_search.core.urls import with_credentials_of
from internet_search.core.wire import Reply, Request
from internet_search.errors import HTTPError
from internet_search.net.preparing import malformed, prepare

_MAX_REDIRECTS = 10


class RedirectChain:
    """The requests and replies on the way to one page. Cookies last for this chain alone."""

    def __init__(self, requests: Sequence[Request] = (), replies: Sequence[Reply] = ()) -> None:
        self.requests: list[Request] = []
        self.replies: list[Reply] = []
        self._cookies = RequestsCookieJar()
        for hop in zip(requests, replies, strict=True):
            self._append(*hop)

    def follow(
        self,
        request: Request,
        send: Callable[[Request], Reply],
        may_follow: Callable[[str], bool] = lambda url: True,
    ) -> Reply:
        """The last reply. A second call continues the chain, as a meta refresh does."""
        for _ in range(_MAX_REDIRECTS + 1):
            sent = self.with_cookies(request)
            reply = send(sent)
            self._append(sent, reply)
            if not reply.location or not may_follow(url := _next_url(reply)):
                return reply
            request = Request(with_credentials_of(request.url, url), headers=request.headers, secrets=request.secrets)
        raise HTTPError(f"More than {_MAX_REDIRECTS} redirects. Try another source.", status_code=reply.status)

    def with_cookies(self, request: Request) -> Request:
        cookies = get_cookie_header(self._cookies, prepare(request)) if self._cookies else None
        return replace(request, headers={**request.headers, "Cookie": cookies}) if cookies else request

    def _append(self, request: Request, reply: Reply) -> None:
        self.requests.append(request)
        self.replies.append(reply)
        for cookie in reply.cookies:
            self._cookies.set_cookie(cookie)


def _next_url(reply: Reply) -> str:
    """Servers put raw bytes in `Location`, which reach us as Latin-1."""
    location = quote((reply.location or "").strip().encode("latin-1", "replace"), safe="!#$%&'()*+,/:;=?@[]~")
    try:
        return urljoin(reply.url, location)
    except ValueError:
        raise malformed(location) from None
