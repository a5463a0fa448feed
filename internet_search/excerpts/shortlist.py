"""Chooses which stretches to index for one query, when a page is too long to index whole."""

import numpy as np

from internet_search.core.folding import fold
from internet_search.core.markdown import Span
from internet_search.excerpts.query import PassageQuery

MAX_INDEXED_CHARS = 2_500_000

_STRETCH_CHARS = 10_000
# Stretches are judged with some of their surroundings, so that no sentence is divided between two.
_OVERLAP_CHARS = 500


def shortlist(text: str, query: PassageQuery, max_stretches: int) -> list[Span]:
    """The stretches that hold most of the query's rarer words, in page order and not overlapping."""
    starts = range(0, len(text), _STRETCH_CHARS)
    stems = query.stems
    stretches = (fold(text[start : start + _STRETCH_CHARS + _OVERLAP_CHARS]) for start in starts)
    holds = np.array([[stem in stretch for stem in stems] for stretch in stretches], dtype=float)
    scores = holds @ np.log(1 + len(starts) / (1 + holds.sum(axis=0)))
    chosen: list[Span] = []
    for number in sorted(np.argsort(-scores, kind="stable")[:max_stretches]):
        start = starts[number]
        if chosen and chosen[-1].end >= start:
            start = chosen.pop().start
        chosen.append(Span(start, min(starts[number] + _STRETCH_CHARS + _OVERLAP_CHARS, len(text))))
    return chosen
