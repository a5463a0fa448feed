"""Writes each sheet of a workbook as a table under the sheet's name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from internet_search.core.document import Document
from internet_search.core.text import one_line, printable
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.links import web_address
from internet_search.readers.office.failures import too_large
from internet_search.readers.office.sheets.sheet import MAX_COLUMNS, TIME_LIMIT, Budget, Position, Sheet

# Empty cells count here too: a few scattered values can span a huge table.
MAX_TABLE_CELLS = 20_000_000
_MAX_TITLE_ROWS = 10

_HIDDEN = 'This workbook has hidden {}, which were left out. view="full" includes them.'
_MARK = "(hidden)"
_MORE_TIME = " Ask again with refresh=true and a longer timeout to read further."
_CHECK_BOXES = "This workbook has check boxes or option buttons. Which of them are ticked was not read."


def write_sheets(sheets: Iterable[Sheet], budget: Budget, base_url: str, *, view: str, format: str) -> Document:
    builder = DocumentBuilder(format)
    hidden: dict[str, bool] = {}
    has_margins = False
    for sheet in sheets:
        last_row = max(sheet.rows, default=-1)
        _repeat_merged_cells(sheet)
        if view != "main":
            _write_sheet(sheet, builder, base_url)
            for line in dict.fromkeys(sheet.margins):
                builder.paragraph(one_line(f"Page header or footer: {line}"))
        elif sheet.is_hidden:
            hidden["sheets"] = hidden.get("sheets") or bool(sheet.rows or sheet.drawings)
        else:
            hidden |= dict.fromkeys(_remove_hidden_cells(sheet), True)
            has_margins = has_margins or bool(sheet.margins)
            _write_sheet(sheet, builder, base_url)
        if budget.stopped_by:
            advice = _MORE_TIME if budget.stopped_by == TIME_LIMIT else ""
            builder.warn(
                f"Reading stopped at {budget.stopped_by}, after row {last_row + 1:,} of the sheet "
                f'"{one_line(sheet.name, 50)}". The rest of the workbook was left out.{advice}'
            )
            break
    if kinds := [kind for kind in ("sheets", "rows", "columns") if hidden.get(kind)]:
        builder.warn(_HIDDEN.format(" and ".join(kinds)))
    return replace(builder.document(), omits_text=has_margins or bool(kinds))


def _remove_hidden_cells(sheet: Sheet) -> Iterator[str]:
    """Yields "rows" and "columns" for those that held anything."""
    if [sheet.rows.pop(number) for number in sheet.hidden_rows & sheet.rows.keys()]:
        yield "rows"
    for number, row in list(sheet.rows.items()) if sheet.hidden_columns else ():
        if [row.pop(column) for column in sheet.hidden_columns.intersection(row)]:
            yield "columns"
        if not row:
            del sheet.rows[number]
    sheet.comments = {
        (row, column): comment
        for (row, column), comment in sheet.comments.items()
        if row not in sheet.hidden_rows and column not in sheet.hidden_columns
    }


def _write_sheet(sheet: Sheet, builder: DocumentBuilder, base_url: str) -> None:
    builder.heading(1, f"{sheet.name or 'Sheet'} {_MARK if sheet.is_hidden else ''}")
    if builder.format == "markdown":
        _write_links(sheet, builder, base_url)
    numbers = sorted(sheet.rows)
    rows = [sheet.rows[number] for number in numbers]
    title_rows = _count_title_rows(rows)
    for number in sheet.hidden_rows.intersection(numbers):
        sheet.rows[number][MAX_COLUMNS] = _MARK
    for row in rows[:title_rows]:
        builder.add(one_line(" ".join(row.values())))
    rows = rows[title_rows:]
    columns = sorted(set().union(*rows))
    if len(rows) * len(columns) > MAX_TABLE_CELLS:
        raise too_large(f"a sheet spans more than {MAX_TABLE_CELLS:,} cells")
    for column in sheet.hidden_columns.intersection(columns):
        rows[0][column] = f"{rows[0].get(column, '')} {_MARK}".lstrip()
    if sheet.has_check_boxes:
        builder.warn(_CHECK_BOXES)
    builder.table([_cells(row, columns) for row in rows])
    for line in sheet.drawings:
        # A shape's struck text keeps its marks.
        builder.add("~~".join(map(builder.escaped, one_line(line).split("~~"))))
    for position, comment in sorted(sheet.comments.items()):
        builder.paragraph(one_line(f"Comment on {_description(sheet, position)}: {comment}"))


def _count_title_rows(rows: list[dict[int, str]]) -> int:
    """Counts the rows of one cell above a wider table, which are its title.

    The last of them is a header row instead if its cell is not in the table's first column.
    """
    count = next((index for index, row in enumerate(rows[:_MAX_TITLE_ROWS]) if len(row) > 1), 0)
    return count - 1 if count and min(rows[count - 1]) > min(rows[count]) else count


def _cells(row: dict[int, str], columns: list[int]) -> list[str]:
    cells = [row.get(column, "") for column in columns]
    return cells if "".join(cells).isprintable() else [" ".join(printable(cell).split()) for cell in cells]


def _write_links(sheet: Sheet, builder: DocumentBuilder, base_url: str) -> None:
    for (row, column), target in sheet.links.items():
        text, url = sheet.rows.get(row, {}).get(column), web_address(target, base_url)
        if text and url and text != url:
            sheet.rows[row][column] = f"[{builder.escaped(text)}]({url})"


def _repeat_merged_cells(sheet: Sheet) -> None:
    """A label that spans several rows is repeated in each, so that every row can be read alone."""
    for (first, column), last in sheet.merged_down_to.items():
        if text := sheet.rows.get(first, {}).get(column):
            for row in filter(None, map(sheet.rows.get, range(first + 1, min(last, first + len(sheet.rows)) + 1))):
                row.setdefault(column, text)


def _description(sheet: Sheet, position: Position) -> str:
    """Names a cell by the first value in its row and by its own value, since the table shows no row numbers."""
    row = sheet.rows.get(position[0], {})
    values = dict.fromkeys(row[column] for column in (min(row, default=0), position[1]) if column in row)
    return " / ".join(f'"{one_line(value, 60)}"' for value in values) or "an empty cell"
