"""The links of a page that was read, each with the words that say where it leads."""

import re
from collections.abc import Iterator

from internet_search.core.document import Document
from internet_search.core.markdown import ESCAPE
from internet_search.readers.links import Link, links_in_markdown
from internet_search.research.pages import Page

_LISTED_LINK = re.compile(r"^- \[((?:\\.|[^\]\\])*+)\]\((.*)\)$", re.MULTILINE)


def listed_links(view: Document) -> Iterator[Link]:
    """The entries of a links view. It names a link without text by its address, which is no text."""
    for label, url in _LISTED_LINK.findall(view.text):
        text = ESCAPE.sub(r"\1", label)
        yield Link("" if text == url else text, url)


def links_of(page: Page) -> list[Link]:
    return [*links_in_markdown(page.document.text), *(listed_links(page.links) if page.links else ())]
