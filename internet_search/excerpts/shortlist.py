"""Chooses which stretches to index for one query, when there is too much text to index it all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from internet_search.core.folding import fold
from internet_search.core.markdown import LINK_TARGET, Span
from internet_search.excerpts.index import Scores
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.terms import spelt
from internet_search.excerpts.watch import Watch
from internet_search.excerpts.window import last_break

_STRETCH_CHARS = 2000
_TYPICAL_PAGE_CHARS = 20_000
# This makes a page's BM25 score log odds, as its promise is. It was fitted with the weights of links.
_KEYWORDS_WEIGHT = 10.0
# A score grows by this share for each unit of its page's log odds.
_PAGE_WEIGHT = 0.03
# A promise this far below the best marks an old version or a translation. It must lose even to a much weaker match.
_SUPERSEDED = 20
# A stretch without a key word may still answer in other words, if its page is a likely one.
_BASE_SCORE = 0.3
_NEIGHBOUR_WEIGHT = 0.3


class Shortlist(NamedTuple):
    """For each text, its chosen stretches in page order, and a factor of at most 1 for the scores of its passages."""

    stretches: list[list[Span]]
    weights: Scores


def shortlist(
    texts: Sequence[str], promises: Sequence[float], queries: Sequence[PassageQuery], max_chars: int, watch: Watch
) -> Shortlist:
    """Each query in turn takes the stretch that holds most of its rarer words. The first query also rates the pages."""
    stems = list(dict.fromkeys(stem for query in queries for stem in query.stems))
    stretches = [(number, span) for number, text in enumerate(texts) for span in _stretches(text)]
    counts, lengths = np.zeros((len(stretches), len(stems))), np.zeros(len(stretches))
    for row, (number, (start, end)) in enumerate(stretches):
        watch()
        words = spelt(fold(LINK_TARGET.sub("", texts[number][start:end])))
        counts[row], lengths[row] = [words.count(stem) for stem in stems], len(words)
    # Rarity is by stretches, since most of a question's words are somewhere on every long page.
    rarity = np.log(2 + len(stretches) / (1 + np.count_nonzero(counts, axis=0)))
    rarities = [rarity * np.isin(stems, query.stems) for query in queries]
    pages = np.array([number for number, _ in stretches], dtype=np.intp)
    in_pages = np.zeros((len(texts), len(stems)))
    np.add.at(in_pages, pages, counts)
    damping = 1 + np.bincount(pages, lengths, len(texts))[:, np.newaxis] / _TYPICAL_PAGE_CHARS
    odds = promises + _KEYWORDS_WEIGHT * in_pages / (in_pages + damping) @ rarities[0] / (rarities[0].sum() or 1)
    weights = np.exp(_PAGE_WEIGHT * (odds - odds.max()) - ((max(promises) - np.array(promises)) / _SUPERSEDED) ** 4)

    def ranks(own_rarity: Scores) -> Scores:
        scores = counts / (counts + 0.5) @ own_rarity
        padded = np.pad(scores / (scores.max(initial=0) or 1), 1)
        scores = _BASE_SCORE + padded[1:-1] + _NEIGHBOUR_WEIGHT * np.maximum(padded[:-2], padded[2:])
        return np.argsort(np.argsort(-scores * weights[pages] ** 3, kind="stable")).astype(float)

    # The whole question takes several turns to each of its parts' one.
    turns = np.min([ranks(each) * (4 if number else 1) for number, each in enumerate(rarities)], axis=0)
    order = np.argsort(turns, kind="stable")
    costs = np.maximum(lengths, [(end - start) / 2 for _, (start, end) in stretches])
    chosen: list[list[Span]] = [[] for _ in texts]
    for row in np.sort(order[np.cumsum(costs[order]) <= max_chars]):
        number, span = stretches[row]
        own = chosen[number]
        own.append(Span(own.pop().start, span.end) if own and own[-1].end == span.start else span)
    return Shortlist(chosen, weights)


def _stretches(text: str) -> Iterator[Span]:
    start = 0
    while start < len(text):
        end = min(start + _STRETCH_CHARS, len(text))
        if end < len(text):
            end = last_break(text, (start + end) // 2, end, ("\n\n", "\n", ". ", "。", " "))
        yield Span(start, end)
        start = end
