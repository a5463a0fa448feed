"""Reads the sheets of an Excel workbook (.xlsx, .xlsm)."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from xml.etree.ElementTree import Element

from internet_search.readers.office.fonts import Font
from internet_search.readers.office.package import Package, Relationship
from internet_search.readers.office.sheets.cells import CellStyles, Text, joined
from internet_search.readers.office.sheets.drawings import add_drawings
from internet_search.readers.office.sheets.sheet import Budget, Position, Sheet
from internet_search.readers.symbols import symbol_font

_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-F]{4})_")
_DIGITS = "0123456789"
_TRUE = ("1", "true")


def xlsx_sheets(package: Package, workbook_name: str, budget: Budget, *, as_stored: bool) -> Iterator[Sheet]:
    workbook, parts = package.tree(workbook_name), package.relationships(workbook_name)
    by_kind = dict(parts.values())
    from_1904 = any(found.get("date1904") in _TRUE for found in workbook.iterfind("{*}workbookPr"))
    cells = _CellReader(
        _shared_strings(package, by_kind.get("sharedStrings", "xl/sharedStrings.xml")),
        _styles(package.tree(by_kind.get("styles", "")), from_1904, as_stored),
    )
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        part = parts.get(_relationship_id(entry.attrib))
        if part and part.kind in ("worksheet", "chartsheet"):
            sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
            _fill(sheet, package, part.target, cells, budget)
            add_drawings(sheet, package, part.target)
            yield sheet


class _CellReader:
    def __init__(self, shared_strings: list[Text], styles: CellStyles) -> None:
        self._shared_strings, self._styles = shared_strings, styles
        # This loop runs millions of times, so the commonest cells take the fewest calls.
        self._number_writer = cache(lambda style: styles.number_writer(int(style or 0)))

    def row(self, row: Element) -> dict[int, str]:
        namespace = row.tag.removesuffix("row")
        value_tag, inline_tag, cells, column = f"{namespace}v", f"{namespace}is", {}, -1
        for cell in row:
            reference, kind, stored = cell.get("r"), cell.get("t"), cell.findtext(value_tag)
            column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
            if stored and (kind is None or kind == "n"):
                text = self._number_writer(cell.get("s"))(float(stored))
            else:
                if not stored:
                    inline = cell.find(inline_tag)
                    value = _uncalculated_formula(cell, namespace) if inline is None else _rich_text(inline)
                elif kind == "s":
                    value = self._shared_strings[int(stored)]
                else:
                    value = stored if kind != "b" else "TRUE" if stored in _TRUE else "FALSE"
                text = self._styles.shown(value, int(cell.get("s") or 0))
            if text:
                cells[column] = text
        return cells


def _fill(sheet: Sheet, package: Package, name: str, cells: _CellReader, budget: Budget) -> None:
    related = package.relationships(name)
    for kind, target in related.values():
        if kind == "comments" and target in package:
            sheet.comments |= _comments(package, target)
    number = 0
    for element in package.elements(name, "row"):
        tag = element.tag
        if tag.endswith("}row"):
            number = int(element.get("r") or number + 1)
            row = cells.row(element)
            if not budget.admits(row):
                return
            if row:
                sheet.rows[number - 1] = row
                if element.get("hidden") in _TRUE:
                    sheet.hidden_rows.add(number - 1)
        elif tag.endswith(("}mergeCell", "}hyperlink")):
            _add_range(sheet, element, related)
        elif tag.endswith("}col") and element.get("hidden") in _TRUE:
            sheet.hide_columns(int(element.get("min", 0)) - 1, int(element.get("max", 0)) - 1)
        elif tag.endswith(("Header", "Footer")):
            sheet.add_margin(element.text or "")


def _add_range(sheet: Sheet, element: Element, related: dict[str, Relationship]) -> None:
    first, _, last = element.get("ref", "").partition(":")
    if element.tag.endswith("mergeCell"):
        sheet.merged_down_to[_position(first)] = _position(last or first)[0]
    elif link := related.get(_relationship_id(element.attrib)):
        fragment = element.get("location")
        sheet.links[_position(first)] = f"{link.target}#{fragment}" if fragment else link.target


def _uncalculated_formula(cell: Element, namespace: str) -> str:
    """A formula that was never calculated is given as the formula, since an empty cell would mislead."""
    formula = cell.findtext(f"{namespace}f")
    return f"={formula}" if formula and cell.get("t") != "str" else ""


def _shared_strings(package: Package, name: str) -> list[Text]:
    elements = package.elements(name, "si") if name in package else ()
    return [_rich_text(element) for element in elements if element.tag.endswith("}si")]


def _comments(package: Package, name: str) -> dict[Position, str]:
    comments = (element for element in package.elements(name, "comment") if element.tag.endswith("}comment"))
    return {
        _position(comment.get("ref", "")): "".join(joined(_rich_text(text)) for text in comment) for comment in comments
    }


def _rich_text(element: Element) -> Text:
    """Leaves out a string's pronunciation guides."""
    if len(element) == 1 and element[0].tag.endswith("}t"):
        return _unescaped(element[0].text or "").strip()
    return [
        (_unescaped(run.findtext("{*}t", run.text or "")), next(map(_font, run.iterfind("{*}rPr")), None))
        for run in element
        if run.tag.endswith(("}t", "}r"))
    ]


def _unescaped(text: str) -> str:
    return _ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _font(properties: Element) -> Font:
    values = {child.tag.rpartition("}")[2]: child.get("val", "1") for child in properties}
    name, alignment = values.get("name") or values.get("rFont", ""), values.get("vertAlign", "")
    return Font(symbol_font(name), alignment.removeprefix("baseline"), values.get("strike") in _TRUE)


def _styles(part: Element, from_1904: bool, as_stored: bool) -> CellStyles:
    return CellStyles(
        [(int(style.get("numFmtId") or 0), int(style.get("fontId") or 0)) for style in part.iterfind("{*}cellXfs/*")],
        {int(own.get("numFmtId") or 0): own.get("formatCode", "") for own in part.iterfind("{*}numFmts/*")},
        list(map(_font, part.iterfind("{*}fonts/*"))),
        from_1904=from_1904,
        as_stored=as_stored,
    )


def _relationship_id(attributes: dict[str, str]) -> str:
    return next((value for name, value in attributes.items() if name.endswith((":id", "}id"))), "")


def _position(reference: str) -> Position:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :] or 1) - 1, _column(letters)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1][:3].upper())) - 1
