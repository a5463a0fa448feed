"""Telling tables of data from tables that only lay out a page, and reading the first kind as a grid."""

from collections.abc import Callable

from turbohtml import Element

_PROSE_IN_CELLS = ("table", "pre", "h1", "h2", "article", "blockquote")
_LONG_CELL = 600
_MAX_SPAN = 50
# A spanned cell is repeated in the rows below, so that each row can be read alone, unless that would be long.
_REPEATED_CELL = 80


def holds_data(table: Element) -> bool:
    if (table.attr("role") or "").lower() in ("presentation", "none") or any(table.iter_elements(_PROSE_IN_CELLS)):
        return False
    if not table.select_one(":is(td, th) + :is(td, th)"):
        return False
    if table.select_one("th"):
        return True
    rows = table.select("tr")
    return len(rows) > 1 and not any(len(row.text) > _LONG_CELL and _has_long_cell(row) for row in rows)


def _has_long_cell(row: Element) -> bool:
    return any(len(" ".join(cell.text.split())) > _LONG_CELL for cell in row)


def read_grid(table: Element, read_cell: Callable[[Element], str]) -> list[list[str]]:
    """The text of each cell, by row, without empty rows and columns."""
    cells = [list(row.iter_elements(("td", "th"))) for row in table.iter_elements("tr")]
    if table.select_one("[colspan], [rowspan]"):
        rows = _fill_spans(cells, read_cell)
    else:
        rows = [list(map(read_cell, row)) for row in cells]
    rows = list(filter(any, rows))
    used = {column for row in rows for column, text in enumerate(row) if text}
    if len(used) == max(map(len, rows), default=0):
        return rows
    return [[text for column, text in enumerate(row) if column in used] for row in rows]


def has_header(table: Element, rows: list[list[str]]) -> bool:
    """Two columns that mark no header are names and values. A wider table nearly always opens with one."""
    first_row = table.select_one("tr")
    if table.select_one("thead") or (first_row and first_row.select_one("th") and not first_row.select_one("th + td")):
        return True
    return max(map(len, rows)) > 2 or all(text.startswith("**") for text in rows[0])


def _fill_spans(cells: list[list[Element]], read_cell: Callable[[Element], str]) -> list[list[str]]:
    """Markdown has no spans, so every position that a span covers gets a cell of its own."""
    carried: dict[int, tuple[int, str]] = {}  # column: the last row that a span covers, and its text
    spare = 2 * sum(map(len, cells)) + 1000
    rows: list[list[str]] = []
    for number, elements in enumerate(cells):
        row: list[str] = []
        for cell in (*elements, None):
            while spare > 0 and (above := carried.get(len(row))) and above[0] >= number:
                row.append(above[1])
                spare -= 1
            if cell is not None:
                width, height = max(1, min(_span(cell, "colspan"), spare)), _span(cell, "rowspan")
                texts = [read_cell(cell)] + [""] * (width - 1)
                for column, text in enumerate(texts if height > 1 else (), len(row)):
                    carried[column] = (number + height - 1, text if len(text) <= _REPEATED_CELL else "")
                row += texts
                spare -= width - 1
        rows.append(row)
    return rows


def _span(cell: Element, attribute: str) -> int:
    value = (cell.attr(attribute) or "").strip()
    return min(int(value), _MAX_SPAN) if value.isdecimal() and len(value) < 6 else 1
