"""Full-text search of a site's pages with SQLite's FTS5, for our own index and for one that a site publishes."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from internet_search.concurrency.deadline import Deadline
from internet_search.core.document import Link
from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.crawl.folder import Folder
from internet_search.crawl.keywords import key_words

# Marks are letters here, or Indic words would fall apart.
TOKENIZER = "tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\""
TITLE_WEIGHT = 2.0
MAX_MATCHES = 1000

_MAX_PAGES = 60
_UNSPACED = re.compile(f"[{IDEOGRAPHS}]+|[{UNSPACED_LETTERS}]+")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_STEM_CHARS = 6
_STEPS_BETWEEN_CHECKS = 20_000
# A page is as good as its best part, and a little better for each further one.
_NEXT_PARTS_SHARE = 0.25


class Matches(NamedTuple):
    """The best pages, best first, and how many pages they were chosen from."""

    urls: list[str]
    among: int


def indexable(text: str) -> str:
    """Scripts without spaces become overlapping n-grams, as in `key_words`."""

    def ngrams(run: re.Match[str]) -> str:
        size = 2 if _IDEOGRAPH.match(run[0]) else 4
        return f" {' '.join(run[0][start : start + size] for start in range(max(1, len(run[0]) - size + 1)))} "

    return text if text.isascii() else _UNSPACED.sub(ngrams, fold(text)).encode(errors="replace").decode()


def any_word_of(question: str) -> str:
    """An FTS5 query. The stemmer knows only English, so a long word also matches by its beginning."""
    words = key_words(question)
    beginnings = (f'"{word[:_STEM_CHARS]}"*' for word in words if len(word) > _STEM_CHARS)
    return " OR ".join([*(f'"{word}"' for word in words), *beginnings]) or '""'


def best_pages(matches: Iterable[tuple[str, float]]) -> list[str]:
    """From the URLs and scores of pages' parts, best first, to the best pages."""
    pages: dict[str, tuple[float, float]] = {}
    for url, score in matches:
        total, share = pages.get(url, (0.0, 1.0))
        pages[url] = total + share * abs(score), share * _NEXT_PARTS_SHARE
    return sorted(pages, key=lambda url: -pages[url][0])[:_MAX_PAGES]


@contextmanager
def within(deadline: Deadline, connection: sqlite3.Connection) -> Iterator[None]:
    """SQLite raises at the deadline."""
    connection.set_progress_handler(lambda: not deadline.remaining, _STEPS_BETWEEN_CHECKS)
    try:
        yield
    finally:
        connection.set_progress_handler(None, 0)


def search_entries(entries: Iterable[Link], question: str, folder: Folder, deadline: Deadline) -> Matches:
    """Searches those entries of a site's own index that lie in the folder."""
    is_held = cache(folder.holds)
    rows = (
        (url, indexable(entry.text), indexable(entry.context))
        for entry in takewhile(lambda _: deadline.remaining, entries)
        if is_held(url := entry.url.partition("#")[0])
    )
    with suppress(sqlite3.Error), closing(sqlite3.connect(":memory:")) as connection, within(deadline, connection):
        connection.execute(f"CREATE VIRTUAL TABLE parts USING fts5(url UNINDEXED, title, words, {TOKENIZER})")
        connection.executemany("INSERT INTO parts VALUES (?, ?, ?)", rows)
        query = f"SELECT url, bm25(parts, 0, {TITLE_WEIGHT}) FROM parts(?) ORDER BY 2 LIMIT {MAX_MATCHES}"
        [(among,)] = connection.execute("SELECT count(DISTINCT url) FROM parts")
        return Matches(best_pages(connection.execute(query, (any_word_of(question),))), among)
    return Matches([], 0)
