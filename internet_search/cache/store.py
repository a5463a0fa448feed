"""The interface of the cache's stores: SQLite, Redis and memory."""

import math
import time
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple, Protocol, Self


class EntryKind(StrEnum):
    REPLIES = "replies"
    ANSWERS = "answers"
    DOCUMENTS = "documents"
    # What each URL last gave: a redirect, or a body whose texts are among the documents.
    URLS = "urls"
    # Engine health and rate limits: a few small records, which the limits on size never push out.
    STATE = "state"


class Limits(NamedTuple):
    entries_per_kind: int
    total_bytes: int


class Usage(NamedTuple):
    entries: int
    bytes: int


class Blob(bytearray):
    """Bytes with a lifetime, under the attribute names that requests-cache's SQLite and Redis storages look for."""

    expires_delta: int
    expires_unix: int

    @classmethod
    def lasting(cls, seconds: float, *parts: bytes) -> Self:
        blob = cls()
        for part in parts:
            blob.extend(part)
        blob.expires_delta = max(1, math.ceil(seconds))
        blob.expires_unix = math.ceil(time.time()) + blob.expires_delta
        return blob


class StoreError(Exception):
    """The store cannot be used just now. The message holds no secret."""


class Store(Protocol):
    """Keys are hex digests. Every method but `close` may raise `StoreError`."""

    def read(self, kind: EntryKind, key: str) -> bytes | None: ...

    def write(self, kind: EntryKind, key: str, blob: Blob) -> None: ...

    def delete(self, kind: EntryKind, key: str) -> None: ...

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        """Replace a state record in one step that no other thread or process can come between."""

    def usage(self) -> dict[EntryKind, Usage]: ...

    def clear(self) -> None: ...

    def close(self) -> None: ...
