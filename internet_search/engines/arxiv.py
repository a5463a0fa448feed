"""arXiv's API for preprints, which answers in Atom. Its terms allow one request every three seconds."""

import re
import time
from collections.abc import Iterator
from itertools import count
from xml.etree import ElementTree

from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, unreadable, usable
from internet_search.engines.keywords import KeywordBackend
from internet_search.engines.replies import check_status, reported_error
from internet_search.engines.snippets import best_stretch
from internet_search.errors import RateLimitedError

_PAGE_SIZE = 50
_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_MAX_TITLE_WORDS = 30


class Arxiv(KeywordBackend):
    name = index = "arxiv"
    requests_per_second = 1 / 3
    max_results = MaxResults(papers=500)

    def obstacle(self, query: EngineQuery) -> str | None:
        if not query.allows_host("arxiv.org"):
            return "is outside the domains asked for"
        return None if re.search(r"\w", query.words) else "needs a word to search for"

    def _pages(self, keywords: list[str], query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        # It would join bare words with OR, and read quotes, colons and brackets as its own syntax.
        search = " AND ".join(f"all:{word}" for word in _WORD.findall(" ".join(keywords).lower()))
        # A title finds its own paper, even if its keywords are common words.
        if 1 < len(title := _WORD.findall(query.words.lower())) <= _MAX_TITLE_WORDS:
            search = f'(ti:"{" ".join(title)}" OR ({search}))'
        if first_day := query.earliest_day:
            search += f" AND submittedDate:[{first_day:%Y%m%d}0000 TO {time.strftime('%Y%m%d', time.gmtime())}2359]"
        params = {"search_query": search, "sortBy": "relevance", "max_results": str(_PAGE_SIZE)}
        for start in count(0, _PAGE_SIZE):
            url = self._url("export.arxiv.org", "/api/query")
            entries = _entries(ask(Request(url, params | {"start": str(start)}, self._headers(query))))
            yield ResultsPage(usable(_hit(entry, query) for entry in entries))
            if len(entries) < _PAGE_SIZE:
                return


def _entries(reply: Reply) -> list[ElementTree.Element]:
    # It also throttles with 406, or with these words under any status.
    if reply.status == 406 or (reply.status != 429 and reply.body.startswith(b"Rate exceeded")):
        raise RateLimitedError("Too many requests.", retry_after=reply.retry_after)
    check_status(reply)
    try:
        feed = ElementTree.fromstring(reply.body)
    except (ElementTree.ParseError, ValueError, LookupError):
        raise unreadable() from None
    if feed.tag != "{http://www.w3.org/2005/Atom}feed":
        raise unreadable()
    entries = feed.findall("{*}entry")
    if any("/api/errors" in entry.findtext("{*}id", "") for entry in entries):
        raise reported_error()
    return entries


def _hit(entry: ElementTree.Element, query: EngineQuery) -> Hit | None:
    links = {link.get("title") or link.get("rel"): link.get("href") for link in entry.findall("{*}link")}
    return make_hit(
        entry.findtext("{*}title"),
        links.get("alternate"),
        best_stretch(" ".join(entry.findtext("{*}summary", "").split()), query.words),
        date=entry.findtext("{*}published"),
        authors=(name.text for name in entry.findall("{*}author/{*}name")),
        doi=entry.findtext("{*}doi"),
        pdf_url=links.get("pdf"),
    )
