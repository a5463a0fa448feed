"""Reads the sheets of a binary Excel workbook (.xlsb), whose parts are lists of records."""

import struct
from collections.abc import Iterator

from internet_search.readers.office.compound import number_at, utf16
from internet_search.readers.office.fonts import Font
from internet_search.readers.office.package import Package, Relationship
from internet_search.readers.office.sheets.cells import ERRORS, CellStyles, Text, binary_font, with_runs
from internet_search.readers.office.sheets.drawings import add_drawings
from internet_search.readers.office.sheets.sheet import Budget, Position, Sheet

_ROW, _SHARED_STRING, _FONT, _FORMAT, _STYLE, _COLUMNS = 0, 19, 43, 44, 47, 60
_END_OF_ROWS, _PROPERTIES, _SHEET, _MERGED, _MARGINS, _LINK = 146, 153, 156, 176, 479, 494
_CELL_STYLES, _COMMENT, _COMMENT_TEXT = 617, 635, 637
# A cell's record names the type of its value, and whether a formula gave it.
_SHORT_NUMBER, _SHARED, _RICH = 2, 7, 62
_ERRORS, _BOOLEANS, _NUMBERS, _STRINGS = (3, 11), (4, 10), (5, 9), (6, 8)


def xlsb_sheets(package: Package, workbook_name: str, budget: Budget, *, as_stored: bool) -> Iterator[Sheet]:
    workbook, parts = list(_records(package, workbook_name)), package.relationships(workbook_name)
    by_kind = dict(parts.values())
    from_1904 = any(kind == _PROPERTIES and data[0] & 1 for kind, data in workbook)
    cells = _CellReader(package, by_kind, from_1904, as_stored)
    for data in (data for kind, data in workbook if kind == _SHEET):
        part_id, end = _string(data, 8)
        if (part := parts.get(part_id)) and part.kind in ("worksheet", "chartsheet"):
            sheet = Sheet(_string(data, end)[0], is_hidden=bool(data[0]))
            _fill(sheet, package, part.target, cells, budget)
            add_drawings(sheet, package, part.target)
            yield sheet


class _CellReader:
    def __init__(self, package: Package, parts: dict[str, str], from_1904: bool, as_stored: bool) -> None:
        self._fonts: list[Font] = []
        codes, styles = dict[int, str](), list[tuple[int, int]]()
        for kind, data in _records(package, parts.get("styles", "")):
            if kind == _FONT:
                self._fonts.append(binary_font(_string(data, 21)[0], data[6], bool(data[2] & 8)))
            elif kind == _FORMAT:
                codes[number_at(data, 0, 2)] = _string(data, 2)[0]
            elif kind == _CELL_STYLES:
                # The styles so far were the named ones.
                styles.clear()
            elif kind == _STYLE:
                styles.append((number_at(data, 2, 2), number_at(data, 4, 2)))
        self._styles = CellStyles(styles, codes, self._fonts, from_1904=from_1904, as_stored=as_stored)
        strings = _records(package, parts.get("sharedStrings", "xl/sharedStrings.bin"))
        self._strings = [self._rich_text(data) for kind, data in strings if kind == _SHARED_STRING]

    def text(self, kind: int, data: bytes) -> str:
        value: Text | float = ""
        if kind == _SHORT_NUMBER:
            bits = int.from_bytes(data[8:12], "little", signed=True)
            value = float(bits >> 2) if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
            value = float(value) / 100 if bits & 1 else value
        elif kind in _NUMBERS:
            value = struct.unpack_from("<d", data, 8)[0]
        elif kind == _SHARED:
            value = self._strings[number_at(data, 8)]
        elif kind in _STRINGS:
            value = _string(data, 8)[0].strip()
        elif kind == _RICH:
            value = self._rich_text(data[8:])
        elif kind in _BOOLEANS:
            value = "TRUE" if data[8] else "FALSE"
        elif kind in _ERRORS:
            value = ERRORS.get(data[8], "#N/A")
        return self._styles.shown(value, number_at(data, 4, 3))

    def _rich_text(self, data: bytes) -> Text:
        text, end = _string(data, 1)
        runs = struct.iter_unpack("<HH", data[end + 4 : end + 4 + 4 * number_at(data, end)]) if data[0] & 1 else ()
        return with_runs(text, runs, self._fonts)


def _fill(sheet: Sheet, package: Package, name: str, cells: _CellReader, budget: Budget) -> None:
    related = package.relationships(name)
    sheet.comments = _comments(package, dict(related.values()).get("comments", ""))
    number, row = 0, dict[int, str]()
    for kind, data in _records(package, name):
        if kind in (_ROW, _END_OF_ROWS):
            if not budget.admits(row):
                return
            if row:
                sheet.rows[number] = row
            number, row = number_at(data, 0), {}
            if number_at(data, 11, 1) & 0x10:
                sheet.hidden_rows.add(number)
        elif kind <= max(_ERRORS) or kind == _RICH:
            if text := cells.text(kind, data):
                row[number_at(data, 0)] = text
        elif kind == _MARGINS:
            at = 2
            while at < len(data):
                code, at = _string(data, at)
                sheet.add_margin(code)
        else:
            _add_range(sheet, kind, data, related)


def _add_range(sheet: Sheet, kind: int, data: bytes, related: dict[str, Relationship]) -> None:
    if kind == _COLUMNS and data[16] & 1:
        sheet.hide_columns(number_at(data, 0), number_at(data, 4))
    elif kind == _MERGED:
        sheet.merged_down_to[_position(data, 0)] = number_at(data, 4)
    elif kind == _LINK:
        link_id, end = _string(data, 16)
        if link := related.get(link_id):
            sheet.links[_position(data, 0)] = f"{link.target}#{_string(data, end)[0]}".removesuffix("#")


def _comments(package: Package, name: str) -> dict[Position, str]:
    comments, position = {}, (0, 0)
    for kind, data in _records(package, name):
        if kind == _COMMENT:
            position = _position(data, 4)
        elif kind == _COMMENT_TEXT:
            comments[position] = _string(data, 1)[0]
    return comments


def _records(package: Package, name: str) -> Iterator[tuple[int, bytes]]:
    """Each record begins with its type and its size, in seven bits a byte."""
    data, at = package.read(name, streamed=True) if name in package else b"", 0
    while at < len(data):
        header = []
        for _ in range(2):
            number = 0
            for shift in (0, 7, 14, 21):
                number, at = number | (data[at] & 0x7F) << shift, at + 1
                if data[at - 1] < 0x80:
                    break
            header.append(number)
        yield header[0], data[at : at + header[1]]
        at += header[1]


def _string(data: bytes, at: int) -> tuple[str, int]:
    """Also returns where the string ends. The greatest length stands for no string."""
    end = at + 4 + 2 * (number_at(data, at) % 0xFFFFFFFF)
    return utf16(data[at + 4 : end]), end


def _position(data: bytes, at: int) -> Position:
    """The first cell of a range."""
    return number_at(data, at), number_at(data, at + 8)
