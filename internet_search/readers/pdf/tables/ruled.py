"""Tables whose cells are divided by a grid of drawn lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from internet_search.readers.pdf.hyphenation import Spelling
from internet_search.readers.pdf.lines import Line, by_baseline
from internet_search.readers.pdf.rules import TOLERANCE, Rules
from internet_search.readers.pdf.tables.rows import drawn_together, has_stacked_numbers, opens_row
from internet_search.readers.pdf.tables.table import Piece, Row, Table, build_table

_MIN_FILLED_SHARE = 0.3
# With no more rules than these, they only set off the headings, and each band between them may hold many rows.
_MAX_OUTLINE_BANDS = 3
# A cell that spans rows is repeated in each, so that a row can be read alone, unless it has more lines than this.
_MAX_REPEATED_LINES = 3


def ruled_tables(lines: list[Line], rules: Rules, spelling: Spelling) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are left."""
    tables = []
    for grid in map(_Grid, _connected(rules)):
        inside = [line for line in lines if grid.holds(line)]
        rows = grid.rows(inside)
        # A title may have the first row to itself.
        title = [piece.line for piece in rows.pop(0)] if rows and grid.is_full_width(rows[0]) else []
        if _is_table(rows):
            tables.append(build_table(rows, grid.xs[1:-1], spelling))
            lines = sorted([line for line in lines if not grid.holds(line)] + title, key=lambda line: line.order)
    return tables, lines


def _connected(rules: Rules) -> Iterator[Rules]:
    """Each group of rules that touch one another, smallest first, so that a table is found before its frame."""
    groups: list[Rules] = []
    for rule in rules.vertical:
        crossed = {other for other in rules.horizontal if other.covers(rule.at) and rule.covers(other.at)}
        touching = [group for group in groups if not crossed.isdisjoint(group.horizontal)]
        if crossed:
            groups = [group for group in groups if crossed.isdisjoint(group.horizontal)]
            horizontal = crossed.union(*(group.horizontal for group in touching))
            groups.append(Rules(sorted(horizontal), [rule, *(other for group in touching for other in group.vertical)]))
    return iter(sorted(groups, key=lambda group: max(rule.end - rule.start for rule in group.horizontal)))


def _distinct(values: list[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > TOLERANCE:
            kept.append(value)
    return kept


class _Grid:
    """Columns are numbered from the left, and the bands between horizontal rules from the bottom."""

    def __init__(self, rules: Rules) -> None:
        self._rules = horizontal, vertical = rules
        # The outer borders may be missing, as where a table runs on to the next page.
        sides = [min(rule.start for rule in horizontal), max(rule.end for rule in horizontal)]
        ends = [min(rule.start for rule in vertical), max(rule.end for rule in vertical)]
        self.xs = _distinct([rule.at for rule in vertical] + sides)
        self._ys = _distinct([rule.at for rule in horizontal] + ends)

    def holds(self, line: Line) -> bool:
        return self._ys[0] < _middle(line) < self._ys[-1] and self.xs[0] - line.size < line.left < self.xs[-1]

    def is_full_width(self, row: Row) -> bool:
        return all(piece.first == 0 and piece.last == len(self.xs) - 2 for piece in row)

    def rows(self, lines: list[Line]) -> list[Row]:
        if len(self.xs) < 3:
            return []
        bands: dict[int, list[Row]] = defaultdict(list)
        spanning: dict[tuple[range, int], Row] = defaultdict(list)
        for level in by_baseline(lines):
            printed: Row = []
            for piece in (piece for line in level for piece in self._pieces(line)):
                covered = self._bands(piece.line)
                (spanning[covered, piece.first] if len(covered) > 1 else printed).append(piece)
            if printed:
                bands[self._bands(printed[0].line).start].append(printed)
        rows = {band: _rows_in_band(printed, len(bands)) for band, printed in bands.items()}
        for (covered, _), cell in spanning.items():
            filled = [band for band in covered if band in bands] or [covered[-1]]
            for band in filled if len(cell) <= _MAX_REPEATED_LINES else filled[-1:]:
                rows.setdefault(band, [[]])[0].extend(cell)
        return [row for band in sorted(rows, reverse=True) for row in rows[band]]

    def _pieces(self, line: Line) -> Iterator[Piece]:
        borders = sorted(rule.at for rule in self._rules.vertical if rule.start < _middle(line) < rule.end)
        for place, words in groupby(line.words, lambda word: bisect(borders, min(word[1] + line.size / 4, word[2]))):
            first = bisect(self.xs, borders[place - 1] + TOLERANCE / 2) - 1 if place else 0
            stop = bisect(self.xs, borders[place] + TOLERANCE / 2) - 1 if place < len(borders) else len(self.xs) - 1
            first = min(first, len(self.xs) - 2)
            yield Piece(line.with_words(list(words)), first, max(first, stop - 1))

    def _bands(self, line: Line) -> range:
        """The bands that this line's cell covers."""
        x, y = line.left + line.size / 4, _middle(line)
        heights = [rule.at for rule in self._rules.horizontal if rule.start < x < rule.end]
        bottom = max((height for height in heights if height < y), default=self._ys[0])
        top = min((height for height in heights if height >= y), default=self._ys[-1])
        first, stop = (bisect(self._ys, height + TOLERANCE / 2) - 1 for height in (bottom, top))
        return range(first, max(stop, first + 1))


def _middle(line: Line) -> float:
    return line.baseline + line.size / 4


def _rows_in_band(printed: list[Row], band_count: int) -> list[Row]:
    whole = [piece for line in printed for piece in line]
    if len(printed) == 1 or (band_count > _MAX_OUTLINE_BANDS and not has_stacked_numbers(whole)):
        return [whole]
    is_one_row = _is_drawn_by_cells(whole) or (
        len({piece.line.order for piece in whole}) > len(printed) and sum(map(opens_row, printed)) < 2
    )
    return [whole] if band_count > 1 and is_one_row and not has_stacked_numbers(whole) else _split(printed)


def _is_drawn_by_cells(row: Row) -> bool:
    columns = [piece.first for piece in sorted(row, key=lambda piece: piece.line.order)]
    return columns == sorted(columns)


def _split(printed: list[Row]) -> list[Row]:
    rows: list[Row] = []
    for part in drawn_together(printed):
        if rows and not opens_row(part) and not has_stacked_numbers(rows[-1] + part):
            rows[-1] += part
        else:
            rows.append(list(part))
    return rows


def _is_table(rows: list[Row]) -> bool:
    """A chart or a diagram fills few cells. A grid with gaps in its cells has more columns than it draws."""
    filled = [len({piece.first for piece in row}) for row in rows]
    is_lone_row = max(filled, default=0) > 1 and max(piece.last for row in rows for piece in row) > 1 and len(rows) < 3
    if sum(count > 1 for count in filled) < 2 and not is_lone_row:
        return False
    columns: dict[int, list[Line]] = defaultdict(list)
    for piece in (piece for row in rows for piece in row):
        columns[piece.first].append(piece.line)
    has_gaps = any(
        sum("\t" in line.text or len(line.split(1.0)) > 1 for line in lines) > max(1, len(lines) / 2)
        for lines in columns.values()
    )
    return not has_gaps and sum(filled) >= _MIN_FILLED_SHARE * len(rows) * len(columns)
