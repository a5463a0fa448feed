"""Reading order. Most files draw their text in that order, so it is kept unless the layout clearly differs."""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from internet_search.readers.pdf.direction import reads_leftwards
from internet_search.readers.pdf.lines import Line, step_down
from internet_search.readers.pdf.pictures import PICTURE_MARK
from internet_search.readers.pdf.prose import is_narrow_prose, is_wide_column, runs_on
from internet_search.readers.pdf.rules import Rule
from internet_search.readers.pdf.tables.table import Table

_MAX_LINE_STEP_EMS = 3.5
_GUTTER_EMS = 1.2
_TITLE_SIZE_RATIO = 1.5
_UNDERLINE_EMS = 0.25
_MARGIN_GAP_EMS = 2
_MAX_MARGIN_CHARS = 80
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
        step = step_down(last, line)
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
        is_title = self.lines[0].size > _TITLE_SIZE_RATIO * other.lines[0].size and len(other.lines) > 2
        if is_title and top > other_top - other.lines[0].size and self.right < other.left and other._column:
            return not reads_leftwards(self.lines[0].text)
        if not (bottom < other_top and other_bottom < top):
            return self.left < other.right and other.left < self.right and bottom > other_top
        if not (self._column and other._column):
            return False
        (left, right), (other_left, other_right) = self._column, other._column
        return other_right <= left if reads_leftwards(self.lines[0].text) else right <= other_left

    @cached_property
    def _column(self) -> tuple[float, float] | None:
        """The edges of most lines, if this is a column of text. Some may be longer, where they flow round a note."""
        if not (is_wide_column(self.lines) or is_narrow_prose(self.lines)):
            return None
        lefts, rights = sorted(line.left for line in self.lines), sorted(line.right for line in self.lines)
        return lefts[-1 - len(lefts) // 3], rights[len(rights) // 3]


def blocks_in_order(lines: list[Line], tables: list[Table], rules: list[Rule]) -> list[Block]:
    """`rules` holds the horizontal ones, sorted by height."""
    blocks: list[Block] = []
    waiting = sorted(tables, key=_first_drawn, reverse=True)
    for line in _by_column(lines):
        while waiting and _first_drawn(waiting[-1]) < line.order:
            blocks.append(Block(waiting[-1].lines, waiting.pop()))
        if not (blocks and not _is_ruled_off(blocks[-1].lines[-1], line, rules) and blocks[-1].take(line)):
            blocks.append(Block([line]))
    blocks += [Block(table.lines, table) for table in reversed(waiting)]
    return _sorted(blocks) if 1 < len(blocks) <= _MAX_SORTED_BLOCKS else blocks


def _is_ruled_off(above: Line, below: Line, rules: list[Rule]) -> bool:
    """An underline is nearer to its words than a rule between two lines is."""
    if not rules:
        return False
    heights = (below.baseline + below.size / 2, above.baseline - _UNDERLINE_EMS * above.size)
    start, stop = (bisect(rules, height, key=lambda rule: rule.at) for height in heights)
    return any(all(map(rule.covers, (above.left, above.right, below.left, below.right))) for rule in rules[start:stop])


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
    heights = [line.baseline for block in blocks for line in block.lines if not line.angle]
    return sorted(ordered, key=lambda block: _margin(block, heights))


def _margin(block: Block, heights: list[float]) -> int:
    """-1 for a short line that is well above all others, such as a page's number, and 1 for one well below."""
    line = block.lines[0]
    if len(block.lines) > 1 or line.angle or len(line.text) > _MAX_MARGIN_CHARS:
        return 0
    distances = [distance for height in heights if abs(distance := (height - line.baseline) / line.size) > 0.5]
    return all(each > _MARGIN_GAP_EMS for each in distances) - all(each < -_MARGIN_GAP_EMS for each in distances)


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
