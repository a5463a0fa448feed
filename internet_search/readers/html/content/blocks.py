"""Builds a page's layout from a walk of its tree: its blocks of text, and the boxes that hold them."""

from dataclasses import dataclass

import numpy as np
from turbohtml import Element

from internet_search.readers.html.content.layout import Layout
from internet_search.readers.html.content.walk import Walk
from internet_search.readers.html.page import HtmlPage

_PURPOSE_ATTRIBUTES = ("role", "itemprop", "data-testid", "data-component", "aria-label")
_WITH_A_PURPOSE = ", ".join(['[aria-hidden="true"]', *(f"[{attribute}]" for attribute in _PURPOSE_ATTRIBUTES)])
_MAX_NAME_CHARS = 160


@dataclass(frozen=True)
class Blocks:
    """A page's layout, and the walk that says which nodes of the tree each part of it stands for."""

    layout: Layout
    walk: Walk


def blocks_of(page: HtmlPage) -> Blocks | None:
    """None for a page that is empty, huge, or nested too deeply for its structure to mean anything."""
    if page.is_huge:
        return None
    walk = Walk(page.body)
    count = len(walk.texts)
    if walk.is_too_deep or not count:
        return None
    boxes = _Boxes(walk, set(page.body.select(_WITH_A_PURPOSE)))
    parents = boxes.parents()
    layout = Layout(
        texts=walk.texts,
        pieces=np.array(list(map(len, walk.nodes))),
        link_lengths=np.array(walk.link_lengths),
        link_counts=np.array(walk.link_counts),
        pictures=np.bincount([block for _, block in walk.pictures], minlength=count + 1)[:-1],
        code_counts=np.bincount(walk.code_blocks, minlength=count + 1)[:-1],
        starts=np.array(boxes.starts),
        ends=np.array(boxes.ends),
        parents=np.array(parents),
        tags=boxes.tags,
        names=boxes.names,
        patterns=np.array(boxes.patterns(parents)),
    )
    return Blocks(layout, walk)


class _Boxes:
    """A box for each block, and then one for each longer run of blocks that an element holds, in closing order."""

    def __init__(self, walk: Walk, with_a_purpose: set[Element]) -> None:
        self._count = count = len(walk.texts)
        self.starts, self.ends = starts, ends = list(range(count)), list(range(1, count + 1))
        # The tags of a box's elements, their classes, ids and roles, and the tag and first class of the outermost.
        self.tags, self.names, self._shapes = tags, names, shapes = [""] * count, [""] * count, [("", "")] * count
        for element, tag, start, end in walk.spans:
            classes = element.attr("class") or ""
            purpose = _purpose(element) if element in with_a_purpose else ""
            name = f" {classes[:_MAX_NAME_CHARS]} {(element.attr('id') or '')[:_MAX_NAME_CHARS]} {purpose}"
            if end - start == 1 or (starts[-1] == start and ends[-1] == end):
                box = start if end - start == 1 else -1
                tags[box] += f" {tag}"
                names[box] += name
                shapes[box] = tag, classes
            else:
                starts.append(start)
                ends.append(end)
                tags.append(f" {tag}")
                names.append(name)
                shapes.append((tag, classes))

    def parents(self) -> list[int]:
        """Each container is the parent of the boxes inside it that have none yet."""
        starts = self.starts
        parents = [len(starts) - 1] * len(starts)
        unclaimed: list[int] = []
        closed = 0
        for box in range(self._count, len(starts)):
            start, end = starts[box], self.ends[box]
            unclaimed.extend(range(closed, end))
            closed = end
            while unclaimed and starts[unclaimed[-1]] >= start:
                parents[unclaimed.pop()] = box
            unclaimed.append(box)
        return parents

    def patterns(self, parents: list[int]) -> list[int]:
        shapes = {each: each[0] + each[1].partition(" ")[0].rstrip("0123456789") for each in set(self._shapes)}
        numbers: dict[tuple[int, str], int] = {}
        patterns = [-1] * len(parents)
        for box in reversed(range(len(parents))):
            patterns[box] = numbers.setdefault((patterns[parents[box]], shapes[self._shapes[box]]), len(numbers))
        return patterns


def _purpose(element: Element) -> str:
    purpose = " ".join(filter(None, map(element.attr, _PURPOSE_ATTRIBUTES)))[:_MAX_NAME_CHARS]
    return f"ariahidden {purpose}" if element.attr("aria-hidden") == "true" else purpose
