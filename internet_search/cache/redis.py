"""The store that replicas share: requests-cache's Redis storage, with an index of sizes and ages for eviction."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from requests_cache.backends.redis import RedisDict

from internet_search.cache.store import Blob, EntryKind, Limits, StoreError, Usage

_NAMESPACE = "internet-search-3"
_TIMEOUT_SECONDS = 0.5

# KEYS: the sizes, then each kind's keys by age, the written kind first. ARGV: key, size, time, entry and byte limits.
_RECORD_AND_PRUNE = """
local function drop(kind)
  local key = redis.call('ZPOPMIN', kind)[1]
  redis.call('HINCRBY', KEYS[1], 'total', 0 - (redis.call('HGET', KEYS[1], key) or 0))
  redis.call('HDEL', KEYS[1], key)
  redis.call('DEL', key)
end
redis.call('HINCRBY', KEYS[1], 'total', ARGV[2] - (redis.call('HGET', KEYS[1], ARGV[1]) or 0))
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
while redis.call('ZCARD', KEYS[2]) > tonumber(ARGV[4]) do drop(KEYS[2]) end
while tonumber(redis.call('HGET', KEYS[1], 'total')) > tonumber(ARGV[5]) do
  local oldest, written_at = nil, math.huge
  for i = 2, #KEYS do
    local first = tonumber(redis.call('ZRANGE', KEYS[i], 0, 0, 'WITHSCORES')[2])
    if first and first < written_at then oldest, written_at = KEYS[i], first end
  end
  if oldest then drop(oldest) else redis.call('HSET', KEYS[1], 'total', 0) end
end
"""


class RedisStore:
    def __init__(self, url: str, limits: Limits) -> None:
        self._limits = limits
        self._connection: Any = redis.Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            # One retry replaces a connection that died with a restart of Redis.
            retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
            max_connections=100_000,
        )
        # Options in the URL are checked only when a connection is made. This one is never opened.
        pool = self._connection.connection_pool
        pool.connection_class(**pool.connection_kwargs)
        self._tables = {
            kind: RedisDict(f"{_NAMESPACE}:{kind}", connection=self._connection, serializer=None, ttl_offset=0)
            for kind in EntryKind
        }
        self._record_and_prune = self._connection.register_script(_RECORD_AND_PRUNE)

    def read(self, kind: EntryKind, key: str) -> bytes | None:
        with _translated():
            value: bytes | None = self._tables[kind].get(key)
            return value

    def write(self, kind: EntryKind, key: str, blob: Blob) -> None:
        others = [other for other in EntryKind if other not in (kind, EntryKind.STATE)]
        with _translated():
            self._tables[kind][key] = blob
            self._record_and_prune(
                keys=[f"{_NAMESPACE}:ledger:{name}" for name in ("sizes", kind, *others)],
                args=[f"{_NAMESPACE}:{kind}:{key}", len(blob), time.time(), *self._limits],
            )

    def delete(self, kind: EntryKind, key: str) -> None:
        """The index of sizes goes on counting a deleted or expired entry until its turn for eviction comes."""
        with _translated(), suppress(KeyError):
            del self._tables[kind][key]  # type: ignore[no-untyped-call]

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        name = f"{_NAMESPACE}:{EntryKind.STATE}:{key}"

        def replace(transaction: Any) -> None:
            blob = change(transaction.get(name))
            transaction.multi()
            transaction.set(name, bytes(blob), ex=blob.expires_delta)

        with _translated():
            self._connection.transaction(replace, name)

    def usage(self) -> dict[EntryKind, Usage]:
        with _translated():
            sizes = {kind: [self._connection.strlen(key) for key in self._keys(f"{kind}:*")] for kind in EntryKind}
        return {kind: Usage(len(each), sum(each)) for kind, each in sizes.items()}

    def clear(self) -> None:
        with _translated():
            if keys := self._keys("*"):
                self._connection.delete(*keys)

    def close(self) -> None:
        self._connection.close()

    def _keys(self, pattern: str) -> set[bytes]:
        return set(self._connection.scan_iter(f"{_NAMESPACE}:{pattern}", count=1000))


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, OSError) as error:
        raise StoreError(str(error)) from error
