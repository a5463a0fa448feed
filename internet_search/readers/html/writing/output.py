"""A page's text and headings in the format asked for."""

from collections.abc import Container

from turbohtml import Node

from internet_search.core.document import Heading
from internet_search.core.text import one_line
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.html.page import Page
from internet_search.readers.html.writing.addresses import Addresses
from internet_search.readers.html.writing.styles import HEADING_MARK, Markdown, PlainText
from internet_search.readers.html.writing.writer import Writer

_MAX_MARKED_UP_CHARS = 1000


def write(page: Page, format: str, left_out: Container[Node] = frozenset()) -> tuple[str, tuple[Heading, ...]]:
    style = Markdown() if format == "markdown" else PlainText()
    text = Writer(style, Addresses(page.url, page.base_url), left_out).write(page.body)
    opening, *sections = text.split(HEADING_MARK)
    headings, start = [], len(opening)
    for section in sections:
        line = section[1:_MAX_MARKED_UP_CHARS].partition("\n")[0]
        headings.append(Heading(int(section[0]), one_line(style.title(line), MAX_TITLE_CHARS), start))
        start += len(section) - 1
    return opening + "".join([section[1:] for section in sections]), tuple(headings)
