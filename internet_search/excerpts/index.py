"""An inverted index in one sorted array, with BM25 scoring."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.folding import fold
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.terms import HASH_BITS, terms_of
from internet_search.excerpts.watch import Watch, unwatched

Numbers = NDArray[np.intp]
Scores = NDArray[np.float64]

_TEXT_NUMBER_BITS = np.uint64(64 - HASH_BITS)
_TEXT_NUMBER_MASK = np.uint64(2 ** (64 - HASH_BITS) - 1)
# Texts are indexed a batch at a time, because the working arrays are many times the size of the result.
_BATCH_CHARS = 100_000
# On a huge page the commonest terms of a query are left out. They take the longest and hardly affect the ranking.
_MAX_HITS = 1_000_000
_MAX_IDENTIFIER_HITS = 50_000

# An identifier found whole counts as much as all the terms of a word. No other term has this weight.
_IDENTIFIER_WEIGHT = 8.0
_BM25_K1 = 0.6
_BM25_B = 0.7


class Hits(NamedTuple):
    """For each occurrence of a query's term, the term's number and the text's, sorted; and each term's weight."""

    terms: Numbers
    texts: Numbers
    weights: Scores

    def among(self, is_wanted: NDArray[np.bool_]) -> "Hits":
        kept = is_wanted[self.texts]
        return Hits(self.terms[kept], self.texts[kept], self.weights)

    def of_identifiers(self) -> "Hits":
        kept = self.weights[self.terms] == _IDENTIFIER_WEIGHT
        return Hits(self.terms[kept], self.texts[kept], self.weights)


class Index:
    """Where each term occurs in a list of one or more texts."""

    def __init__(self, texts: Sequence[str], watch: Watch = unwatched) -> None:
        folded: list[str] = []
        batches, lengths = [], []
        for first, last in _batches(texts):
            watch()
            folded += map(fold, texts[first:last])
            hashes, text_numbers = terms_of(folded[first:last])
            batches.append(hashes << _TEXT_NUMBER_BITS | (text_numbers + first).astype(np.uint64))
            lengths.append(np.bincount(text_numbers, minlength=last - first))
        self._text = "\n".join(folded)
        self._starts = np.cumsum([0, *(len(text) + 1 for text in folded)])
        self.lengths: Numbers = np.concatenate(lengths)
        self._postings = np.concatenate(batches)
        self._postings.sort()

    @property
    def size(self) -> int:
        """Roughly the bytes held."""
        return self._postings.nbytes + self._text.__sizeof__()

    def look_up(self, query: PassageQuery) -> Hits:
        firsts = np.searchsorted(self._postings, query.hashes << _TEXT_NUMBER_BITS)
        counts = (
            np.searchsorted(self._postings, query.hashes << _TEXT_NUMBER_BITS | _TEXT_NUMBER_MASK, side="right")
            - firsts
        )
        rarest = np.argsort(counts)
        counts[rarest[np.cumsum(counts[rarest]) - counts[rarest] > _MAX_HITS]] = 0
        places = np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        whole = [self._texts_with(identifier) for identifier in query.identifiers]
        weights = np.append(query.weights, [_IDENTIFIER_WEIGHT] * len(whole))
        terms = np.repeat(np.arange(len(weights)), [*counts, *map(len, whole)])
        return Hits(
            terms, np.concatenate([(self._postings[places] & _TEXT_NUMBER_MASK).astype(np.intp), *whole]), weights
        )

    def contains(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._text))

    def _texts_with(self, identifier: re.Pattern[str]) -> Numbers:
        places = [match.start() for match in islice(identifier.finditer(self._text), _MAX_IDENTIFIER_HITS)]
        return np.searchsorted(self._starts, places, side="right") - 1

    def bm25(self, hits: Hits, groups: Numbers | None = None) -> Scores:
        """The score of each text, or of its group. `groups` numbers runs of texts that count as one: 0, 0, 1, 2, 2."""
        groups = np.arange(len(self.lengths)) if groups is None else groups
        sizes = np.bincount(groups, self.lengths)
        text_numbers = groups[hits.texts]
        firsts = np.flatnonzero(np.diff(hits.terms * len(sizes) + text_numbers, prepend=-1))
        terms, text_numbers, counts = (
            hits.terms[firsts],
            text_numbers[firsts],
            np.diff(firsts, append=len(text_numbers)),
        )
        frequencies = np.bincount(terms, minlength=len(hits.weights))
        idf = hits.weights * inverse_frequency(frequencies, len(sizes))
        mean_size = sizes[sizes > 0].mean() if sizes.any() else 1
        damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * sizes / mean_size)
        scores = np.bincount(text_numbers, idf[terms] * counts / (counts + damping[text_numbers]), minlength=len(sizes))
        return scores[groups].astype(np.float64)

    def best_coverage(self, hits: Hits) -> float:
        """The largest share of the query's terms that one text holds, with rare terms counting more."""
        firsts = np.flatnonzero(np.diff(hits.terms * len(self.lengths) + hits.texts, prepend=-1))
        terms, texts = hits.terms[firsts], hits.texts[firsts]
        idf = hits.weights * inverse_frequency(np.bincount(terms, minlength=len(hits.weights)), len(self.lengths))
        return float(np.bincount(texts, idf[terms]).max() / idf.sum()) if len(terms) else 0.0


def inverse_frequency(frequencies: Numbers, total: int) -> Scores:
    """BM25's weight for terms that occur in so many of `total` texts."""
    return np.asarray(np.log(1 + (total - frequencies + 0.5) / (frequencies + 0.5)))


def best_first(scores: Scores, limit: int) -> list[int]:
    """The places of the highest scores above zero, highest first and otherwise in page order."""
    places = np.argsort(-scores, kind="stable")[:limit]
    return [int(place) for place in places[scores[places] > 0]]


def _batches(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    first = size = 0
    for last, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= _BATCH_CHARS or last == len(texts):
            yield first, last
            first, size = last, 0
