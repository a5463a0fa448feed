"""Samples as the model sees them, with a target and a weight for each block."""

from dataclasses import dataclass

import numpy as np

from internet_search.readers.html.content.blocks import blocks_of
from internet_search.readers.html.content.features import Features, describe
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.page import open_page
from tools.reading.labels import doubtful_omissions, marks_of_phrases, shares_in_truth
from tools.reading.samples import Sample

_CONTINUOUS_KINDS = ("article", "documentation")


@dataclass(frozen=True)
class Example:
    sample: Sample
    layout: Layout
    features: Features
    # For each block: the share of it that is in the truth, and what its phrases say. NaN where that is unknown.
    shares: Array
    marks: Array


def make_examples(samples: list[Sample]) -> list[Example]:
    return [example for example in map(_example, samples) if example]


def _example(sample: Sample) -> Example | None:
    page = open_page(sample.source())
    blocks = blocks_of(page)
    if blocks is None:
        return None
    layout = blocks.layout
    shares = shares_in_truth(layout.texts, sample) if sample.truth else np.full(len(layout.texts), np.nan)
    features = describe(layout, page)
    if sample.kind in _CONTINUOUS_KINDS:
        shares[doubtful_omissions(layout, features.lengths, shares)] = np.nan
    return Example(sample, layout, features, shares, marks_of_phrases(layout.texts, sample))
