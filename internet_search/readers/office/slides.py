"""What the three formats for slides share: the order in which shapes are read, and a heading for each slide."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import anydoc

from internet_search.readers.loose_xml import XmlElement
from internet_search.readers.office.blocks import HtmlWriter

SLIDE_MARK = "\ufdd9"
_NUMBERED = re.compile(rf"{SLIDE_MARK}(\d+)(h?)")
# Every two shapes are compared. A slide with more than this is a drawing, and is read from top to bottom.
_MAX_COMPARED_SHAPES = 150

_Shape = TypeVar("_Shape")


class Slide(NamedTuple):
    number: int
    is_hidden: bool
    title: str
    content: str

    def html(self) -> str:
        title = f": {self.title.replace('<br>', ' ')}" if self.title else ""
        return f"<h2>Slide {self.number}{title}{' (hidden)' if self.is_hidden else ''}</h2>{self.content}"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def is_above(self, other: "Box") -> bool:
        return self.top + min(self.height, other.height) / 4 < other.top

    def is_left_of(self, other: "Box") -> bool:
        return self.left + self.width - min(self.width, other.width) / 4 < other.left

    def precedes(self, other: "Box") -> bool:
        if self.is_above(other):
            return not other.is_left_of(self)
        return self.is_left_of(other) and not other.is_above(self)


def in_reading_order(shapes: Sequence[tuple[_Shape, Box | None]]) -> list[_Shape]:
    """A file stores its shapes in the order in which they were drawn.

    That order is kept only where the layout leaves a choice, as between the rows and the columns of a grid. Shapes
    whose place is unknown come first.
    """
    ordered = [shape for shape, box in shapes if box is None]
    placed = [(shape, box) for shape, box in shapes if box]
    if len(placed) > _MAX_COMPARED_SHAPES:
        return ordered + [shape for shape, box in sorted(placed, key=lambda pair: (pair[1].top, pair[1].left))]
    waiting = {
        index: {before for before, (_, other) in enumerate(placed) if before != index and other.precedes(box)}
        for index, (_, box) in enumerate(placed)
    }
    while waiting:
        first = min(waiting, key=lambda index: len(waiting[index]))
        del waiting[first]
        for earlier in waiting.values():
            earlier.discard(first)
        ordered.append(placed[first][0])
    return ordered


def reordered(group: XmlElement, group_name: str, box_of: Callable[[XmlElement], Box | None]) -> str:
    """The markup inside a slide or a group, with the shapes in reading order."""
    document, shapes = group.document, []
    for child in group.children:
        opening = document[document.rfind("<", 0, child.start) : child.start]
        content = reordered(child, group_name, box_of) if child.name == group_name else child.markup
        closing = "" if opening.endswith("/>") else document[child.end : document.find(">", child.end) + 1]
        shapes.append((opening + content + closing, box_of(child)))
    return "".join(in_reading_order(shapes))


def slide_mark(number: int, is_hidden: bool) -> str:
    """anydoc returns one list of blocks, where a slide without a title would look like part of the one before."""
    return f"{SLIDE_MARK}{number}{'h' if is_hidden else ''}"


def marked_slides(blocks: list[anydoc.Block], writer: HtmlWriter) -> Iterator[Slide]:
    slides: list[tuple[int, bool, list[anydoc.Block]]] = []
    for block in blocks:
        if mark := next(filter(None, (_NUMBERED.fullmatch(part.text or "") for part in block.content or ())), None):
            slides.append((int(mark[1]), bool(mark[2]), []))
        elif slides:
            slides[-1][2].append(block)
    for number, is_hidden, own in slides:
        title = next((block for block in own if block.kind == "heading"), None)
        content = "".join(
            speakers_notes(writer.blocks(block.blocks or [])) if block.kind == "block_quote" else writer.block(block)
            for block in own
            if block is not title
        )
        # Impress starts a new list for an indented item, inside an item that has no text.
        content = content.replace("</li></ul><ul><li><p> <ul>", "<ul>")
        yield Slide(number, is_hidden, writer.inlines(title.content, is_bold=True) if title else "", content)


def speakers_notes(html: str) -> str:
    return f"<blockquote><p>Speaker's notes:</p>{html}</blockquote>" if html else ""
