"""Recognises duplicate results, and merges rankings by reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from internet_search.core.urls import identity
from internet_search.engines.hits import Hit

# The customary constant of reciprocal rank fusion: it keeps one first place from outweighing agreement.
_DAMPING = 60


def identity_of(hit: Hit, search_type: str) -> str:
    return identity(hit.picture if search_type == "images" and hit.picture else hit.url)


def fuse(rankings: Iterable[tuple[str, Sequence[Hit]]], search_type: str) -> list[Hit]:
    """Each ranking comes with the name of its index, and an index has one vote. Ties go to the earlier ranking."""
    hits: dict[str, Hit] = {}
    votes: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for index, ranking in rankings:
        for rank, hit in enumerate(ranking, start=1):
            key = identity_of(hit, search_type)
            first = hits.get(key, hit)
            hits[key] = replace(first, snippet=first.snippet or hit.snippet, date=first.date or hit.date)
            votes[key][index] = max(votes[key].get(index, 0.0), 1 / (_DAMPING + rank))
    return [hits[key] for key in sorted(hits, key=lambda key: -sum(votes[key].values()))]
