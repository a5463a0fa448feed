"""Combines the ranking by spelling with the ranking by meaning, and a question's ranking with those of its parts."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.index import Index, Numbers, Scores, best_first
from internet_search.excerpts.meaning import MeaningScorer, Similarities
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.ranking import Ranker
from internet_search.excerpts.selection import RankedPiece
from internet_search.excerpts.watch import SecondsLeft

# Spelling counts for little if the query is in other words than the page, and decides if one place has all its terms.
_MIN_SPELLING_WEIGHT = 0.1
_COVERAGE_WEIGHT = 2.0
_COVERAGE_POWER = 3
# To the model, `-v` and `-w` mean nearly the same.
_IDENTIFIER_WEIGHT = 0.8
# Code shares tokens with many questions, and it is shown anyway with the sentence that introduces it.
_CODE_PENALTY = 0.1

# A piece's strength is its score as a share of the best. The strength that it needs rises as the reply grows, to a bar.
_MIN_STRENGTH = 0.2
_MIN_SHARE_OF_AN_ECHO = 0.3
_CHARS_TO_THE_BAR = 3000
# The more of the query one piece holds, the surer it is that the best passages answer it, and the higher the bar.
_BAR_WITHOUT_COVERAGE = -0.1
_BAR_PER_COVERAGE = 1.7
_MAX_BAR = 0.8
# Spelling often puts the answer to a question in other words far down. The model seldom does.
_MIN_BAR_BY_MEANING = 0.55

# A part such as "and for uploads" takes its subject from the whole question.
_WHOLE_IN_PART = 0.3
_PART_STRENGTH = 0.8
_PIECES_OF_A_PART = 4
# In the model's short list, the whole question takes this many turns to each part's one.
_TURNS_OF_THE_WHOLE = 5
# Running the model at all costs as much as this many characters do.
_CHARS_PER_RUN = 40
_MAX_RANKED_PIECES = 2500
_OWN_MATCH_SHARE = 0.2
_TEXTS_CHECKED_FOR_A_WORD = 10
_NONE = Similarities([])


class Ranking(NamedTuple):
    """The pieces worth showing, in the order in which a reply takes them."""

    pieces: list[RankedPiece]
    has_query_word: bool = False
    warnings: tuple[str, ...] = ()


class TextScores(NamedTuple):
    scores: Scores
    has_query_word: bool
    by_meaning: bool
    warnings: tuple[str, ...]


class Model(NamedTuple):
    """What the model may do for one call: read about `max_chars` characters, while there is time."""

    scorer: MeaningScorer | None
    max_chars: int
    seconds_left: SecondsLeft

    def similarities(self, queries: Sequence[PassageQuery], chunks: Iterable[Chunk]) -> Similarities:
        texts = [query.text for query in queries]
        return self.scorer.similarities(texts, chunks, self.seconds_left) if self.scorer else _NONE

    def short_list(self, order: Numbers, lengths: Numbers) -> Numbers:
        count = np.searchsorted(np.cumsum(lengths[order] + _CHARS_PER_RUN), self.max_chars) + 1
        return order[: count if self.scorer else 0]


def rank_pieces(
    ranker: Ranker, queries: Sequence[PassageQuery], weights: Scores, model: Model, snippets: Collection[int] = ()
) -> Ranking:
    """`queries` are the question and then its parts. `weights` has a factor for each document, and `snippets`
    are the documents that a search engine wrote.

    If the model runs out of time, all that spelling finds comes first, so the reply loses nothing that it has without.
    """
    spellings = [ranker.scores(query) for query in queries]
    has_word = any(each.has_query_word for each in spellings)
    factors = weights[ranker.document_of] * ranker.is_quotable
    is_own_match = np.any([_relative(each.own) >= _OWN_MATCH_SHARE for each in spellings], axis=0)

    is_echo = ranker.is_question | np.isin(ranker.document_of, list(snippets))
    coverage = ranker.index.best_coverage(ranker.index.look_up(queries[0]))
    bar = min(_BAR_WITHOUT_COVERAGE + _BAR_PER_COVERAGE * coverage, _MAX_BAR)

    def merged(scores: list[Scores], bar: float) -> list[RankedPiece]:
        strengths, best = _merged([_strengths(each * factors, is_echo) for each in scores], queries)
        return [
            RankedPiece(
                int(ranker.document_of[number]),
                ranker.pieces[number],
                partial(ranker.paragraph, number),
                number in best,
                math.inf if number in best else _reach(strength, bar),
                bool(is_own_match[number]),
            )
            for number, strength in strengths.items()
            if strength >= _MIN_STRENGTH
        ]

    def by_spelling() -> list[RankedPiece]:
        return merged([each.scores * each.has_query_word for each in spellings], bar)

    in_chunks = [ranker.best_in_each_chunk(each.scores * factors) for each in spellings]
    turns = [_ranks(each) * (_TURNS_OF_THE_WHOLE if number else 1) for number, each in enumerate(in_chunks)]
    order = model.short_list(np.argsort(np.min(turns, axis=0), kind="stable"), ranker.chunk_lengths)
    found = model.similarities(queries, map(ranker.chunk, order.tolist()))
    if not found.chunks:
        return Ranking(by_spelling(), has_word, found.warnings)
    places = np.concatenate([ranker.piece_numbers(chunk) for chunk in order[: found.chunks]])
    penalties = _CODE_PENALTY * ranker.is_code[places]
    pieces = merged(
        [
            _combined(ranker.index, query, spelling.scores * spelling.has_query_word, places, meaning - penalties)
            for query, spelling, meaning in zip(queries, spellings, found.scores, strict=True)
        ],
        max(bar, _MIN_BAR_BY_MEANING),
    )
    pieces = by_spelling() + pieces if found.chunks < len(order) else pieces
    return Ranking(pieces, _has_key_word(ranker.index, queries[0], has_word), found.warnings)


def score_texts(texts: Sequence[str], index: Index, query: PassageQuery, model: Model) -> TextScores:
    """The same for one or more short texts that have nothing to do with each other."""
    spelling = _relative(index.bm25(index.look_up(query)))
    best = best_first(spelling, _TEXTS_CHECKED_FOR_A_WORD)
    has_word = query.has_a_word_in("\n".join(texts[number] for number in best))
    order = model.short_list(np.argsort(-spelling, kind="stable"), np.array([len(text) for text in texts]))
    found = model.similarities([query], (Chunk("", (texts[number],)) for number in order))
    if not found.chunks:
        return TextScores(spelling, has_word, False, found.warnings)
    scores = _combined(index, query, spelling * has_word, order[: found.chunks], found.scores[0])
    return TextScores(scores, _has_key_word(index, query, has_word), True, found.warnings)


def _strengths(scores: Scores, is_echo: NDArray[np.bool_]) -> Scores:
    """A forum's question or a search snippet repeats the query, and must not make every answer seem weak."""
    return scores / (max(scores.max(initial=0, where=~is_echo), _MIN_SHARE_OF_AN_ECHO * scores.max()) or 1.0)


