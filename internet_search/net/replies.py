"""The requests-cache backend. The library decides what is fresh, what to revalidate and what may be stored."""

import json
import time
from datetime import UTC, datetime, timedelta
from typing import Any

import attrs
from requests.structures import CaseInsensitiveDict
from requests_cache.backends.base import BaseCache
from requests_cache.models.response import CachedResponse

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry
from internet_search.cache.store import EntryKind
from internet_search.core.body import Body
from internet_search.core.wire import Ending, Reply

_STORED_HEADERS = ("content-type", "location", "etag", "last-modified", "refresh")


@attrs.define(auto_attribs=False, repr=False, slots=False)
class StoredResponse(CachedResponse):
    ending: Ending = attrs.field(default=Ending.WHOLE)
    is_private: bool = attrs.field(default=False)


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
        status, headers, ending, is_private = json.loads(head)
        # Clients that share a cache may differ in CACHE_TTL. That of the client who reads the entry applies.
        seconds_left = entry.saved_at + self._cache.ttl - time.time()
        response = StoredResponse(
            content=body,
            status_code=status,
            headers=CaseInsensitiveDict(headers),
            created_at=datetime.fromtimestamp(entry.saved_at, UTC),
            expires=datetime.now(UTC) + timedelta(seconds=seconds_left),
            ending=Ending(ending),
            is_private=is_private,
        )
        response.cache_key = key
        return response

    def save_response(self, response: Any, cache_key: str | None = None, expires: datetime | None = None) -> None:
        """Writes only a copy that the site has just confirmed."""
        if isinstance(response, StoredResponse) and cache_key:
            confirmed = Reply(
                "",
                response.status_code,
                Body(response.content),
                dict(response.headers.lower_items()),
                response.ending,
                received_at=time.time(),
                cache_key=cache_key,
                is_private=response.is_private,
            )
            self.keep(confirmed)

    def delete(self, *keys: str, **_: Any) -> None:
        for key in keys:
            self._cache.delete(EntryKind.REPLIES, key)

    def keep(self, reply: Reply) -> None:
        headers = {name: reply.headers[name] for name in _STORED_HEADERS if name in reply.headers}
        head = json.dumps([reply.status, headers, reply.ending, reply.is_private])
        entry = Entry(reply.received_at, b"%b\n%b" % (head.encode(), reply.body))
        self._cache.put(EntryKind.REPLIES, reply.cache_key, entry, grace=STALE_SECONDS, is_private=reply.is_private)
