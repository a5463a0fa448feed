"""Makes real tables of those that are built from other elements with ARIA roles or inline styles."""

import re

from turbohtml import Element

_TABLE = "[role]:is([role=table i], [role=grid i], [role=treegrid i]):not(table)"
_ROW = "[role=row i]"
_CELL = "[role=cell i], [role=gridcell i], [role=columnheader i], [role=rowheader i]"
_DISPLAY = re.compile(r"display\s*:\s*table(?:-(row|cell))?(?![-\w])")
_MAX_SKIPPED_COLUMNS = 20


def rebuild_aria_tables(body: Element) -> None:
    if body.select_one("[style*=table-row]"):
        _give_roles_by_style(body)
    if not body.select_one(_TABLE):
        return
    tables: dict[Element, dict[Element, list[Element]]] = {}
    for cell in body.select(_CELL):
        row = cell.closest(_ROW)
        if row and (table := row.closest(f"table, {_TABLE}")) and table.tag != "table":
            tables.setdefault(table, {}).setdefault(row, []).append(cell)
    for table, rows in tables.items():
        # Whatever is in no cell, such as a caption, stays before the table.
        rebuilt = Element("table")
        table.append(rebuilt)
        for row, cells in rows.items():
            if row != table and row not in cells:
                _move_row(row, cells, rebuilt)


def _give_roles_by_style(body: Element) -> None:
    for element in body.select("[style*=table]:not([role], table, tr, td, th)"):
        if display := _DISPLAY.search(element.attr("style") or ""):
            element.attrs["role"] = display[1] or "table"


def _move_row(row: Element, cells: list[Element], table: Element) -> None:
    table.append(row)
    row.tag = "tr"
    column = 1
    for cell in cells:
        cell.tag = "th" if "header" in (cell.attr("role") or "").lower() else "td"
        for span in ("colspan", "rowspan"):
            if (count := _number(cell, f"aria-{span}")) > 1:
                cell.attrs[span] = str(count)
        # A row may leave out its empty cells and number the others.
        skipped = min(max(_number(cell, "aria-colindex") - column, 0), _MAX_SKIPPED_COLUMNS)
        row.extend([*(Element("td") for _ in range(skipped)), cell])
        column += skipped + max(_number(cell, "aria-colspan"), 1)


def _number(cell: Element, attribute: str) -> int:
    value = (cell.attr(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 0
