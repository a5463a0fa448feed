"""The default store: one SQLite table, kept within the limits."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from internet_search.cache.database import Database, Table
from internet_search.cache.store import Blob, EntryKind, Limits, StoreError, Usage

# The number changes with the layout, so that no release opens another's file.
FILE_NAME = "cache-3.sqlite"

# Each statement releases the GIL several times, and on a busy server it waits to get it back. So reads use several
# connections at once, and a write is a single statement whose trigger evicts old entries.
_READERS = 8

# A replaced row gets a new rowid, so rowids are in the order of writing.
_WRITER_SETUP = """
PRAGMA journal_size_limit = 4000000;

CREATE INDEX IF NOT EXISTS by_kind ON entries (substr(key, 1, instr(key, ':')));

CREATE TEMP VIEW excess AS
SELECT (page_count - freelist_count) * page_size - {total_bytes:d} AS bytes
FROM pragma_page_count, pragma_freelist_count, pragma_page_size;

CREATE TEMP VIEW oldest_first AS
SELECT rowid AS place, sum(length(key) + length(value)) OVER (ORDER BY rowid ROWS UNBOUNDED PRECEDING) AS bytes
FROM entries WHERE key NOT GLOB '{state}:*';

CREATE TEMP TRIGGER prune AFTER INSERT ON main.entries WHEN NEW.key NOT GLOB '{state}:*' BEGIN
    DELETE FROM entries WHERE expires <= CAST(strftime('%s') AS INTEGER);

    DELETE FROM entries WHERE rowid IN (
        SELECT rowid FROM entries WHERE substr(key, 1, instr(key, ':')) = substr(NEW.key, 1, instr(NEW.key, ':'))
        ORDER BY rowid DESC LIMIT -1 OFFSET {entries_per_kind:d}
    );

    DELETE FROM entries WHERE key NOT GLOB '{state}:*' AND (SELECT bytes FROM excess) > 0 AND rowid <= coalesce(
        (SELECT place FROM oldest_first WHERE bytes >= (SELECT bytes FROM excess) LIMIT 1), NEW.rowid
    );
END;
"""


class SQLiteStore:
    def __init__(self, folder: Path, limits: Limits) -> None:
        setup = _WRITER_SETUP.format(state=EntryKind.STATE, **limits._asdict())
        self._folder = folder
        self._database = Database(folder / FILE_NAME, readers=_READERS, writer_setup=setup)

    def read(self, kind: EntryKind, key: str) -> bytes | None:
        with self._database.reading() as table:
            return _value(table, f"{kind}:{key}")

    def write(self, kind: EntryKind, key: str, blob: Blob) -> None:
        with self._database.writing() as table:
            table[f"{kind}:{key}"] = blob

    def delete(self, kind: EntryKind, key: str) -> None:
        with self._database.writing() as table, suppress(KeyError):
            del table[f"{kind}:{key}"]  # type: ignore[no-untyped-call]

    def update(self, key: str, change: Callable[[bytes | None], Blob]) -> None:
        with self._database.writing() as table, table.connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            table[f"{EntryKind.STATE}:{key}"] = change(_value(table, f"{EntryKind.STATE}:{key}"))

    def usage(self) -> dict[EntryKind, Usage]:
        query = "SELECT count(*), coalesce(sum(length(value)), 0) FROM entries WHERE key GLOB ? AND expires > ?"
        with self._database.writing() as table, table.connection() as connection:
            return {
                kind: Usage(*connection.execute(query, (f"{kind}:*", time.time())).fetchone()) for kind in EntryKind
            }

    def clear(self) -> None:
        for older in self._folder.glob("cache-[12].sqlite*"):
            with suppress(OSError):
                older.unlink()
        try:
            self._empty()
        except StoreError:
            # If the file was damaged, the first try has removed it.
            self._empty()

    def close(self) -> None:
        self._database.close()

    def _empty(self) -> None:
        with self._database.writing() as table, table.connection() as connection:
            connection.executescript("DELETE FROM entries; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")


def _value(table: Table, key: str) -> bytes | None:
    """The table's own lookup writes the key into its SQL, so SQLite would compile a new statement for each read."""
    with table.connection() as connection:
        rows = connection.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchall()
    return next((value for (value,) in rows if isinstance(value, bytes)), None)
