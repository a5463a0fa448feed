"""Noticing the rows that a new page or column cuts off from their table, when they are too few to be rebuilt."""

import re
from itertools import pairwise

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.order import Block

_NUMBERED_HEADING = re.compile(r"(?:\w+ )?[\dA-Z][\d.:]*\t[^\t\d][^\t]*")
_FEW_ROWS = 3


def has_unclear_table(before: list[Block], body: list[Block], after: list[Block]) -> bool:
    """Whether a page has an uncertain table or stray rows. `before` and `after` are the pages next to it."""
    own = set(body)
    for above, below in pairwise([*before[-1:], *body, *after[:1]]):
        is_break = below.lines[0].baseline > above.lines[-1].baseline
        if is_break and ((below in own and _ends_table(below, above)) or (above in own and _opens_table(above, below))):
            return True
    return any(block.table and not block.table.is_certain for block in body)


def _ends_table(block: Block, above: Block) -> bool:
    if not above.table:
        return False
    if block.table:
        # So few rows may leave a column empty, and then it is not found.
        is_narrower = len(block.table.rows[0]) < len(above.table.rows[0])
        return is_narrower and not block.table.has_headings and len(block.table.rows) <= _FEW_ROWS
    return _is_row(block.lines[0]) or _is_in_a_later_column(block.lines[0], above)


def _opens_table(block: Block, below: Block) -> bool:
    return bool(below.table and not below.table.has_headings and not block.table and _is_row(block.lines[-1]))


def _is_row(line: Line) -> bool:
    return "\t" in line.text and not line.fixed_pitch and not _NUMBERED_HEADING.fullmatch(line.text)


def _is_in_a_later_column(line: Line, table: Block) -> bool:
    is_indented = line.left > table.left + 3 * line.size
    return is_indented and any(abs(line.left - cell.left) < 1 for cell in table.lines)
