"""Finds the stretch of the written text that each id or name in the page stands for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from turbohtml import Element

from internet_search.core.document import Anchor, Definition, Heading, section_ends
from internet_search.readers.html.markup.siblings import element_after, element_before
from internet_search.readers.html.markup.tags import BLOCK_TAGS, HEADING_TAGS

TARGETS = "[id], a[name]"
MAX_ANCHORS = 20_000

_MAX_NAME_CHARS = 300
# A paragraph this short that has an id is a title, and stands for what follows it.
_TITLE_CHARS = 80
_MAX_TERM_SIBLINGS = 50


class AnchorLog:
    """The writer logs each innermost block as it finishes it, and which of those blocks each target holds.

    Lists and quotations later add to the start of a block's lines, so its place is known only in the finished text.
    """

    def __init__(self) -> None:
        self.blocks: list[str] = []
        # For each target, <dt> and <dd>, the index of its first block and of the one after its last.
        self.extents: dict[Element, tuple[int, int]] = {}

    def add_targets_in(self, element: Element) -> None:
        """For an element that is written whole, as the next block."""
        extent = (len(self.blocks), len(self.blocks) + (element.tag in BLOCK_TAGS))
        self.extents.update(dict.fromkeys(element.select(TARGETS), extent))

    def add_table(self, table: str, rows: list[Element], targets: list[Element]) -> None:
        """Each line of a table is a block, so that a target within it stands for its row."""
        self.blocks += table.split("\n")
        if targets:
            # Counted from the end, since Markdown puts a line of its own under the heading.
            lines = dict(zip(reversed(rows), range(len(self.blocks) - 1, -1, -1), strict=False))
            for target in targets:
                if (row := target.closest("tr")) in lines:
                    self.extents[target] = (lines[row], lines[row] + 1)

    def extend(self, target: Element, first: int) -> None:
        """Makes the target hold every block logged since `first`, as well as those that it held."""
        self.extents[target] = (self.extents.get(target, (first, first))[0], len(self.blocks))

    def locate(
        self, targets: Sequence[Element], text: str, headings: Sequence[Heading]
    ) -> tuple[tuple[Anchor, ...], tuple[Definition, ...]]:
        written = [target for target in targets if target in self.extents][:MAX_ANCHORS]
        if not written or not text:
            return (), ()
        places = _Places(self.blocks, text, headings)
        anchors: dict[str, Anchor] = {}
        for target in written:
            if span := self._span(target, places):
                for name in (target.attr("id"), target.attr("name") if target.tag == "a" else None):
                    if name and len(name) <= _MAX_NAME_CHARS:
                        anchors.setdefault(name, Anchor(name, *span))
        return tuple(anchors.values()), tuple(self._definitions(written, places))

    def _definitions(self, written: Sequence[Element], places: "_Places") -> Iterator[Definition]:
        """Terms in a row share a definition. Sphinx's fields, such as "Returns", are part of the one around them."""
        bodies = set()
        for term in written:
            if term.tag != "dt" or (term.parent and term.parent.matches(".field-list")):
                continue
            following = (each for each in islice(term.next_siblings, _MAX_TERM_SIBLINGS) if isinstance(each, Element))
            body = next((each for each in following if each.tag == "dd" and each in self.extents), None)
            if body is not None and body not in bodies:
                bodies.add(body)
                first, middle, after = self.extents[term][0], self.extents[body][0], self._after_definition(term)
                if first < middle < after <= len(places.ends):
                    yield Definition(places.start(first), places.end(middle), places.end(after))

    def _span(self, target: Element, places: "_Places") -> tuple[int, int] | None:
        first, last = self.extents[target]
        if first == last and first and _is_permalink_after_heading(target):
            first = last = first - 1
        if first >= len(places.ends):
            return None
        start = places.start(first)
        if (term := target.closest("dt")) and (after := self._after_definition(term)) > first:
            return start, places.end(after)
        end = places.end(last)
        if last > first + 1 and target.tag not in ("header", "hgroup"):
            return start, end
        if start in places.section_ends:
            return start, places.section_ends[start]
        if last > first and (end - start > _TITLE_CHARS or target.closest("li, tr, dd, pre, aside, .footnote")):
            return start, end
        return start, places.next_heading(start)

    def _after_definition(self, term: Element) -> int:
        after = 0
        for sibling in islice(term.next_siblings, _MAX_TERM_SIBLINGS):
            if isinstance(sibling, Element) and sibling.tag == "dd":
                after = self.extents.get(sibling, (0, after))[1]
            elif isinstance(sibling, Element) and after:
                break
        return after


class _Places:
    """Where each block and each heading's section starts and ends in the text."""

    def __init__(self, blocks: list[str], text: str, headings: Sequence[Heading]) -> None:
        self._text = text
        self._insides: list[int] = []
        self.ends: list[int] = []
        ended, at = text + "\n", 0
        for block in blocks:
            if "\n" in block:
                inside = at = ended.find(block[: block.index("\n") + 1], at)
                for _ in range(block.count("\n") + 1):
                    at = ended.find("\n", at) + 1
            else:
                inside = ended.find(block + "\n", at)
                at = inside + len(block) + 1
            if inside < 0:
                break
            self._insides.append(inside)
            self.ends.append(at - 1)
        # In a quotation, a heading starts after its line does.
        headings = (
            [heading._replace(start=text.rfind("\n", 0, heading.start) + 1) for heading in headings]
            if "> #" in text
            else headings
        )
        self._heading_starts = [*(heading.start for heading in headings), len(text)]
        self.section_ends = dict(zip(self._heading_starts, section_ends(headings, len(text)), strict=False))

    def start(self, block: int) -> int:
        return self._text.rfind("\n", 0, self._insides[block]) + 1

    def end(self, after: int) -> int:
        """The end of the block before this one."""
        return self.ends[min(after, len(self.ends)) - 1]

    def next_heading(self, start: int) -> int:
        return self._heading_starts[bisect_right(self._heading_starts, start, hi=len(self._heading_starts) - 1)]


def _is_permalink_after_heading(target: Element) -> bool:
    """GitHub puts a heading's id on a link beside it."""
    before = element_before(target) if target.tag == "a" and "href" in target.attrs else None
    return before is not None and before.tag in HEADING_TAGS and element_after(target) is None
