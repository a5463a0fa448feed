"""Backpropagation through the network: the gradient of the loss for each weight."""

import numpy as np
from scipy.sparse import csr_array

from internet_search.readers.html.content.graph import Graph
from internet_search.readers.html.content.layout import Array
from internet_search.readers.html.content.network import ROUNDS, Inputs, Weights


class TransposedGraph:
    """The transpose of `Graph.gather`."""

    def __init__(self, graph: Graph) -> None:
        boxes, members = len(graph.neighbours), len(graph.members)
        self._split = graph.neighbours.shape[1] / (graph.neighbours.shape[1] + graph.starts.shape[1])
        self._neighbours = _scatter(graph.neighbours, np.ones(graph.neighbours.shape), boxes)
        self._runs = _scatter(graph.starts, graph.scales, members + 1) - _scatter(graph.ends, graph.scales, members + 1)
        self._members = _scatter(graph.members, graph.weights, boxes)

    def collect(self, delivered: Array, width: int) -> Array:
        split = round(delivered.shape[1] * self._split)
        running = np.cumsum(self._runs @ delivered[:, split:].reshape(-1, width), 0)[:-1]
        return self._neighbours @ delivered[:, :split].reshape(-1, width) + self._members @ running


def _scatter(targets: Array, weights: Array, size: int) -> csr_array:
    entries = weights.ravel().astype(np.float32), (targets.ravel(), np.arange(targets.size))
    return csr_array(entries, shape=(size, targets.size))


def add_gradients(
    totals: dict[str, Array],
    weights: Weights,
    inputs: Inputs,
    paths: TransposedGraph,
    trace: list[Array],
    slopes: Array,
) -> None:
    """`slopes` is the loss's derivative by each block's logit, and `trace` comes from the same forward pass."""
    count, width = len(slopes), len(weights["vote"])
    votes = np.zeros((len(inputs.measures), 2), np.float32)
    votes[:count, 0] = slopes
    votes[count:-1, 1] = inputs.layout.totals(slopes)[count:-1]
    totals["vote"] += trace.pop().T @ votes
    state = votes @ weights["vote"].T
    for step in reversed(range(ROUNDS)):
        hidden, received = trace.pop(), trace.pop()
        totals[f"update {step}"] += hidden.T @ state
        by_hidden = state @ weights[f"update {step}"].T * (hidden > 0)
        totals[f"hear {step}"] += received.T @ by_hidden
        totals[f"hear bias {step}"] += by_hidden.sum(0)
        sources = by_hidden @ weights[f"hear {step}"].T
        by_message = paths.collect(sources[:, width:], weights[f"say {step}"].shape[1])
        totals[f"say {step}"] += received[:, :width].T @ by_message
        state += sources[:, :width] + by_message @ weights[f"say {step}"].T
    state *= received[:, :width] > 0
    totals["describe"] += trace.pop().T @ state
    totals["describe bias"] += state.sum(0)
    embedded = state @ weights["describe"][inputs.measures.shape[1] :].T
    for name, bag in inputs.bags.items():
        words, size = weights[name].shape
        rows = csr_array(
            (bag.shares.ravel(), bag.words, np.append(bag.starts, len(bag.words))), (len(bag.boxes), words)
        )
        totals[name] += rows.T @ embedded[bag.boxes, :size]
        embedded = embedded[:, size:]
