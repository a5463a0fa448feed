"""Reads text that is returned unchanged: JSON, CSV, XML, source code, Markdown and the raw view of any page."""

from urllib.parse import urlsplit

from internet_search.core.document import Document, Source
from internet_search.core.text import encodable
from internet_search.errors import UnsupportedContentError
from internet_search.readers.decoding import decode_with_warnings
from internet_search.readers.headings import front_matter_title, heading_anchors, markdown_headings
from internet_search.readers.links import link_list, links_in_markdown, links_in_text
from internet_search.readers.loose_xml import unescaped
from internet_search.readers.media import is_binary

_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
MARKDOWN_NAMES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", "/llms.txt", "/llms-full.txt")


def read_text(source: Source) -> Document:
    text, warnings = _decoded(source)
    if not text:
        return Document("", warnings=("This file is empty.",))
    if not _is_markdown(source):
        return Document(text, warnings=warnings)
    headings = markdown_headings(text)
    title = front_matter_title(text) or next((heading.title for heading in headings if heading.level == 1), "")
    return Document(text, title=title, headings=headings, anchors=heading_anchors(text, headings), warnings=warnings)


def read_text_links(source: Source) -> Document:
    document = read_text(source)
    text = document.text
    if _is_markdown(source):
        return link_list(links_in_markdown(text), source.url, title=document.title)
    if text.lstrip().startswith("<"):
        text = unescaped(text)
    # JSON may escape the slashes of an address, and its ampersands.
    return link_list(links_in_text(text.replace("\\/", "/").replace("\\u0026", "&")), source.url)


def text_of(source: Source) -> str:
    return _decoded(source)[0]


def _decoded(source: Source) -> tuple[str, tuple[str, ...]]:
    text, warnings = decode_with_warnings(source)
    if is_binary(text):
        raise UnsupportedContentError("This is binary data, which has no text to read. Try another source.")
    return encodable(text), warnings


def _is_markdown(source: Source) -> bool:
    # Code hosts serve every file as text/plain, so only the file's name shows that it is Markdown.
    named = urlsplit(source.url).path.lower().endswith(MARKDOWN_NAMES) and "html" not in source.media_type
    return named or source.media_type in _MARKDOWN_TYPES
