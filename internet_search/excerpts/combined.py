"""Combines the ranking by spelling with the ranking by meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.index import Index, Numbers, Scores, best_first
from internet_search.excerpts.meaning import MeaningScorer, SecondsLeft, Similarities
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.ranking import Ranker

# Spelling counts for little if the query is in other words than the page, and decides if one place has all its terms.
_MIN_SPELLING_WEIGHT = 0.1
_COVERAGE_WEIGHT = 2.0
_COVERAGE_POWER = 3
# To the model, `-v` and `-w` mean nearly the same.
_IDENTIFIER_WEIGHT = 0.8
# Code shares tokens with many questions, and it is shown anyway with the sentence that introduces it.
_CODE_PENALTY = 0.1

_MAX_EMBEDDED_CHUNKS = 2000
# Room is left unused rather than filled with pieces that score below this share of the best.
_MIN_SCORE_SHARE = 0.2
_TEXTS_CHECKED_FOR_A_WORD = 10
_NONE = Similarities([])
_PARTLY_EMBEDDED = "There was too much text to rank all of it by meaning, so it was first narrowed by spelling."


class Ranking(NamedTuple):
    """A score for each piece or text, which is 0 for those not worth showing."""

    scores: Scores
    has_query_word: bool
    by_meaning: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def found_nothing(self) -> bool:
        return not (self.has_query_word or self.by_meaning) or not self.scores.any()


def rank_pieces(
    ranker: Ranker,
    query: PassageQuery,
    scorer: MeaningScorer | None,
    seconds_left: SecondsLeft,
    *,
    is_narrowed: bool = False,
) -> Ranking:
    """Chunks are embedded in the order of their scores by spelling, so a limit cuts off the least promising."""
    spelling, has_query_word = ranker.scores(query)
    worth_showing = _relative(spelling) >= _MIN_SCORE_SHARE
    order = _candidates(ranker.best_in_each_chunk(spelling))
    found = scorer.similarities(query.text, list(map(ranker.chunk, order)), seconds_left) if scorer else _NONE
    if not found.of_chunks:
        return Ranking(spelling * worth_showing, has_query_word, warnings=found.warnings)
    places = np.concatenate([ranker.piece_numbers(chunk) for chunk in order[: len(found.of_chunks)]])
    meaning = np.concatenate(found.of_chunks) - _CODE_PENALTY * ranker.is_code[places]
    scores = _combined(ranker.index, query, spelling * has_query_word, places, meaning)
    worth_showing |= _relative(scores) >= _MIN_SCORE_SHARE
    warnings = _warnings(is_narrowed or len(places) < len(scores))
    return Ranking(scores * worth_showing, _has_key_word(ranker.index, query, has_query_word), True, warnings)


def rank_texts(
    texts: Sequence[str], index: Index, query: PassageQuery, scorer: MeaningScorer | None, seconds_left: SecondsLeft
) -> Ranking:
    """The same for one or more short texts that have nothing to do with each other."""
    spelling = _relative(index.bm25(index.look_up(query)))
    best = best_first(spelling, _TEXTS_CHECKED_FOR_A_WORD)
    has_query_word = query.has_a_word_in("\n".join(texts[number] for number in best))
    order = _candidates(spelling)
    chunks = [Chunk("", (texts[number],)) for number in order]
    found = scorer.similarities(query.text, chunks, seconds_left) if scorer else _NONE
    if not found.of_chunks:
        return Ranking(spelling, has_query_word, warnings=found.warnings)
    places = order[: len(found.of_chunks)]
    scores = _combined(index, query, spelling * has_query_word, places, np.concatenate(found.of_chunks))
    return Ranking(scores, _has_key_word(index, query, has_query_word), True, _warnings(len(places) < len(scores)))


def _candidates(spelling: Scores) -> Numbers:
    return np.argsort(-spelling, kind="stable")[:_MAX_EMBEDDED_CHUNKS]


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


def _warnings(is_narrowed: bool) -> tuple[str, ...]:
    return (_PARTLY_EMBEDDED,) if is_narrowed else ()


def _relative(scores: Scores) -> Scores:
    """The scores as shares of the best."""
    return scores / (scores.max() or 1.0)
