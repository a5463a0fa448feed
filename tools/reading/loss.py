"""The training loss on one page."""

import numpy as np

from internet_search.readers.html.content.layout import Array
from tools.reading.examples import Example

_PHRASE_WEIGHT = 0.1
# Each page gives about three unwanted phrases, and one that is found in many blocks must not outweigh the wanted.
_UNWANTED_BLOCKS = 3
# Added to each block's length, so that short blocks count for something.
_BLOCK_LETTERS = 15
# Each page counts alike: its weights are divided by its content's length and this share of the rest.
_FRAME_SHARE = 0.25


class Targets:
    """Cross-entropy on each labelled block and, where the whole truth is known, the page's expected F1."""

    def __init__(self, example: Example) -> None:
        lengths = example.features.lengths
        self._is_whole = bool(example.sample.truth)
        labels = example.shares if self._is_whole else example.marks
        known = ~np.isnan(labels)
        self._labels = np.nan_to_num(labels)
        self._lengths = lengths * known
        self._truth = self._lengths @ self._labels + 1
        if self._is_whole:
            sizes = (lengths + _BLOCK_LETTERS) * known
            self._weights = sizes / (sizes @ (_FRAME_SHARE + (1 - _FRAME_SHARE) * self._labels) + 100)
        else:
            unwanted = known & (labels == 0)
            self._weights = _PHRASE_WEIGHT * np.where(
                unwanted, min(1, _UNWANTED_BLOCKS / max(unwanted.sum(), 1)), known
            )

    def slopes(self, logits: Array) -> Array:
        """The loss's derivative by each block's logit."""
        probabilities = 0.5 + 0.5 * np.tanh(logits / 2)
        slopes = self._weights * (probabilities - self._labels)
        if self._is_whole:
            both = self._lengths @ probabilities + self._truth
            f1 = 2 * (self._lengths * probabilities) @ self._labels / both
            slopes += self._lengths * (f1 - 2 * self._labels) / both * probabilities * (1 - probabilities)
        return slopes
