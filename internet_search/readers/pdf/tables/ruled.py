"""Tables whose cells are divided by a grid of drawn lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from internet_search.readers.pdf.drawing import Drawing
from internet_search.readers.pdf.hyphenation import Spelling
from internet_search.readers.pdf.lines import Line, by_baseline
from internet_search.readers.pdf.rules import TOLERANCE, Box, Rule, Rules
from internet_search.readers.pdf.tables.rows import drawn_together, has_stacked_numbers, opens_row, step
from internet_search.readers.pdf.tables.table import Piece, Row, Table, build_table, is_number

_MIN_FILLED_SHARE = 0.3
# With no more rules than these, they only set off the headings, and each band between them may hold many rows.
_MAX_OUTLINE_BANDS = 3
# A cell that spans rows is repeated in each, so that a row can be read alone, unless it has more lines than this.
_MAX_REPEATED_LINES = 3
_MIN_FORM_ROWS = 3
# Boxes of prose, one under the other, have more lines in each.
_MAX_LINES_IN_LIST = 2.5
_MAX_HEADING_DISTANCE_EMS = 5
_BLANK_LINE_EMS = 1.9
_MAX_SHADED_CELLS = 300
_WHITE = 0xFFFFFF


def ruled_tables(lines: list[Line], drawing: Drawing, spelling: Spelling) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are left."""
    tables = []
    for rules in _connected(drawing.rules):
        grid = _Grid(rules, drawing.shades)
        taken = [line for line in lines if grid.holds(line)]
        rows = grid.rows(taken)
        # A title may have the first row to itself.
        has_title = rows and len(grid.xs) > 2 and grid.is_full_width(rows[0])
        title = [piece.line for piece in rows.pop(0)] if has_title else []
        if not (grid.is_form(rows) or (_is_table(rows) and not grid.is_chart(rows))):
            continue
        table = build_table(rows, grid.xs[1:-1], spelling)
        if not (title or table.has_headings) and (above := grid.headings_above(lines)):
            table = build_table([above[0], *rows], grid.xs[1:-1], spelling, is_underlined=True)
            taken += above[1]
        tables.append(table)
        gone = set(map(id, taken))
        lines = sorted([line for line in lines if id(line) not in gone] + title, key=lambda line: line.order)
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

    def __init__(self, rules: Rules, shades: Sequence[tuple[Box, int]]) -> None:
        horizontal, vertical = rules
        # The outer borders may be missing, as where a table runs on to the next page.
        sides = [min(rule.start for rule in horizontal), max(rule.end for rule in horizontal)]
        ends = [min(rule.start for rule in vertical), max(rule.end for rule in vertical)]
        self.xs = _distinct([rule.at for rule in vertical] + sides)
        self._rules = Rules(horizontal + list(self._shade_edges(shades, *ends)), vertical)
        self._ys = _distinct([rule.at for rule in self._rules.horizontal] + ends)

    def _shade_edges(self, shades: Sequence[tuple[Box, int]], bottom: float, top: float) -> Iterator[Rule]:
        """Where the shading of whole cells changes, a row ends as surely as at a rule."""
        cells = [
            (box, colour)
            for box, colour in shades
            if colour != _WHITE and bottom < box.top and box.bottom < top
            if all(any(abs(side - x) < TOLERANCE for x in self.xs) for side in (box.left, box.right))
        ]
        for box, colour in cells[:_MAX_SHADED_CELLS]:
            x = (box.left + box.right) / 2
            for y, beyond in ((box.top, box.top + 1), (box.bottom, box.bottom - 1)):
                if bottom < y < top and not any(same == colour and other.holds(x, beyond) for other, same in cells):
                    yield Rule(y, box.left, box.right)

    def holds(self, line: Line) -> bool:
        return self._ys[0] < _middle(line) < self._ys[-1] and self.xs[0] - line.size < line.left < self.xs[-1]

    def is_full_width(self, row: Row) -> bool:
        return all(piece.first == 0 and piece.last == len(self.xs) - 2 for piece in row)

    def is_form(self, rows: list[Row]) -> bool:
        """Whether every row has its label and every column its heading, as in a worksheet or a ruled list."""
        columns, bands = len(self.xs) - 1, len(self._ys) - 1
        if len(rows) < _MIN_FORM_ROWS or len(rows) < bands - 1 or not all(row[0].last == 0 for row in rows[1:]):
            return False
        lines = [piece.line for row in rows for piece in row]
        if columns == 1 and (
            len(lines) > _MAX_LINES_IN_LIST * len(rows) or all(is_number(line.text) for line in lines)
        ):
            return False
        is_headed = {piece.first for piece in rows[0]} >= set(range(columns > 1, columns))
        return is_headed and len(rows) <= bands and not any(len(line.split(1.0)) > 1 for line in lines)

    def is_chart(self, rows: list[Row]) -> bool:
        """Bars and grid lines make cells that are mostly empty, and an axis has one title under several labels."""
        pieces = [piece for row in rows for piece in row]
        cells = (len(self.xs) - 1) * (len(self._ys) - 1)
        is_sparse = (
            len(pieces) < _MIN_FILLED_SHARE * cells and len({piece.first for piece in rows[0]}) < len(self.xs) - 2
        )
        are_values = sum(is_number(piece.line.text) for piece in pieces) > 0.7 * len(pieces)
        return (is_sparse and are_values) or (len(rows) == 2 and self.is_full_width(rows[1]))

    def headings_above(self, lines: list[Line]) -> tuple[Row, list[Line]] | None:
        """The nearest text above the grid with the lines that it is made of, if it has a title for each column."""
        top, (left, *_, right) = self._ys[-1], self.xs
        near = [line for line in lines if 0 < line.baseline - top < _MAX_HEADING_DISTANCE_EMS * line.size]
        levels = by_baseline([line for line in near if line.left < right and left < line.right])
        parts = [part for line in levels[-1] for part in line.split(1.0)] if levels else []
        row = [
            Piece(part, bisect(self.xs, part.left + TOLERANCE) - 1, bisect(self.xs, part.right - TOLERANCE) - 1)
            for part in parts
        ]
        columns = [piece.first for piece in row if piece.first == piece.last and not is_number(piece.line.text)]
        is_full = len(columns) == len(row) > 1 and columns in (list(range(start, len(self.xs) - 1)) for start in (0, 1))
        return (row, levels[-1]) if is_full else None

    def rows(self, lines: list[Line]) -> list[Row]:
        if len(self.xs) < 2 or len(self.xs) + len(self._ys) < 5:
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
        rows = {
            band: [row for part in _at_blank_lines(printed) for row in _rows_in_band(part, len(bands))]
            for band, printed in bands.items()
        }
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
            yield from self._divided(Piece(line.with_words(list(words)), first, max(first, stop - 1)))

    def _divided(self, piece: Piece) -> list[Piece]:
        """Where the rules between some columns are left out, each may still have words of its own."""
        line, first, last = piece
        if last - first < 2:
            return [piece]
        places = groupby(line.words, lambda word: [bisect(self.xs, x) - 1 for x in (word[1] + 1, word[2] - 1)])
        parts = [Piece(line.with_words(list(words)), *columns) for columns, words in places]
        return parts if [part[1:] for part in parts] == [(at, at) for at in range(first, last + 1)] else [piece]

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


def _at_blank_lines(printed: list[Row]) -> Iterator[list[Row]]:
    """The lines of a band, divided where all its columns skip a line and then begin anew together."""
    columns = {piece.first for row in printed for piece in row}
    cuts = [
        at
        for at, row in enumerate(printed[1:], 1)
        if step(printed[at - 1], row) > _BLANK_LINE_EMS and opens_row(row) and {piece.first for piece in row} == columns
        if not row[0].line.text[0].islower() and sum(map(opens_row, printed[:at]))
    ]
    return (printed[start:end] for start, end in pairwise([0, *cuts, len(printed)]))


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
