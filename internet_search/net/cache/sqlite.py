"""The default store: requests-cache's SQLite storage, made safe for threads, bounded and self-mending."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from requests_cache.backends.sqlite import SQLiteDict
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random

from internet_search.net.cache.store import Blob, Limits, Shelf, StoreError, Usage

# The number changes with the layout, so that no release opens another's file.
FILE_NAME = "cache-1.sqlite"

_BUSY_SECONDS = 0.25
_LOCK_SECONDS = 1.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class _Table(SQLiteDict):
    @contextmanager
    def _acquire_sqlite_lock(self) -> Iterator[None]:
        """The inherited method waits for the write lock for ever, and hides a write that fails."""
        with self.connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._active_transaction = True
            try:
                with connection:
                    yield
            finally:
                self._active_transaction = False


class SQLiteStore:
    """With no `folder`, the database is in memory."""

    def __init__(self, folder: Path | None, limits: Limits) -> None:
        self._path = folder / FILE_NAME if folder else None
        self._limits = limits
        # The storage lets threads read through one connection at once, which loses rows on Python 3.12 and later.
        self._lock = threading.Lock()
        self._table: _Table | None = None
        self._opened_inode: int | None = None

    def read(self, shelf: Shelf, key: str) -> bytes | None:
        with self._open() as table:
            return _value(table, f"{shelf}:{key}")

    def write(self, shelf: Shelf, key: str, blob: Blob) -> None:
        with self._open() as table, table.connection(commit=True) as connection:
            table[f"{shelf}:{key}"] = blob
            self._prune(connection, shelf)

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        with self._open() as table, table.connection(commit=True):
            table[f"{Shelf.STATE}:{key}"] = change(_value(table, f"{Shelf.STATE}:{key}"))

    def usage(self) -> dict[Shelf, Usage]:
        query = "SELECT count(*), coalesce(sum(length(value)), 0) FROM entries WHERE key GLOB ? AND expires > ?"
        with self._open() as table, table.connection() as connection:
            return {shelf: Usage(*connection.execute(query, (f"{shelf}:*", time.time())).fetchone()) for shelf in Shelf}

    def clear(self) -> None:
        with self._open() as table:
            with table.connection(commit=True) as connection:
                connection.execute("DELETE FROM entries")
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _prune(self, connection: sqlite3.Connection, shelf: Shelf) -> None:
        """A replaced row gets a new rowid, so rowids are in the order of writing."""
        connection.execute("DELETE FROM entries WHERE expires <= ?", (time.time(),))
        connection.execute(
            "DELETE FROM entries WHERE rowid IN "
            "(SELECT rowid FROM entries WHERE key > ? AND key < ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (f"{shelf}:", f"{shelf};", self._limits.entries_per_shelf),
        )
        used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"  # noqa: E501
        oldest = "DELETE FROM entries WHERE rowid = (SELECT min(rowid) FROM entries WHERE key NOT GLOB ?)"
        while connection.execute(used).fetchone()[0] > self._limits.total_bytes:
            if not connection.execute(oldest, (f"{Shelf.STATE}:*",)).rowcount:
                break

    @contextmanager
    def _open(self) -> Iterator[_Table]:
        if not self._lock.acquire(timeout=_LOCK_SECONDS):
            raise StoreError("the cache is busy")
        try:
            if self._inode() != self._opened_inode:
                self._disconnect()
            yield self._connect() if self._table is None else self._table
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            # SQLite quotes a damaged schema in its message, which Python then fails to decode.
            if _code(error) in _DAMAGE or isinstance(error, UnicodeDecodeError):
                self._discard_file()
            raise StoreError(str(error)) from error
        finally:
            self._lock.release()

    def _inode(self) -> int | None:
        """It changes when another process, or the user, replaces or removes the file."""
        try:
            return self._path.stat().st_ino if self._path else None
        except OSError:
            return None

    def _connect(self) -> _Table:
        if self._path:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Only a new file is opened here: closing a descriptor drops every lock this process holds on the file.
            with suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
        self._opened_inode = self._inode()
        # Processes that switch a new file to WAL at the same moment are refused at once, whatever the busy timeout.
        opening = Retrying(
            retry=retry_if_exception(lambda error: _code(error) == sqlite3.SQLITE_BUSY),
            stop=stop_after_attempt(3),
            wait=wait_random(0.01, 0.05),
            reraise=True,
        )
        options = {"serializer": None, "wal": True, "fast_save": True, "timeout": _BUSY_SECONDS}
        self._table = opening(_Table, self._path or ":memory:", "entries", **options)
        with self._table.connection() as connection:
            connection.execute("PRAGMA journal_size_limit = 4000000")
            connection.execute("PRAGMA cache_size = -512")
        return self._table

    def _disconnect(self) -> None:
        table, self._table = self._table, None
        if table is not None:
            with suppress(sqlite3.Error):
                table.close()  # type: ignore[no-untyped-call]

    def _discard_file(self) -> None:
        if self._path and self._inode() == self._opened_inode:
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    Path(f"{self._path}{suffix}").unlink()
        self._disconnect()


def _value(table: _Table, key: str) -> bytes | None:
    value = table.get(key)
    return value if isinstance(value, bytes) else None


def _code(error: BaseException) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return (getattr(error, "sqlite_errorcode", 0) or 0) & 0xFF