def _merged(scores: list[Scores], queries: Sequence[PassageQuery]) -> tuple[dict[int, float], set[int]]:
    """The strength of each piece, strongest first, and the best piece of each query."""
    whole, *parts = scores
    strengths = {number: float(whole[number]) for number in best_first(whole, _MAX_RANKED_PIECES)}
    best = set(best_first(whole, 1))
    for part, query in zip(parts, queries[1:], strict=True):
        own = _relative(part + _WHOLE_IN_PART * whole * (part > 0))
        numbers = best_first(own, _PIECES_OF_A_PART)
        best.update(numbers[:1])
        for rank, number in enumerate(numbers):
            strength = query.priority * (_PART_STRENGTH * float(own[number]) if rank else 1.0)
            strengths[number] = max(strengths.get(number, 0), strength)
    first = {number for number in best if strengths[number] >= 1}
    return dict(sorted(strengths.items(), key=lambda item: (item[0] not in first, -item[1]))), best


def _reach(strength: float, bar: float) -> float:
    if strength >= bar:
        return math.inf
    return _CHARS_TO_THE_BAR * (strength - _MIN_STRENGTH) / (bar - _MIN_STRENGTH)


def _combined(index: Index, query: PassageQuery, spelling: Scores, places: Numbers, meaning: Scores) -> Scores:
    """`meaning` has the scores of the texts at `places`. The others count as a little less close than any of those."""
    hits = index.look_up(query)
    weight = _MIN_SPELLING_WEIGHT + _COVERAGE_WEIGHT * index.best_coverage(hits) ** _COVERAGE_POWER
    scores = weight * _relative(spelling) + _IDENTIFIER_WEIGHT * _relative(index.bm25(hits.of_identifiers()))
    scores[places] += meaning - meaning.min() + 0.01
    return scores


def _has_key_word(index: Index, query: PassageQuery, has_similar_word: bool) -> bool:
    """A model returns passages either way, so here a strict test costs no answer."""
    return index.contains(query.english_key_words) if query.english_key_words else has_similar_word


def _ranks(scores: Scores) -> Numbers:
    return np.argsort(np.argsort(-scores, kind="stable"))


def _relative(scores: Scores) -> Scores:
    """The scores as shares of the best."""
    return scores / (scores.max() or 1.0)
