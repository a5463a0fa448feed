"""Telling a table without a grid from other text that lines up: code, lists, equations and columns of prose."""

import re
from itertools import pairwise

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.prose import is_prose_column
from internet_search.readers.pdf.tables.columns import by_column
from internet_search.readers.pdf.tables.table import Row

# The number or letter of an item, a note or a section.
_ITEM_NUMBER = re.compile(r"\^?\(?(?:\d{1,2}|[A-Z])(?:\.\d+)*[.):]?|\(?(?:[a-z]|[ivx]+)[.)]")
# A bullet, a comment's sign, or a label in brackets.
_SIGN = re.compile(r"[^\w\s]{1,3}|o|\[[^]]+\]")
_EQUATION = re.compile(r"[=≤≥≈≡⇒→∑∫]|\(\d+(?:\.\d+)?\)$")
_TICK = re.compile(r"[$€£]?([0-9][0-9,]{0,12}(?:\.[0-9]+)?)%?")
_MIN_FILL_BESIDE_AXIS = 0.7
_MAX_NAME_WORDS = 4
_MIN_PAIRS = 4


def is_table(rows: list[Row], *, is_ruled: bool, has_headings: bool) -> bool:
    """`is_ruled` says that a horizontal rule divides some of the rows."""
    columns = by_column(rows)
    full_rows = sum(len({piece.first for piece in row}) > 1 for row in rows)
    if full_rows < 2 or len(columns) < 2 or _is_code(rows, has_headings=has_headings and is_ruled):
        return False
    if any(map(_is_axis, columns[:1] + columns[-1:])) and sum(map(len, columns)) < _MIN_FILL_BESIDE_AXIS * len(
        rows
    ) * len(columns):
        return False
    if is_ruled and has_headings:
        return True
    if not is_ruled and _are_text_boxes(columns):
        return False
    equations = sum(any(_EQUATION.search(piece.line.text) for piece in row) for row in rows)
    if equations > len(rows) / 2 or all(map(is_prose_column, columns)):
        return False
    if not has_headings and sum(len(column) == 1 for column in columns) > 1:
        return False
    if full_rows == 2 and not is_ruled and not (has_headings and all(len(column) > 1 for column in columns)):
        return False
    telling = sum(not _only_marks(column, is_first=not at) for at, column in enumerate(columns))
    # Terms with definitions, and labels with values, read as well as lines.
    return telling > 2 or (telling == 2 and (has_headings or is_ruled or _are_pairs(rows)))


def _is_axis(column: list[Line]) -> bool:
    """Whether these are the numbers on a chart's scale, which fall by equal steps to zero."""
    numbers = [float(tick[1].replace(",", "")) for line in column if (tick := _TICK.fullmatch(line.text))]
    steps = {round(above - below, 6) for above, below in pairwise(numbers)}
    return len(numbers) > 3 and len(steps) == 1 and min(steps) > 0 and numbers[-1] <= min(steps)


def _are_text_boxes(columns: list[list[Line]]) -> bool:
    """Whether each column is drawn by itself and opens with a title in larger type, as on a slide."""
    is_in_turn = all(left[-1].order < right[0].order for left, right in pairwise(columns))
    return is_in_turn and all(column[0].size > 1.1 * column[-1].size for column in columns)


def _are_pairs(rows: list[Row]) -> bool:
    """Whether two columns hold only short names, unlike labels, definitions and a table of contents."""
    lines = [piece.line for row in rows for piece in row]
    are_names = all(
        len(line.words) <= _MAX_NAME_WORDS and line.text[0].isupper() and line.text[-1] not in ":." for line in lines
    )
    return are_names and len(rows) >= _MIN_PAIRS and all(len(row) == 2 for row in rows)


def _is_code(rows: list[Row], *, has_headings: bool) -> bool:
    starts = [row[0].line.font.is_fixed_pitch for row in rows]
    return not has_headings and sum(starts) > 0.85 * len(starts) and starts[0]


def _only_marks(column: list[Line], *, is_first: bool) -> bool:
    """Whether a column only numbers or labels its rows, or holds a stray word."""
    marks = sum(bool(_SIGN.fullmatch(line.text) or (is_first and _ITEM_NUMBER.fullmatch(line.text))) for line in column)
    return marks == len(column) or (len(column) == 1 and not column[0].text[0].isupper())
