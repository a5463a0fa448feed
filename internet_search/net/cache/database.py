"""One connection to requests-cache's SQLite storage, made safe for threads and self-mending."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from requests_cache.backends.sqlite import SQLiteDict
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random

from internet_search.net.cache.store import StoreError

_BUSY_SECONDS = 0.25
_LOCK_SECONDS = 1.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Table(SQLiteDict):
    @contextmanager
    def _acquire_sqlite_lock(self) -> Iterator[None]:
        """The inherited method waits for the lock for ever, and hides a write that fails. A statement needs none."""
        yield


class Database:
    """It opens on first use, and then runs the script `setup`. Connections to one file share the lock `connecting`."""

    def __init__(self, path: Path, connecting: "threading.Lock", setup: str = "") -> None:
        self._path = path
        self._connecting = connecting
        self._setup = setup
        # The storage lets threads read through one connection at once, which loses rows on Python 3.12 and later.
        self._lock = threading.Lock()
        self._table: Table | None = None
        self._opened_inode: int | None = None

    @property
    def is_in_use(self) -> bool:
        return self._lock.locked()

    @contextmanager
    def open(self) -> Iterator[Table]:
        with _held(self._lock):
            try:
                if self._inode() != self._opened_inode:
                    self._disconnect()
                if (table := self._table) is None:
                    with _held(self._connecting):
                        table = self._connect()
                yield table
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                # SQLite quotes a damaged schema in its message, which Python then fails to decode.
                if _code(error) in _DAMAGE or isinstance(error, UnicodeDecodeError):
                    self._discard_file()
                raise StoreError(str(error)) from error

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _inode(self) -> int | None:
        """It changes when another process, or the user, replaces or removes the file."""
        try:
            return self._path.stat().st_ino
        except OSError:
            return None

    def _connect(self) -> Table:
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
        table = opening(Table, self._path, "entries", **options)
        with table.connection() as connection:
            connection.executescript(f"PRAGMA cache_size = -256; PRAGMA temp_store = MEMORY; {self._setup}")
        self._table = table
        return table

    def _disconnect(self) -> None:
        table, self._table = self._table, None
        if table is not None:
            with suppress(sqlite3.Error):
                table.close()  # type: ignore[no-untyped-call]

    def _discard_file(self) -> None:
        if self._inode() == self._opened_inode:
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    Path(f"{self._path}{suffix}").unlink()
        self._disconnect()


@contextmanager
def _held(lock: "threading.Lock") -> Iterator[None]:
    if not lock.acquire(timeout=_LOCK_SECONDS):
        raise StoreError("the cache is busy")
    try:
        yield
    finally:
        lock.release()


def _code(error: BaseException) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return (getattr(error, "sqlite_errorcode", 0) or 0) & 0xFF
