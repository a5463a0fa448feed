"""Reads content that the caller already has. No request is made, and nothing is cached."""

import mimetypes
import os
from functools import partial
from pathlib import Path

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import PREFIX
from internet_search.core.body import Body
from internet_search.core.text import encodable
from internet_search.core.urls import is_web_url, without_credentials
from internet_search.core.wire import Reply, media_type_of
from internet_search.errors import UnsupportedContentError, ValidationError
from internet_search.fetch.answer import answer
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.processor import Processor
from internet_search.models import PageContent

Content = bytes | bytearray | memoryview | str | os.PathLike[str]


def read_content(
    source: Content, content_type: str, request: PageRequest, processor: Processor, deadline: Deadline, max_bytes: int
) -> PageContent:
    url = without_credentials(request.url).partition("#")[0]
    if url and not is_web_url(url):
        raise ValidationError("url must be an http or https URL, which is the base for links, or only a #fragment.")
    data, content_type = _bytes_of(source, content_type, max_bytes + 1)

    def read(request: PageRequest) -> FetchedPage:
        if len(data) > max_bytes:
            raise UnsupportedContentError(
                f"The content has more than {max_bytes} bytes. Raise {PREFIX}FETCH_MAX_BYTES."
            )
        reply = Reply(url, 200, Body(data), {"content-type": content_type})
        document, _, image = processor.read(reply, request, None, deadline)
        warnings = (f"The page redirects to {document.redirect}, which was not fetched.",) if document.redirect else ()
        return FetchedPage(document=document, content_type=reply.media_type or None, image=image, warnings=warnings)

    return answer(request, partial(read, request), read, processor, deadline)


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
            return file.read(limit), content_type or _type_by_name(Path(source))
    except (OSError, ValueError) as error:
        raise ValidationError(f"source must be a file that can be read: {error}.") from None


def _type_by_name(path: Path) -> str:
    """Not every system knows Markdown's suffix, and a README that begins with a tag would then be read as HTML."""
    return "text/markdown" if path.suffix.lower() in (".md", ".markdown") else mimetypes.guess_type(path)[0] or ""
