"""Telling tables of data from tables that only lay out a page, and reading the first kind as a grid."""

from collections.abc import Callable

from turbohtml import Element

from internet_search.readers.html.markup.siblings import child_elements

_BLOCKS_IN_CELLS = ("table", "pre", "h1", "h2", "article", "blockquote")
_LONG_CELL = 600
_LABEL_CHARS = 40
_MAX_SPANS = {"colspan": 50, "rowspan": 1000}
# A spanned cell is repeated in each place that it covers, so that each can be read alone, unless that would be long.
_REPEATED_CELL = 80

Row = tuple[Element, list[str]]


def holds_data(table: Element) -> bool:
    if (table.attr("role") or "").lower() in ("presentation", "none"):
        return False
    if any(table.iter_elements(_BLOCKS_IN_CELLS)):
        return _has_column_headings(table) and not _lays_out_a_page(table)
    if not table.select_one(":is(td, th) + :is(td, th)"):
        return False
    if table.select_one("th"):
        return True
    rows = table.select("tr")
    return len(rows) > 1 and not any(len(row.text) > _LONG_CELL and _has_long_cell(row) for row in rows)


def _has_long_cell(row: Element) -> bool:
    return any(len(" ".join(cell.text.split())) > _LONG_CELL for cell in row)


def _has_column_headings(table: Element) -> bool:
    rows = _rows(table)
    cells = _cells(rows[0]) if len(rows) > 1 else []
    # The corner above a column of row headings is often an ordinary cell.
    if len(cells) > 1 and (all(cell.tag == "th" for cell in cells[1:]) or rows[0].matches("thead > tr")):
        return True
    # Without such tags, a row of short labels above rows of the same width will do.
    are_labels = all(0 < len(cell.text.strip()) <= _LABEL_CHARS and not cell.select_one("a, pre") for cell in cells)
    return len(cells) > 2 and are_labels and all(len(_cells(row)) == len(cells) for row in rows)


def _lays_out_a_page(table: Element) -> bool:
    """Old forums head their columns too, and put a table in each post."""
    if table.select_one("h1, article, :scope table table"):
        return True
    return bool(table.select_one("table")) and not table.select_one("thead") and any(map(_has_long_cell, _rows(table)))


def fits_a_grid(table: Element) -> bool:
    """A cell of a Markdown table is one line, which cannot hold a table or several lines of code."""
    return not any(block.tag == "table" or "\n" in block.text for block in table.iter_elements(("table", "pre")))


def read_grid(table: Element, read_cell: Callable[[Element], str]) -> list[Row]:
    """Each row with the text of its cells, without empty rows and columns."""
    elements = _rows(table)
    cells = list(map(_cells, elements))
    if table.select_one("[colspan], [rowspan]"):
        texts = _fill_spans(cells, read_cell)
    else:
        texts = [list(map(read_cell, row)) for row in cells]
    rows = [(element, row) for element, row in zip(elements, texts, strict=True) if any(row)]
    used = {column for _, row in rows for column, text in enumerate(row) if text}
    if len(used) == max((len(row) for _, row in rows), default=0):
        return rows
    return [(element, [text for column, text in enumerate(row) if column in used]) for element, row in rows]


def _rows(table: Element) -> list[Element]:
    """The table's own rows, in the order shown: a <tfoot> comes last wherever it is written."""
    parts = sorted(child_elements(table), key=lambda part: part.tag == "tfoot")
    return [row for part in parts for row in ([part] if part.tag == "tr" else child_elements(part)) if row.tag == "tr"]


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if type(cell) is Element and cell.tag in ("td", "th")]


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
                text = read_cell(cell)
                # A heading or a row's first cell that spans columns names them, and is not a value of each.
                is_value = width > 1 and row and number and cell.tag == "td" and len(text) <= _REPEATED_CELL
                texts = [text] + [text if is_value else ""] * (width - 1)
                for column, text in enumerate(texts if height > 1 else (), len(row)):
                    carried[column] = (number + height - 1, text if len(text) <= _REPEATED_CELL else "")
                row += texts
                spare -= width - 1
        rows.append(row)
    return rows


def _span(cell: Element, attribute: str) -> int:
    value = (cell.attr(attribute) or "").strip()
    return min(int(value), _MAX_SPANS[attribute]) if value.isdecimal() and len(value) < 6 else 1
