import gzip

import numpy as np
import pytest

from internet_search.readers.html.content.model import load_model
from internet_search.readers.html.content.network import logits
from tests.readers.html.pages import ARTICLE, STORY, URL, in_site
from tools.reading.examples import make_examples
from tools.reading.fitting import Recipe, fit
from tools.reading.gradients import TransposedGraph, add_gradients
from tools.reading.samples import Sample

RECIPE = Recipe(sites_for_text=1, sites_for_names=1, epochs=80, batch=1)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "mill.html.gz"
    path.write_bytes(gzip.compress(in_site(ARTICLE).encode()))
    return make_examples([Sample("wcxb", "article", URL, path, "\n".join(STORY), [], [])])[0]


def test_a_saved_model_has_learned_its_example(example, tmp_path):
    fit([example], RECIPE).save(tmp_path / "model.npz")
    probabilities = load_model(tmp_path / "model.npz").probabilities(example.layout, example.features)
    assert [text for text, chance in zip(example.layout.texts, probabilities, strict=True) if chance > 0.5] == STORY


def test_training_is_reproducible(example):
    first, second = (fit([example], RECIPE).probabilities(example.layout, example.features) for _ in range(2))
    assert first.tolist() == second.tolist()


def test_gradients_match_finite_differences(example):
    model, random = fit([example], RECIPE), np.random.default_rng(0)
    inputs, trace = model.encoder.encode(example.layout, example.features), []
    weights = {name: array.astype(float) for name, array in model.weights.items()}
    slopes = random.normal(size=len(logits(weights, inputs, trace)))
    gradients = {name: np.zeros_like(array) for name, array in weights.items()}
    add_gradients(gradients, weights, inputs, TransposedGraph(inputs.graph), trace, slopes)
    for name, array in weights.items():
        nudge = random.normal(0, 1e-8, array.shape)
        change = slopes @ (logits(weights | {name: array + nudge}, inputs) - logits(weights, inputs))
        assert change == pytest.approx((gradients[name] * nudge).sum(), rel=1e-3), name
