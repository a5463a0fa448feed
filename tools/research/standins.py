"""The manuals as sites on loopback, and an engine that indexes them by keyword."""

import html
import mimetypes
import re
import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from tests.standins import markup
from tests.standins.web import Answer, Seen, WebServer

_NOT_TEXT = re.compile(r"<(script|style)\b.*?</\1>|<[^>]*>", re.DOTALL)
_TITLE = re.compile(r"<title>(.*?)</title>", re.DOTALL)
_RESULTS_PER_PAGE = 15


class ManualSite(WebServer):
    """Serves the folder of a manual's front page as a site's root."""

    def __init__(self, front_page: Path) -> None:
        super().__init__()
        self.root = front_page.parent
        self.front_url = f"{self.url}/{front_page.name}"

    def url_of(self, page: Path) -> str:
        return f"{self.url}/{page.relative_to(self.root).as_posix()}"

    def answer(self, seen: Seen) -> Answer:
        path = self.root / unquote(seen.path).lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return Answer("Not here", 404)
        return Answer(path.read_bytes(), content_type=mimetypes.guess_type(path)[0])


class KeywordEngine(WebServer):
    """Answers as SearXNG does. It ranks whole pages by BM25 over stemmed words, with SQLite's full-text index."""

    def __init__(self, sites: Iterable[ManualSite]) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE pages USING fts5(title, url UNINDEXED, body, tokenize='porter')")
        for site in sites:
            for path in sorted(site.root.rglob("*.html")):
                page = path.read_text(encoding="utf-8", errors="replace")
                title = _TITLE.search(page)
                row = (_text(title[1]) if title else path.name, site.url_of(path), _text(page))
                self._index.execute("INSERT INTO pages VALUES (?, ?, ?)", row)

    def answer(self, seen: Seen) -> Answer:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", seen.params["q"]))
        skipped = _RESULTS_PER_PAGE * (int(seen.params["pageno"]) - 1)
        with self._lock:
            rows = self._index.execute(
                "SELECT title, url, snippet(pages, 2, '', '', '…', 30) FROM pages(?) "
                "WHERE rank MATCH 'bm25(5, 0, 1)' ORDER BY rank LIMIT ? OFFSET ?",
                (words, _RESULTS_PER_PAGE, skipped),
            )
            return markup.searxng(rows.fetchall())


def _text(markup: str) -> str:
    return " ".join(html.unescape(_NOT_TEXT.sub(" ", markup)).split())
