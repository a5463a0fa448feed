"""The site index: the words of each public page that was read. It chooses pages, and is never quoted.

It is disposable, so a failure counts as knowing nothing. Only `clear` raises.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from internet_search.cache.cache import Cache, key_for
from internet_search.cache.database import Database
from internet_search.cache.store import StoreError
from internet_search.concurrency.deadline import Deadline
from internet_search.core.document import Document
from internet_search.core.markdown import LINK_TARGET
from internet_search.core.text import encodable
from internet_search.core.urls import identity
from internet_search.crawl import fulltext
from internet_search.crawl.folder import Folder
from internet_search.crawl.fulltext import Matches
from internet_search.crawl.listings import is_mostly_links
from internet_search.crawl.receipts import Receipt, digest_of
from internet_search.fetch.page import FetchedPage

logger = logging.getLogger(__name__)

# The number changes with the layout, so that no release opens another's file.
FILE_NAME = "sites-1.sqlite"

_MEMORY_BYTES = 64_000_000
_PAGE_BYTES = 4096
_EMPTY_FILE_BYTES = 24 * _PAGE_BYTES
_PART_CHARS = 1500
_MAX_PARTS = 1024
_MAX_TITLE_CHARS = 150
# A part is stored and indexed. The index keeps removed words until it is rewritten, which needs room too.
_BYTES_PER_TEXT_BYTE = 4
_REMOVED_SHARE = 0.15
_PAUSE_AFTER_FAILURE = 1.0
_GONE = (404, 410)

# A part's rowid holds its page's id. `site` has one token, which keeps a search to one host's parts.
_SCHEMA = f"""
PRAGMA journal_size_limit = 4000000;
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, url TEXT, folder TEXT, digest INTEGER, bytes INTEGER, read_at REAL,
    is_checkable INTEGER, receipt BLOB
);
CREATE INDEX IF NOT EXISTS by_folder ON pages (folder);
CREATE INDEX IF NOT EXISTS by_age ON pages (read_at);
CREATE VIRTUAL TABLE IF NOT EXISTS parts USING fts5(site, title, words, {fulltext.TOKENIZER});
CREATE TABLE IF NOT EXISTS size AS SELECT 0 AS bytes, 0 AS removed;
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON pages BEGIN UPDATE size SET bytes = bytes + NEW.bytes; END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON pages BEGIN
    UPDATE size SET bytes = bytes - OLD.bytes, removed = removed + OLD.bytes;
