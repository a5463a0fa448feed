"""Reading order. Most files draw their text in that order, so it is kept unless the layout clearly differs."""

from collections.abc import Iterator

from internet_search.readers.pdf.direction import reads_leftwards
from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.pictures import PICTURE_MARK
from internet_search.readers.pdf.prose import is_wide_column, runs_on
from internet_search.readers.pdf.tables.table import Table

_MAX_LINE_STEP_EMS = 3.5
_GUTTER_EMS = 1.2
# Comparing every block with every other is too slow for a map or a chart, which has no reading order anyway.
_MAX_SORTED_BLOCKS = 150


class Block:
    """Lines that follow one another down the page, a table, or a heading of some `level`."""

    def __init__(self, lines: list[Line], table: Table | None = None, level: int = 0) -> None:
        self.lines = lines
        self.table = table
        self.level = level
        self.left, self.right = min(line.left for line in lines), max(line.right for line in lines)

    def take(self, line: Line) -> bool:
        """Add the line if it comes next in this block."""
        last = self.lines[-1]
        step = (last.baseline - line.baseline) / max(last.size, line.size)
        is_beneath = 0.5 < step <= _MAX_LINE_STEP_EMS and line.left < self.right and self.left < line.right
        if self.table or line.angle != last.angle or not is_beneath or PICTURE_MARK in (line.text, last.text):
            return False
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)
        return True

    def precedes(self, other: "Block") -> bool:
        top, bottom = self.lines[0].baseline, self.lines[-1].baseline
        other_top, other_bottom = other.lines[0].baseline, other.lines[-1].baseline
        if self.lines[0].angle != other.lines[0].angle:
            return False
        if self.left < other.right and other.left < self.right:
            return bottom > other_top
        side_by_side = bottom < other_top and other_bottom < top
        if not (side_by_side and is_wide_column(self.lines) and is_wide_column(other.lines)):
            return False
        return (self.left < other.left) != reads_leftwards(self.lines[0].text)


def blocks_in_order(lines: list[Line], tables: list[Table]) -> list[Block]:
    blocks: list[Block] = []
    waiting = sorted(tables, key=_first_drawn, reverse=True)
    for line in _by_column(lines):
        while waiting and _first_drawn(waiting[-1]) < line.order:
            blocks.append(Block(waiting[-1].lines, waiting.pop()))
        if not (blocks and blocks[-1].take(line)):
            blocks.append(Block([line]))
    blocks += [Block(table.lines, table) for table in reversed(waiting)]
    return _sorted(blocks) if 1 < len(blocks) <= _MAX_SORTED_BLOCKS else blocks


def _first_drawn(table: Table) -> float:
    return table.lines[0].order


def _sorted(blocks: list[Block]) -> list[Block]:
    """The blocks in drawing order, except that none comes before a block that precedes it on the page."""
    waiting = {block: {other for other in blocks if other is not block and other.precedes(block)} for block in blocks}
    ordered: list[Block] = []
    while waiting:
        ordered.append(min(waiting, key=lambda block: bool(waiting[block])))
        del waiting[ordered[-1]]
        for earlier in waiting.values():
            earlier.discard(ordered[-1])
    return ordered


def _by_column(lines: list[Line]) -> Iterator[Line]:
    """The lines, with columns of prose that were drawn a row at a time taken apart."""
    rows = [[line] if line.fixed_pitch else line.split(_GUTTER_EMS) for line in lines]
    start = 0
    while start < len(lines):
        if len(rows[start]) == 1:
            yield lines[start]
            start += 1
            continue
        columns: list[list[Line]] = [[] for _ in rows[start]]
        end = start
        while end < len(lines) and (places := _places(rows[end], rows[start])):
            for place, part in zip(places, rows[end], strict=True):
                columns[place].append(part)
            end += 1
        end = max(end, start + 1)
        if all(map(is_wide_column, columns)) and any(map(runs_on, columns)):
            yield from (line for column in columns for line in column)
        else:
            yield from lines[start:end]
        start = end


def _places(parts: list[Line], first_row: list[Line]) -> list[int]:
    """The column of each part of a row, or nothing if a part crosses from one column into the next."""
    edges = [part.left - 2 * part.size for part in first_row[1:]]
    places = [sum(edge <= part.left for edge in edges) for part in parts]
    ends = [sum(edge + 2 * part.size < part.right for edge in edges) for part in parts]
    return places if places == ends and len(set(places)) == len(places) else []
