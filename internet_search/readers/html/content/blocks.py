"""Cuts a page into blocks: runs of text that a browser sets apart, such as a paragraph, a list item or a table."""

from dataclasses import dataclass

import numpy as np
from turbohtml import Element, Node, Text

from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.markup.spacing import collapse
from internet_search.readers.html.markup.tables import holds_data
from internet_search.readers.html.markup.tags import BLOCK_TAGS, MAX_DEPTH
from internet_search.readers.html.page import HtmlPage

_MAYBE_WHOLE = frozenset({"pre", "table", "nav", "ul", "header", "aside", "footer"})
_PURPOSE_ATTRIBUTES = ("role", "itemprop", "data-testid", "data-component", "aria-label")
_MAX_NAME_CHARS = 160
_MENU_LINKS = 4
_MENU_LINK_SHARES = {"nav": 0.7, "header": 0.7, "aside": 0.7, "ul": 0.9, "footer": 0.2}
_NOT_IN_MENUS = ("h1", "main", "article", "pre")


@dataclass(frozen=True)
class Blocks:
    """A page's layout, and the nodes of the tree that each part of it stands for."""

    layout: Layout
    nodes: list[list[Node]]
    # Each element with its tag and the run of blocks it holds, in closing order. An inline one holds a block it opens.
    spans: list[tuple[Element, str, int, int]]
    # Each picture, with the index of the block that it lies in or before.
    pictures: list[tuple[Element, int]]


def blocks_of(page: HtmlPage) -> Blocks | None:
    """None for a page that is empty, huge, or nested too deeply for its structure to mean anything."""
    if page.is_huge:
        return None
    walk = _Walk()
    walk.visit(page.body, "body", depth=0, linked=False)
    count = len(walk.texts)
    if walk.is_too_deep or not count:
        return None
    boxes = _boxes(walk.spans, count, _purposes(page.body))
    starts, ends = map(np.array, zip(*boxes, strict=True))
    parents = _parents(list(boxes), count)
    tags, names, shapes = zip(*boxes.values(), strict=True)
    layout = Layout(
        texts=walk.texts,
        pieces=np.array(list(map(len, walk.nodes))),
        link_lengths=np.array(walk.link_lengths),
        link_counts=np.array(walk.link_counts),
        pictures=np.bincount([block for _, block in walk.pictures], minlength=count + 1)[:-1],
        starts=starts,
        ends=ends,
        parents=np.array(parents),
        tags=list(tags),
        names=list(names),
        patterns=_patterns(parents, shapes),
    )
    return Blocks(layout, walk.nodes, walk.spans, walk.pictures)


