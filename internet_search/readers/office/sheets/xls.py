"""Reads the sheets of an Excel 97-2003 workbook (.xls)."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any

import xlrd

from internet_search.readers.office.failures import encrypted
from internet_search.readers.office.sheets.number_formats import BUILT_IN_FORMATS, NumberWriter, number_writer
from internet_search.readers.office.sheets.sheet import Budget, Sheet


def xls_sheets(body: bytes, budget: Budget) -> Iterator[Sheet]:
    try:
        # Without a log file, xlrd prints its remarks to standard output.
        book = xlrd.open_workbook(file_contents=body, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise encrypted() from None
        raise

    @cache
    def writer(style: int) -> NumberWriter:
        key = book.xf_list[style].format_key
        code = BUILT_IN_FORMATS.get(key) or (book.format_map[key].format_str if key in book.format_map else "")
        return number_writer(code or "", from_1904=bool(book.datemode))

    def text(cell: Any) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return writer(cell.xf_index)(cell.value)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return str(xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value).strip()

    for source in book.sheets():
        sheet = Sheet(
            source.name,
            is_hidden=bool(source.visibility),
            links={at: link.url_or_path for at, link in source.hyperlink_map.items() if link.type == "url"},
            comments={at: note.text for at, note in source.cell_note_map.items()},
            merged_down_to={(top, left): bottom - 1 for top, bottom, left, _ in source.merged_cells},
        )
        for number, cells in enumerate(source.get_rows()):
            row = {column: value for column, value in enumerate(map(text, cells)) if value}
            if not budget.admits(row):
                break
            if row:
                sheet.rows[number] = row
        yield sheet
