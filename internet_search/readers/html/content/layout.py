"""A page as arrays: its blocks of text in reading order, and the tree of boxes that hold them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Layout:
    """A box is a run of blocks that some element holds; wrappers that hold the same run are one box.

    The first boxes are the blocks themselves. The last is the whole page, which is its own parent.
    """

    # For each block:
    texts: list[str]
    pieces: Array
    link_lengths: Array
    link_counts: Array
    pictures: Array
    code_counts: Array
    # For each box:
    starts: Array
    ends: Array
    parents: Array
    tags: list[str]
    names: list[str]
    # Boxes reached from the root through the same tags and classes, such as all comments' dates, share a pattern.
    patterns: Array

    def totals(self, values: Array) -> Array:
        """For each box, the sum of its blocks' values, which run along the last axis."""
        running = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
        np.cumsum(values, axis=-1, out=running[..., 1:])
        return np.subtract(running.take(self.ends, -1), running.take(self.starts, -1))

    @cached_property
    def ancestor_jumps(self) -> list[Array]:
        """Each box's ancestor 1, 2, 4, ... levels up, so that a few array operations cover any path to the root."""
        jumps = [self.parents]
        while (jumps[-1] != self.parents[-1]).any():
            jumps.append(jumps[-1][jumps[-1]])
        return jumps

    def inherit(self, combine: np.ufunc, values: Array) -> Array:
        """Each box's value combined with its ancestors'. The root's value may be counted more than once."""
        for jump in self.ancestor_jumps:
            values = combine(values, values[jump])
        return values

    @cached_property
    def siblings(self) -> tuple[Array, Array]:
        """Each box's previous and next sibling, or the root where it has none."""
        order = np.lexsort((self.starts[:-1], self.parents[:-1]))
        related = self.parents[order[:-1]] == self.parents[order[1:]]
        earlier, later = order[:-1][related], order[1:][related]
        previous, following = np.full((2, len(self.parents)), self.parents[-1])
        previous[later], following[earlier] = earlier, later
        return previous, following

    def blocks_in(self, boxes: Array) -> Array:
        """For each block, whether it lies in any of the boxes that are marked true."""
        size = len(self.texts) + 1
        changes = np.bincount(self.starts[boxes], minlength=size) - np.bincount(self.ends[boxes], minlength=size)
        return changes.cumsum()[:-1] > 0

    def inside(self, box: int) -> Array:
        """For each box, whether it is this one or lies in it."""
        return np.asarray((self.starts >= self.starts[box]) & (self.ends <= self.ends[box]))

    def holding(self, box: int) -> Array:
        """For each box, whether it is this one or holds it."""
        return np.asarray((self.starts <= self.starts[box]) & (self.ends >= self.ends[box]))

    def texts_where(self, among: Array, test: Callable[[str], bool]) -> Array:
        """Which of the blocks marked in `among` have a text that passes the test."""
        blocks, found = among.nonzero()[0].tolist(), np.zeros_like(among)
        found[blocks] = [test(self.texts[block]) for block in blocks]
        return found

    def has_tag(self, *wanted: str) -> Array:
        """For each box, whether one of its elements has one of these tags."""
        distinct, numbers = self._distinct_tags
        return np.array([not tags.isdisjoint(wanted) for tags in distinct]).take(numbers)

    def has_only_tags(self, allowed: frozenset[str]) -> Array:
        distinct, numbers = self._distinct_tags
        return np.array([tags <= allowed for tags in distinct]).take(numbers)

    @cached_property
    def _distinct_tags(self) -> tuple[list[set[str]], Array]:
        seen: dict[str, int] = {}
        numbers = np.array([seen.setdefault(tags, len(seen)) for tags in self.tags])
        return [set(tags.split()) for tags in seen], numbers


def between(marks: Array) -> Array:
    """True from the first true mark to the last."""
    return np.asarray(np.logical_or.accumulate(marks) & np.logical_or.accumulate(marks[::-1])[::-1])
