"""Reads the sheets of an OpenDocument spreadsheet (.ods), which stores each cell's text as it is shown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from internet_search.readers.office.package import Package
from internet_search.readers.office.scripts import odf_alignment, script_text
from internet_search.readers.office.sheets.sheet import Budget, Sheet

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_ROW, _PARAGRAPH, _COMMENT = f"{_TABLE}table-row", f"{_TEXT}p", f"{_OFFICE}annotation"
_COLUMNS_REPEATED, _ROWS_SPANNED = f"{_TABLE}number-columns-repeated", f"{_TABLE}number-rows-spanned"
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_STORED_VALUES = [f"{_OFFICE}{name}" for name in ("string-value", "date-value", "boolean-value", "value")]
_MAX_COLUMNS = 16_384


def ods_sheets(package: Package, budget: Budget) -> Iterator[Sheet]:
    hidden_styles: set[str | None] = set()
    rows = _RowReader()
    for element in package.elements("content.xml", "table-row", "style"):
        if element.tag == _ROW:
            rows.add(element, budget)
            if budget.stopped_by:
                yield rows.sheet
                return
        elif element.tag == f"{_TABLE}table":
            rows.sheet.name = element.get(f"{_TABLE}name", "")
            rows.sheet.is_hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            yield rows.next_sheet()
        elif element.tag == f"{_STYLE}style":
            name = element.get(f"{_STYLE}name")
            for properties in element:
                if properties.get(f"{_TABLE}display") == "false":
                    hidden_styles.add(name)
                if position := properties.get(f"{_STYLE}text-position"):
                    rows.alignments[name] = odf_alignment(position)


class _RowReader:
    def __init__(self) -> None:
        self.sheet = Sheet("")
        # For the text styles that raise or lower their text.
        self.alignments: dict[str | None, str] = {}
        self._number = 0

    def next_sheet(self) -> Sheet:
        """Starts a new sheet, and returns the finished one."""
        finished, self.sheet, self._number = self.sheet, Sheet(""), 0
        return finished

    def add(self, element: Element, budget: Budget) -> None:
        row, column = {}, 0
        for cell in element:
            repeats = int(cell.get(_COLUMNS_REPEATED, 1))
            if text := self._cell(cell, column):
                for repeat in range(column, min(column + repeats, _MAX_COLUMNS)):
                    row[repeat] = text
            column += repeats
        repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
        for number in range(self._number, self._number + repeats) if row else ():
            if not budget.admits(row):
                return
            self.sheet.rows[number] = row.copy()
        self._number += repeats

    def _cell(self, cell: Element, column: int) -> str:
        position = (self._number, column)
        if spanned := cell.get(_ROWS_SPANNED):
            self.sheet.merged_down_to[position] = self._number + int(spanned) - 1
        if len(cell) == 0:
            return next(filter(None, map(cell.get, _STORED_VALUES)), "")
        if len(cell) == 1 and cell[0].tag == _PARAGRAPH and len(cell[0]) == 0:
            return (cell[0].text or "").strip()
        if (comment := cell.find(_COMMENT)) is not None:
            self.sheet.comments[position] = self._paragraphs(comment)
        if (link := cell.find(f"{_PARAGRAPH}//{_TEXT}a")) is not None:
            self.sheet.links[position] = link.get("{http://www.w3.org/1999/xlink}href", "")
        return self._paragraphs(cell)

    def _paragraphs(self, parent: Element) -> str:
        return " ".join(map(self._text, parent.findall(_PARAGRAPH))).strip()

    def _text(self, element: Element) -> str:
        if element.tag in _SPACES:
            return " "
        text = (element.text or "") + "".join(self._text(child) + (child.tail or "") for child in element)
        return script_text(text, self.alignments.get(element.get(f"{_TEXT}style-name"), ""))
