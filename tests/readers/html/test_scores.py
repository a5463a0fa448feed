"""A floor under the scores. The model was trained on these pages, so this catches faults and proves no skill."""

import pytest

from tools.reading.benchmark import ours
from tools.reading.listings import expected_listings, intact_listings
from tools.reading.samples import load_samples
from tools.reading.scores import prose, score

FLOORS = {"wcxb": 0.9, "zyte": 0.95, "snippets": 0.94}


@pytest.fixture(scope="module")
def samples(corpus):
    return load_samples(corpus)


def test_main_content(samples):
    scores = score((sample, ours(sample.source())) for sample in samples[::5])
    assert {name: scores[name] for name, floor in FLOORS.items() if scores[name] < floor} == {}


def test_code_blocks(samples):
    manuals = [sample for sample in samples if sample.kind == "documentation"]
    intact = [each for page in manuals for each in intact_listings(expected_listings(page), ours(page.source()))]
    assert sum(intact) / len(intact) >= 0.93


def test_scoring_ignores_marks_and_targets():
    assert prose("![a](https://e/1) [b](https://e/(2)) **c** *d* `e` f\\_g") == " b c d e f_g"


def test_a_listing_is_intact_only_with_its_indentation():
    assert intact_listings(["a\n  b", "a\nb"], "- ```\n  a\n    b\n  ```") == [True, False]
