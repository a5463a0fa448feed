"""Walking one engine's pages until there are enough results."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from internet_search.engines.base import Page, Query
from internet_search.engines.hits import Hit
from internet_search.errors import DecoyError
from internet_search.search.fusion import identity_of
from internet_search.search.relevance import answers_query
from internet_search.search.sites import SiteFilter

MAX_PAGES = 10
# An engine whose first pages hold nothing from the wanted sites is ignoring the filter.
_MAX_BARREN_PAGES = 3


@dataclass(frozen=True)
class Goal:
    """`count` results that pass the filter, after the first `offset` that do."""

    query: Query
    sites: SiteFilter
    offset: int
    count: int


@dataclass(frozen=True)
class Harvest:
    """The results from the offset on. `exhausted` says that asking for more would bring no more."""

    hits: tuple[Hit, ...] = ()
    exhausted: bool = False
    # Engines repeat a page at the end of their results, but also to put programs off.
    ended_in_repeat: bool = False
    warnings: tuple[str, ...] = ()


def gather(pages: Iterable[Page], goal: Goal, engine: str) -> Iterator[Harvest]:
    """The harvest so far after each page that was accepted, and a last one if the engine runs out."""
    harvest, seen, kept = Harvest(), set[str](), list[Hit]()
    start = goal.offset
    for number, page in enumerate(pages, start=1):
        if page.may_be_decoy and not answers_query(goal.query.words, page.hits):
            raise DecoyError("Its results were unrelated to the query.")
        start -= page.skipped if number == 1 else 0
        known = len(seen)
        for hit in page.hits:
            if (key := identity_of(hit, goal.query.search_type)) not in seen:
                seen.add(key)
                kept += [hit] if goal.sites.allows(hit.url) else []
        if len(seen) == known:
            if page.hits:
                notice = f"{engine} began to repeat itself after {known} results, so there may be more."
                harvest = replace(harvest, ended_in_repeat=True, warnings=(*harvest.warnings, notice))
            break
        harvest = Harvest(tuple(kept[start:]), warnings=page.warnings)
        yield harvest
        if len(harvest.hits) >= goal.count:
            return
        if number == MAX_PAGES or (number == _MAX_BARREN_PAGES and goal.sites.required and not kept):
            harvest = replace(harvest, warnings=(*page.warnings, f"{engine} was read only to its page {number}."))
            break
    if seen and not kept:
        harvest = replace(harvest, warnings=(f"None of {engine}'s results passed the domain filters.",))
    yield replace(harvest, exhausted=True)
