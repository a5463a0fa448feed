"""Dividing cells that are only a space apart, where the row above or below shows the columns."""

import re
from itertools import groupby, pairwise

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.tables.table import is_number

_THOUSANDS = re.compile(r"\d{1,3} \d{3}(?:[.,]\d+)?")
# Fewer may be the groups of a telephone or account number.
_MIN_FIGURES = 6
_MAX_ROW_STEP_EMS = 2.5
_MAX_CELL_WORDS = 5
# One edge may line up by chance, unless it does so exactly.
_EXACT_EMS, _ALIGNED_EMS = 0.08, 0.35

_Level = list[Line]


def with_close_cells_divided(levels: list[_Level]) -> list[_Level]:
    """`levels` holds the separate texts on each baseline, from the top down."""
    levels = [[part for line in level for part in _figures(line)] for level in levels]
    # The cells of one row may be centred on baselines of their own.
    pairs = [(at, near) for at in range(len(levels)) for near in (at + 1, at + 2) if near < len(levels)]
    for known, at in [*pairs, *(pair[::-1] for pair in reversed(pairs))]:
        row, first = levels[known], levels[at][0]
        if len(row) > abs(known - at) and abs(row[0].baseline - first.baseline) < _MAX_ROW_STEP_EMS * first.size:
            levels[at] = [part for line in levels[at] for part in _like(row, line)]
    return levels


def _figures(line: Line) -> list[Line]:
    """A long run of numbers is a row of them."""
    if len(line.words) < _MIN_FIGURES or line.fixed_pitch or not line.text.rstrip("%)")[-1:].isdigit():
        return [line]
    groups = [(is_figure, list(words)) for is_figure, words in groupby(line.words, lambda word: _is_figure(word[0]))]
    figures = groups[-1][1] if groups[-1][0] else []
    are_thousands = [bool(_THOUSANDS.fullmatch(f"{one[0]} {other[0]}")) for one, other in pairwise(figures)]
    if len(figures) < _MIN_FIGURES or any(are_thousands):
        return [line]
    label = line.words[: -len(figures)]
    return [line.with_words(words) for words in (label, *([figure] for figure in figures)) if words]


def _is_figure(text: str) -> bool:
    return is_number(text) and text[-1] not in ",;"


def _like(row: _Level, line: Line) -> list[Line]:
    """The line in as many parts as it has cells of `row` beside it, if each part then lines up with its cell."""
    cells = [cell for cell in row if cell.left < line.right and line.left < cell.right]
    words = line.words
    if not 1 < len(cells) <= len(words) <= _MAX_CELL_WORDS * len(cells) or line.fixed_pitch:
        return [line]
    parts, start = [], 0
    for at, cell in enumerate(cells):
        following = cells[at + 1 : at + 2]
        ends = range(start + 1, len(words) - len(cells) + at + 2) if following else [len(words)]
        end = min(
            ends,
            key=lambda end: (
                _misfit(words[start][1], words[end - 1][2], cell)
                + sum(_start_misfit(line, end, other) for other in following)
            ),
        )
        parts.append(line.with_words(words[start:end]))
        start = end
    are_figures = all(is_number(part.text) and len(part.words) == 1 for part in parts[1:])
    tolerance = line.size * (_ALIGNED_EMS if len(cells) > 2 or len(row) > 2 else _EXACT_EMS)
    fits = all(_misfit(part.left, part.right, cell) < tolerance for part, cell in zip(parts, cells, strict=True))
    are_labels = len(cells) == len(row) == len(words) > 2
    runs_on = any(part.text[0].islower() for part in parts[1:]) and not are_labels
    is_one_number = are_figures and _THOUSANDS.fullmatch(line.text)
    return parts if fits and not runs_on and not is_one_number else [line]


def _misfit(left: float, right: float, cell: Line) -> float:
    return min(abs(left - cell.left), abs(right - cell.right), abs(left + right - cell.left - cell.right) / 2)


def _start_misfit(line: Line, start: int, cell: Line) -> float:
    """How well the best cell that opens with the word at `start` would line up."""
    words = line.words[start : start + _MAX_CELL_WORDS]
    return min(_misfit(words[0][1], right, cell) for _, _, right in words)
