"""Entries with a date and a checksum, in a store that may fail. A failure counts as a miss and never fails a call.

Cache calls ignore the deadline, so each must be short.
"""

import hashlib
import json
import logging
import struct
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from internet_search.cache.memory import MemoryStore
from internet_search.cache.sqlite import SQLiteStore
from internet_search.cache.store import Blob, EntryKind, Limits, Store, StoreError
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.urls import service_address
from internet_search.errors import ValidationError

logger = logging.getLogger(__name__)

# For this long an expired entry can still be revalidated, or serve as a stale copy while its source fails.
STALE_SECONDS = 24 * 3600

_PAUSE_AFTER_FAILURE = 1.0
_MEMORY_BYTES = 64_000_000
# An engine stays suspended for a month if that is when its quota resets.
_STATE_LIFETIME = 32 * 24 * 3600
_HEADER = struct.Struct("!Id")

State = dict[str, Any]


class Entry(NamedTuple):
    saved_at: float
    value: bytes


def key_for(*parts: object) -> str:
    """A digest, so that no URL, query or secret is in a key, and no foreign text in an SQL statement."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


class Cache:
    def __init__(self, settings: Settings) -> None:
        self.ttl = settings.cache_ttl if settings.cache_max_size else 0.0
        limits = Limits(settings.cache_max_size, settings.cache_max_bytes)
        memory_limits = limits._replace(total_bytes=min(limits.total_bytes, _MEMORY_BYTES))
        self._largest_entry = limits.total_bytes // 2
        self._paused_until = {"read": 0.0, "write": 0.0}
        self._failing = False
        # For private entries, and for all while the SQLite file fails. While Redis fails, only the engines' state
        # comes here, so that replicas never serve different pages.
        self._memory = MemoryStore(memory_limits)
        self._memory_stands_in = True
        self._store: Store
        self.folder: Path | None = None
        location = settings.cache_location
        if location == "memory":
            self.location, self._store = location, MemoryStore(memory_limits)
        elif location and "://" in location:
            self.location, self._store = service_address(location), _redis_store(location, limits)
            self._memory_stands_in = False
        else:
            self.folder = _folder(location)
            self.location, self._store = str(self.folder), SQLiteStore(self.folder, limits)

    def get(self, kind: EntryKind, key: str, *, grace: float = 0.0) -> Entry | None:
        """The entry, if it is younger than this client's time to live plus `grace`."""
        entry = self._read(kind, key) if self.ttl else None
        return entry if entry and entry.value and -60 < time.time() - entry.saved_at < self.ttl + grace else None

    def put(self, kind: EntryKind, key: str, entry: Entry, *, grace: float = 0.0, is_private: bool = False) -> None:
        """A private entry stays in this process."""
        if not self.ttl or len(entry.value) > self._largest_entry:
            return
        blob = _packed(key, entry, self.ttl + grace)
        self._memory.delete(kind, key)
        if is_private or not self._try_store("write", lambda store: store.write(kind, key, blob)):
            self._memory.write(kind, key, blob if is_private or self._memory_stands_in else self._tombstone(key))

    def delete(self, kind: EntryKind, key: str) -> None:
        self._memory.delete(kind, key)
        if not self._try_store("write", lambda store: store.delete(kind, key)):
            self._memory.write(kind, key, self._tombstone(key))

    def state(self, key: str) -> State:
        return _state_in(self._read(EntryKind.STATE, key))

    def update_state(self, key: str, change: Callable[[State], State]) -> None:
        """`change` may run more than once, and its last run is the one that counts."""

        def change_blob(blob: bytes | None) -> Blob:
            state = change(_state_in(_unpacked(key, blob)))
            return _packed(key, Entry(time.time(), json.dumps(state).encode()), _STATE_LIFETIME)

        if not self._try_store("write", lambda store: store.update(key, change_blob)):
            self._memory.update(key, change_blob)

    def usage(self) -> dict[str, Any]:
        """Raises `StoreError`, as do `clear` and `check`, since their callers want to know whether the store works."""
        usage = self._store.usage()
        return {
            "location": self.location,
            "entries": sum(each.entries for kind, each in usage.items() if kind is not EntryKind.STATE),
            "bytes": sum(each.bytes for each in usage.values()),
            "kinds": {kind.value: each._asdict() for kind, each in usage.items()},
        }

    def clear(self) -> None:
        self._store.clear()

    def check(self) -> None:
        self._store.update(key_for("check"), lambda _: Blob.lasting(1))

    def close(self) -> None:
        self._store.close()
        self._memory.close()

    def _read(self, kind: EntryKind, key: str) -> Entry | None:
        blobs = [self._memory.read(kind, key)]
        self._try_store("read", lambda store: blobs.append(store.read(kind, key)))
        return max(filter(None, (_unpacked(key, blob) for blob in blobs)), default=None)

    def _tombstone(self, key: str) -> Blob:
        """An empty entry, which hides the older one that remains in a store that could not be written."""
        return _packed(key, Entry(time.time(), b""), self.ttl + STALE_SECONDS)

    def _try_store(self, access: str, use: Callable[[Store], None]) -> bool:
        """After a failure the store is left alone for a second. Reads go on if only writes fail."""
        if time.monotonic() < self._paused_until[access]:
            return False
        try:
            use(self._store)
        except StoreError as error:
            self._paused_until[access] = time.monotonic() + _PAUSE_AFTER_FAILURE
            if not self._failing:
                logger.warning("cache_unavailable", extra={"location": self.location, "cause": str(error)})
            self._failing = True
            return False
        self._failing &= access == "read"
        return True


def _folder(location: str | None) -> Path:
    import platformdirs

    try:
        return Path(location).expanduser().absolute() if location else platformdirs.user_cache_path("internet-search")
    except RuntimeError:
        raise ValidationError(f"{PREFIX}CACHE_LOCATION names a home folder that does not exist.") from None


def _redis_store(url: str, limits: Limits) -> Store:
    try:
        from internet_search.cache.redis import RedisStore

        return RedisStore(url, limits)
    except ImportError:
        raise ValidationError(f"{PREFIX}CACHE_LOCATION names Redis: run pip install redis.") from None
    except (ValueError, TypeError):
        raise ValidationError(f"{PREFIX}CACHE_LOCATION must be a URL such as redis://host:6379/0.") from None


def _checksum(key: str, entry: Entry) -> int:
    """SQLite notices neither damage inside a value nor an index that leads to the wrong one."""
    return zlib.crc32(entry.value, zlib.crc32(f"{key}{entry.saved_at}".encode()))


def _packed(key: str, entry: Entry, lifetime: float) -> Blob:
    return Blob.lasting(lifetime, _HEADER.pack(_checksum(key, entry), entry.saved_at), entry.value)


def _unpacked(key: str, blob: bytes | None) -> Entry | None:
    if blob is None or len(blob) < _HEADER.size:
        return None
    checksum, saved_at = _HEADER.unpack_from(blob)
    entry = Entry(saved_at, blob[_HEADER.size :])
    return entry if _checksum(key, entry) == checksum else None


def _state_in(entry: Entry | None) -> State:
    state: State = json.loads(entry.value) if entry and entry.value else {}
    return state
