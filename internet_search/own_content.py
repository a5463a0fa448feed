"""Reads content that the caller already has. No request is made, and nothing is cached."""

import mimetypes
import os
import re
from collections.abc import Iterator
from pathlib import Path

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest, Reading
from internet_search.config.settings import PREFIX
from internet_search.core.body import Body
from internet_search.core.document import Document
from internet_search.core.text import encodable
from internet_search.core.urls import is_web_url, without_credentials
from internet_search.core.wire import Reply, media_type_of
from internet_search.errors import UnsupportedContentError, ValidationError
from internet_search.fetch.answer import answer
from internet_search.fetch.page import FetchedPage
from internet_search.models import PageContent
from internet_search.telemetry.faults import as_our_error
from internet_search.work.processor import Processor

Content = bytes | bytearray | memoryview | str | os.PathLike[str]

_OFFICE, _OPEN = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"
# Those that Python's table lacks in some versions.
_MORE_TYPES = {
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".xhtml": "application/xhtml+xml",
    ".rss": "application/rss+xml",
    ".atom": "application/atom+xml",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".odt": f"{_OPEN}.text",
    ".ods": f"{_OPEN}.spreadsheet",
    ".odp": f"{_OPEN}.presentation",
    ".rtf": "application/rtf",
    ".epub": "application/epub+zip",
    ".webp": "image/webp",
}
_URL_OR_FILE_NAME = re.compile(
    r"\s*+(?:https?://\S{1,2000}|[^<>\n]{1,500}\.(?:x?html?|pdf|docx?|xls[xm]?|pptx?|od[tsp]|rtf|epub|ipynb|md|txt|csv"
    r"|json|xml|png|jpe?g))\s*+",
    re.IGNORECASE,
)
_RELATIVE_LINK = re.compile(rb"""<a\s[^<>]{0,300}?href\s*+=\s*+["']?+(?![a-z]++:|[#"'])""", re.IGNORECASE)
_RELATIVE_MARKDOWN_LINK = re.compile(rb"\]\((?![a-z]++:|#)", re.IGNORECASE)
_BASE = re.compile(rb"<base\s[^<>]{0,300}?https?://", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)


def read_content(
    source: Content, content_type: str, request: PageRequest, processor: Processor, deadline: Deadline, max_bytes: int
) -> PageContent:
    url = without_credentials(request.target.url).partition("#")[0]
    if url and not is_web_url(url):
        raise ValidationError("url must be an http or https URL, which is the base for links, or only a #fragment.")
    data, content_type = _bytes_of(source, _media_type_named(content_type), max_bytes + 1)

    def read(reading: Reading) -> FetchedPage:
        try:
            if len(data) > max_bytes:
                raise UnsupportedContentError(
                    f"The content has more than {max_bytes} bytes. Raise {PREFIX}FETCH_MAX_BYTES."
                )
            reply = Reply(url, 200, Body(data), {"content-type": content_type})
            document, _, image = processor.read(reply, reading, None, deadline)
        except Exception as error:  # noqa: BLE001
            return FetchedPage(error=as_our_error(error))
        warnings = tuple(_warnings(source, data, reply.media_type, request, document))
        return FetchedPage(document=document, content_type=reply.media_type or None, image=image, warnings=warnings)

    return answer(request, read(request.reading), read, processor, deadline)


def _warnings(source: Content, data: bytes, media_type: str, request: PageRequest, document: Document) -> Iterator[str]:
    """Says where the result is probably not what the caller meant, and which argument would change that."""
    if document.redirect:
        yield f"The page redirects to {document.redirect}, which was not fetched."
    if isinstance(source, str) and _URL_OR_FILE_NAME.fullmatch(source):
        yield "The string was read as the content itself. Give a Path to read a file, or use fetch_page for a URL."
    if not request.target.url.partition("#")[0] and _loses_links(data, media_type, request, document):
        yield "Relative links were left out, because they have no base. Give the content's address as url."
    needs_headings = request.selection.view in ("outline", "section") and not document.headings
    if needs_headings and not media_type and _MARKDOWN_HEADING.search(document.text):
        yield 'If this is Markdown, give content_type="markdown" to have its headings found.'


def _loses_links(data: bytes, media_type: str, request: PageRequest, document: Document) -> bool:
    view, is_markdown = request.selection.view, request.reading.format == "markdown"
    if "markdown" in media_type:
        return view == "links" and bool(_RELATIVE_MARKDOWN_LINK.search(data) or _RELATIVE_LINK.search(data))
    shows_links = view == "links" or (view not in ("raw", "outline") and is_markdown)
    is_unchanged = "href=" in document.text
    return shows_links and not is_unchanged and bool(_RELATIVE_LINK.search(data)) and not _BASE.search(data)


def _media_type_named(content_type: str) -> str:
    """People also name a format by its suffix, as in "html" or ".md"."""
    if not content_type or "/" in content_type:
        return content_type
    name, separator, parameters = content_type.partition(";")
    suffix = name.strip().lstrip(".").lower()
    if not (media_type := _type_by_name("file.txt" if suffix == "text" else f"file.{suffix}")):
        raise ValidationError("content_type must be a media type such as text/html, or a suffix such as html or md.")
    return media_type + separator + parameters


def _bytes_of(source: Content, content_type: str, limit: int) -> tuple[bytes, str]:
    if isinstance(source, str):
        # The text is decoded already, so any charset that it or the caller names no longer holds.
        return encodable(source).encode(), f"{media_type_of(content_type)}; charset=utf-8"
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), content_type
    if not isinstance(source, os.PathLike):
        raise ValidationError(f"source must be bytes, a str or a Path; got a value of type {type(source).__name__}.")
    try:
        with Path(source).open("rb") as file:
            return file.read(limit), content_type or _type_by_name(Path(source).name)
    except (OSError, ValueError) as error:
        raise ValidationError(f"source must be a file that can be read: {error}.") from None


def _type_by_name(name: str) -> str:
    """By Python's own table, since a system's may differ: Windows often calls `.ts` a video."""
    types = mimetypes.MimeTypes()
    for suffix, media_type in _MORE_TYPES.items():
        types.add_type(media_type, suffix)
    return types.guess_type(name.lower())[0] or ""
