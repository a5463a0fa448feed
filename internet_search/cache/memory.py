"""The store for `CACHE_LOCATION=memory`. It also takes the writes while another store fails."""

import threading
import time
from collections.abc import Callable

from cachetools import FIFOCache, TLRUCache

from internet_search.cache.store import Blob, EntryKind, Limits, Usage


class MemoryStore:
    """Every cache call asks this store first, so a key that it does not hold is answered without the lock.

    A thread that is handed a lock must then wait for the GIL. On a busy server the queue for it would never clear.
    """

    def __init__(self, limits: Limits) -> None:
        self._lock = threading.RLock()
        self._entries: TLRUCache[tuple[EntryKind, str], Blob] = TLRUCache(
            limits.total_bytes, ttu=lambda key, blob, now: blob.expires_unix, timer=time.time, getsizeof=len
        )
        # A cachetools cache has one limit, so the limit on entries of each kind needs a list of that kind's keys.
        self._keys = {kind: FIFOCache[str, None](limits.entries_per_kind) for kind in EntryKind}
        self._state: dict[str, Blob] = {}

    def read(self, kind: EntryKind, key: str) -> bytes | None:
        blob = self._state.get(key) if kind is EntryKind.STATE else None
        if key in self._keys[kind]:
            with self._lock:
                blob = self._entries.get((kind, key))
        return None if blob is None else bytes(blob)

    def write(self, kind: EntryKind, key: str, blob: Blob) -> None:
        keys = self._keys[kind]
        with self._lock:
            self.delete(kind, key)
            if keys.maxsize and len(blob) <= self._entries.maxsize:
                if len(keys) == keys.maxsize:
                    self._entries.pop((kind, keys.popitem()[0]), None)
                keys[key], self._entries[kind, key] = None, blob

    def delete(self, kind: EntryKind, key: str) -> None:
        if key in self._keys[kind]:
            with self._lock:
                self._keys[kind].pop(key, None)
                self._entries.pop((kind, key), None)

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        with self._lock:
            self._state[key] = change(self.read(EntryKind.STATE, key))

    def usage(self) -> dict[EntryKind, Usage]:
        with self._lock:
            sizes = [(kind, len(blob)) for (kind, _), blob in list(self._entries.items())]
            sizes += [(EntryKind.STATE, len(blob)) for blob in self._state.values()]
        by_kind = {kind: [size for each, size in sizes if each is kind] for kind in EntryKind}
        return {kind: Usage(len(each), sum(each)) for kind, each in by_kind.items()}

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._state.clear()
            for keys in self._keys.values():
                keys.clear()

    def close(self) -> None:
        self.clear()
