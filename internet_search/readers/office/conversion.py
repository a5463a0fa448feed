"""Converts a text document or a presentation with anydoc, after rewriting what anydoc would lose or misread."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

import anydoc

from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.office.blocks import HtmlWriter
from internet_search.readers.office.margins import without_odf_comments
from internet_search.readers.office.opendocument import with_charts_as_tables, with_spans_as_shown
from internet_search.readers.office.package import Package
from internet_search.readers.office.scripts import mark_odf, mark_rtf, mark_slide, mark_word, marks_as_html
from internet_search.readers.office.slides import mark_odp_slides, mark_pptx_slide, slides_as_html
from internet_search.readers.office.word import with_lists_continued, with_runs_as_shown

PRESENTATIONS = ("ppt", "pptx", "odp")

# A long document is written in pieces of about this size, to stay within the limits for one HTML page.
_PIECE_CHARS = 300_000
_RTF_HEADING_STYLE = re.compile(rb"\{\\s(\d+)\\[^{}]{0,1000}? heading ([1-9]);", re.IGNORECASE)
_RTF_STYLE = re.compile(rb"\\s(\d+)")
# The text of a run that is hidden, or that a tracked change has deleted.
_RTF_UNSEEN_TEXT = re.compile(
    rb"((?<!\\)\\(?:v|deleted)(?![a-z0-9])(?:[ \r\n]|\\(?!u-?\d|v0|deleted0|plain|par\b|cell\b)[a-z]++-?\d*+)*+)"
    rb"(?:[^\\{}]|\\'[0-9a-f]{2}|\\uc?-?\d++|\\[\\{}~_-]|\\(?:tab|[lr](?:dbl)?quote|e[mn]dash)\b)*+"
)
# A .doc file is binary and cannot be rewritten. These are the character properties in it that anydoc ignores.
_DOC_WARNINGS = {
    re.compile(rb"\x48\x2a[\x01\x02]"): "any superscripts and subscripts read as plain text: 10^6 appears as 106",
    re.compile(rb"\x63\x48..\x64\x68", re.DOTALL): "text that a tracked change deleted still appears, unmarked",
    re.compile(rb"\x3c\x08[\x01\x81]"): "any hidden text appears, unmarked",
}
_OLD_SLIDES = (
    "In this old PowerPoint format, a table reads as one cell a line, charts are left out, and 10^6 appears as 106."
)


def convert(
    body: bytes, package: Package | None, file_format: anydoc.Format, base_url: str, builder: DocumentBuilder
) -> None:
    if package:
        body = _marked_package(package, file_format)
    elif file_format == "rtf":
        body = _with_outline_levels(mark_rtf(_RTF_UNSEEN_TEXT.sub(rb"\1", body)))
    elif file_format == "doc":
        for pattern, consequence in _DOC_WARNINGS.items():
            if pattern.search(body):
                builder.warn(f"In this old Word format, {consequence}.")
    elif file_format == "ppt":
        builder.warn(_OLD_SLIDES)
    # Only `to_markdown` can send a file to anydoc's hosted OCR. `to_document` is always local.
    document = anydoc.to_document(body, file_format)
    writer = HtmlWriter(document)
    is_presentation = file_format in PRESENTATIONS
    blocks = slides_as_html(document.blocks, writer) if is_presentation else map(writer.block, document.blocks)
    for piece in _pieces(blocks, writer.notes()):
        builder.add_document(read_embedded_html(marks_as_html(piece), base_url, builder.format))


def _pieces(*runs: Iterable[str]) -> Iterator[str]:
    piece = ""
    for run in runs:
        for block in run:
            piece += block
            if len(piece) > _PIECE_CHARS:
                yield piece
                piece = ""
    yield piece


def _marked_package(package: Package, file_format: anydoc.Format) -> bytes:
    """Copies the file with its XML rewritten. Pictures and other media are left out, since anydoc would load them."""
    styles = "".join(package.text(name) for name in ("word/styles.xml", "styles.xml") if name in package)
    numbering = package.text("word/numbering.xml") if "word/numbering.xml" in package else ""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in dict.fromkeys(package.names):
            if name.lower().endswith(".xml") and (part := package.read(name)):
                # A part in UTF-16 matches no pattern, and passes through unchanged.
                text = _marked_part(part.decode(errors="surrogateescape"), package, file_format, styles, numbering)
                archive.writestr(name, text.encode(errors="surrogateescape"))
            elif name.lower().endswith((".rels", "mimetype")) or (file_format == "xlsx" and name.endswith(".bin")):
                archive.writestr(name, package.read(name))
    return copy.getvalue()


def _marked_part(part: str, package: Package, file_format: anydoc.Format, styles: str, numbering: str) -> str:
    if file_format == "docx":
        return mark_word(with_lists_continued(with_runs_as_shown(part), styles, numbering), styles)
    if file_format == "pptx":
        return mark_pptx_slide(mark_slide(part))
    part = with_spans_as_shown(with_charts_as_tables(without_odf_comments(part), package), (styles, part))
    return mark_odf(mark_odp_slides(part) if file_format == "odp" else part, (styles, part))


def _with_outline_levels(rtf: bytes) -> bytes:
    """anydoc knows a heading by its outline level, but LibreOffice may write only the name of its style."""
    levels = {style: b"\\outlinelevel%d" % (int(level) - 1) for style, level in _RTF_HEADING_STYLE.findall(rtf)}
    return _RTF_STYLE.sub(lambda style: style[0] + levels.get(style[1], b""), rtf) if levels else rtf
