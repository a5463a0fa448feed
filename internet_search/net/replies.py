"""The requests-cache backend. The library decides what is fresh, what to revalidate and what may be stored."""

import json
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import attrs
from requests.structures import CaseInsensitiveDict
from requests_cache.backends.base import BaseCache
from requests_cache.models.response import CachedResponse

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry
from internet_search.cache.store import EntryKind
from internet_search.core.wire import Ending, Reply

_STORED_HEADERS = ("content-type", "location", "etag", "last-modified")


@attrs.define(auto_attribs=False, repr=False, slots=False)
class StoredResponse(CachedResponse):
    ending: Ending = attrs.field(default=Ending.WHOLE)


class ReplyCache(BaseCache):
    """A challenge can come with status 200, so a new reply is written by `keep`, once its reader has understood it.

    The request, its URL and its cookies are never stored, and nothing is pickled.
    """

    def __init__(self, cache: Cache) -> None:
        super().__init__()
        self._cache = cache

    def get_response(self, key: str, default: Any = None) -> StoredResponse | None:
        entry = self._cache.get(EntryKind.REPLIES, key, grace=STALE_SECONDS)
        if entry is None:
            return None
        head, _, body = entry.value.partition(b"\n")
        status, headers, ending = json.loads(head)
        # Clients that share a cache may differ in CACHE_TTL. That of the client who reads the entry applies.
        seconds_left = entry.saved_at + self._cache.ttl - time.time()
        response = StoredResponse(
            content=body,
            status_code=status,
            headers=CaseInsensitiveDict(headers),
            created_at=datetime.fromtimestamp(entry.saved_at, UTC),
            expires=datetime.now(UTC) + timedelta(seconds=seconds_left),
            ending=Ending(ending),
        )
        response.cache_key = key
        return response

    def save_response(self, response: Any, cache_key: str | None = None, expires: datetime | None = None) -> None:
        """Writes only a copy that the site has just confirmed."""
        if isinstance(response, StoredResponse) and cache_key:
            status, body = response.status_code, response.content
            self._write(cache_key, time.time(), status, response.headers, response.ending, body)

    def delete(self, *keys: str, **_: Any) -> None:
        for key in keys:
            self._cache.delete(EntryKind.REPLIES, key)

    def keep(self, reply: Reply) -> None:
        self._write(reply.cache_key, reply.received_at, reply.status, reply.headers, reply.ending, reply.body)

    def _write(
        self, key: str, saved_at: float, status: int, headers: Mapping[str, str], ending: Ending, body: bytes
    ) -> None:
        head = json.dumps([status, {name: headers[name] for name in _STORED_HEADERS if name in headers}, ending])
        self._cache.put(EntryKind.REPLIES, key, Entry(saved_at, b"%b\n%b" % (head.encode(), body)), grace=STALE_SECONDS)
