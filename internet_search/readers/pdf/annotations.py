"""What a page holds outside its text: the values of form fields, and links."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from internet_search.core.text import one_line
from internet_search.core.urls import is_web_url
from internet_search.readers.pdf.glyphs import LINE_END_HYPHEN, turned_box
from internet_search.readers.pdf.lines import Line

_MAX_ANNOTATIONS = 2000
_MAX_LINK_TEXT_CHARS = 200
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_FIELD_TEXT_SIZE = 10.0


class Link(NamedTuple):
    text: str
    url: str


class Field(NamedTuple):
    value: str
    left: float
    top: float
    right: float
    bottom: float


def links_of(page: pypdfium2.PdfPage) -> list[Link]:
    """The links to web addresses. One that wraps over several lines is a single link."""
    links: list[Link] = []
    with closing(page.get_textpage()) as text:
        for annotation, box in _annotations(page, pdfium.FPDF_ANNOT_LINK):
            action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
            buffer = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(page.pdf.raw, action, None, 0) or 1)
            pdfium.FPDFAction_GetURIPath(page.pdf.raw, action, buffer, len(buffer))
            url = one_line(buffer.value.decode(errors="replace"))
            if not is_web_url(url):
                continue
            # A link's box often touches the characters around it.
            inset = abs(box.top - box.bottom) / 3
            bottom, top = sorted((box.bottom, box.top))
            label = text.get_text_bounded(box.left + 1, bottom + inset, box.right - 1, top - inset, errors="replace")
            if links and links[-1].url == url and label.strip() != links[-1].text:
                earlier = links.pop().text
                label = earlier + label if earlier + label.strip() in url else f"{earlier} {label}"
            links.append(Link(one_line(label.replace(LINE_END_HYPHEN, "-"), _MAX_LINK_TEXT_CHARS), url))
    return links


def fields_of(page: pypdfium2.PdfPage, angle: int) -> list[Field]:
    """The form fields that show a value, and the notes typed onto the page."""
    fields = []
    for annotation, box in _annotations(page, pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
        if value := one_line(_value(page.pdf.formenv, annotation)):
            fields.append(Field(value, *turned_box((box.left, box.top, box.right, box.bottom), angle)))
    return fields


def with_fields(lines: list[Line], fields: list[Field]) -> list[Line]:
    """The lines with each value in the nearest line beside it, or else under the nearest line above it."""
    if not fields:
        return lines
    lines = list(lines)
    for field in fields:
        word = (field.value, field.left, field.right)
        beside = [at for at, line in enumerate(lines) if _is_level(line, field)]
        if beside:
            at = min(beside, key=lambda at: max(lines[at].left - field.right, field.left - lines[at].right))
            lines[at] = lines[at].with_words(sorted([*lines[at].words, word], key=lambda word: word[1]))
            continue
        above = [at for at, line in enumerate(lines) if line.baseline >= field.top and line.left < field.right]
        at = min(above, key=lambda at: (lines[at].baseline, -lines[at].left), default=-1)
        baseline = max(field.bottom, field.top - _FIELD_TEXT_SIZE)
        lines.insert(at + 1, Line(field.value, field.left, field.right, baseline, _FIELD_TEXT_SIZE, [word]))
    return [line._replace(order=order) for order, line in enumerate(lines)]


def _is_level(line: Line, field: Field) -> bool:
    return not line.angle and field.bottom - line.size / 2 < line.baseline < field.top


def _annotations(page: pypdfium2.PdfPage, *kinds: int) -> Iterator[tuple[Any, Any]]:
    """Each visible annotation of these kinds with its box. It is closed when the next is asked for."""
    for number in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MAX_ANNOTATIONS)):
        annotation, box = pdfium.FPDFPage_GetAnnot(page.raw, number), pdfium.FS_RECTF()
        try:
            if pdfium.FPDFAnnot_GetSubtype(annotation) in kinds and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                pdfium.FPDFAnnot_GetRect(annotation, box)
                yield annotation, box
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _value(form: Any, annotation: Any) -> str:
    if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if not form:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return "[x]" if pdfium.FPDFAnnot_IsChecked(form, annotation) else "[ ]"
    if kind in _CHOSEN:
        # The value of a choice is a code, and the page shows its label.
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        if chosen := [option for option in options if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)]:
            return ", ".join(_string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option) for option in chosen)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or (
        pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(function: Callable[..., int], *arguments: object) -> str:
    """Call a PDFium function that fills a UTF-16 buffer, first to learn the length."""
    buffer = (ctypes.c_ushort * (function(*arguments, None, 0) // 2))()
    function(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
