"""Telling a column of running text from a column of a table, and dividing a page into its columns."""

import re
from itertools import pairwise
from statistics import median

from internet_search.readers.pdf.lines import Line

BULLETS = "•◦▪‣∙·●■\uf0a7\uf0b7"
# The dots that lead from an entry to its page number.
LEADER = re.compile(r"(?:[.·] ?){4}")

CAPTION = re.compile(
    r"(?:Fig(?:ur[ea])?|Tab(?:le(?:au)?|ela|la|elle)?|Abb(?:ildung)?|Diagram|Chart|Graph|Exhibit|[图圖表])"
    r"(?:\.? ?[A-Z]?\.?(?:\d[\d.-]*|[IVX]+\b)|:)",
    re.IGNORECASE,
)

_INDEX_ENTRY = re.compile(rf"{LEADER.pattern}|[^\d\s],? \d+(?:[,–-] ?\d+)*$")
_MIN_COLUMN_LINES = 3
# Narrower or shorter than this, texts side by side are a table's cells.
_MIN_COLUMN_EMS = 10
_MIN_COLUMN_FILL = 0.65
# Drawing moves up by less than this when it goes on to the next cell of a row.
_MIN_COLUMN_JUMP_EMS = 9


def is_wide_column(lines: list[Line]) -> bool:
    if len(lines) < _MIN_COLUMN_LINES:
        return False
    widths = [line.right - line.left for line in lines]
    return median(widths) >= max(_MIN_COLUMN_EMS * lines[0].size, _MIN_COLUMN_FILL * max(widths))


def runs_on(lines: list[Line]) -> bool:
    """Whether sentences run from line to line. Down a table they do not, and each cell begins with a capital."""
    return not any(line.fixed_pitch for line in lines) and not all(line.text[:1].isupper() for line in lines)


def is_narrow_prose(lines: list[Line]) -> bool:
    """Whether these short lines are sentences that wrap, and not the items of a list."""
    if len(lines) <= _MIN_COLUMN_LINES or any(line.fixed_pitch or "\t" in line.text for line in lines):
        return False
    going_on = sum(line.text[0].islower() for line in lines[1:])
    is_worded = sum(len(line.words) > 1 for line in lines) > len(lines) / 3
    return is_worded and going_on >= len(lines) / 2 and any(line.text.endswith((".", ",", "?", "!")) for line in lines)


def is_prose_column(lines: list[Line]) -> bool:
    return is_wide_column(lines) and runs_on(lines)


def page_columns(lines: list[Line]) -> list[list[Line]]:
    """The lines divided wherever drawing jumps up to a new column, except to the next column of a table."""
    jumps = (
        at
        for at, (before, line) in enumerate(pairwise(lines), 1)
        if line.baseline - before.baseline > _MIN_COLUMN_JUMP_EMS * line.size
    )
    columns: list[list[Line]] = []
    previous: list[Line] = []
    for start, end in pairwise([0, *jumps, len(lines)]):
        column = lines[start:end]
        if previous and _share_rows(previous, column):
            columns[-1] = columns[-1] + column
        else:
            columns.append(column)
        previous = column
    return columns


def _share_rows(first: list[Line], second: list[Line]) -> bool:
    """Whether these are two columns of one table that is drawn a column at a time."""
    bottom, top = first[-1].baseline - 1, second[0].baseline + 2 * second[0].size
    left, right = ([line for line in lines if bottom < line.baseline < top] for lines in (first, second))
    baselines = {round(line.baseline) + error for line in left for error in (-1, 0, 1)}
    if not right or sum(round(line.baseline) in baselines for line in right) < 0.8 * len(right):
        return False
    has_cells = [sum("\t" in line.text for line in side) > len(side) / 2 for side in (left, right)]
    if all(has_cells) or any(_is_text(side) for side, cells in zip((left, right), has_cells, strict=True) if not cells):
        return False
    initials = [line.text[0].lower() for line in left + right]
    in_order = sum(a <= b and a.isalpha() for a, b in pairwise(initials))
    is_one_sorted_list = in_order > 0.9 * (len(initials) - 1) and len(set(initials)) > 2
    return not is_one_sorted_list


def _is_text(lines: list[Line]) -> bool:
    """Whether these lines are prose, code or an index."""
    entries = sum(
        (bool(_INDEX_ENTRY.search(line.text)) and "," in line.text) or bool(LEADER.search(line.text)) for line in lines
    )
    wrapped = sum(len(line.words) > 3 and line.text[0].islower() for line in lines)
    return max(entries, wrapped, sum(line.fixed_pitch for line in lines)) > len(lines) / 4 or is_prose_column(lines)
