"""Reads a Jupyter notebook (format 3 or 4) as its prose, its code and its text output."""

import re
from dataclasses import replace

from internet_search.core.document import Document, Source
from internet_search.core.loose_json import JsonObject, child, objects, parse_json_object, string
from internet_search.core.markdown import Span, fenced_blocks, plain
from internet_search.core.text import one_line, printable
from internet_search.readers.builder import DocumentBuilder
from internet_search.readers.embedded_html import read_embedded_html
from internet_search.readers.headings import MAX_TITLE_CHARS, markdown_headings
from internet_search.readers.plaintext import text_of

_INVALID = "This looks like a notebook, but its JSON is damaged or cut short, so it is given as it is."
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*+[A-Za-z]")
_EMBEDDED_PICTURE = re.compile(r"!\[([^\[\]]*+)\]\((?:data|attachment):[^()]*+\)")
_EMBEDDED_DATA = re.compile(r"data:[\w/+.-]++;base64,[\w+/=]++")
# What Python prints for an object that has no text of its own.
_PLACEHOLDER = re.compile(r"<[^<>\n]*>")
_MAX_PLAIN_LINE_CHARS = 5000


def read_notebook(source: Source, *, format: str) -> Document:
    text = text_of(source)
    notebook = parse_json_object(text)
    if "cells" not in notebook and "worksheets" not in notebook:
        return Document(text, warnings=() if notebook else (_INVALID,))
    metadata = child(notebook, "metadata")
    language = string(child(metadata, "language_info"), "name") or string(child(metadata, "kernelspec"), "language")
    builder = DocumentBuilder(format)
    for sheet in objects(notebook, "worksheets") or [notebook]:
        for cell in objects(sheet, "cells"):
            _add_cell(cell, re.sub(r"[^\w+#-]", "", language)[:30], source.url, builder)
    document = builder.document()
    return replace(document, title=one_line(string(metadata, "title"), MAX_TITLE_CHARS) or document.title)


def _add_cell(cell: JsonObject, language: str, base_url: str, builder: DocumentBuilder) -> None:
    kind, text = string(cell, "cell_type"), string(cell, "source") or string(cell, "input")
    if kind == "markdown":
        _add_markdown(text, builder)
    elif kind == "heading":
        builder.heading(int(cell["level"]) if cell.get("level") in range(1, 7) else 1, text)
    else:
        builder.code(text, language if kind == "code" else "")
    outputs = objects(cell, "outputs")
    if outputs:
        builder.paragraph("Output:")
    printed = ""
    for output in outputs:
        if string(output, "output_type") == "stream":
            printed += string(output, "text")
        else:
            builder.code(_as_on_screen(printed))
            printed = ""
            _add_result(output, base_url, builder)
    builder.code(_as_on_screen(printed))


def _add_result(output: JsonObject, base_url: str, builder: DocumentBuilder) -> None:
    """Jupyter stores a result in several media types. This writes the one that is most useful as text."""
    data = child(output, "data") or output
    text, markup = string(data, "text/plain") or string(data, "text"), string(data, "text/html") or string(data, "html")
    if "ename" in output:
        lines = output.get("traceback")
        traceback = _as_on_screen("\n".join(map(str, lines))) if isinstance(lines, list) else ""
        error = f"{string(output, 'ename')}: {string(output, 'evalue')}"
        builder.code(traceback if error in traceback else f"{traceback}\n{error}")
    elif prose := string(data, "text/markdown") or string(data, "text/latex"):
        _add_markdown(prose, builder)
    elif any(kind.startswith("image/") or kind in ("png", "jpeg", "svg") for kind in data):
        builder.add("[Image]")
    elif "<table" in markup or (markup and (not text or _PLACEHOLDER.fullmatch(text))):
        builder.add(read_embedded_html(markup, base_url, builder.format).text or builder.escaped(one_line(text)))
    else:
        builder.code(_as_on_screen(text))


def _add_markdown(text: str, builder: DocumentBuilder) -> None:
    text = _EMBEDDED_DATA.sub("", _EMBEDDED_PICTURE.sub(r"[Image: \1]", printable(text))).strip("\n").rstrip()
    headings = markdown_headings(text)
    if builder.format == "markdown":
        builder.add(text, headings)
        return
    starts = [heading.start for heading in headings] + [len(text)]
    _add_as_plain_text(text[: starts[0]], builder)
    for heading, end in zip(headings, starts[1:], strict=True):
        builder.heading(heading.level, heading.title)
        _add_as_plain_text(re.sub(r"\A[^\n]*+(?:\n[=-]+$)?", "", text[heading.start : end], flags=re.M), builder)


def _add_as_plain_text(markdown: str, builder: DocumentBuilder) -> None:
    start = 0
    for block in [*fenced_blocks(markdown, Span(0, len(markdown))), Span(len(markdown), len(markdown))]:
        builder.add("\n".join(map(_plain_line, markdown[start : block.start].split("\n"))).strip("\n"))
        builder.code(markdown[block.start : block.end].partition("\n")[2].rstrip("`~"))
        start = block.end


def _plain_line(line: str) -> str:
    """A line with a formula is left as it is, since `*`, `_` and `\\` are LaTeX there and not Markdown."""
    return line if "$" in line or len(line) > _MAX_PLAIN_LINE_CHARS else plain(line)


def _as_on_screen(printed: str) -> str:
    """Drops colours, and keeps only the last state of a line that a progress bar rewrote."""
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in _TERMINAL_CODE.sub("", printed).split("\n"))
