"""Deciding which printed lines make one row of a table, since a cell's text may wrap."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from internet_search.readers.pdf.tables.table import Piece, Row, is_number

_OVERLAP_EMS = 0.8
_MAX_LEADING_EMS = 1.5
# Lines nearer to each other than this share of the distance between rows are in one cell.
_WITHIN_CELL = 0.9


def step(above: Row, below: Row) -> float:
    """The distance from the last baseline of one row to the first of the next, in ems."""
    return (above[-1].line.baseline - below[0].line.baseline) / below[0].line.size


def opens_row(row: Row) -> bool:
    columns = {piece.first for piece in row}
    return 0 in columns and len(columns) > 1


def is_subheading(row: Row) -> bool:
    return len(row) == 1 and row[0].first < row[0].last


def has_stacked_numbers(row: Row) -> bool:
    """Numbers do not wrap, so two in one column are in different rows."""
    counts = Counter(piece.first for piece in row if is_number(piece.line.text))
    return any(count > 1 and count == sum(piece.first == column for piece in row) for column, count in counts.items())


def drawn_together(printed: list[Row]) -> list[Row]:
    """Join the lines that the file draws out of order. Most files finish each cell before they begin the next."""
    latest = accumulate((max(piece.line.order for piece in row) for row in printed), max)
    earliest = list(accumulate((min(piece.line.order for piece in row) for row in reversed(printed)), min))[::-1]
    cuts = [at for at, (before, after) in enumerate(zip(latest, earliest[1:], strict=False), 1) if before < after]
    rows: list[Row] = []
    for start, end in pairwise([0, *cuts, len(printed)]):
        row = [piece for line in printed[start:end] for piece in line]
        full_lines = sum(map(opens_row, printed[start:end]))
        is_drawn_by_columns = full_lines > 1 and (has_stacked_numbers(row) or end - start > 0.7 * len(printed))
        rows += printed[start:end] if is_drawn_by_columns else [row]
    return rows


def ruled_off(rows: list[Row], rules: Sequence[float]) -> list[bool]:
    """For each row after the first, whether a rule at one of these heights divides it from the row above."""
    return [any(below[0].line.baseline < y < above[-1].line.baseline for y in rules) for above, below in pairwise(rows)]


def table_rows(printed: list[Row], rules: Sequence[float]) -> list[Row]:
    """The rows of a table without a grid. `rules` holds the heights of the horizontal rules that cross it."""
    parts = drawn_together(printed)
    row_steps = [step(above, below) for above, below in pairwise(parts) if opens_row(below)]
    row_step = min(row_steps, default=0.0)
    divided = ruled_off(parts, rules)
    starts = [is_ruled for is_ruled, part in zip(divided, parts[1:], strict=True) if opens_row(part)]
    every_row_is_ruled = len(starts) > 1 and all(starts)
    widths: dict[int, float] = {}
    for piece in (piece for part in parts for piece in part):
        widths[piece.first] = max(widths.get(piece.first, 0), piece.line.right - piece.line.left)
    rows = [list(parts[0])]
    for at, (is_ruled, part) in enumerate(zip(divided, parts[1:], strict=True), 1):
        runs_on = _ends_label(rows[-1], part) or (
            _runs_on(rows[-1], part, row_step, widths)
            and not any(_ends_label(part, row) for row in parts[at + 1 : at + 2])
        )
        if not is_ruled and (every_row_is_ruled or runs_on):
            rows[-1] += part
        else:
            rows.append(list(part))
    return rows


def _ends_label(label: Row, row: Row) -> bool:
    """Whether a row's label began on the line above, with its values level with its last line."""
    is_bare = all(piece.last == 0 for piece in label) and not label[0].line.text[0].islower()
    goes_on = opens_row(row) and row[0].line.text[0].islower() and step(label, row) < _MAX_LEADING_EMS + 0.1
    return (
        is_bare
        and goes_on
        and not label[-1].line.text.endswith(":")
        and all(is_number(piece.line.text) for piece in row[1:])
    )


def _runs_on(row: Row, part: Row, row_step: float, widths: dict[int, float]) -> bool:
    distance = step(row, part)
    if distance < _OVERLAP_EMS:
        return True
    if is_subheading(row) or is_subheading(part):
        return False
    if opens_row(part) or distance > _MAX_LEADING_EMS or has_stacked_numbers(row + part):
        return False
    if distance < _WITHIN_CELL * row_step:
        return True
    last_in_column = {piece.first: piece for piece in row}
    first_in_column = {piece.first: piece for piece in reversed(part)}
    return all(
        column in last_in_column and _wraps(last_in_column[column], piece, widths[column])
        for column, piece in first_in_column.items()
    )


def _wraps(above: Piece, below: Piece, width: float) -> bool:
    """Whether the text above is a phrase that had no room for the next word."""
    _, left, right = below.line.words[0]
    is_full = above.line.right - above.line.left + right - left + above.line.size > width
    is_phrase = len(above.line.words) > 1 or above.line.text.endswith("-") or not above.line.text.isascii()
    starts_anew = below.line.text[0].isupper() and (below.first == 0 or len(above.line.words) < 3)
    return is_full and is_phrase and not starts_anew and not is_number(above.line.text)
