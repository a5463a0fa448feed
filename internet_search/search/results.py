"""Collects results from one engine's pages until there are enough, dropping duplicates and enforcing the filters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from internet_search.engines.base import Backend, EngineQuery, ResultsPage
from internet_search.engines.hits import Hit
from internet_search.errors import DecoyError
from internet_search.search.fusion import identity_of
from internet_search.search.relevance import answers_query
from internet_search.search.sites import SiteFilter

MAX_PAGES = 10
# An engine whose first pages have nothing from the wanted sites is ignoring the filter.
_MAX_PAGES_WITHOUT_A_MATCH = 3


@dataclass(frozen=True)
class WantedResults:
    """`count` results that pass the filters, after the first `offset` that do."""

    query: EngineQuery
    sites: SiteFilter
    offset: int
    count: int


@dataclass(frozen=True)
class EngineResults:
    """One engine's results so far, from the offset on."""

    hits: tuple[Hit, ...] = ()
    # Asking this engine for more would bring no more.
    exhausted: bool = False
    # The engine said that it has no result for the query.
    found_nothing: bool = False
    # Set if the results ended in a way that engines also use to turn programs away.
    doubt: str | None = None
    warnings: tuple[str, ...] = ()


def collect(pages: Iterable[ResultsPage], wanted: WantedResults, backend: Backend) -> Iterator[EngineResults]:
    """Yields the results so far after each page that it accepts, and once more if the engine runs out."""
    query, name = wanted.query, backend.name
    earliest = query.earliest_day if "time_filter" in backend.ignored_arguments(query) else None
    results, seen, kept = EngineResults(), set[str](), list[Hit]()
    start, notices = wanted.offset, tuple[str, ...]()
    must_match = wanted.sites.required or wanted.sites.file_types
    for number, page in enumerate(pages, start=1):
        if page.may_be_decoy and not answers_query(query.words, page.hits):
            raise DecoyError("Its results were unrelated to the query.")
        start -= page.skipped if number == 1 else 0
        new_hits = _unseen(page.hits, seen, query.search_type)
        if not new_hits:
            results = _ended_by(page, results, name, len(seen))
            break
        allowed = [hit for hit in new_hits if wanted.sites.allows(hit.url) and not _is_older(hit, earliest)]
        kept += (typed := [hit for hit in allowed if wanted.sites.allows_type(hit.url)])
        if len(typed) < len(allowed):
            notices = (f"Results of {name} were left out because their URLs do not fit filetype:.",)
        results = EngineResults(tuple(kept[start:]), warnings=(*page.warnings, *notices))
        yield results
        if len(results.hits) >= wanted.count:
            return
        if number == MAX_PAGES or (number == _MAX_PAGES_WITHOUT_A_MATCH and must_match and not kept):
            results = replace(results, warnings=(*results.warnings, f"{name} was read only to its page {number}."))
            break
    if seen and not kept and not notices:
        filters = "domain filters" if wanted.sites.required or wanted.sites.excluded else "time filter"
        results = replace(results, warnings=(f"None of {name}'s results passed the {filters}.",))
    yield replace(results, exhausted=True)


def _unseen(hits: list[Hit], seen: set[str], search_type: str) -> list[Hit]:
    """Also adds them to `seen`."""
    new_hits = []
    for hit in hits:
        if (key := identity_of(hit, search_type)) not in seen:
            seen.add(key)
            new_hits.append(hit)
    return new_hits


def _is_older(hit: Hit, earliest: datetime | None) -> bool:
    return bool(earliest and hit.date and datetime.fromisoformat(hit.date) < earliest)


def _ended_by(page: ResultsPage, results: EngineResults, name: str, count: int) -> EngineResults:
    """`page` brought nothing new, after `count` results."""
    if page.hits:
        warning = f"{name} began to repeat itself after {count} results, so there may be more."
        return replace(results, doubt="It repeated its earlier results.", warnings=(*results.warnings, warning))
    if page.may_be_block:
        warning = f"{name} sent its page for no results, which it also uses to block programs."
        return replace(results, doubt="It may have blocked the search.", warnings=(*results.warnings, warning))
    return replace(results, found_nothing=not count and not page.skipped)
