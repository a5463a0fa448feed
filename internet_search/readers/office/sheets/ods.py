"""Reads the sheets of an OpenDocument spreadsheet (.ods), which stores each cell's text as it is shown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.office.ledger import is_page_number
from internet_search.readers.office.opendocument import odf_font
from internet_search.readers.office.package import Package, part_name
from internet_search.readers.office.sheets.cells import joined
from internet_search.readers.office.sheets.sheet import MAX_COLUMNS, Budget, Sheet

_DRAW, _OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("drawing", "office", "style", "table", "text")
)
_ROW, _PARAGRAPH, _COMMENT = f"{_TABLE}table-row", f"{_TEXT}p", f"{_OFFICE}annotation"
_COLUMNS_REPEATED, _ROWS_SPANNED = f"{_TABLE}number-columns-repeated", f"{_TABLE}number-rows-spanned"
_STYLE_NAME, _VISIBILITY, _LINK = f"{_TABLE}style-name", f"{_TABLE}visibility", "{http://www.w3.org/1999/xlink}href"
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
_FIELDS = ("}sheet-name", "}page-number", "}page-count", "}date", "}time", "}title", "}file-name")
_STORED_VALUES = [f"{_OFFICE}{name}" for name in ("string-value", "date-value", "boolean-value", "value")]


def ods_sheets(package: Package, budget: Budget, *, as_stored: bool) -> Iterator[Sheet]:
    reader = _SheetReader(package, as_stored)
    for element in package.elements("content.xml", "table-row", "style", "shapes"):
        if element.tag == _ROW:
            reader.add_row(element, budget)
            if budget.stopped_by:
                yield reader.sheet
                return
        elif element.tag == f"{_TABLE}table":
            yield reader.end_sheet(element)
        elif element.tag == f"{_TABLE}table-column":
            reader.add_column(element)
        elif element.tag == f"{_TABLE}shapes":
            reader.add_shapes(element)
        elif element.tag.endswith(("}checkbox", "}radio")):
            reader.sheet.has_check_boxes = True
        elif element.tag == f"{_STYLE}style":
            reader.add_style(element)


class _SheetReader:
    def __init__(self, package: Package, as_stored: bool) -> None:
        self._package, self._as_stored = package, as_stored
        self._hidden_styles: set[str | None] = set()
        self._fonts: dict[str | None, Font] = {}
        pages = package.tree("styles.xml").iter(f"{_STYLE}master-page")
        # The lines of the headers and footers, by the name of a page's style and of each sheet's style that uses it.
        self._margins = {page.get(f"{_STYLE}name"): list(self._margin_lines(page)) for page in pages}
        self._start_sheet()

    def _margin_lines(self, page: Element) -> Iterator[str]:
        """Fields, such as the page's number, hold only a sample."""
        for margin in (margin for margin in page if margin.get(f"{_STYLE}display") != "false"):
            for field in (each for each in margin.iter() if each.tag.endswith(_FIELDS)):
                field.text = ""
            yield from (line for line in map(self._text, margin.iter(_PARAGRAPH)) if not is_page_number(line))

    def _start_sheet(self) -> None:
        self.sheet = Sheet("")
        self._number = 0
        # The style of each column's cells, where they name none.
        self._column_styles: list[str | None] = []

    def end_sheet(self, table: Element) -> Sheet:
        sheet = self.sheet
        sheet.name, sheet.is_hidden = table.get(f"{_TABLE}name", ""), table.get(_STYLE_NAME) in self._hidden_styles
        sheet.margins = self._margins.get(table.get(_STYLE_NAME), [])
        self._start_sheet()
        return sheet

    def add_style(self, style: Element) -> None:
        values = {name.rpartition("}")[2]: value for properties in style for name, value in properties.items()}
        if page := style.get(f"{_STYLE}master-page-name"):
            self._margins[style.get(f"{_STYLE}name")] = self._margins.get(page, [])
        if values.get("display") == "false":
            self._hidden_styles.add(style.get(f"{_STYLE}name"))
        if (font := odf_font(values)) != PLAIN or "text-position" in values:
            self._fonts[style.get(f"{_STYLE}name")] = font

    def add_column(self, column: Element) -> None:
        first = len(self._column_styles)
        count = min(int(column.get(_COLUMNS_REPEATED, 1)), MAX_COLUMNS - first)
        self._column_styles += [column.get(f"{_TABLE}default-cell-style-name")] * count
        if column.get(_VISIBILITY, "visible") != "visible":
            self.sheet.hide_columns(first, first + count - 1)

    def add_shapes(self, parent: Element) -> None:
        for shape in (child for child in parent if child.tag.startswith(_DRAW)):
            self.sheet.drawings += map(self._text, shape.iter(_PARAGRAPH))
            for embedded in shape.iter(f"{_DRAW}object"):
                chart = self._package.tree(part_name(f"{embedded.get(_LINK)}/content.xml", ""))
                titles = chart.findall(".//{*}title") + chart.findall(".//{*}subtitle")
                self.sheet.add_chart(list(map(self._paragraphs, titles)))

    def add_row(self, element: Element, budget: Budget) -> None:
        row, column = {}, 0
        for cell in element:
            repeats = int(cell.get(_COLUMNS_REPEATED, 1))
            if text := self._cell(cell, column):
                for repeat in range(column, min(column + repeats, MAX_COLUMNS)):
                    row[repeat] = text
            column += repeats
        repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
        for number in range(self._number, self._number + repeats) if row else ():
            if not budget.admits(row):
                return
            self.sheet.rows[number] = row.copy()
            if element.get(_VISIBILITY, "visible") != "visible":
                self.sheet.hidden_rows.add(number)
        self._number += repeats

    def _cell(self, cell: Element, column: int) -> str:
        position = (self._number, column)
        if spanned := cell.get(_ROWS_SPANNED):
            self.sheet.merged_down_to[position] = self._number + int(spanned) - 1
        style = cell.get(_STYLE_NAME) or next(iter(self._column_styles[column : column + 1]), None)
        font = self._fonts.get(style)
        if len(cell) == 1 and cell[0].tag == _PARAGRAPH and len(cell[0]) == 0 and not font:
            shown = (cell[0].text or "").strip()
        elif len(cell):
            if (comment := cell.find(_COMMENT)) is not None:
                self.sheet.comments[position] = self._paragraphs(comment)
            if (link := cell.find(f"{_PARAGRAPH}//{_TEXT}a")) is not None:
                self.sheet.links[position] = link.get(_LINK, "")
            self.add_shapes(cell)
            shown = self._paragraphs(cell, font or PLAIN)
        else:
            shown = ""
        # An error, such as #DIV/0!, is stored as 0.
        is_wanted = shown and (not self._as_stored or shown.startswith("#"))
        return shown if is_wanted else next(filter(None, map(cell.get, _STORED_VALUES)), shown)

    def _paragraphs(self, parent: Element, font: Font = PLAIN) -> str:
        return " ".join(self._text(paragraph, font) for paragraph in parent.findall(_PARAGRAPH)).strip()

    def _text(self, paragraph: Element, font: Font = PLAIN) -> str:
        return joined(list(self._runs(paragraph, font)))

    def _runs(self, element: Element, font: Font) -> Iterator[tuple[str, Font | None]]:
        font = self._fonts.get(element.get(f"{_TEXT}style-name"), font)
        yield " " if element.tag in _SPACES else element.text or "", font
        for child in element:
            yield from self._runs(child, font)
            if child.tail:
                yield child.tail, font
