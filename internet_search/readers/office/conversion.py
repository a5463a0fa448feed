"""Converts a text document or a presentation with anydoc, after rewriting what anydoc would lose or misread."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape

import anydoc

from internet_search.core.document import Document
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.office.blocks import TAG, HtmlWriter, table_html
from internet_search.readers.office.compound import CompoundFile
from internet_search.readers.office.doc import rewrite_doc
from internet_search.readers.office.drawingml import chart_table, chart_titles, paragraphs
from internet_search.readers.office.ledger import EMBEDDED_FILES, Ledger, is_page_number
from internet_search.readers.office.opendocument import rewrite_open_document
from internet_search.readers.office.package import Package
from internet_search.readers.office.ppt import ppt_slides
from internet_search.readers.office.pptx import rewrite_slides
from internet_search.readers.office.rtf import rewrite_rtf
from internet_search.readers.office.slides import Slide, marked_slides
from internet_search.readers.office.word import rewrite_word

# A long document is written in pieces of about this size, to stay within the limits for one HTML page.
_PIECE_CHARS = 300_000
_LEFT_OUT = 'This document has {}, which were left out. view="full" includes them.'
_OTHER_TEXT = "Other text"
_MISPLACED = f'Some text could not be put in its place, and is given at the end under "{_OTHER_TEXT}".'
_REWRITERS = {"docx": rewrite_word, "pptx": rewrite_slides, "odt": rewrite_open_document, "odp": rewrite_open_document}
_CHART = '<chartSpace xmlns="http://schemas.openxmlformats.org/drawingml/2006/chart"><title>{}</title></chartSpace>'
_DIAGRAM = '<dataModel xmlns="http://schemas.openxmlformats.org/drawingml/2006/diagram">{}</dataModel>'

File = Package | CompoundFile | bytes


def convert(file: File, file_format: anydoc.Format, base_url: str, *, view: str, format: str) -> Document:
    ledger, builder = Ledger(), DocumentBuilder(format)

    def add(blocks: Iterable[str]) -> None:
        for piece in _pieces(blocks):
            builder.add_document(read_embedded_html(ledger.resolve(piece), base_url, format))

    def add_section(heading: str, blocks: list[str]) -> None:
        if blocks:
            builder.heading(1, heading)
            add(blocks)

    hidden: list[Slide] = []
    add(_without_hidden_slides(_content(file, file_format, ledger), hidden if view == "main" else None))
    title = builder.document().title
    for slide in hidden:
        ledger.resolve(slide.html())
    if missing := list(ledger.missing()):
        ledger.warnings.append(_MISPLACED)
    add_section(_OTHER_TEXT, missing)
    margins = [line for line in dict.fromkeys(ledger.margins) if not is_page_number(TAG.sub("", line))]
    if view != "main":
        add_section("Comments", [f"<p>{line}</p>" for line in ledger.comments])
        add_section("Page headers and footers", [f"<p>{line}</p>" for line in margins])
    else:
        left_out = {
            "hidden slides": hidden,
            "comments": ledger.comments,
            "page headers or footers": not builder.length and margins,
        }
        ledger.warnings += [_LEFT_OUT.format(kind) for kind, found in left_out.items() if found]
    for warning in ledger.warnings:
        builder.warn(warning)
    omits_text = view == "main" and bool(hidden or ledger.comments or margins)
    return replace(builder.document(), title=title, omits_text=omits_text)


def _content(file: File, file_format: anydoc.Format, ledger: Ledger) -> Iterator[str | Slide]:
    if isinstance(file, Package):
        changed = _REWRITERS[file_format](file, ledger)
        yield from _converted(_copy(file, changed | _drawings(file, list(changed), ledger)), file_format)
    elif isinstance(file, bytes):
        rtf = rewrite_rtf(file)
        ledger.comments += [" ".join(_lines(comment)) for comment in rtf.comments]
        ledger.margins += _lines(rtf.margins)
        ledger.warnings += [EMBEDDED_FILES] if b"\\objdata" in file else []
        yield from _converted(rtf.body, file_format)
    elif file_format == "ppt":
        yield from ppt_slides(file, ledger)
    else:
        doc = rewrite_doc(file, ledger)
        yield from (str(block).translate(doc.placeholders) for block in _converted(doc.body, file_format))


def _converted(body: bytes, file_format: anydoc.Format) -> Iterator[str | Slide]:
    # Only `to_markdown` can send a file to anydoc's hosted OCR. `to_document` is always local.
    document = anydoc.to_document(body, file_format)
    writer = HtmlWriter(document)
    is_presentation = file_format in ("pptx", "odp")
    yield from marked_slides(document.blocks, writer) if is_presentation else map(writer.block, document.blocks)
    yield from writer.notes()


def _lines(rtf: bytes) -> list[str]:
    return [str(block).removeprefix("<p>").removesuffix("</p>") for block in _converted(rtf, "rtf")]


def _without_hidden_slides(content: Iterable[str | Slide], hidden: list[Slide] | None) -> Iterator[str]:
    """Moves the hidden slides to `hidden`, unless that is None."""
    for part in content:
        if isinstance(part, str):
            yield part
        elif part.is_hidden and hidden is not None:
            hidden.append(part)
        else:
            yield part.html()


def _pieces(blocks: Iterable[str]) -> Iterator[str]:
    piece = ""
    for block in blocks:
        piece += block
        if len(piece) > _PIECE_CHARS:
            yield piece
            piece = ""
    yield piece


def _drawings(package: Package, parts: list[str], ledger: Ledger) -> dict[str, str]:
    """Rewrites the charts and SmartArt of these parts.

    anydoc leaves out scatter charts, moves a value to another label if one before it is missing, and joins the
    paragraphs of SmartArt without a space.
    """
    changed = {}
    for kind, name in dict.fromkeys(found for part in parts for found in package.relationships(part).values()):
        if kind in ("chart", "chartEx"):
            chart = package.tree(name)
            titles = "".join(f"<p>{escape(title)}</p>" for title in chart_titles(chart))
            rows = [list(map(escape, row)) for row in chart_table(chart)]
            changed[name] = _CHART.format(ledger.insert(titles + table_html(rows)))
        elif kind == "diagramData":
            texts = (" ".join(paragraphs(point)) for point in package.tree(name).iterfind(".//{*}pt"))
            changed[name] = _DIAGRAM.format("".join(f"<pt><t>{ledger.track(escape(text))}</t></pt>" for text in texts))
            ledger.break_paragraph()
    return changed


def _copy(package: Package, changed: dict[str, str]) -> bytes:
    """Pictures and other media are left out, since anydoc would load them."""
    copy = io.BytesIO()
    parts = {name.lower(): name for name in [*package.names, *changed]}
    with zipfile.ZipFile(copy, "w") as archive:
        for name in parts.values():
            if name in changed:
                # The declaration may name the encoding that the part had.
                archive.writestr(name, re.sub(r"\A<\?xml[^<>]*>", "", changed[name]))
            elif name.lower().endswith((".xml", ".rels", "mimetype")):
                archive.writestr(name, package.read(name))
    return copy.getvalue()
