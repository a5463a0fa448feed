"""The network's forward pass, run backwards: how each weight should move to lower the loss."""

import numpy as np
from scipy.sparse import csr_array

from internet_search.readers.html.content.graph import Graph
from internet_search.readers.html.content.layout import Array
from internet_search.readers.html.content.network import ROUNDS, Inputs, Weights


class ReturnPaths:
    """The transpose of `Graph.deliver`."""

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
    totals: dict[str, Array], weights: Weights, inputs: Inputs, paths: ReturnPaths, trace: list[Array], slopes: Array
) -> None:
    """`slopes` is the loss's derivative by each block's logit, and `trace` comes from the same forward pass."""
    count, width = len(slopes), len(weights["vote"])
    votes = np.zeros((len(inputs.measures), 2), np.float32)
    votes[:count, 0] = slopes
    votes[count:-1, 1] = inputs.layout.totals(slopes)[count:-1]
    totals["vote"] += trace.pop().T @ votes
    state = votes @ weights["vote"].T
    for step in reversed(range(ROUNDS)):
        thought, heard = trace.pop(), trace.pop()
        totals[f"update {step}"] += thought.T @ state
        hearing = state @ weights[f"update {step}"].T * (thought > 0)
        totals[f"hear {step}"] += heard.T @ hearing
        totals[f"hear bias {step}"] += hearing.sum(0)
        sources = hearing @ weights[f"hear {step}"].T
        said = paths.collect(sources[:, width:], weights[f"say {step}"].shape[1])
        totals[f"say {step}"] += heard[:, :width].T @ said
        state += sources[:, :width] + said @ weights[f"say {step}"].T
    state *= heard[:, :width] > 0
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
