"""RSS and Atom as a list of entries."""

from internet_search.pages.document import Document, Source
from internet_search.pages.plaintext import read_text


def read_feed(source: Source, *, view: str, format: str) -> Document:
    return read_text(source)
