"""Reading order. Most files draw their text in that order, so it is kept unless the layout plainly says otherwise."""

import unicodedata
from collections.abc import Iterator
from statistics import median

from internet_search.readers.pdf.lines import Line

_MAX_LINE_STEP_EMS = 3.5
_MIN_COLUMN_LINES = 3
# Narrower or shorter than this, cells side by side are a table's and are read across.
_MIN_COLUMN_EMS = 10
_MIN_COLUMN_FILL = 0.65
# Comparing every block with every other is too slow for a map or a chart, which has no reading order anyway.
_MAX_SORTED_BLOCKS = 150


class Block:
    """Lines that follow one another down the page."""

    def __init__(self, line: Line) -> None:
        self.lines = [line]
        self.left, self.right = line.left, line.right

    def take(self, line: Line) -> bool:
        last = self.lines[-1]
        step = (last.baseline - line.baseline) / max(last.size, line.size)
        beneath = step > 0.5 and line.left < self.right and self.left < line.right
        # PDFium may begin a new line at a character that is raised, lowered or alone in its cell.
        gap = (line.left - last.right) / last.size
        alongside = gap > -1 and abs(step) <= (0.6 if gap < 1 else 0.1)
        if line.angle != last.angle or step > _MAX_LINE_STEP_EMS or not (beneath or alongside):
            return False
        if alongside:
            space = "\t" if gap >= 1 else " " if gap > 0.15 else ""
            larger = line if line.size > last.size else last
            self.lines[-1] = larger._replace(text=last.text + space + line.text, left=last.left, right=line.right)
        else:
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
        if not (side_by_side and _is_column(self.lines) and _is_column(other.lines)):
            return False
        return (self.left < other.left) != _reads_leftwards(self.lines)


def blocks_in_order(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for line in _by_column(lines):
        if not (blocks and blocks[-1].take(line)):
            blocks.append(Block(line))
    if len(blocks) > _MAX_SORTED_BLOCKS:
        return blocks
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
    start = 0
    while start < len(lines):
        columns: list[list[Line]] = [[] for _ in lines[start].cells]
        end = start
        while end < len(lines) and (places := _places(lines[end], lines[start].cells)):
            for place, cell in zip(places, lines[end].cells or [lines[end]], strict=True):
                columns[place].append(cell)
            end += 1
        end = max(end, start + 1)
        if columns and all(map(_is_column, columns)) and any(map(_runs_on, columns)):
            yield from (line for column in columns for line in column)
        else:
            yield from lines[start:end]
        start = end


def _places(line: Line, first_row: tuple[Line, ...]) -> list[int]:
    """The column of each cell of `line`; none if a cell crosses from one column into the next."""
    edges = [cell.left - 2 * cell.size for cell in first_row[1:]]
    cells = line.cells or (line,)
    places = [sum(edge <= cell.left for edge in edges) for cell in cells]
    ends = [sum(edge + 2 * cell.size < cell.right for edge in edges) for cell in cells]
    return places if edges and places == ends and len(set(places)) == len(places) else []


def _is_column(lines: list[Line]) -> bool:
    if len(lines) < _MIN_COLUMN_LINES:
        return False
    widths = [line.right - line.left for line in lines]
    return median(widths) >= max(_MIN_COLUMN_EMS * lines[0].size, _MIN_COLUMN_FILL * max(widths))


def _runs_on(lines: list[Line]) -> bool:
    """Whether sentences run from line to line, as they do not down a table, whose cells begin with capitals."""
    return not any(line.fixed_pitch for line in lines) and sum(line.text[:1].isupper() for line in lines) < len(lines)


def _reads_leftwards(lines: list[Line]) -> bool:
    directions = [unicodedata.bidirectional(character) for character in lines[0].text]
    return directions.count("R") + directions.count("AL") > directions.count("L")
