"""The default store: one SQLite table, kept within the limits."""

import random
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from internet_search.net.cache.database import Database, Table
from internet_search.net.cache.store import Blob, Limits, Shelf, Usage

# The number changes with the layout, so that no release opens another's file.
FILE_NAME = "cache-1.sqlite"

# A read gives up the interpreter ten times. On a busy server it is slow to get it back, so reads must overlap.
_READERS = 8

_BYTES_USED = """
SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
# In one statement: between two, this thread waits for the interpreter while every other waits for the table.
_DROP_OLDEST = """
DELETE FROM entries WHERE key NOT GLOB :spared AND rowid <= coalesce(
    (
        SELECT rowid FROM (
            SELECT rowid, sum(length(key) + length(value)) OVER (ORDER BY rowid ROWS UNBOUNDED PRECEDING) AS freed
            FROM entries WHERE key NOT GLOB :spared
        )
        WHERE freed >= :bytes LIMIT 1
    ),
    (SELECT max(rowid) FROM entries)
)
"""


class SQLiteStore:
    def __init__(self, folder: Path, limits: Limits) -> None:
        path, connecting = folder / FILE_NAME, threading.Lock()
        self._limits = limits
        self._writer = Database(path, connecting)
        self._readers = [Database(path, connecting) for _ in range(_READERS)]

    def read(self, shelf: Shelf, key: str) -> bytes | None:
        reader = next((each for each in self._readers if not each.is_in_use), None) or random.choice(self._readers)
        with reader.open() as table:
            return _value(table, f"{shelf}:{key}")

    def write(self, shelf: Shelf, key: str, blob: Blob) -> None:
        with self._writer.open() as table, table.connection(commit=True) as connection:
            table[f"{shelf}:{key}"] = blob
            self._prune(connection, shelf)

    def delete(self, shelf: Shelf, key: str) -> None:
        with self._writer.open() as table, suppress(KeyError):
            del table[f"{shelf}:{key}"]

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        with self._writer.open() as table, table.connection(commit=True):
            table[f"{Shelf.STATE}:{key}"] = change(_value(table, f"{Shelf.STATE}:{key}"))

    def usage(self) -> dict[Shelf, Usage]:
        query = "SELECT count(*), coalesce(sum(length(value)), 0) FROM entries WHERE key GLOB ? AND expires > ?"
        with self._writer.open() as table, table.connection() as connection:
            return {shelf: Usage(*connection.execute(query, (f"{shelf}:*", time.time())).fetchone()) for shelf in Shelf}

    def clear(self) -> None:
        with self._writer.open() as table:
            with table.connection(commit=True) as connection:
                connection.execute("DELETE FROM entries")
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        for database in (*self._readers, self._writer):
            database.close()

    def _prune(self, connection: sqlite3.Connection, shelf: Shelf) -> None:
        """A replaced row gets a new rowid, so rowids are in the order of writing."""
        connection.execute("DELETE FROM entries WHERE expires <= ?", (time.time(),))
        connection.execute(
            "DELETE FROM entries WHERE rowid IN "
            "(SELECT rowid FROM entries WHERE key > ? AND key < ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (f"{shelf}:", f"{shelf};", self._limits.entries_per_shelf),
        )
        while (excess := connection.execute(_BYTES_USED).fetchone()[0] - self._limits.total_bytes) > 0:
            if not connection.execute(_DROP_OLDEST, {"bytes": excess, "spared": f"{Shelf.STATE}:*"}).rowcount:
                break


def _value(table: Table, key: str) -> bytes | None:
    value = table.get(key)
    return value if isinstance(value, bytes) else None
