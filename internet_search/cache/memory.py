"""The store for `CACHE_LOCATION=memory`, and the stand-in for one that fails."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from internet_search.cache.store import Blob, EntryKind, Limits, Usage


class _Item(NamedTuple):
    number: int
    expires: int
    value: bytes


class MemoryStore:
    """Each shelf is in the order of writing, and items are numbered so that shelves can be compared."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.RLock()
        self._shelves = {shelf: OrderedDict[str, _Item]() for shelf in EntryKind}
        self._numbers = count()
        self._bytes = 0

    def read(self, shelf: EntryKind, key: str) -> bytes | None:
        item = self._shelves[shelf].get(key)
        return item.value if item and item.expires > time.time() else None

    def write(self, shelf: EntryKind, key: str, blob: Blob) -> None:
        with self._lock:
            self._drop_expired()
            self.delete(shelf, key)
            self._shelves[shelf][key] = _Item(next(self._numbers), blob.expires_unix, bytes(blob))
            self._bytes += len(blob)
            if len(self._shelves[shelf]) > self._limits.entries_per_kind:
                self._drop_oldest_of(shelf)
            while self._bytes > self._limits.total_bytes:
                self._drop_oldest_of(*EntryKind)

    def delete(self, shelf: EntryKind, key: str) -> None:
        with self._lock:
            if item := self._shelves[shelf].pop(key, None):
                self._bytes -= len(item.value)

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        with self._lock:
            blob = change(self.read(EntryKind.STATE, key))
            self._shelves[EntryKind.STATE][key] = _Item(next(self._numbers), blob.expires_unix, bytes(blob))

    def usage(self) -> dict[EntryKind, Usage]:
        with self._lock:
            kept = {
                shelf: [item.value for item in items.values() if item.expires > time.time()]
                for shelf, items in self._shelves.items()
            }
        return {shelf: Usage(len(values), sum(map(len, values))) for shelf, values in kept.items()}

    def clear(self) -> None:
        with self._lock:
            self._shelves = {shelf: OrderedDict() for shelf in EntryKind}
            self._bytes = 0

    def close(self) -> None:
        self.clear()

    def _drop_expired(self) -> None:
        for shelf, items in self._shelves.items():
            while shelf is not EntryKind.STATE and items and next(iter(items.values())).expires <= time.time():
                self._drop_oldest_of(shelf)

    def _drop_oldest_of(self, *shelves: EntryKind) -> None:
        firsts = [
            (next(iter(items.values())).number, shelf, next(iter(items)))
            for shelf in shelves
            if shelf is not EntryKind.STATE and (items := self._shelves[shelf])
        ]
        self.delete(*min(firsts)[1:])
