"""A folder with a Markdown file for each page of a crawl, and a record of them from which the next crawl goes on."""

import os
import posixpath
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from internet_search.cache.cache import key_for
from internet_search.cache.database import Database
from internet_search.core.markdown import Span, fenced_blocks
from internet_search.core.text import encodable
from internet_search.core.urls import identity, is_web_url, redacted, without_credentials
from internet_search.crawl.folder import Folder, page_and_place, page_key
from internet_search.crawl.receipts import Receipt
from internet_search.fetch.page import FetchedPage
from internet_search.readers.links import web_address
from internet_search.readers.plaintext import MARKDOWN_NAMES

RECORD_NAME = ".internet-search-crawl.sqlite"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS pages (
    key TEXT PRIMARY KEY, file TEXT, folded TEXT UNIQUE, is_checkable INTEGER, receipt BLOB
);
CREATE TABLE IF NOT EXISTS aliases (key TEXT PRIMARY KEY, page TEXT, is_twin INTEGER);
"""
_FILE_OF = "SELECT file FROM pages WHERE key = coalesce((SELECT page FROM aliases WHERE key = :key), :key)"
# `a/` and `a/index.html` with one text are twins. Which of them arrives first is chance, so they share their row.
_IS_ITS_ROW = "key = coalesce((SELECT page FROM aliases WHERE key = :key AND is_twin), :key)"
_PAGE_ENDING = re.compile(r"\.(?:x?html?|md|php|aspx?)$", re.IGNORECASE)
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES = 80
# Windows allows 260 characters in all, and the user's folder needs some.
_MAX_PATH_BYTES = 150
_CODE_OR_TARGET = re.compile(r"""\\.|(`++)(?:(?!\1).)++\1|\]\((<[^<>\n]++>|(?:[^\s()]|\([^\s()]*+\))++)(?=\)| ["'])""")
_REMEMBERED_LINKS = 4096


class SavedSite:
    """Its methods raise `OSError` or `StoreError` if the folder cannot be written."""

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self._root = root.resolve()
        self._record = Database(self._path(RECORD_NAME), readers=1, writer_setup=_SCHEMA)
        # This opens it. Later, a download's thread would meet the failure and take it for our own fault.
        self.file_of("")

    def save(self, url: str, folder: Folder, text: str, receipt: Receipt | None) -> str:
        """Returns the file's name, which stays this page's from one crawl to the next."""
        key = _key(url)
        with self._connection() as connection:
            connection.execute(f"UPDATE OR IGNORE pages SET key = :key WHERE {_IS_ITS_ROW}", {"key": key})
            connection.execute("DELETE FROM aliases WHERE key = ?", (key,))
            file = self._file_of(connection, key) or self._free_name(connection, url, folder)
            # The name is taken first and the receipt comes last, so an interruption at any point loses nothing.
            connection.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, 0, NULL)", (key, file, _folded(file)))
        self._write(file, f"{text}\n")
        if receipt:
            with self._connection() as connection:
                renewal = "UPDATE pages SET is_checkable = ?, receipt = ? WHERE key = ?"
                connection.execute(renewal, (bool(receipt.conditions), receipt.to_bytes(), key))
        return file

    def add_alias(self, alias: str, url: str) -> None:
        """Links to `alias` are to lead to the file of `url`."""
        if _key(alias) != _key(url):
            with self._connection() as connection:
                row = _key(alias), _key(url), page_key(alias) == page_key(url)
                connection.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", row)

    def file_of(self, url: str) -> str | None:
        with self._connection() as connection:
            file = self._file_of(connection, _key(url))
        return file if file and self._path(file).is_file() else None

    def text_of(self, file: str) -> str:
        return self._path(file).read_bytes().decode(errors="surrogateescape")

    def receipt(self, url: str) -> Receipt | None:
        with self._connection() as connection:
            row = connection.execute(f"SELECT receipt FROM pages WHERE {_IS_ITS_ROW}", {"key": _key(url)}).fetchone()
        return Receipt.from_bytes(row[0]) if row and self.file_of(url) else None

    def finish_crawl(self) -> None:
        with self._connection() as connection:
            connection.execute("UPDATE pages SET receipt = NULL WHERE NOT is_checkable")

    def link_files(self) -> None:
        """Makes each link to a saved page relative. Until then it leads to the site, so no link is ever broken."""
        file_of = lru_cache(_REMEMBERED_LINKS)(self.file_of)
        with self._connection() as connection:
            files = connection.execute("SELECT file FROM pages").fetchall()
        for (file,) in files:
            if self._path(file).is_file():
                text = self.text_of(file)
                if (linked := with_relative_links(text, file, file_of)) != text:
                    self._write(file, linked)

    def close(self) -> None:
        self._record.close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._record.writing() as table, table.connection() as connection, connection:
            yield connection

    def _file_of(self, connection: sqlite3.Connection, key: str) -> str | None:
        return next((str(file) for (file,) in connection.execute(_FILE_OF, {"key": key}).fetchall()), None)

    def _free_name(self, connection: sqlite3.Connection, url: str, folder: Folder) -> str:
        """No file of the user's is replaced, and no symbolic link is followed."""
        stem = file_stem(url, folder)
        parents = [self._root / parent for parent in Path(stem).parents]
        if any(parent.is_file() or _is_link(parent) for parent in parents):
            stem = _safe_name(stem)
        names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(
            name
            for name in names
            if not connection.execute("SELECT 1 FROM pages WHERE folded = ?", (_folded(name),)).fetchone()
            and not os.path.lexists(self._root / name)
        )

    def _path(self, file: str) -> Path:
        path = self._root / file
        if not path.resolve().is_relative_to(self._root):
            raise OSError(f"{path} leads out of the folder")
        return path

    def _write(self, file: str, text: str) -> None:
        path = self._path(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".partial-{os.getpid()}")
        partial.unlink(missing_ok=True)
        with partial.open("xb") as stream:
            stream.write(text.encode(errors="surrogateescape"))
        partial.replace(path)


def file_stem(url: str, folder: Folder) -> str:
    """A relative path that every system allows, without its ending. Two URLs may have the same one."""
    parts = urlsplit(redacted(url))
    path = unquote(parts.path)
    *parents, name = (path.removeprefix(folder.path) if f"{path}/" != folder.path else "").split("/")
    name = " ".join(
        filter(None, [_PAGE_ENDING.sub("", name) or "index", unquote(parts.query), unquote(parts.fragment)])
    )
    # No folder may have the name of a page's file.
    names = [*(re.sub(r"(?i)\.(?=md$)", "_", _safe_name(each)) for each in parents if each), _safe_name(name)]
    while len("/".join(names).encode()) > _MAX_PATH_BYTES:
        del names[-2]
    return "/".join(names)


def with_absolute_links(page: FetchedPage) -> str:
    """The page's text. Only Markdown comes with relative links, which would miss the renamed files."""
    text, url = encodable(page.document.text), page.shown(without_credentials(page.final_url or ""))
    is_markdown = "markdown" in (page.content_type or "") or urlsplit(url).path.lower().endswith(MARKDOWN_NAMES)
    return _retargeted(text, lambda target: web_address(target, url)) if is_markdown else text


def with_relative_links(text: str, file: str, file_of: Callable[[str], str | None]) -> str:
    def relative(link: str) -> str:
        url, place = page_and_place(link)
        if not (target := is_web_url(url) and file_of(url)):
            return ""
        path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}")
        return f"{quote(path)}{place and f'#{place}'}"

    return _retargeted(text, relative)


def _retargeted(text: str, new_target: Callable[[str], str]) -> str:
    """Code is left as it is, and so is a link that is given no new target."""

    def changed(found: re.Match[str]) -> str:
        target = found[2] and new_target(found[2].strip("<>"))
        return f"]({target}" if target else found[0]

    pieces, start = [], 0
    for block in (*fenced_blocks(text, Span(0, len(text))), Span(len(text), len(text))):
        pieces += [_CODE_OR_TARGET.sub(changed, text[start : block.start]), text[block.start : block.end]]
        start = block.end
    return "".join(pieces)


def _safe_name(name: str) -> str:
    """Only letters, digits and a few signs stay, so that no name is hidden, an option, or special to any system."""
    letters = unicodedata.normalize("NFKC", encodable(name))[: 4 * _MAX_NAME_BYTES]
    kept = "".join(each if each in "._-+" or unicodedata.category(each)[0] in "LMN" else "_" for each in letters)
    kept = kept.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").lstrip(".-").rstrip(".")
    return f"_{kept}" if not kept or _RESERVED.match(kept) else kept


def _is_link(path: Path) -> bool:
    """Windows' junctions are links too."""
    return path.resolve() != path.parent.resolve() / path.name


def _folded(file: str) -> str:
    """Equal for names that some file system takes for one. Windows compares in upper case."""
    return unicodedata.normalize("NFKD", file.upper().casefold())


def _key(url: str) -> str:
    try:
        return key_for(identity(url))
    except ValueError:
        return ""
