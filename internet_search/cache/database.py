"""Connections to requests-cache's SQLite storage, which threads can share and which replace a damaged file."""

import os
import random
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from requests_cache.backends.sqlite import SQLiteDict
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_random

from internet_search.cache.store import StoreError

_BUSY_SECONDS = 0.25
_LOCK_SECONDS = 1.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_UNREMOVABLE = "its file is damaged and cannot be removed; stop any other program that has it open"


class Table(SQLiteDict):
    def __init__(self, path: Path, setup: str) -> None:
        try:
            super().__init__(path, "entries", serializer=None, wal=True, fast_save=True, timeout=_BUSY_SECONDS)
            with self.connection() as connection:
                connection.executescript(f"PRAGMA cache_size = -256; PRAGMA temp_store = MEMORY; {setup}")
        except (sqlite3.Error, UnicodeDecodeError):
            self.close()  # type: ignore[no-untyped-call]
            raise

    @contextmanager
    def _acquire_sqlite_lock(self) -> Iterator[None]:
        """Replaces the library's method, which waits for its lock for ever and hides a failed write."""
        yield


class _Connection:
    """It opens on first use, and then runs the script `setup`."""

    def __init__(self, path: Path, setup: str = "") -> None:
        # The storage lets threads read through one connection at once, which loses rows on Python 3.12 and later.
        self.lock = threading.Lock()
        self._path = path
        self._setup = setup
        self._table: Table | None = None

    def table(self) -> Table:
        if self._table is None:
            # Processes that switch a new file to WAL at the same moment are refused at once, whatever the timeout.
            opening = Retrying(
                retry=retry_if_exception(lambda error: _code(error) == sqlite3.SQLITE_BUSY),
                stop=stop_after_attempt(3),
                wait=wait_random(0.01, 0.05),
                reraise=True,
            )
            self._table = opening(Table, self._path, self._setup)
        return self._table

    def close(self) -> None:
        table, self._table = self._table, None
        if table is not None:
            with suppress(sqlite3.Error):
                table.close()  # type: ignore[no-untyped-call]


class Database:
    """Closing a descriptor drops every lock that this process holds on its file, and another process may then truncate
    the `-shm` file under our mapping of it. So connections to an old file and a new one never share a `-shm` file.
    """

    def __init__(self, path: Path, *, readers: int, writer_setup: str) -> None:
        self._path = path
        self._readers = [_Connection(path) for _ in range(readers)]
        self._writer = _Connection(path, writer_setup)
        self._reopening = threading.Lock()
        self._opened_inode: int | None = None
        self._is_damaged = False
        if hasattr(os, "register_at_fork"):
            _close_before_forks(weakref.ref(self))

    def reading(self) -> AbstractContextManager[Table]:
        idle = next((reader for reader in self._readers if not reader.lock.locked()), None)
        return self._using(idle or random.choice(self._readers))

    def writing(self) -> AbstractContextManager[Table]:
        return self._using(self._writer)

    def close(self) -> None:
        for connection in (*self._readers, self._writer):
            with connection.lock:
                connection.close()

    @contextmanager
    def _using(self, connection: _Connection) -> Iterator[Table]:
        with _translated(), self._removing_if_damaged():
            if not self._is_current():
                with _held(self._reopening):
                    if not self._is_current():
                        self._reopen()
            with _held(connection.lock), self._noting_damage():
                yield connection.table()

    def _is_current(self) -> bool:
        """False once another process, or the user, has replaced or removed the file."""
        with suppress(OSError):
            return self._path.stat().st_ino == self._opened_inode
        return False

    def _reopen(self) -> None:
        with self._all_closed():
            if Path(f"{self._path}-shm").exists() and not self._path.exists():
                with suppress(OSError):
                    self._remove("-wal", "-shm")
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
            self._opened_inode, self._is_damaged = self._path.stat().st_ino, False
            # The first connection makes the table, so that the others do not compete to.
            with self._noting_damage():
                self._readers[0].table()

    @contextmanager
    def _all_closed(self) -> Iterator[None]:
        connections = (*self._readers, self._writer)
        with ExitStack() as locks:
            for connection in connections:
                locks.enter_context(_held(connection.lock))
            for connection in connections:
                connection.close()
            yield

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        """Runs under a connection's lock, so that the note is about the file that is open now."""
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            # SQLite quotes a damaged schema in its message, which Python then fails to decode.
            self._is_damaged |= _code(error) in _DAMAGE or isinstance(error, UnicodeDecodeError)
            raise

    @contextmanager
    def _removing_if_damaged(self) -> Iterator[None]:
        """Windows removes no file that is open, so the last process to meet the damage is the one that succeeds."""
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            with _held(self._reopening):
                if self._is_damaged and self._is_current():
                    with self._all_closed():
                        self._opened_inode = None
                        try:
                            self._remove("-wal", "-shm", "")
                        except PermissionError:
                            raise StoreError(_UNREMOVABLE) from error
            raise

    def _remove(self, *suffixes: str) -> None:
        for suffix in suffixes:
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)


def _close_before_forks(reference: "weakref.ref[Database]") -> None:
    """SQLite keeps one record of a file's locks for the whole process. A child that inherited the record would believe
    that it holds locks which it does not, so every connection is closed during a fork, and reopens on its next use.
    """
    locks = ExitStack()

    def close_and_lock() -> None:
        if database := reference():
            for connection in (*database._readers, database._writer):
                locks.enter_context(connection.lock)
                connection.close()

    os.register_at_fork(before=close_and_lock, after_in_parent=locks.close, after_in_child=locks.close)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        raise StoreError(str(error)) from error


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
