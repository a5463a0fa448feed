"""Finding the columns of a table from the white space that runs down between them."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from itertools import pairwise

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.tables.table import Piece, Row, is_number

YEAR = re.compile(r"(?:19|20)\d\d")
_MIN_NARROW_GAP_EMS = 0.4
_FIXED_PITCH_SPACE_EMS = 0.3
_ALIGNED_EMS = 0.2
_MIN_ALIGNED_SHARE = 0.7


def borders_of(levels: list[list[Line]]) -> list[float]:
    """A point in each channel of white space. `levels` holds the separate texts on each baseline."""
    finer = [[part for line in level for part in _at_narrow_gaps(line)] for level in levels]
    texts = sorted((line for level in finer for line in level), key=lambda line: line.left)
    lefts = [line.left for line in texts]
    printed = _Coverage([(line.left, line.right) for line in texts])
    wide_gaps, all_gaps, heading_gaps = (_Coverage(gaps_of(*some)) for some in (levels, finer, finer[:1]))

    def is_channel(x: float) -> bool:
        crossing, apart = printed.at(x), wide_gaps.at(x)
        if crossing:
            return apart > 2 * crossing or (apart > 1 and crossing == 1 and not heading_gaps.at(x))
        return apart > 1 or (heading_gaps.at(x) > 0 and (apart > 0 or all_gaps.at(x) > 1))

    def has_text_between(start: float, end: float) -> bool:
        return any(line.right <= end for line in texts[bisect_left(lefts, start) : bisect(lefts, end)])

    candidates = {round(x, 1) for start, end in gaps_of(*finer) for x in (start + 0.5, end - 0.5)}
    borders: list[float] = []
    for x in sorted(filter(is_channel, candidates), key=lambda x: (printed.at(x), -all_gaps.at(x), -x)):
        place = bisect(borders, x)
        stretches = pairwise([*borders[max(place - 1, 0) : place], x, *borders[place : place + 1]])
        if all(has_text_between(*stretch) for stretch in stretches):
            borders.insert(place, x)
    return _without_rivers(_without_lone_headings(borders, levels), finer)


def gaps_of(*levels: list[Line]) -> list[tuple[float, float]]:
    return [(one.right, other.left) for level in levels for one, other in pairwise(level) if one.right < other.left]


class _Coverage:
    """Counts how many of some stretches cover a point."""

    def __init__(self, stretches: list[tuple[float, float]]) -> None:
        self._starts, self._ends = sorted(start for start, _ in stretches), sorted(end for _, end in stretches)

    def at(self, x: float) -> int:
        return bisect(self._starts, x) - bisect(self._ends, x)


def _at_narrow_gaps(line: Line) -> list[Line]:
    return line.split(_MIN_NARROW_GAP_EMS + _FIXED_PITCH_SPACE_EMS * line.fixed_pitch)


def _without_lone_headings(borders: list[float], levels: list[list[Line]]) -> list[float]:
    """A centred heading may overlap none of its short values. The two are then one column, not two."""
    if any(is_number(line.text) and not YEAR.fullmatch(line.text) for line in levels[0]):
        return borders
    headed = {
        column for line in levels[0] for column in range(bisect(borders, line.left), bisect(borders, line.right) + 1)
    }
    filled = {bisect(borders, line.left) for level in levels[1:] for line in level}
    kept, column = [], 0
    while column < len(borders):
        pair = {column, column + 1}
        if len(pair & headed) == 1 and pair & filled == pair - headed:
            kept += borders[column + 1 : column + 2]
            column += 2
        else:
            kept.append(borders[column])
            column += 1
    return kept


def _without_rivers(borders: list[float], levels: list[list[Line]]) -> list[float]:
    """The wide gaps of a justified cell may line up. What is right of them has no heading, and goes on mid-sentence."""
    headed = {bisect(borders, x) for line in levels[0] for x in (line.left, line.right)}
    goes_on: dict[int, list[bool]] = defaultdict(list)
    for level in levels[1:]:
        for before, line in zip([None, *level], level, strict=False):
            column = bisect(borders, line.left)
            follows = before is not None and bisect(borders, before.left) >= column - 1 and before.text[-1].isalpha()
            goes_on[column].append(follows and line.text[0].islower())
    return [
        x
        for column, x in enumerate(borders, 1)
        if column in headed or column - 1 not in headed or not goes_on[column] or not all(goes_on[column])
    ]


def in_columns(level: list[Line], borders: list[float]) -> Row:
    """The texts on one baseline with their columns. One that crosses a border is divided if it has a gap there."""
    row: Row = []
    for line in level:
        crossed = borders[bisect(borders, line.left) : bisect(borders, line.right)]
        parts = _at_narrow_gaps(line) if crossed else [line]
        if any(part.left < x < part.right for part in parts for x in crossed):
            parts = [line]
        for part in parts:
            first, last = bisect(borders, part.left), bisect(borders, part.right)
            if row and row[-1].last == first:
                before = row.pop()
                row.append(Piece(before.line.with_words([*before.line.words, *part.words]), before.first, last))
            else:
                row.append(Piece(part, first, last))
    return row


def by_column(rows: list[Row]) -> list[list[Line]]:
    columns = defaultdict(list)
    for piece in (piece for row in rows for piece in row):
        columns[piece.first].append(piece.line)
    return [columns[number] for number in sorted(columns)]


def is_aligned(column: list[Line], *, may_be_indented: bool = False) -> bool:
    """Whether most of these texts share a left edge, a right edge or a centre, or are numbers that overlap."""
    tolerance, needed = _ALIGNED_EMS * column[0].size, _MIN_ALIGNED_SHARE * len(column)
    for edges in zip(*((line.left, line.right, (line.left + line.right) / 2) for line in column), strict=True):
        ordered = sorted(edges)
        sharing = max(bisect(ordered, edge + 2 * tolerance) - at for at, edge in enumerate(ordered))
        if sharing >= (max(2, needed / 2) if may_be_indented else needed):
            return True
    numbers = [line for line in column if is_number(line.text)]
    return len(numbers) >= needed and max(line.left for line in numbers) < min(line.right for line in numbers)
