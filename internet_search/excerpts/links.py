"""Reads a list of links, one `- [text](url)` a line, as the words that say where each one leads."""

import re
from urllib.parse import unquote

from internet_search.core.markdown import ESCAPE

_LINK = re.compile(r"- \[((?:\\.|[^\]\\])*+)\]\(<?(.*?)>?\)")
_ORIGIN = re.compile(r"^\w+://[^/]*")
_PAGE_ENDING = re.compile(r"\.(?:html?|php|aspx?)\b")
_PUNCTUATION = re.compile(r"[\W_]+")
_MAX_LINE_CHARS = 600


def link_words(line: str) -> str:
    """The link's text, and the words of its address. A sitemap gives nothing but the address."""
    link = _LINK.fullmatch(line)
    if not link:
        return line[:_MAX_LINE_CHARS]
    text, url = ESCAPE.sub(r"\1", link[1]), link[2]
    address = _PUNCTUATION.sub(" ", _PAGE_ENDING.sub("", unquote(_ORIGIN.sub("", url)))).strip()
    return (address if text == url else f"{text} {address}")[:_MAX_LINE_CHARS]
