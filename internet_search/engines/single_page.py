"""Searches the engines that have no paging, but are told how many results to give."""

from collections.abc import Callable, Iterator

from internet_search.engines.base import EngineQuery, ResultsPage
from internet_search.engines.hits import Hit

_USUAL_COUNT = 10


def pages_by_count(query: EngineQuery, most: int, search: Callable[[int], list[Hit]]) -> Iterator[ResultsPage]:
    """Asks for as many results as are needed, since larger requests cost more of the quota.

    If filters or duplicates leave too few, it asks once more, for three times as many.
    """
    count = min(max(query.depth, _USUAL_COUNT), most)
    hits = search(count)
    yield ResultsPage(hits)
    if len(hits) >= count and count < most:
        known = {hit.url for hit in hits}
        yield ResultsPage([hit for hit in search(min(3 * count, most)) if hit.url not in known])
