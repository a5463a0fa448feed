"""A table that was found on a page, and how it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from internet_search.readers.pdf.direction import reads_leftwards
from internet_search.readers.pdf.hyphenation import Spelling
from internet_search.readers.pdf.lines import Line

_NUMBER = re.compile(r"[^\w]{0,3}\d[\d\s.,:/'’–-]*(?:\^\S+)?\s?(?:[^\w]{1,2}|[a-zA-Z]{1,2})?")
_MAX_HEADING_WORDS = 3
# A heading over all the columns is put in each, unless that would take more than this.
_MAX_REPEATED_CHARS = 200


class Piece(NamedTuple):
    """Text on one baseline of one cell, with the first and last column that it covers."""

    line: Line
    first: int
    last: int


# The pieces on one baseline, or all those of one row of the table.
Row = list[Piece]


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    # The printed text that the table replaces.
    lines: list[Line]
    # Where each column after the first begins.
    borders: Sequence[float]
    # Whether the print shows that the first row holds headings.
    has_headings: bool
    # False if some cell could belong to more than one column. The rows then leave out empty cells.
    is_certain: bool = True
    title: str = ""

    def continues(self, earlier: "Table") -> bool:
        """Whether this could be the rest of a table that ended the page before. Facing pages may be shifted."""
        is_alike = len(self.rows[0]) == len(earlier.rows[0]) and len(self.borders) == len(earlier.borders) > 0
        if self.has_headings or not is_alike:
            return False
        shifts = [here - there for here, there in zip(self.borders, earlier.borders, strict=True)]
        return max(shifts) - min(shifts) < 3 * self.lines[0].size

    def opens_in_mid_row(self) -> bool:
        """Whether the first row lacks the label that the others have, or its cells go on in mid-sentence."""
        first, *others = self.rows
        if not first[0]:
            return all(row[0] for row in others)
        columns = zip(first, *others, strict=True)
        return any(
            top[:1].islower() and rest and not any(cell[:1].islower() for cell in rest) for top, *rest in columns
        )

    def as_text(self) -> str:
        return "\n".join("\t".join(row).rstrip() for row in self.rows)

    def as_markdown(self, earlier_headings: str | None = None) -> str:
        """`earlier_headings` is the first line of the table that this one continues."""
        width = len(self.rows[0])
        lines = list(map(_markdown_row, self.rows))
        if earlier_headings and earlier_headings != lines[0]:
            lines.insert(0, earlier_headings)
        elif not (earlier_headings or self.has_headings or _may_be_headings(self.rows[0])):
            lines.insert(0, _markdown_row([""] * width))
        return "\n".join([lines[0], "|---" * width + "|", *lines[1:]])


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def build_table(rows: list[Row], borders: Sequence[float], spelling: Spelling, *, is_underlined: bool = False) -> Table:
    """`is_underlined` says that a rule sets the first row off from the others."""
    lines = list({id(piece.line): piece.line for row in rows for piece in row}.values())
    cells = [[cell.replace("\t", " ") for cell in _cells(row, len(borders) + 1, spelling)] for row in rows]
    has_headings = is_underlined or _opens_in_bold(rows) or _heads_numbers(cells)
    title = ""
    if len(rows) > 2 and _groups_columns(rows[0], rows[1]):
        for piece in rows[0]:
            is_over_all = piece.first <= 1 and piece.last == len(borders)
            if is_over_all and len(cells[0][piece.first]) * len(borders) > _MAX_REPEATED_CHARS:
                title, cells[0][piece.first] = cells[0][piece.first], ""
            cells[0][piece.first : piece.last + 1] = [cells[0][piece.first]] * (piece.last - piece.first + 1)
        pairs = zip(*cells[:2], strict=True)
        cells[:2] = [[" ".join(filter(None, dict.fromkeys(pair))) for pair in pairs]]
        has_headings = True
    # An empty column is kept if it is wide enough to have text in the table's rows on another page.
    is_wide = [False, *(right - left > 2 * lines[0].size for left, right in pairwise(borders)), False]
    columns = [column for column, wide in zip(zip(*cells, strict=True), is_wide, strict=False) if wide or any(column)]
    if reads_leftwards(" ".join(line.text for line in lines)):
        columns.reverse()
    return Table([list(row) for row in zip(*columns, strict=True)], lines, borders, has_headings, title=title)


def uncertain_table(rows: list[Row], spelling: Spelling) -> Table:
    width = 1 + max(piece.last for row in rows for piece in row)
    cells = [list(filter(None, _cells(row, width, spelling))) for row in rows]
    return Table(cells, [piece.line for row in rows for piece in row], [], has_headings=False, is_certain=False)


def _cells(row: Row, width: int, spelling: Spelling) -> list[str]:
    cells: list[list[Line]] = [[] for _ in range(width)]
    for piece in row:
        cells[piece.first].append(piece.line)
    return [wrapped_text(lines, spelling) if lines else "" for lines in cells]


def wrapped_text(lines: list[Line], spelling: Spelling) -> str:
    return "".join(spelling.ended(line.text, following) for line, following in pairwise(lines)) + lines[-1].text


def _groups_columns(first: Row, second: Row) -> bool:
    """Whether a heading in the first row stands over several headings in the second."""
    spans = [piece for piece in first if piece.first < piece.last]
    has_own_label = any(piece.first == 0 and all(piece.line is not top.line for top in first) for piece in second)
    if has_own_label and any(is_number(piece.line.text) for piece in second) and any(not top.first for top in first):
        return False
    return bool(spans) and all(
        len({piece.first for piece in second if span.first <= piece.first <= span.last}) > 1 for span in spans
    )


def _opens_in_bold(rows: list[Row]) -> bool:
    bold_starts = sum(row[0].line.font.is_bold for row in rows[1:])
    # A line has the font of its first letter, so bold labels down the side must not pass for bold headings.
    if all(piece.line.font.is_bold for piece in rows[0]) and bold_starts <= (len(rows) - 1) / 2:
        return True
    are_bold = [all(piece.line.is_bold for piece in row) for row in rows]
    return are_bold[0] and not any(are_bold[1:2])


def _heads_numbers(cells: list[list[str]]) -> bool:
    """Whether a word stands over a column of numbers, in a first row that has neither a number nor a label."""
    if any(map(is_number, cells[0])) or cells[0][0].endswith(":"):
        return False
    columns = ((top, list(filter(None, rest))) for top, *rest in zip(*cells, strict=True))
    return any(top[:1].isalpha() and rest and all(map(is_number, rest)) for top, rest in columns)


def _may_be_headings(cells: list[str]) -> bool:
    """Two columns are often names and values. A wider table nearly always opens with short headings."""
    is_short = median(len(cell.split()) for cell in cells) <= _MAX_HEADING_WORDS and not cells[-1].endswith(".")
    return len(cells) != 2 and is_short and all(cell[:1].isalpha() for cell in cells[1:])


def _markdown_row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
