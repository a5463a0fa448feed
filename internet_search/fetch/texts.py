"""The cache of texts that were read from bodies.

A text is stored under its body's digest, so it can never be out of date. Each URL only points to the next hop or to
its current body, so a new download of a page renews all its views, by whichever URL they are reached.
A rendered page adds one step: its body, fragment and `render` point to the HTML that the browser made of it.
"""

import json
import time
from itertools import pairwise
from typing import NamedTuple

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.config.page_arguments import Reading, Target
from internet_search.core.urls import with_credentials_of
from internet_search.core.version import __version__
from internet_search.core.wire import Ending
from internet_search.fetch.download import Download, Downloader, body_key
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.privacy import is_private
from internet_search.telemetry.events import log_event

# More than a download can have, so that only a loop among the pointers reaches it.
_MAX_HOPS = 70


class _Pointer(NamedTuple):
    """What a URL last gave. A meta refresh has both a body, for the raw view, and a next URL."""

    body_key: str | None
    next_key: str | None = None
    # The site forbids reuse, but the windows of one text must still fit together.
    only_for_paging: bool = False
    # A text does not tell, since the same body may be served both with a secret and without.
    is_private: bool = False


class TextCache:
    def __init__(self, cache: Cache, downloader: Downloader) -> None:
        self._cache = cache
        self._key_of = downloader.key_of
        self._headers_for = downloader.headers_for
        self._ocr = downloader.ocr

    def for_target(self, target: Target, reading: Reading) -> FetchedPage | None:
        """The text of the page's current body, unless a hop on the way to it has expired."""
        key, is_secret = self._key_of(target), target.mask is not None
        for _ in range(_MAX_HOPS):
            if not (pointer := self._pointer(key, target)):
                return None
            is_secret |= pointer.is_private
            if not pointer.next_key or (pointer.body_key and reading.view == "raw"):
                page = self._static_or_rendered(pointer.body_key or "", target, reading)
                if not page or (page.is_cut_short and not target.is_paging):
                    return None
                return page.as_private() if is_secret else page
            key = pointer.next_key
        return None

    def for_body(self, key: str, reading: Reading) -> FetchedPage | None:
        entry = self._cache.get(EntryKind.DOCUMENTS, self._text_key(key, reading), grace=STALE_SECONDS)
        return FetchedPage.from_bytes(entry.value) if entry else None

    def store_text(self, page: FetchedPage, key: str, reading: Reading) -> None:
        if self._cache.ttl:
            entry, is_shared = Entry(time.time(), page.to_bytes()), page.may_be_stored
            self._cache.put(
                EntryKind.DOCUMENTS, self._text_key(key, reading), entry, grace=STALE_SECONDS, is_private=not is_shared
            )
            log_event("cache", decision="text stored" if is_shared else "text kept in memory only", url=page.final_url)

    def store_pointers(self, download: Download, target: Target) -> None:
        keys = [
            self._key_of(target, with_credentials_of(sent.url, reply.url), sent.headers.get("Cookie"))
            for sent, reply in zip(download.requests, download.replies, strict=True)
        ]
        # The caller may have spelled the URL another way than it was sent.
        entries = {self._key_of(target): (download.replies[0].received_at, _Pointer(None, keys[0]))}
        headers = self._headers_for(target)
        for (key, next_key), sent, reply in zip(
            pairwise([*keys, None]), download.requests, download.replies, strict=True
        ):
            only_for_paging = not reply.may_be_stored or reply.ending is Ending.BROKEN
            pointer = _Pointer(
                None if reply.location else body_key(reply), next_key, only_for_paging, is_private(sent.url, headers)
            )
            entries[key or ""] = (reply.received_at, pointer)
        for key, (saved_at, pointer) in entries.items():
            self._cache.put(EntryKind.URLS, key, Entry(saved_at, json.dumps(pointer).encode()))

    def rendering_of(self, shell_key: str, target: Target, reading: Reading) -> str | None:
        """The key of the HTML that the browser made of a body."""
        pointer = self._pointer(self._rendering_key(shell_key, target, reading), target)
        return pointer.body_key if pointer else None

    def store_rendering(
        self, shell_key: str, dom_key: str, target: Target, reading: Reading, *, only_for_paging: bool
    ) -> None:
        entry = Entry(time.time(), json.dumps(_Pointer(dom_key, None, only_for_paging)).encode())
        self._cache.put(EntryKind.URLS, self._rendering_key(shell_key, target, reading), entry)

    def forget_renderings(self, shell_key: str) -> None:
        """An application's shell stays the same while its data changes, so a new download does not renew them."""
        self._cache.put(EntryKind.URLS, key_for("refreshed", shell_key), Entry(time.time(), b"1"))

    def _pointer(self, key: str, target: Target) -> _Pointer | None:
        entry = self._cache.get(EntryKind.URLS, key)
        pointer = _Pointer(*json.loads(entry.value)) if entry else None
        return pointer if pointer and (target.is_paging or not pointer.only_for_paging) else None

    def _static_or_rendered(self, key: str, target: Target, reading: Reading) -> FetchedPage | None:
        page = self.for_body(key, reading)
        if page and page.document.redirect:
            return None
        if reading.render == "never" or (page and not reading.insists_on_browser(page.content_type)):
            return page
        dom_key = self.rendering_of(key, target, reading)
        return self.for_body(dom_key, reading) if dom_key else None

    def _rendering_key(self, shell_key: str, target: Target, reading: Reading) -> str:
        """An application's shell is the same for everyone, so the key must also hold who asked for it."""
        refreshed = self._cache.get(EntryKind.URLS, key_for("refreshed", shell_key))
        return key_for(self._key_of(target), shell_key, reading.render, target.fragment, refreshed)

    def _text_key(self, key: str, reading: Reading) -> str:
        return key_for(__version__, key, reading.view, reading.format, reading.page, self._ocr)
