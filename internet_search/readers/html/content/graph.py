"""The edges of the graph network. Each box gets messages from single neighbours, and the mean message of groups."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from internet_search.readers.html.content.layout import Array, Layout

_NEARBY_BLOCKS = 6


class _Runs(NamedTuple):
    """Each box's group is the run `starts:ends` of `members`, which lets one running sum serve all the groups."""

    members: Array
    weights: Array
    starts: Array
    ends: Array


@dataclass(frozen=True)
class Graph:
    # A row for each box and a column for each kind of neighbour.
    neighbours: Array
    members: Array
    weights: Array
    # A row for each box and a column for each kind of group.
    starts: Array
    ends: Array
    scales: Array

    def gather(self, messages: Array) -> tuple[Array, Array]:
        """Given a row from each box, the rows that each box gets from its neighbours and from its groups."""
        running = np.zeros((len(self.members) + 1, messages.shape[1]), messages.dtype)
        np.cumsum(messages.take(self.members, 0) * self.weights, 0, out=running[1:])
        means = running.take(self.ends, 0)
        means -= running.take(self.starts, 0)
        means *= self.scales
        return messages.take(self.neighbours, 0).reshape(len(messages), -1), means.reshape(len(messages), -1)


def connect(layout: Layout, lengths: Array, is_heading: Array) -> Graph:
    count, root = len(lengths), len(layout.parents) - 1
    starts, ends = layout.starts, layout.ends
    blocks = np.arange(count)
    last_heading = np.append(-1, np.maximum.accumulate(np.where(is_heading, blocks, -1)))[starts]
    # An index of -1 is the root, which stands in for a neighbour that a box lacks.
    neighbours = (layout.parents, *layout.siblings, starts - 1, np.where(ends < count, ends, -1), last_heading)

    alike, path = _boxes_alike(layout), _ancestors(layout)
    weights = np.concatenate((np.sqrt(lengths) / 10, alike.weights, path.weights))
    to_alike, to_path = count, count + len(alike.members)
    groups = {
        "inside": (starts, ends),
        "just before": (np.maximum(starts - _NEARBY_BLOCKS, 0), starts),
        "just after": (ends, np.minimum(ends + _NEARBY_BLOCKS, count)),
        "whole page": (np.zeros_like(starts), np.full_like(ends, count)),
        "alike": (alike.starts + to_alike, alike.ends + to_alike),
        "ancestors": (path.starts + to_path, path.ends + to_path),
    }
    first, last = np.array(list(groups.values())).transpose(1, 2, 0).copy()
    running = np.append(0, np.cumsum(weights))
    sizes = np.maximum(running[last] - running[first], 0.1)
    # In a deep tree, a plain mean would dilute each ancestor's message too much.
    sizes[:, -1] **= 0.5
    return Graph(
        neighbours=np.array(neighbours).T.copy() % (root + 1),
        members=np.concatenate((blocks, alike.members, path.members)),
        weights=weights.astype(np.float32)[:, None],
        starts=first,
        ends=last,
        scales=(1 / sizes).astype(np.float32)[..., None],
    )


def _boxes_alike(layout: Layout) -> _Runs:
    sizes = np.bincount(layout.patterns)
    ends = np.cumsum(sizes)[layout.patterns]
    order = np.argsort(layout.patterns, kind="stable")
    return _Runs(order, np.ones(len(order)), ends - sizes[layout.patterns], ends)


def _ancestors(layout: Layout) -> _Runs:
    """A walk adds each container on entering and takes it away on leaving, so its running sum is the current path."""
    count, width = len(layout.texts), len(layout.texts) + 1
    entering = layout.starts * width + width - (layout.ends - layout.starts)
    moments = np.concatenate((entering[count:], layout.ends[count:] * width))
    order = np.argsort(moments, kind="stable")
    containers = np.arange(count, len(entering))
    signs = np.repeat((1.0, -1.0), len(containers))
    return _Runs(np.tile(containers, 2)[order], signs[order], entering * 0, moments[order].searchsorted(entering))
