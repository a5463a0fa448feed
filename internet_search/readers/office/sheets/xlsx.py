"""Reads the sheets of an Excel workbook (.xlsx, .xlsm)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from internet_search.readers.loose_xml import XmlElement
from internet_search.readers.office.package import Package, Relationship
from internet_search.readers.office.scripts import script_text
from internet_search.readers.office.sheets.number_formats import BUILT_IN_FORMATS, NumberWriter, general, number_writer
from internet_search.readers.office.sheets.sheet import Budget, Position, Sheet

_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-F]{4})_")
_DIGITS = "0123456789"


def xlsx_sheets(package: Package, workbook_name: str, budget: Budget) -> Iterator[Sheet]:
    workbook, parts = package.xml(workbook_name), package.relationships(workbook_name)
    by_kind = dict(parts.values())
    from_1904 = any(found.attributes.get("date1904") in ("1", "true") for found in _all(workbook, "workbookpr"))
    cells = _CellReader(
        _shared_strings(package, by_kind.get("sharedStrings", "xl/sharedStrings.xml")),
        _number_writers(package.xml(by_kind.get("styles", "")), from_1904),
    )
    for entry in _all(workbook, "sheet"):
        part = parts[_relationship_id(entry.attributes)]
        if part.kind == "worksheet":
            sheet = Sheet(entry.attributes.get("name", ""), entry.attributes.get("state", "visible") != "visible")
            _fill(sheet, package, part.target, cells, budget)
            yield sheet


class _CellReader:
    def __init__(self, shared_strings: list[str], number_writers: dict[str | None, NumberWriter]) -> None:
        self._shared_strings, self._number_writers = shared_strings, number_writers

    def row(self, row: Element) -> dict[int, str]:
        namespace = row.tag.removesuffix("row")
        value_tag, inline_tag, cells, column = f"{namespace}v", f"{namespace}is", {}, -1
        for cell in row:
            reference, kind, value = cell.get("r"), cell.get("t"), cell.findtext(value_tag)
            column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
            if not value:
                inline = cell.find(inline_tag)
                value = _uncalculated_formula(cell, namespace) if inline is None else _rich_text(inline)
            elif kind == "s":
                value = self._shared_strings[int(value)]
            elif kind is None or kind == "n":
                value = self._number_writers.get(cell.get("s"), general)(float(value))
            elif kind == "b":
                value = "FALSE" if value == "0" else "TRUE"
            if value:
                cells[column] = value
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
        elif tag.endswith(("}mergeCell", "}hyperlink")):
            _add_range(sheet, element, related)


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


def _shared_strings(package: Package, name: str) -> list[str]:
    elements = package.elements(name, "si") if name in package else ()
    return [_rich_text(element) for element in elements if element.tag.endswith("}si")]


def _comments(package: Package, name: str) -> dict[Position, str]:
    comments = (element for element in package.elements(name, "comment") if element.tag.endswith("}comment"))
    return {_position(comment.get("ref", "")): "".join(map(_rich_text, comment)) for comment in comments}


def _rich_text(element: Element) -> str:
    """Joins the runs of a string, and leaves out its pronunciation guides."""
    text = ""
    for child in element:
        if child.tag.endswith("}t"):
            text += child.text or ""
        elif child.tag.endswith("}r"):
            alignment = child.find("*/{*}vertAlign")
            text += script_text(child.findtext("{*}t", ""), "" if alignment is None else alignment.get("val", ""))
    return (_ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text).strip()


def _number_writers(styles: XmlElement, from_1904: bool) -> dict[str | None, NumberWriter]:
    """Maps the number of each cell style, as it is written in a cell's `s` attribute, to a writer."""
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
    for group in _all(styles, "numfmts"):
        codes |= {own.attributes.get("numfmtid", ""): own.attributes.get("formatcode", "") for own in group.children}
    used = [
        codes.get(style.attributes.get("numfmtid", ""), "")
        for group in _all(styles, "cellxfs")
        for style in group.children
    ]
    writers = {code: number_writer(code, from_1904=from_1904) for code in set(used)}
    return {str(index): writers[code] for index, code in enumerate(used)}


def _all(parent: XmlElement, local_name: str) -> Iterator[XmlElement]:
    """The descendants that have this name, with any prefix."""
    for child in parent.children:
        if child.name.rpartition(":")[2] == local_name:
            yield child
        yield from _all(child, local_name)


def _relationship_id(attributes: dict[str, str]) -> str:
    return next((value for name, value in attributes.items() if name.endswith((":id", "}id"))), "")


def _position(reference: str) -> Position:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :] or 1) - 1, _column(letters)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1][:3].upper())) - 1
