"""Reads the sheets of an Excel 97-2003 workbook (.xls). xlrd reads the cells, and passes over shapes and charts."""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import Any

import xlrd

from internet_search.readers.office.compound import number_at, utf16
from internet_search.readers.office.failures import encrypted
from internet_search.readers.office.officeart import all_word_art
from internet_search.readers.office.sheets.cells import ERRORS, CellStyles, Text, binary_font, with_runs
from internet_search.readers.office.sheets.number_formats import BUILT_IN_FORMATS
from internet_search.readers.office.sheets.sheet import Budget, Sheet

_END, _HEADER, _FOOTER, _CONTINUE, _OBJECT, _SHEET, _STRINGS = 0x0A, 0x14, 0x15, 0x3C, 0x5D, 0x85, 0xFC
_DRAWING, _SHAPE_TEXT, _START, _CHART_TEXT = 0xEC, 0x1B6, 0x809, 0x100D
_COMMENT_OBJECT, _CHECK_BOX_OBJECTS = 0x19, (0x0B, 0x0C)
_EXCEL_97 = 0x600


def xls_sheets(stream: bytes, budget: Budget, *, as_stored: bool) -> Iterator[Sheet]:
    book = _open(stream)
    fonts = [binary_font(font.name, font.escapement, bool(font.struck_out)) for font in book.font_list]
    codes = {key: own.format_str or "" for key, own in book.format_map.items() if key not in BUILT_IN_FORMATS}
    used = [(style.format_key, style.font_index) for style in book.xf_list]
    styles = CellStyles(used, codes, fonts, from_1904=bool(book.datemode), as_stored=as_stored)

    def value(cell: Any, runs: Any) -> Text | float:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return float(cell.value)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return (
            ERRORS.get(cell.value, "#N/A") if cell.ctype == xlrd.XL_CELL_ERROR else with_runs(cell.value, runs, fonts)
        )

    drawn = {sheet.name: sheet for sheet in _sheets_without_cells(stream)}
    for source in book.sheets():
        sheet = drawn.pop(source.name, None) or Sheet(source.name, is_hidden=bool(source.visibility))
        _add_ranges(sheet, source)
        for number, cells in enumerate(source.get_rows()):
            row = {
                column: text
                for column, cell in enumerate(cells)
                if (
                    text := styles.shown(
                        value(cell, source.rich_text_runlist_map.get((number, column), ())), cell.xf_index
                    )
                )
            }
            if not budget.admits(row):
                break
            if row:
                sheet.rows[number] = row
        yield sheet
    # The sheets that are only a chart.
    yield from (sheet for sheet in drawn.values() if sheet.drawings)


def _open(stream: bytes, *, recounted: bool = False) -> Any:
    try:
        # Without a log file, xlrd prints its remarks to standard output.
        return xlrd.open_workbook(file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise encrypted() from None
        raise
    except (AssertionError, IndexError, struct.error):
        if recounted:
            raise
    return _open(_with_strings_recounted(stream), recounted=True)


def _add_ranges(sheet: Sheet, source: Any) -> None:
    sheet.links = {
        at: f"{link.url_or_path}#{link.textmark or ''}".removesuffix("#")
        for at, link in source.hyperlink_map.items()
        if link.type == "url"
    }
    sheet.comments = {at: note.text for at, note in source.cell_note_map.items()}
    sheet.merged_down_to = {(top, left): bottom - 1 for top, bottom, left, _ in source.merged_cells}
    sheet.hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {number for number, column in source.colinfo_map.items() if column.hidden}


def _sheets_without_cells(stream: bytes) -> Iterator[Sheet]:
    if number_at(stream, 4, 2) != _EXCEL_97:
        return
    listed = {number_at(data, 0): data for _, kind, data in _records(stream, 0) if kind == _SHEET}
    for start, entry in listed.items():
        sheet, titles, is_comment = Sheet(_string(entry[7:], entry[6]), is_hidden=bool(entry[4] & 3)), [], False
        for at, kind, data in _records(stream, start):
            if kind == _OBJECT:
                is_comment = number_at(data, 4, 2) == _COMMENT_OBJECT
                sheet.has_check_boxes |= number_at(data, 4, 2) in _CHECK_BOX_OBJECTS
            elif kind == _SHAPE_TEXT and not is_comment:
                sheet.drawings += _shape_text(_continued(stream, at)[1:], number_at(data, 10, 2)).splitlines()
            elif kind == _DRAWING:
                sheet.drawings += all_word_art(data)
            elif kind == _CHART_TEXT:
                titles.append(_string(data[3:], number_at(data, 2, 1)))
            elif kind == _END:
                sheet.add_chart(titles)
                titles = []
            elif kind in (_HEADER, _FOOTER):
                sheet.add_margin(_string(data[2:], number_at(data, 0, 2)))
        yield sheet


def _records(stream: bytes, at: int) -> Iterator[tuple[int, int, bytes]]:
    """Yields the offset, type and data of each record up to the end of the part, which may hold charts' parts."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        yield at, kind, stream[at + 4 : at + 4 + size]
        depth += (kind == _START) - (kind == _END)
        if kind == _END and depth <= 0:
            return
        at += 4 + size


def _continued(stream: bytes, at: int) -> list[bytes]:
    """The data of a record, and of those that continue it."""
    records = takewhile(lambda record: record[0] == at or record[1] == _CONTINUE, _records(stream, at))
    return [data for _, _, data in records]


def _shape_text(pieces: list[bytes], length: int) -> str:
    text = ""
    for piece in pieces:
        text += _string(piece, max(length - len(text), 0))
    return text


def _string(data: bytes, length: int) -> str:
    """The first byte says whether a character takes two bytes or one."""
    return utf16(data[1 : 1 + 2 * length]) if number_at(data, 0, 1) & 1 else data[1 : 1 + length].decode("latin-1")


def _with_strings_recounted(stream: bytes) -> bytes:
    """Some programs state a wrong number of shared strings. Excel ignores the number, and xlrd relies on it."""
    start = next(at for at, kind, _ in _records(stream, 0) if kind == _STRINGS)
    pieces = _continued(stream, start)
    data, ends = b"".join(pieces), list(accumulate(map(len, pieces)))
    at, count = 8, 0
    while at + 3 <= len(data):
        length, flags = struct.unpack_from("<HB", data, at)
        runs_at, sounds_at = at + 3, at + 3 + (2 if flags & 8 else 0)
        at = sounds_at + (4 if flags & 4 else 0)
        after = 4 * number_at(data, runs_at, sounds_at - runs_at) + number_at(data, sounds_at, at - sounds_at)
        # A string that goes on in the next record states the width of its characters again.
        end = ends[bisect_right(ends, at - 1)]
        while length << (flags & 1) > end - at:
            length -= (end - at) >> (flags & 1)
            flags, at, end = data[end], end + 1, ends[bisect_right(ends, end)]
        at, count = at + (length << (flags & 1)) + after, count + 1
    return stream[: start + 8] + struct.pack("<I", count) + stream[start + 12 :]