END;
"""
_IN_FOLDER = "folder >= :folder AND folder < :folder || char(0x10FFFF)"
_SEARCH = f"""
SELECT url, bm25(parts, 0, {fulltext.TITLE_WEIGHT})
FROM parts(:words) CROSS JOIN pages ON id = parts.rowid / {_MAX_PARTS}
WHERE {_IN_FOLDER} ORDER BY 2 LIMIT {fulltext.MAX_MATCHES}
"""


class SiteIndex:
    def __init__(self, cache: Cache, max_bytes: int) -> None:
        self._max_bytes = max_bytes if cache.folder else min(max_bytes, _MEMORY_BYTES)
        self._is_on = bool(cache.ttl) and self._max_bytes > _EMPTY_FILE_BYTES
        self._path = cache.folder / FILE_NAME if cache.folder else None
        self._setup = f"{_SCHEMA} PRAGMA max_page_count = {self._max_bytes // _PAGE_BYTES};"
        self._file = Database(self._path, readers=1, writer_setup=self._setup) if self._path else None
        self._memory: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._paused_until = 0.0

    @property
    def outlives_the_process(self) -> bool:
        return self._is_on and self._file is not None

    def note(self, page: FetchedPage, receipt: Receipt | None = None) -> None:
        """Takes in the outcome of a download: adds a public page, or forgets one that is gone."""
        is_new = not page.error and page.may_be_stored
        is_gone = page.status_code in _GONE and not page.is_private
        if not (page.final_url and (is_new or is_gone) and self._is_usable):
            return
        with suppress(OSError, StoreError):
            # The limit may have been lowered.
            if self._path and self._path.stat().st_size > self._max_bytes:
                self.clear()
        with self._ignoring_failure(), self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            key = encodable(identity(page.final_url))
            earlier = connection.execute("SELECT id, digest, receipt FROM pages WHERE key = ?", (key,)).fetchone()
            if is_new and earlier and earlier[1] == digest_of(page) and (earlier[2] or not receipt):
                connection.execute("UPDATE pages SET read_at = ? WHERE key = ?", (time.time(), key))
            else:
                if earlier:
                    _remove(connection, earlier[0])
                if is_new:
                    self._insert(connection, key, page, receipt)
            if receipt:
                renewal = "UPDATE pages SET is_checkable = ?, receipt = ? WHERE key = ?"
                connection.execute(renewal, (bool(receipt.conditions), receipt.to_bytes(), key))

    def search(self, question: str, folder: Folder, deadline: Deadline) -> Matches:
        words = f'site: "{_token(folder)}" AND {{title words}}: ({fulltext.any_word_of(question)})'
        values = {"words": words, "folder": _name(folder)}
        if self._is_usable:
            with self._ignoring_failure(), self._connection() as connection, fulltext.within(deadline, connection):
                [(among,)] = connection.execute(f"SELECT count(*) FROM pages WHERE {_IN_FOLDER}", values)
                urls = fulltext.best_pages(connection.execute(_SEARCH, values)) if among else []
                return Matches([url for url in urls if isinstance(url, str)], among)
        return Matches([], 0)

    def has(self, url: str) -> bool:
        return bool(self._receipts(url))

    def receipt(self, url: str) -> Receipt | None:
        return next(map(Receipt.from_bytes, self._receipts(url)), None)

    def finish_crawl(self, folder: Folder) -> None:
        if self._is_usable:
            with self._ignoring_failure(), self._connection() as connection, connection:
                change = f"UPDATE pages SET receipt = NULL WHERE {_IN_FOLDER} AND NOT is_checkable"
                connection.execute(change, {"folder": _name(folder)})

    def clear(self) -> None:
        """Raises `StoreError`."""
        if self._path and not self._path.exists():
            return
        try:
            self._empty()
        except StoreError:
            # If the file was damaged, the first try has removed it.
            self._empty()

    def close(self) -> None:
        if self._file:
            self._file.close()
        with self._lock:
            if self._memory:
                self._memory.close()

    @property
    def _is_usable(self) -> bool:
        return self._is_on and time.monotonic() >= self._paused_until

    def _receipts(self, url: str) -> list[bytes | None]:
        if self._is_usable:
            with self._ignoring_failure(), self._connection() as connection:
                rows = connection.execute("SELECT receipt FROM pages WHERE key = ?", (encodable(identity(url)),))
                return [data for (data,) in rows]
        return []

    def _insert(self, connection: sqlite3.Connection, key: str, page: FetchedPage, receipt: Receipt | None) -> None:
        """The pages that were read longest ago make room."""
        url, room = encodable(page.final_url or ""), self._max_bytes - _EMPTY_FILE_BYTES
        folder, parts = Folder.around(url), list(_parts(page.document))
        text_bytes = sum(len(f"{title} {words}".encode()) + 50 for title, words in parts)
        size = _BYTES_PER_TEXT_BYTE * (text_bytes + 3 * len(url)) + (len(receipt.to_bytes()) if receipt else 0)
        if size > room / 2:
            return
        oldest = "SELECT id FROM pages WHERE (SELECT bytes FROM size) > ? ORDER BY read_at LIMIT 1"
        while row := connection.execute(oldest, (room - size,)).fetchone():
            if not _remove(connection, row[0]):
                break
        if connection.execute("UPDATE size SET removed = 0 WHERE removed > ?", (room * _REMOVED_SHARE,)).rowcount:
            connection.execute("INSERT INTO parts (parts) VALUES ('optimize')")
        number = connection.execute(
            "INSERT INTO pages (key, url, folder, digest, bytes, read_at) VALUES (?, ?, ?, ?, ?, ?)",
            (key, url, _name(folder), digest_of(page), size, time.time()),
        ).lastrowid
        rows = ((rowid, _token(folder), *part) for rowid, part in enumerate(parts, (number or 0) * _MAX_PARTS))
        connection.executemany("INSERT INTO parts (rowid, site, title, words) VALUES (?, ?, ?, ?)", rows)

    def _empty(self) -> None:
        with self._connection() as connection:
            connection.executescript(
                f"BEGIN IMMEDIATE; DROP TABLE parts; DROP TABLE pages; DROP TABLE size; {_SCHEMA} COMMIT;"
                "VACUUM; PRAGMA wal_checkpoint(TRUNCATE);"
            )

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._file:
            with self._file.writing() as table, table.connection() as connection:
                yield connection
            return
        with self._lock:
            try:
                if self._memory is None:
                    self._memory = sqlite3.connect(":memory:", check_same_thread=False)
                    self._memory.executescript(self._setup)
                yield self._memory
            except sqlite3.Error as error:
                raise StoreError(str(error)) from error

    @contextmanager
    def _ignoring_failure(self) -> Iterator[None]:
        """A damaged file may give a value of any type. One that has met its hard limit starts afresh."""
        try:
            yield
        except (StoreError, TypeError, ValueError, MemoryError) as error:
            logger.debug("site_index_unavailable", extra={"cause": str(error)})
            code = getattr(error.__cause__, "sqlite_errorcode", None)
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY):
                with suppress(StoreError):
                    self.clear()
            elif code != sqlite3.SQLITE_INTERRUPT:
                self._paused_until = time.monotonic() + _PAUSE_AFTER_FAILURE


def _remove(connection: sqlite3.Connection, number: int) -> bool:
    connection.execute(
        "DELETE FROM parts WHERE rowid >= ? AND rowid < ?", (number * _MAX_PARTS, (number + 1) * _MAX_PARTS)
    )
    return bool(connection.execute("DELETE FROM pages WHERE id = ?", (number,)).rowcount)


def _parts(document: Document) -> Iterator[tuple[str, str]]:
    """A question's words count where they stand close together. A list of links has every word, and answers nothing."""
    if is_mostly_links(document):
        return
    text = LINK_TARGET.sub("", document.text[: _MAX_PARTS * _PART_CHARS // 2])
    title, start = fulltext.indexable(document.title[:_MAX_TITLE_CHARS]), 0
    while start < len(text):
        end = start + _PART_CHARS
        if end < len(text):
            breaks = (text.rfind(mark, start + _PART_CHARS // 2, end) for mark in ("\n#", "\n\n", " "))
            end = next((place for place in breaks if place > 0), end)
        yield title, fulltext.indexable(text[start:end])
        start = end


def _name(folder: Folder) -> str:
    return encodable(folder.host + folder.path)


def _token(folder: Folder) -> str:
    """It ends in a digit, so that the stemmer leaves it alone."""
    return f"{key_for(folder.host)[:12]}0"
