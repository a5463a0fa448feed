"""Sends one request through requests-cache and the adapter, within a deadline and a byte cap."""

import time
from dataclasses import dataclass, replace
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import requests
import urllib3
from requests.adapters import BaseAdapter
from requests_cache import CachedSession
from requests_cache.policy.directives import CacheDirectives

from internet_search.cache.cache import Cache, key_for
from internet_search.concurrency.deadline import Deadline
from internet_search.core.body import Body
from internet_search.core.urls import host_of
from internet_search.core.wire import Ending, Reply, Request
from internet_search.net.adapter import GuardedAdapter
from internet_search.net.bodies import UsefulBytes, read_body
from internet_search.net.connections import SocketWatch
from internet_search.net.failures import release_frames, translated, unusable_proxy
from internet_search.net.guard import Guard
from internet_search.net.preparing import prepare, secrets_of
from internet_search.net.replies import ReplyCache, StoredResponse
from internet_search.net.secrecy import reply_holds_a_secret
from internet_search.telemetry.events import log_event

_STORABLE_STATUSES = (*range(200, 206), 301, 302, 303, 307, 308)
_SEND_OPTIONS: dict[str, Any] = {"allow_redirects": False, "stream": True, "proxies": {}}


@dataclass(frozen=True)
class RequestLimits:
    deadline: Deadline
    useful_bytes: UsefulBytes | None = None


class _SingleHopSession(CachedSession):
    def resolve_redirects(self, *_: Any, **__: Any) -> Any:
        """requests prepares the next hop even when told not to follow it, and raises on a malformed `Location`."""
        return iter(())


class Session:
    """With a `guard` it serves URLs from callers; without one, endpoints that the operator chose.

    Another `adapter` takes its deadline from `current_watch`, and gives a `raw` that reads like urllib3's.
    """

    def __init__(
        self,
        cache: Cache,
        guard: Guard | None,
        *,
        max_bytes: int,
        connections_per_host: int,
        adapter: BaseAdapter | None = None,
    ) -> None:
        self._replies = ReplyCache(cache)
        self._max_bytes = max_bytes
        # A hit meets neither the guard nor the cap, so both are part of the key.
        self._rules = repr((guard, max_bytes))
        self._session = _SingleHopSession(
            backend=self._replies,
            key_fn=self._key,
            expire_after=cache.ttl,
            allowable_methods=("GET", "POST"),
            allowable_codes=_STORABLE_STATUSES,
            filter_fn=_may_be_stored,
        )
        self._session.trust_env = False
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        adapter = adapter or GuardedAdapter(guard, connections_per_host=connections_per_host)
        self._session.mount("http://", adapter)
        self._session.mount("https://", adapter)

    def cached(self, request: Request, *, stale: bool = False) -> Reply | None:
        """The cache's fresh reply, or with `stale` an expired one too. Nothing is sent."""
        prepared = prepare(request)
        prepared.headers["Cache-Control"] = "only-if-cached, max-stale" if stale else "only-if-cached"
        response = self._session.send(prepared, **_SEND_OPTIONS)
        return self._reply(request, prepared, response, None) if isinstance(response, StoredResponse) else None

    def send(self, request: Request, limits: RequestLimits, *, refresh: bool = False) -> Reply:
        """The reply of the cache or the site. A redirect is not followed. `refresh` skips the cache."""
        prepared, deadline = prepare(request), limits.deadline
        try:
            with (
                SocketWatch(deadline) as watch,
                self._session.send(prepared, force_refresh=refresh, **_SEND_OPTIONS) as response,
            ):
                reply = replace(self._reply(request, prepared, response, limits.useful_bytes), peer=watch.peer)
        except (requests.exceptions.InvalidURL, requests.exceptions.InvalidSchema) as error:
            raise unusable_proxy() from error
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            release_frames(error)
            deadline.check()
            raise translated(error, host_of(prepared.url or "")) from None
        if not reply.cached:
            # A socket that was shut down at the deadline looks like the end of the body.
            deadline.check()
        return reply

    def keep(self, *chain: Reply, max_bytes: float = float("inf")) -> None:
        """Store the new replies of a chain that proved good. One that may not be stored removes its older copy."""
        for reply in chain:
            if reply.cached:
                continue
            if reason := _reason_not_to_store(reply, chain, max_bytes):
                self._replies.delete(reply.cache_key)
                log_event("cache", decision="reply not stored", reason=reason, url=reply.url)
            else:
                self._replies.keep(reply)
                log_event("cache", decision="reply stored", url=reply.url)

    def close(self) -> None:
        self._session.close()  # type: ignore[no-untyped-call]

    def _reply(
        self, request: Request, prepared: requests.PreparedRequest, response: Any, useful_bytes: UsefulBytes | None
    ) -> Reply:
        if isinstance(response, StoredResponse):
            body, ending = Body(response.content or b""), response.ending
            origin = "revalidated" if response.revalidated else "stale copy" if response.is_expired else "cache"
        else:
            body, ending = read_body(response, self._max_bytes, useful_bytes)
            origin = "network"
        log_event("hop", url=prepared.url, status=response.status_code, bytes=body.size, source=origin)
        return Reply(
            url=prepared.url or "",
            status=response.status_code,
            content=body,
            headers=dict(response.headers.lower_items()),
            ending=ending,
            received_at=time.time() if origin in ("network", "revalidated") else response.created_at.timestamp(),
            cached=response.from_cache,
            cache_key=response.cache_key or self._key(prepared),
            may_be_stored=bool(response.cache_key) and _may_be_stored(response),
            secrets=secrets_of(request, prepared),
            cookies=list(response.cookies),
        )

    def _key(self, request: requests.PreparedRequest, **_: Any) -> str:
        added_by_the_cache = ("cache-control", "if-none-match", "if-modified-since")
        headers = sorted(item for item in request.headers.lower_items() if item[0] not in added_by_the_cache)
        return key_for(self._rules, request.method, (request.url or "").partition("#")[0], headers, request.body)


def _may_be_stored(response: requests.Response) -> bool:
    directives = response.headers.get("cache-control", "")
    return "store" not in directives.lower() or not CacheDirectives.from_headers({"Cache-Control": directives}).no_store


def _reason_not_to_store(reply: Reply, chain: tuple[Reply, ...], max_bytes: float) -> str | None:
    if not reply.may_be_stored:
        return "private, or forbidden by the site or by CACHE_TTL"
    if reply.ending in (Ending.ENOUGH, Ending.BROKEN):
        return "incomplete"
    if reply.content.size > max_bytes:
        return "too large"
    return "holds a secret" if reply_holds_a_secret(reply, chain) else None