class _Walk:
    """One pass over the tree. It is the reader's hottest loop, so the common cases are written in line."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.nodes: list[list[Node]] = []
        self.link_lengths: list[int] = []
        self.link_counts: list[int] = []
        self.spans: list[tuple[Element, str, int, int]] = []
        self.pictures: list[tuple[Element, int]] = []
        self.is_too_deep = False
        self._parts: list[str] = []
        self._nodes: list[Node] = []
        self._link_length = self._link_count = 0

    def visit(self, element: Element, tag: str, depth: int, linked: bool) -> None:
        if depth > MAX_DEPTH:
            self.is_too_deep = True
            return
        parts, is_block = self._parts, tag in BLOCK_TAGS
        if is_block and parts:
            self._end_block()
        start, opens = len(self.texts), not parts
        is_whole = tag in _MAYBE_WHOLE and self._take_whole(element, tag)
        for child in () if is_whole else element:
            if type(child) is Text:
                text = child.data
                if not text.isspace() and text:
                    parts.append(text)
                    self._nodes.append(child)
                    if linked:
                        self._link_length += len(text.strip())
                        self._link_count += 1
                elif parts:
                    parts.append(text)
            elif type(child) is Element:
                name = child.tag
                if len(child):
                    self.visit(child, name, depth + 1, linked or (name == "a" and "href" in child.attrs))
                else:
                    self._note_empty(child, name)
        if is_block and parts:
            self._end_block()
        if (end := len(self.texts)) > start or (opens and parts):
            self.spans.append((element, tag, start, end if end > start else start + 1))

    def _end_block(self) -> None:
        self.texts.append(collapse("".join(self._parts)))
        self.nodes.append(self._nodes)
        self.link_lengths.append(self._link_length)
        self.link_counts.append(self._link_count)
        self._parts.clear()
        self._nodes = []
        self._link_length = self._link_count = 0

    def _take_whole(self, element: Element, tag: str) -> bool:
        """Code, a table of data, a menu and a footer are each kept or dropped in one piece."""
        if tag == "table" and not holds_data(element):
            return False
        links = list(element.iter_elements("a"))
        if tag in ("ul", "header", "aside") and len(links) < _MENU_LINKS:
            return False
        if tag in _MENU_LINK_SHARES and any(element.iter_elements(_NOT_IN_MENUS)):
            return False
        text = " ".join(element.stripped_strings)
        link_length = sum([len(" ".join(link.stripped_strings)) for link in links]) + len(links)
        if link_length < _MENU_LINK_SHARES.get(tag, 0) * len(text):
            return False
        if text:
            self._parts.append(text)
            self._nodes.append(element)
            self._link_length += link_length
            self._link_count += len(links)
        return True

    def _note_empty(self, element: Element, tag: str) -> None:
        if tag == "img":
            self.pictures.append((element, len(self.texts)))
        if not self._parts:
            return
        if tag == "hr" or tag in BLOCK_TAGS or (tag == "br" and _follows_a_break(element)):
            self._end_block()
        elif tag == "br":
            self._parts.append(" ")


def _follows_a_break(element: Element) -> bool:
    previous = element.previous_sibling
    if type(previous) is Text and previous.data.isspace():
        previous = previous.previous_sibling
    return type(previous) is Element and previous.tag == "br"


def _purposes(body: Element) -> dict[Element, str]:
    purposes = dict.fromkeys(body.select('[aria-hidden="true"]:not(:empty)'), "ariahidden")
    for element in body.select(", ".join(f"[{attribute}]" for attribute in _PURPOSE_ATTRIBUTES)):
        purpose = " ".join(filter(None, map(element.attr, _PURPOSE_ATTRIBUTES)))
        purposes[element] = f"{purposes.get(element, '')} {purpose[:_MAX_NAME_CHARS]}"
    return purposes


def _boxes(
    spans: list[tuple[Element, str, int, int]], count: int, purposes: dict[Element, str]
) -> dict[tuple[int, int], tuple[str, str, str]]:
    """For each run of blocks: its elements' tags, what the author called them, and the outermost one's shape."""
    unnamed = ("", "", "")
    boxes = dict.fromkeys(zip(range(count), range(1, count + 1), strict=True), unnamed)
    for element, tag, start, end in spans:
        tags, names, _ = boxes.get((start, end), unnamed)
        classes = element.attr("class") or ""
        boxes[start, end] = (
            f"{tags} {tag}",
            f"{names} {classes[:_MAX_NAME_CHARS]} {element.attr('id') or ''} {purposes.get(element, '')}",
            tag + classes.partition(" ")[0].rstrip("0123456789"),
        )
    return boxes


def _parents(spans: list[tuple[int, int]], count: int) -> list[int]:
    """Containers are listed in closing order, so each is the parent of the boxes inside it that have none yet."""
    parents = [len(spans) - 1] * len(spans)
    unclaimed: list[int] = []
    closed = 0
    for box in range(count, len(spans)):
        start, end = spans[box]
        unclaimed.extend(range(closed, end))
        closed = end
        while unclaimed and spans[unclaimed[-1]][0] >= start:
            parents[unclaimed.pop()] = box
        unclaimed.append(box)
    return parents


def _patterns(parents: list[int], shapes: tuple[str, ...]) -> Array:
    numbers: dict[tuple[int, str], int] = {}
    patterns = [-1] * len(parents)
    for box in reversed(range(len(parents))):
        patterns[box] = numbers.setdefault((patterns[parents[box]], shapes[box]), len(numbers))
    return np.array(patterns)
