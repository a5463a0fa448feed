"""Fitting a model to examples. The same examples and recipe give the same model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from internet_search.readers.html.content.layout import Array
from internet_search.readers.html.content.model import Encoder, Model
from internet_search.readers.html.content.network import ROUNDS, Inputs, Weights, logits
from tools.reading.examples import Example
from tools.reading.gradients import TransposedGraph, add_gradients
from tools.reading.loss import Targets


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    width: int = 48
    message_width: int = 12
    word_width: int = 12
    # A word is learned only if this many sites use it, so that no site is known by heart.
    sites_for_text: int = 60
    sites_for_names: int = 15
    epochs: int = 16
    batch: int = 8
    rate: float = 3e-3
    decay: float = 0.1
    # The share of single words and measures hidden in each step, and of pages shown with no text or no names at all.
    word_dropout: float = 0.25
    measure_dropout: float = 0.1
    page_dropout: float = 0.2


def fit(examples: Sequence[Example], recipe: Recipe) -> Model:
    encoder = _make_encoder(examples, recipe)
    inputs = [encoder.encode(example.layout, example.features) for example in examples]
    prepared = [
        (each, TransposedGraph(each.graph), Targets(example)) for each, example in zip(inputs, examples, strict=True)
    ]
    return Model(encoder, _fit_network(prepared, encoder, recipe))


def _make_encoder(examples: Sequence[Example], recipe: Recipe) -> Encoder:
    names = list(examples[0].features.measures)
    measures = np.concatenate([[example.features.measures[name] for name in names] for example in examples], axis=1)
    vocabularies = {}
    for source in examples[0].features.words:
        by_site = defaultdict(set)
        for example in examples:
            by_site[example.sample.site].update(example.features.words[source].hashes.tolist())
        sites = np.bincount([word for words in by_site.values() for word in words])
        needed = recipe.sites_for_text if source == "text" else recipe.sites_for_names
        vocabularies[source] = np.flatnonzero(sites >= needed)
    return Encoder(
        names, measures.mean(1).astype(np.float32), (measures.std(1) + 0.05).astype(np.float32), vocabularies
    )


def first_weights(inputs: Inputs, encoder: Encoder, recipe: Recipe, random: np.random.Generator) -> dict[str, Array]:
    def matrix(rows: int, columns: int, gain: float = 1) -> Array:
        return random.normal(0, gain / rows**0.5, (rows, columns))

    width, sources = recipe.width, inputs.graph.neighbours.shape[1] + inputs.graph.starts.shape[1]
    weights = {
        name: random.normal(0, 0.05, (len(known), recipe.word_width)) for name, known in encoder.vocabularies.items()
    }
    weights["describe"] = matrix(len(encoder.measures) + len(weights) * recipe.word_width, width)
    weights["describe bias"] = np.zeros(width)
    for step in range(ROUNDS):
        weights[f"say {step}"] = matrix(width, recipe.message_width)
        weights[f"hear {step}"] = matrix(width + sources * recipe.message_width, width)
        weights[f"hear bias {step}"] = np.zeros(width)
        weights[f"update {step}"] = matrix(width, width, gain=0.3)
    weights["vote"] = matrix(width, 2, gain=0.1)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _fit_network(prepared: list[tuple[Inputs, TransposedGraph, Targets]], encoder: Encoder, recipe: Recipe) -> Weights:
    random = np.random.default_rng(recipe.seed)
    optimiser = _Adam(first_weights(prepared[0][0], encoder, recipe, random), recipe.decay)
    order = np.concatenate([random.permutation(len(prepared)) for _ in range(recipe.epochs)])
    batches = np.array_split(order, len(order) // recipe.batch)
    for number, batch in enumerate(batches):
        for whole, paths, targets in (prepared[index] for index in batch):
            inputs, trace = _with_dropout(whole, recipe, random), []
            slopes = targets.slopes(logits(optimiser.weights, inputs, trace))
            add_gradients(optimiser.gradients, optimiser.weights, inputs, paths, trace, slopes)
        progress = (number + 0.5) / len(batches)
        optimiser.step(recipe.rate * min(progress * 20, 1 - progress))
    return optimiser.weights


def _with_dropout(inputs: Inputs, recipe: Recipe, random: np.random.Generator) -> Inputs:
    def thinned(values: Array, share: float, shape: tuple[int, ...]) -> Array:
        return values * ((random.random(shape, np.float32) >= share) * np.float32(1 / (1 - share)))

    bags = dict(inputs.bags)
    for name in ("text", "names"):
        bag = bags[name]
        # A word is hidden on the whole page, or its other uses there would give it away.
        kept = thinned(np.float32(random.random() >= recipe.page_dropout), recipe.word_dropout, (1 << 12, 1))
        bags[name] = bag._replace(shares=bag.shares * kept[bag.words % len(kept)])
    return replace(
        inputs, bags=bags, measures=thinned(inputs.measures, recipe.measure_dropout, inputs.measures.shape[1:])
    )


class _Adam:
    """Adam with decoupled weight decay and clipping. The named arrays are views of one vector."""

    def __init__(self, weights: Weights, decay: float) -> None:
        self._values = np.concatenate([array.ravel() for array in weights.values()])
        self._gradient, self._mean, self._square = np.zeros((3, len(self._values)), np.float32)
        self._decay, self._steps = decay, 0
        cuts = np.cumsum([array.size for array in weights.values()])[:-1]
        self.weights, self.gradients = (
            {name: part.reshape(weights[name].shape) for name, part in zip(weights, np.split(flat, cuts), strict=True)}
            for flat in (self._values, self._gradient)
        )

    def step(self, rate: float) -> None:
        self._steps += 1
        self._gradient /= max(float(np.linalg.norm(self._gradient)), 1e-3) ** 0.5
        self._mean += 0.1 * (self._gradient - self._mean)
        self._square += 0.01 * (self._gradient**2 + 1e-16 - self._square)
        spread = np.sqrt(self._square / (1 - 0.99**self._steps)) + 1e-4
        self._values -= rate * (self._mean / spread + self._decay * self._values)
        self._gradient[:] = 0
