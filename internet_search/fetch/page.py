"""A page as far as it has been read, and the response that is made from it."""

import json
from dataclasses import dataclass
from typing import Any, Self

from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Document, Excerpt
from internet_search.core.text import encodable, one_line
from internet_search.core.urls import MAX_URL_CHARS, without_credentials
from internet_search.core.wire import HTML_TYPES
from internet_search.errors import InternetSearchError
from internet_search.fetch.excerpts import has_section
from internet_search.models import PageContent, error_fields


@dataclass(frozen=True, kw_only=True)
class FetchedPage:
    document: Document = Document("")  # noqa: RUF009
    final_url: str | None = None
    status_code: int | None = None
    content_type: str | None = None
    cached: bool = False
    image: bytes | None = None
    # The links view of the same download, for a request `with_links`.
    links: Document | None = None
    # Warnings about this download rather than about the text. They are not cached.
    warnings: tuple[str, ...] = ()
    error: InternetSearchError | None = None
    # Set if the outcome may depend on the URL's fragment, as it does in a browser. It is not cached.
    only_for_fragment: str | None = None

    def to_bytes(self) -> bytes:
        head = json.dumps([self.final_url, self.status_code, self.content_type])
        return b"%b\n%b" % (head.encode(), self.document.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        end = data.index(b"\n")
        final_url, status_code, content_type = json.loads(data[:end])
        document = Document.from_bytes(data, end + 1)
        return cls(
            document=document, final_url=final_url, status_code=status_code, content_type=content_type, cached=True
        )

    def is_enough_for(self, request: PageRequest) -> bool:
        """False for a PDF that has not been read as far as the request needs."""
        if self.document.resume_at is None:
            return True
        if (section := wanted_section(request)) is not None:
            return has_section(self.document, section)
        wanted = wanted_chars(request)
        return wanted is not None and len(self.document.text) > wanted

    def response(self, request: PageRequest, excerpt: Excerpt | None = None) -> PageContent:
        url = without_credentials(request.url) if len(request.url) <= MAX_URL_CHARS else one_line(request.url, 100)
        source: dict[str, Any] = {
            "url": url,
            "final_url": self.final_url,
            "status_code": self.status_code,
            "content_type": self.content_type,
        }
        if self.error:
            return PageContent(**source | error_fields(self.error))
        document, excerpt = self.document, excerpt or Excerpt("", truncated=False)
        warnings = [*self.warnings, *document.warnings, *excerpt.warnings]
        if not self.is_enough_for(request):
            warnings.append(f"Time ran out after page {document.resume_at} of this PDF. Ask again to read further.")
        return PageContent(
            **source,
            title=encodable(document.title),
            author=document.author and encodable(document.author),
            published=document.published,
            language=document.language,
            text=encodable(excerpt.text),
            truncated=excerpt.truncated or not self.is_enough_for(request),
            total_chars=len(document.text) if document.resume_at is None else None,
            next_start_index=excerpt.next_start_index,
            matches=excerpt.matches,
            cached=self.cached,
            image=self.image,
            warnings=[encodable(warning) for warning in warnings],
        )


def reader_view(request: PageRequest) -> str:
    """The view that the reader must give. An outline and a section are cut from the main view."""
    return "main" if request.view in ("outline", "section") else request.view


def asks_for_rendering(request: PageRequest, media_type: str | None) -> bool:
    """Whether a page goes to the browser even though it can be read without one."""
    return request.render == "always" and request.view != "image" and media_type in HTML_TYPES


def wanted_chars(request: PageRequest) -> int | None:
    """How much of the text the request needs; `None` for all of it, or for all up to its section."""
    needs_all = request.query or request.find or request.view in ("outline", "section")
    return None if needs_all else request.start_index + request.max_chars


def wanted_section(request: PageRequest) -> str | None:
    return request.fragment if request.view == "section" else None
