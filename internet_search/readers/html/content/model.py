"""The trained model: its vocabularies, its weights, and the file that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.graph import connect
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.content.network import Bag, Inputs, Weights, logits
from internet_search.readers.html.content.words import HASH_BITS, Words

MODEL_FILE = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Encoder:
    """Turns features into the network's inputs."""

    measures: Sequence[str]
    means: Array
    spreads: Array
    # For each source of words, the hashes of those that the model knows.
    vocabularies: Mapping[str, Array]

    def encode(self, layout: Layout, features: Features) -> Inputs:
        measures = np.array([features.measures[name] for name in self.measures], np.float32).T
        bags = {name: _bag(features.words[name], numbers) for name, numbers in self._numbers.items()}
        graph = connect(layout, features.lengths, features.levels > 0)
        return Inputs(layout, graph, (measures - self.means) / self.spreads, bags)

    @cached_property
    def _numbers(self) -> dict[str, Array]:
        numbers = {name: np.full(1 << HASH_BITS, -1, np.int16) for name in self.vocabularies}
        for name, hashes in self.vocabularies.items():
            numbers[name][hashes] = np.arange(len(hashes))
        return numbers


def _bag(words: Words, numbers: Array) -> Bag:
    found = numbers.take(words.hashes)
    known = (found >= 0).nonzero()[0]
    owners = words.owners[known]
    counts = np.bincount(owners)
    boxes = counts.nonzero()[0]
    shares = (np.bincount(words.owners).astype(np.float32)[owners] ** -0.5)[:, None]
    return Bag(found[known].astype(np.intp), shares, (counts.cumsum() - counts)[boxes], boxes)


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    weights: Weights

    def probabilities(self, layout: Layout, features: Features) -> Array:
        """For each block, the probability that it is main content."""
        odds = logits(self.weights, self.encoder.encode(layout, features))
        return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))

    def save(self, path: Path) -> None:
        """Weights are stored as bytes, with a scale for each column."""
        encoder = self.encoder
        arrays = {"measures": np.array(encoder.measures), "means": encoder.means, "spreads": encoder.spreads}
        arrays |= {f"vocabulary/{name}": hashes.astype(np.int32) for name, hashes in encoder.vocabularies.items()}
        for name, weights in self.weights.items():
            scales = np.abs(weights).max(0, keepdims=True, initial=1e-6) / 127
            arrays |= {f"weights/{name}": np.round(weights / scales).astype(np.int8), f"scales/{name}": scales}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def load_model(path: Path) -> Model:
    with np.load(path, allow_pickle=False) as stored:
        arrays = dict(stored)

    def folder(prefix: str) -> dict[str, Array]:
        return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

    weights = {name: array * arrays[f"scales/{name}"] for name, array in folder("weights/").items()}
    encoder = Encoder(arrays["measures"].tolist(), arrays["means"], arrays["spreads"], folder("vocabulary/"))
    return Model(encoder, weights)


@cache
def shipped_model() -> Model:
    return load_model(MODEL_FILE)
