"""Writes the HTML inside another format, such as a feed entry or a book's chapter, the way a web page is written."""

from internet_search.core.document import Document, Source
from internet_search.core.text import encodable
from internet_search.readers.html.limits import CUT_WARNING, within_limits
from internet_search.readers.html.page import open_page
from internet_search.readers.html.writing.output import write


def read_embedded_html(markup: str, base_url: str, format: str) -> Document:
    """Keeps all visible text. Unlike a page, it is not searched for its main content or for a bot wall."""
    source = Source(base_url, encodable(markup).encode(), charset="utf-8")
    bounded = within_limits(source)
    written = write(open_page(bounded), format)
    return Document(written.text, headings=written.headings, warnings=() if bounded is source else (CUT_WARNING,))
