"""The cache of texts that were read from bodies.

A text is stored under its body's digest, so it can never be out of date. Each URL only points to the next hop or to
its current body, so a new download of a page renews all its views, by whichever URL they are reached.
A rendered page adds one step: its body, fragment and `render` point to the HTML that the browser made of it.
"""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import Settings
from internet_search.core.urls import with_credentials_of
from internet_search.core.version import __version__
from internet_search.core.wire import Ending, Reply, Request
from internet_search.fetch.page import FetchedPage, asks_for_rendering, reader_view
from internet_search.net.redirects import RedirectChain
from internet_search.net.secrecy import text_holds_a_secret
from internet_search.telemetry.events import log_event

_PRIVATE_BYTES = 48_000_000
# More than a download can have, so that only a loop among the pointers reaches it.
_MAX_HOPS = 70


class _Pointer(NamedTuple):
    """What a URL last gave. A meta refresh has both a body, for the raw view, and a next URL."""

    body_key: str | None
    next_key: str | None
    # The site forbids reuse, but the windows of one text must still fit together.
    only_for_paging: bool = False


class TextCache:
    def __init__(self, settings: Settings, cache: Cache, download_rules: str) -> None:
        self._shared = cache
        # A text stays in this process if it holds a secret, was read with headers, or its site forbids storing it.
        in_memory = replace(
            settings, cache_location="memory", cache_max_bytes=min(settings.cache_max_bytes, _PRIVATE_BYTES)
        )
        self._private = Cache(in_memory)
        self._rules = download_rules

    def url_key(self, request: PageRequest) -> str:
        return self._url_key(request.url, request)

    def for_url(self, request: PageRequest) -> FetchedPage | None:
        """The text of the page's current body, unless a hop on the way to it has expired."""
        key = self.url_key(request)
        for _ in range(_MAX_HOPS):
            if not (pointer := self._pointer(key, request)):
                return None
            if not pointer.next_key or (pointer.body_key and request.view == "raw"):
                return self._static_or_rendered_text(pointer.body_key or "", request)
            key = pointer.next_key
        return None

    def for_body(self, reply: Reply, request: PageRequest) -> FetchedPage | None:
        return self._text(_body_key(reply), request)

    def store_text(self, page: FetchedPage, chain: Sequence[Reply], request: PageRequest, *, is_private: bool) -> None:
        reply = chain[-1]
        is_private = is_private or not reply.may_be_stored or text_holds_a_secret(chain)
        self._store(_text_key(_body_key(reply), request), page, reply.received_at, is_private)

    def rendered_dom(self, shell: Reply, request: PageRequest) -> tuple[FetchedPage, bool] | None:
        """The HTML that the browser made of `shell`, and whether it is private."""
        if pointer := self._pointer(self._rendering_key(_body_key(shell), request), request):
            for cache in (self._shared, self._private):
                if entry := cache.get(EntryKind.DOCUMENTS, pointer.body_key or ""):
                    return FetchedPage.from_bytes(entry.value), cache is self._private
        return None

    def store_rendered_dom(
        self, dom: FetchedPage, shell: Reply, request: PageRequest, *, is_private: bool, only_for_paging: bool
    ) -> None:
        dom_key, now = _dom_key(dom), time.time()
        self._store(dom_key, dom, now, is_private)
        pointer = json.dumps(_Pointer(dom_key, None, only_for_paging)).encode()
        self._shared.put(EntryKind.URLS, self._rendering_key(_body_key(shell), request), Entry(now, pointer))

    def store_rendered_text(
        self, page: FetchedPage, dom: FetchedPage, request: PageRequest, *, is_private: bool
    ) -> None:
        self._store(_text_key(_dom_key(dom), request), page, time.time(), is_private)

    def store_pointers(self, chain: RedirectChain, request: PageRequest) -> None:
        keys = [self._hop_key(sent, reply, request) for sent, reply in zip(chain.requests, chain.replies, strict=True)]
        entries = {}
        for (key, next_key), reply in zip(pairwise([*keys, None]), chain.replies, strict=True):
            only_for_paging = not reply.may_be_stored or reply.ending is Ending.BROKEN
            pointer = _Pointer(None if reply.location else _body_key(reply), next_key, only_for_paging)
            entries[key] = Entry(reply.received_at, json.dumps(pointer).encode())
        # The caller may have spelled the URL another way than it was sent.
        alias = Entry(chain.replies[0].received_at, json.dumps(_Pointer(None, keys[0])).encode())
        for key, entry in ({self.url_key(request): alias} | entries).items():
            self._shared.put(EntryKind.URLS, key or "", entry)

    def close(self) -> None:
        self._private.close()

    def _store(self, key: str, page: FetchedPage, saved_at: float, is_private: bool) -> None:
        cache = self._private if is_private else self._shared
        if cache.ttl:
            cache.put(EntryKind.DOCUMENTS, key, Entry(saved_at, page.to_bytes()), grace=STALE_SECONDS)
            log_event("cache", decision="text kept in memory only" if is_private else "text stored", url=page.final_url)

    def _pointer(self, key: str, request: PageRequest) -> _Pointer | None:
        entry = self._shared.get(EntryKind.URLS, key)
        pointer = _Pointer(*json.loads(entry.value)) if entry else None
        return pointer if pointer and (request.start_index or not pointer.only_for_paging) else None

    def _static_or_rendered_text(self, body_key: str, request: PageRequest) -> FetchedPage | None:
        page = self._text(body_key, request)
        if request.render == "never" or (page and not asks_for_rendering(request, page.content_type)):
            return page
        pointer = self._pointer(self._rendering_key(body_key, request), request)
        return self._text(pointer.body_key or "", request) if pointer else None

    def _rendering_key(self, body_key: str, request: PageRequest) -> str:
        """An application's shell is the same for everyone, so the key must also hold who asked for it."""
        return key_for(self.url_key(request), body_key, request.render, request.fragment)

    def _hop_key(self, sent: Request, reply: Reply, request: PageRequest) -> str:
        return self._url_key(with_credentials_of(sent.url, reply.url), request, sent.headers.get("Cookie"))

    def _url_key(self, url: str, request: PageRequest, cookies: str | None = None) -> str:
        return key_for(self._rules, url.partition("#")[0], cookies, _headers_key(request))

    def _text(self, body_key: str, request: PageRequest) -> FetchedPage | None:
        key = _text_key(body_key, request)
        for cache in (self._shared, self._private):
            if entry := cache.get(EntryKind.DOCUMENTS, key, grace=STALE_SECONDS):
                return FetchedPage.from_bytes(entry.value)
        return None


def _body_key(reply: Reply) -> str:
    """The body's digest, with all else in a reply that its text depends on."""
    return key_for(reply.content.digest, reply.url, reply.status, reply.headers.get("content-type"), reply.cut)


def _dom_key(dom: FetchedPage) -> str:
    return hashlib.sha256(dom.to_bytes()).hexdigest()


def _text_key(body_key: str, request: PageRequest) -> str:
    return key_for(__version__, body_key, reader_view(request), request.format, _headers_key(request))


def _headers_key(request: PageRequest) -> str | None:
    return HeadersByOrigin().adding(request.url, request.headers).digest if request.headers else None
