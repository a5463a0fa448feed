"""A small graph network: an input layer, a few rounds of message passing, and an output for each box.

A block's log-odds are its own output plus the outputs of the boxes that contain it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from internet_search.readers.html.content.graph import Graph
from internet_search.readers.html.content.layout import Array, Layout

ROUNDS = 3
Weights: TypeAlias = Mapping[str, Array]
# OpenBLAS spreads a larger product over threads, which then spin and cost more than the whole page.
_SINGLE_THREAD_PRODUCTS = 1 << 18


class Bag(NamedTuple):
    """The known words of each box that has any: `words[starts[i]:starts[i + 1]]` belong to `boxes[i]`."""

    words: Array
    shares: Array
    starts: Array
    boxes: Array


@dataclass(frozen=True)
class Inputs:
    layout: Layout
    graph: Graph
    measures: Array
    bags: Mapping[str, Bag]


def logits(weights: Weights, inputs: Inputs, trace: list[Array] | None = None) -> Array:
    """The log-odds that each block is main content. Training passes a `trace` to collect the layers' values."""
    embedded = np.concatenate(
        [inputs.measures, *(_embed(weights[n], bag, inputs) for n, bag in inputs.bags.items())], 1
    )
    state = np.maximum(_product(embedded, weights["describe"]) + weights["describe bias"], 0)
    if trace is not None:
        trace.append(embedded)
    for step in range(ROUNDS):
        received = np.concatenate((state, *inputs.graph.gather(_product(state, weights[f"say {step}"]))), 1)
        hidden = np.maximum(_product(received, weights[f"hear {step}"]) + weights[f"hear bias {step}"], 0)
        state = state + _product(hidden, weights[f"update {step}"])
        if trace is not None:
            trace += received, hidden
    if trace is not None:
        trace.append(state)
    as_block, as_container = _product(state, weights["vote"]).T
    count = len(inputs.layout.texts)
    as_container[:count] = as_container[-1] = 0
    return np.asarray(as_block + inputs.layout.inherit(np.add, as_container))[:count]


def _embed(table: Array, bag: Bag, inputs: Inputs) -> Array:
    sums = np.zeros((len(inputs.measures), table.shape[1]), table.dtype)
    sums[bag.boxes] = np.add.reduceat(table.take(bag.words, 0) * bag.shares, bag.starts)
    return sums


def _product(rows: Array, matrix: Array) -> Array:
    """`rows @ matrix`, in batches small enough to stay on this thread."""
    batch = _SINGLE_THREAD_PRODUCTS // matrix.size
    whole = len(rows) - len(rows) % batch
    result = np.empty((len(rows), matrix.shape[1]), rows.dtype)
    np.matmul(rows[:whole].reshape(-1, batch, len(matrix)), matrix, result[:whole].reshape(-1, batch, matrix.shape[1]))
    np.matmul(rows[whole:], matrix, result[whole:])
    return result
