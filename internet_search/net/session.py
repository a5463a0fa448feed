"""Sends requests through the cache and the adapter, one hop at a time."""

import time
from collections.abc import Callable, Iterator
from http.cookiejar import DefaultCookiePolicy
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

import requests
from requests.cookies import RequestsCookieJar
from requests.utils import DEFAULT_ACCEPT_ENCODING
from requests_cache import CachedSession

from internet_search.cache.cache import Cache, key_for
from internet_search.core.text import one_line
from internet_search.core.urls import MAX_URL_CHARS, is_web_url, redacted, with_credentials_of, without_credentials
from internet_search.core.wire import Reply, Request
from internet_search.errors import HTTPError, InvalidURLError
from internet_search.net.adapter import ABRIDGED_HEADER, BoundedAdapter, Terms
from internet_search.net.guard import Guard
from internet_search.net.replies import CUT_HEADER, ReplyCache
from internet_search.net.secrecy import reply_holds_a_secret

_MAX_REDIRECTS = 10


class _SingleHopSession(CachedSession):
    def resolve_redirects(self, *_: Any, **__: Any) -> Any:
        """requests prepares the next hop even when told not to follow it, and raises on a malformed `Location`."""
        return iter(())


class Session:
    """With a `guard` it serves URLs from callers; without one, endpoints that the operator chose."""

    def __init__(self, cache: Cache, guard: Guard | None, *, max_bytes: int, connections_per_host: int) -> None:
        self._replies = ReplyCache(cache)
        # A hit never reaches the adapter, so the adapter's rules are part of the key.
        self._rules = (guard, max_bytes)
        self._session = _SingleHopSession(
            backend=self._replies, key_fn=self._key, allowable_methods=("GET", "POST"), read_only=True
        )
        self._session.trust_env = False
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        adapter = BoundedAdapter(guard, max_bytes=max_bytes, connections_per_host=connections_per_host)
        self._session.mount("http://", adapter)
        self._session.mount("https://", adapter)

    def hops(
        self, request: Request, terms: Terms, *, may_follow: Callable[[str], bool], refresh: bool = False
    ) -> Iterator[Reply]:
        """The reply, then one more for each redirect that may be followed. Cookies last for this chain alone."""
        cookies = RequestsCookieJar()
        for _ in range(_MAX_REDIRECTS + 1):
            reply = self._send(_prepared(request, cookies), terms, refresh, cookies)
            yield reply
            if not reply.location or not may_follow(url := _next_url(reply)):
                return
            request = Request(with_credentials_of(request.url, url), headers=request.headers)
        raise HTTPError(f"More than {_MAX_REDIRECTS} redirects. Try another source.", status_code=reply.status)

    def keep(self, *chain: Reply) -> None:
        """Store replies that proved good, save the abridged and those that would bring a secret into the cache."""
        for reply in chain:
            if not (reply.cached or reply.abridged or reply_holds_a_secret(reply, chain)):
                self._replies.keep(reply)

    def close(self) -> None:
        self._session.close()  # type: ignore[no-untyped-call]

    def _send(
        self, prepared: requests.PreparedRequest, terms: Terms, refresh: bool, cookies: RequestsCookieJar
    ) -> Reply:
        url, cache_key = prepared.url or "", self._key(prepared)
        response = self._session.send(
            prepared, force_refresh=refresh, allow_redirects=False, stream=True, proxies={}, terms=terms
        )
        cookies.update(response.cookies)
        return Reply(
            url=url,
            status=response.status_code,
            body=response.content or b"",
            headers=dict(response.headers.lower_items()),
            cut=CUT_HEADER in response.headers,
            abridged=ABRIDGED_HEADER in response.headers,
            received_at=response.created_at.timestamp() if response.from_cache else time.time(),
            cached=response.from_cache,
            cache_key=cache_key,
        )

    def _key(self, request: requests.PreparedRequest, **_: Any) -> str:
        headers = sorted(item for item in request.headers.lower_items() if item[0] != "cache-control")
        return key_for(self._rules, request.method, (request.url or "").partition("#")[0], headers, request.body)


def _next_url(reply: Reply) -> str:
    """Where a redirect leads. Servers put raw bytes in `Location`, which reach us as Latin-1."""
    location = quote((reply.location or "").strip().encode("latin-1", "replace"), safe="!#$%&'()*+,/:;=?@[]~")
    try:
        return urljoin(reply.url, location)
    except ValueError:
        raise _malformed(location) from None


def _prepared(request: Request, cookies: RequestsCookieJar) -> requests.PreparedRequest:
    """Prepared apart from the session, so that it gets no other caller's cookies and no password from `.netrc`."""
    if not is_web_url(request.url):
        raise _malformed(request.url)
    try:
        parts = urlsplit(request.url)
        # Browsers and urllib3 end the host at a backslash; urlsplit does not.
        if "\\" in parts.netloc or parts.port == 0:
            raise _malformed(request.url)
        credentials = (unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or ""))
        return requests.Request(
            request.method,
            without_credentials(request.url),
            headers={"Accept-Encoding": DEFAULT_ACCEPT_ENCODING, "Accept": "*/*", **request.headers},
            params=dict(request.params),
            data=request.form,
            json=request.json,
            cookies=cookies,
            auth=requests.auth.HTTPBasicAuth(*credentials) if any(credentials) else None,
        ).prepare()
    except ValueError:
        raise _malformed(request.url) from None


def _malformed(url: str) -> InvalidURLError:
    if len(url) > MAX_URL_CHARS:
        return InvalidURLError(f"The URL has {len(url)} characters; at most {MAX_URL_CHARS} are accepted.")
    shown = one_line(redacted(without_credentials(url)), 100)
    advice = "Give one such as https://example.com/page"
    advice += "" if without_credentials(url) == url else ", and percent-encode any password"
    return InvalidURLError(f'"{shown}" is not a valid http or https URL. {advice}.')
