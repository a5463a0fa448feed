"""Combines scores by spelling with scores by meaning."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from internet_search.excerpts.index import Scores
from internet_search.excerpts.meaning import MeaningScorer, SecondsLeft
from internet_search.excerpts.query import PassageQuery

_MEANING_WEIGHT = 3.0
_MAX_CANDIDATES = 2000


class MeaningGains(NamedTuple):
    """What each text gains by its meaning, or None if the model was not used."""

    gains: Scores | None
    warnings: tuple[str, ...] = ()


def meaning_gains(
    scorer: MeaningScorer, query: PassageQuery, text_of: Callable[[int], str], spelling: Scores, time: SecondsLeft
) -> MeaningGains:
    """Texts are embedded in the order of their scores by spelling, and those not reached gain nothing."""
    order = np.argsort(-spelling, kind="stable")[:_MAX_CANDIDATES]
    scores, warnings = scorer.similarities(query.text, [text_of(number) for number in order], time)
    if not len(scores):
        return MeaningGains(None, warnings)
    gains = np.zeros_like(spelling)
    gains[order[: len(scores)]] = _MEANING_WEIGHT * (scores - scores.min())
    return MeaningGains(gains, warnings)


def relative(scores: Scores) -> Scores:
    """The scores as shares of the best."""
    return scores / (scores.max() or 1.0)
