"""Reads text that is returned unchanged: JSON, CSV, XML, source code, Markdown and the raw view of any page."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from internet_search.core.document import Document, Source
from internet_search.core.text import encodable
from internet_search.errors import UnsupportedContentError
from internet_search.readers.decoding import decode_text
from internet_search.readers.headings import heading_anchors, markdown_headings
from internet_search.readers.links import link_list, links_in_markdown, links_in_text
from internet_search.readers.loose_xml import unescaped
from internet_search.readers.media import is_binary

# A declaration that can be read as ASCII is not in UTF-16, whatever it says.
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{1,80}encoding\s*=\s*["'](?!utf-16)([\w-]{1,40})""", re.IGNORECASE)
_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_MARKDOWN_NAMES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", "/llms.txt", "/llms-full.txt")


def read_text(source: Source) -> Document:
    text = text_of(source)
    if not text:
        return Document("", warnings=("This file is empty.",))
    headings = markdown_headings(text) if _is_markdown(source) else ()
    title = next((heading.title for heading in headings if heading.level == 1), "")
    return Document(text, title=title, headings=headings, anchors=heading_anchors(text, headings))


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
    text = encodable(decode_text(_with_xml_charset(source)))
    if is_binary(text):
        raise UnsupportedContentError("This is binary data, or UTF-16 that is not marked as such. Try another source.")
    return text


def _with_xml_charset(source: Source) -> Source:
    declared = None if source.charset else _XML_ENCODING.match(source.body)
    return replace(source, charset=declared[1].decode()) if declared else source


def _is_markdown(source: Source) -> bool:
    # Code hosts serve every file as text/plain, so only the file's name shows that it is Markdown.
    named = urlsplit(source.url).path.lower().endswith(_MARKDOWN_NAMES) and "html" not in source.media_type
    return named or source.media_type in _MARKDOWN_TYPES
