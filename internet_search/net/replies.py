"""The cache as a requests-cache backend, for HTTP replies."""

import json
from datetime import UTC, datetime
from typing import Any

from requests.structures import CaseInsensitiveDict
from requests_cache.backends.base import BaseCache
from requests_cache.models.response import CachedResponse

from internet_search.cache.cache import Cache, Entry
from internet_search.cache.store import EntryKind
from internet_search.core.wire import Reply

CUT_HEADER = "x-internet-search-cut"


class ReplyCache(BaseCache):
    """The session only reads from it. A challenge page can come with status 200, so a reply is stored by `keep`,
    once its reader has understood it. The request, its URL and its cookies are never stored, and nothing is pickled.
    """

    def __init__(self, cache: Cache) -> None:
        super().__init__()
        self._cache = cache

    def get_response(self, key: str, default: Any = None) -> CachedResponse | None:
        entry = self._cache.get(EntryKind.REPLIES, key)
        if entry is None:
            return None
        head, _, body = entry.value.partition(b"\n")
        status, headers = json.loads(head)
        response = CachedResponse(
            content=body,
            status_code=status,
            headers=CaseInsensitiveDict(headers),
            created_at=datetime.fromtimestamp(entry.saved_at, UTC),
        )
        response.cache_key = key
        return response

    def keep(self, reply: Reply) -> None:
        headers = {"content-type": reply.headers.get("content-type", "")}
        if reply.location:
            headers["location"] = reply.location
        if reply.cut:
            headers[CUT_HEADER] = "1"
        head = json.dumps([reply.status, headers]).encode()
        self._cache.put(EntryKind.REPLIES, reply.cache_key, Entry(reply.received_at, b"%b\n%b" % (head, reply.body)))
