"""Arranging each page into a header, a body in reading order and a footer, with the help of the pages around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_low
from typing import NamedTuple

from internet_search.readers.pdf.file import PdfFile, PdfPage
from internet_search.readers.pdf.flaws import Flaw
from internet_search.readers.pdf.headings import with_headings
from internet_search.readers.pdf.hyphenation import HYPHENS, Spelling
from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.margins import NEIGHBOURS, EdgeText, edge_texts, running_lines
from internet_search.readers.pdf.order import Block, blocks_in_order
from internet_search.readers.pdf.pictures import PICTURE_MARK, figures, with_marks
from internet_search.readers.pdf.prose import page_columns
from internet_search.readers.pdf.scans import Scans
from internet_search.readers.pdf.stray_rows import has_unclear_table
from internet_search.readers.pdf.tables.aligned import aligned_tables
from internet_search.readers.pdf.tables.ruled import ruled_tables
from internet_search.readers.pdf.tables.table import Table

# A page with more lines is a map or a poster, and looking for its tables would be slow.
_MAX_LINES_WITH_TABLES = 5000
_FOOTNOTE_SIZE = 0.93


@dataclass(frozen=True)
class PageLayout:
    header: list[Line]
    body: list[Block]
    footer: list[Line]
    spelling: Spelling
    flaws: frozenset[Flaw]
    # Whether the body opens with the rest of a table from the page before.
    continues_table: bool = False


class _BrokenWord(NamedTuple):
    """The last line of a page's text, and the first line of the next page, which ends that line's last word."""

    last: Line
    first: Line


class PageLayouts:
    """A page's layout depends only on the file, never on which pages were asked for before."""

    def __init__(self, pdf: PdfFile, scans: Scans) -> None:
        self._pdf = pdf
        self._scans = scans
        self._pages: dict[int, tuple[PdfPage, list[EdgeText]]] = {}
        self._layouts: dict[int, PageLayout] = {}

    def page(self, index: int) -> PageLayout:
        """The layout of a page. A word that is broken between two pages is whole on the first of them."""
        before, layout, after = (self._layout(near) for near in (index - 1, index, index + 1))
        changes: dict[tuple[float, str], Line | None] = {}
        if word := _broken_word(before, layout):
            rest = word.first.words[1:]
            changes[word.first.order, word.first.text] = word.first.with_words(rest) if rest else None
        if word := _broken_word(layout, after):
            mended = layout.spelling.ended(word.last.text, word.first) + word.first.words[0][0]
            changes[word.last.order, word.last.text] = word.last._replace(text=mended)
        continues_table = self.continues_table(index)
        # Recognising is slow, so the pages around this one are taken without it.
        if recognised := self._scans.recognised(index, self._read(index)[0]):
            layout = self._arranged(index, recognised)
        self._pages = {near: page for near, page in self._pages.items() if near >= index - NEIGHBOURS}
        self._layouts = {near: self._layouts[near] for near in (index, index + 1)}
        body = [new for block in layout.body if (new := _changed(block, changes))] if changes else layout.body
        flaws = (
            layout.flaws | {Flaw.UNCLEAR_TABLE} if has_unclear_table(before.body, body, after.body) else layout.flaws
        )
        if continues_table and body and (table := body[0].table) and table.opens_in_mid_row():
            flaws |= {Flaw.DIVIDED_ROW}
        return replace(layout, body=body, flaws=flaws, continues_table=continues_table)

    def continues_table(self, index: int) -> bool:
        before, body = self._layout(index - 1).body, self._layout(index).body
        return bool(
            before and body and before[-1].table and body[0].table and body[0].table.continues(before[-1].table)
        )

    def _read(self, index: int) -> tuple[PdfPage, list[EdgeText]]:
        if index not in self._pages:
            page = self._pdf.page(index) if 0 <= index < self._pdf.page_count else PdfPage([])
            level = [line for line in page.lines if not line.angle]
            self._pages[index] = page, edge_texts(level, page.box.bottom, page.box.top)
        return self._pages[index]

    def _layout(self, index: int) -> PageLayout:
        if index not in self._layouts:
            self._layouts[index] = self._arranged(index, self._read(index)[0])
        return self._layouts[index]

    def _arranged(self, index: int, page: PdfPage) -> PageLayout:
        nearby = range(index - NEIGHBOURS, index + NEIGHBOURS + 1)
        header, footer = running_lines(index, {near: self._read(near)[1] for near in nearby})
        running = set(map(id, header + footer))
        around = [line for near in nearby if near != index for line in self._read(near)[0].lines]
        page = page._replace(lines=[line for line in page.lines if id(line) not in running])
        return replace(arranged(page, around, self._pdf.producer), header=header, footer=footer)


def arranged(page: PdfPage, around: Sequence[Line] = (), producer: str = "") -> PageLayout:
    """`around` holds the lines of the nearby pages."""
    spelling = Spelling(chain(page.lines, around), producer)
    if len(page.lines) > _MAX_LINES_WITH_TABLES:
        return PageLayout([], blocks_in_order(page.lines, [], []), [], spelling, page.flaws | {Flaw.CROWDED})
    tables, lines = _find_tables(page, spelling)
    pictures = figures(page.lines, page.drawing, page.box) if page.lines else []
    blocks = blocks_in_order(with_marks(lines, pictures), tables, page.drawing.rules.horizontal)
    return PageLayout([], with_headings(blocks, page.box, around), [], spelling, page.flaws)


def _find_tables(page: PdfPage, spelling: Spelling) -> tuple[list[Table], list[Line]]:
    """The tables of a page, and the lines that are left."""
    lines, rules = page.lines, page.drawing.rules
    left = [line for line in lines if line.angle]
    tables, level = ruled_tables([line for line in lines if not line.angle], page.drawing, spelling)
    for column in page_columns(level):
        found, others = aligned_tables(column, rules.horizontal, spelling)
        tables += found
        left += others
    return tables, sorted(left, key=lambda line: line.order)


def _broken_word(layout: PageLayout, following: PageLayout) -> _BrokenWord | None:
    lines = [line for block in layout.body if not block.table for line in block.lines if line.text != PICTURE_MARK]
    if not lines or not following.body or following.body[0].table:
        return None
    smallest = _FOOTNOTE_SIZE * median_low(line.size for line in lines)
    last, first = next(line for line in reversed(lines) if line.size >= smallest), following.body[0].lines[0]
    is_broken = last.text.endswith(HYPHENS) and last.text[-2:-1].isalpha() and not last.fixed_pitch
    # A line that is the first of its page and also broken would be changed twice.
    is_plain = first.text[0].islower() and not first.fixed_pitch and last is not layout.body[0].lines[0]
    is_plain = is_plain and (len(first.words) > 1 or not first.text.endswith(HYPHENS))
    return _BrokenWord(last, first) if is_broken and is_plain and abs(first.size - last.size) < 1 else None


def _changed(block: Block, changes: dict[tuple[float, str], Line | None]) -> Block | None:
    lines = [new for line in block.lines if (new := changes.get((line.order, line.text), line))]
    return Block(lines, block.table, block.level) if lines else None
