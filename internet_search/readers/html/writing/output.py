"""A page's text, headings and anchors in the format asked for."""

from collections.abc import Container

from turbohtml import Node

from internet_search.core.document import Document, Heading
from internet_search.core.text import one_line
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.html.markup.tags import CALLOUT, TAB_NAME
from internet_search.readers.html.page import HtmlPage
from internet_search.readers.html.writing.addresses import Addresses
from internet_search.readers.html.writing.anchors import TARGETS, AnchorLog
from internet_search.readers.html.writing.styles import HEADING_MARK, Markdown, PlainText
from internet_search.readers.html.writing.writer import Writer

_MAX_MARKED_UP_CHARS = 1000


def write(page: HtmlPage, format: str, left_out: Container[Node] = frozenset()) -> Document:
    style = Markdown() if format == "markdown" else PlainText()
    noted, log = page.body.select(f"{TARGETS}, dt, dd, [{CALLOUT}], [{TAB_NAME}]"), AnchorLog()
    marked = Writer(style, Addresses(page.url, page.base_url), page.styles, left_out, set(noted), log).write(page.body)
    text, headings = _without_heading_marks(marked, style)
    anchors, definitions = log.locate(noted, text, headings)
    return Document(text, headings=headings, anchors=anchors, definitions=definitions)


def _without_heading_marks(marked: str, style: PlainText) -> tuple[str, tuple[Heading, ...]]:
    opening, *sections = marked.split(HEADING_MARK)
    headings, start = [], len(opening)
    for section in sections:
        line = section[1:_MAX_MARKED_UP_CHARS].partition("\n")[0]
        headings.append(Heading(int(section[0]), one_line(style.title(line), MAX_TITLE_CHARS), start))
        start += len(section) - 1
    return opening + "".join([section[1:] for section in sections]), tuple(headings)
