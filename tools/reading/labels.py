"""Which blocks of a sample are main content, worked out from its truth."""

from collections import defaultdict

import numpy as np

from internet_search.readers.html.content.layout import Array, Layout
from tools.reading.samples import Sample
from tools.reading.scores import words

# Long runs are matched first, so that a phrase which the page has twice goes to the copy in the right surroundings.
_RUN_WORDS = (24, 10, 4)
_PROSE_LETTERS = 40


def shares_in_truth(texts: list[str], sample: Sample) -> Array:
    """For each block, the share of its words that are in the truth. Each word of the truth is matched only once."""
    blocks = [words(text.lower()) for text in texts]
    ends = np.cumsum([len(block) for block in blocks])
    match = _Match([word for block in blocks for word in block], words(sample.truth.lower()))
    for length in _RUN_WORDS:
        match.runs([(start, start + length) for start in range(len(match.page) - length + 1)])
    # What is left are short blocks out of order. Those near matched text have the better claim.
    nearby = np.convolve(np.append(match.taken, 0), np.hanning(201))[100:]
    short = [(end - len(block), end) for block, end in zip(blocks, ends, strict=True) if 0 < len(block) < 4]
    match.runs(sorted((span for span in short if nearby[span[0]] > 0), key=lambda span: -nearby[span[0]]))
    return np.array([np.mean(match.taken[end - len(b) : end] or [np.nan]) for b, end in zip(blocks, ends, strict=True)])


def doubtful_omissions(layout: Layout, lengths: Array, shares: Array) -> Array:
    """Prose that the truth lacks although it has most of the text with the same markup.

    The truth of a long page often skips paragraphs or stops early. A model that is taught those gaps learns to drop
    prose at random, so they get no label.
    """
    patterns = layout.patterns[: len(lengths)]
    in_truth = np.bincount(patterns, lengths * np.nan_to_num(shares)) / np.maximum(np.bincount(patterns, lengths), 1)
    is_prose = (lengths > _PROSE_LETTERS) & (layout.link_lengths < lengths / 2)
    return is_prose & (shares < 0.5) & (in_truth[patterns] > 0.5)


def marks_of_phrases(texts: list[str], sample: Sample) -> Array:
    """1 for a block with a wanted phrase, 0 for one with an unwanted phrase, and NaN for the rest."""
    marks = np.full(len(texts), np.nan)
    for phrase in sample.wanted:
        if len(holders := _holders(phrase, texts)) == 1:
            marks[holders] = 1
    for phrase in sample.unwanted:
        marks[[block for block in _holders(phrase, texts) if marks[block] != 1]] = 0
    return marks


def _holders(phrase: str, texts: list[str]) -> list[int]:
    line = " ".join(phrase.split())
    return [block for block, text in enumerate(texts) if line in text]


class _Match:
    def __init__(self, page: list[str], truth: list[str]) -> None:
        self.page, self._truth = page, truth
        self.taken, self._spent = [False] * len(page), [False] * len(truth)

    def runs(self, spans: list[tuple[int, int]]) -> None:
        """Match each span of the page that is still free to a free run of the truth, and go on as far as they agree."""
        places = defaultdict(list)
        for length in {end - start for start, end in spans}:
            for at in range(len(self._truth) - length + 1):
                if not self._spent[at]:
                    places[tuple(self._truth[at : at + length])].append(at)
        for start, end in spans:
            if not any(self.taken[start:end]):
                candidates = places.get(tuple(self.page[start:end]), ())
                free = next((at for at in candidates if not any(self._spent[at : at + end - start])), None)
                if free is not None:
                    self._extend(start, free)

    def _extend(self, here: int, there: int) -> None:
        while here < len(self.page) and there < len(self._truth):
            if self.taken[here] or self._spent[there] or self.page[here] != self._truth[there]:
                return
            self.taken[here] = self._spent[there] = True
            here, there = here + 1, there + 1
