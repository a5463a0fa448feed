"""Arranging each page into a header, a body in reading order and a footer, with the help of the pages around it."""

from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_low
from typing import NamedTuple

from internet_search.readers.pdf.file import PdfFile, PdfPage
from internet_search.readers.pdf.hyphenation import HYPHENS, Spelling
from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.margins import NEIGHBOURS, EdgeText, edge_texts, running_lines
from internet_search.readers.pdf.order import Block, blocks_in_order
from internet_search.readers.pdf.prose import page_columns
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
    is_unreadable: bool
    has_unknown_characters: bool
    # Whether the body opens with the rest of a table from the page before.
    continues_table: bool = False
    has_unclear_table: bool = False


class _BrokenWord(NamedTuple):
    """The last line of a page's text, and the first line of the next page, which ends that line's last word."""

    last: Line
    first: Line


class PageLayouts:
    """A page's layout depends only on the file, never on which pages were asked for before."""

    def __init__(self, pdf: PdfFile) -> None:
        self._pdf = pdf
        self._pages: dict[int, tuple[PdfPage, list[EdgeText]]] = {}
        self._layouts: dict[int, PageLayout] = {}

    def page(self, index: int) -> PageLayout:
        """The layout of a page. A word that is broken between two pages is whole on the first of them."""
        before, layout, after = (self._layout(near) for near in (index - 1, index, index + 1))
        changes: dict[int, Line | None] = {}
        if word := _broken_word(before, layout):
            rest = word.first.words[1:]
            changes[id(word.first)] = word.first.with_words(rest) if rest else None
        if word := _broken_word(layout, after):
            mended = layout.spelling.ended(word.last.text, word.first) + word.first.words[0][0]
            changes[id(word.last)] = word.last._replace(text=mended)
        self._pages = {near: page for near, page in self._pages.items() if near >= index}
        self._layouts = {index: layout, index + 1: after}
        body = [new for block in layout.body if (new := _changed(block, changes))] if changes else layout.body
        ending, opening = (blocks[at].table if blocks else None for blocks, at in ((before.body, -1), (body, 0)))
        return replace(
            layout,
            body=body,
            continues_table=bool(ending and opening and opening.continues(ending)),
            has_unclear_table=has_unclear_table(before.body, body, after.body),
        )

    def _read(self, index: int) -> tuple[PdfPage, list[EdgeText]]:
        if index not in self._pages:
            page = self._pdf.page(index) if 0 <= index < self._pdf.page_count else PdfPage([])
            level = [line for line in page.lines if not line.angle]
            self._pages[index] = page, edge_texts(level, page.bottom, page.top)
        return self._pages[index]

    def _layout(self, index: int) -> PageLayout:
        if index not in self._layouts:
            page = self._read(index)[0]
            nearby = range(index - NEIGHBOURS, index + NEIGHBOURS + 1)
            header, footer = running_lines(index, {near: self._read(near)[1] for near in nearby})
            running = set(map(id, header + footer))
            lines = [line for line in page.lines if id(line) not in running]
            around = (self._read(near)[0].lines for near in nearby if near != index)
            spelling = Spelling(chain(lines, *around), self._pdf.producer)
            tables, lines = _find_tables(page, lines, spelling)
            body = blocks_in_order(lines, tables)
            self._layouts[index] = PageLayout(
                header, body, footer, spelling, page.is_unreadable, page.has_unknown_characters
            )
        return self._layouts[index]


def _find_tables(page: PdfPage, lines: list[Line], spelling: Spelling) -> tuple[list[Table], list[Line]]:
    """The tables among these lines, and the lines that are left."""
    if len(lines) > _MAX_LINES_WITH_TABLES:
        return [], lines
    left = [line for line in lines if line.angle]
    tables, level = ruled_tables([line for line in lines if not line.angle], page.rules, spelling)
    for column in page_columns(level):
        found, others = aligned_tables(column, page.rules.horizontal, spelling)
        tables += found
        left += others
    return tables, sorted(left, key=lambda line: line.order)


def _broken_word(layout: PageLayout, following: PageLayout) -> _BrokenWord | None:
    lines = [line for block in layout.body if not block.table for line in block.lines]
    if not lines or not following.body or following.body[0].table:
        return None
    smallest = _FOOTNOTE_SIZE * median_low(line.size for line in lines)
    last, first = next(line for line in reversed(lines) if line.size >= smallest), following.body[0].lines[0]
    is_broken = last.text.endswith(HYPHENS) and last.text[-2:-1].isalpha() and not last.fixed_pitch
    # A line that is the first of its page and also broken would be changed twice.
    is_plain = first.text[0].islower() and not first.fixed_pitch and last is not layout.body[0].lines[0]
    is_plain = is_plain and (len(first.words) > 1 or not first.text.endswith(HYPHENS))
    return _BrokenWord(last, first) if is_broken and is_plain and abs(first.size - last.size) < 1 else None


def _changed(block: Block, changes: dict[int, Line | None]) -> Block | None:
    lines = [new for line in block.lines if (new := changes.get(id(line), line))]
    return Block(lines, block.table) if lines else None
