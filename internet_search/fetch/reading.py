"""A page as far as it has been read, and the response made from it."""

import json
from dataclasses import dataclass, replace
from typing import Self

from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Anchor, Document, Excerpt, Heading
from internet_search.core.text import encodable, one_line
from internet_search.core.urls import MAX_URL_CHARS, without_credentials
from internet_search.errors import InternetSearchError
from internet_search.models import PageContent, error_fields


@dataclass(frozen=True, kw_only=True)
class Reading:
    document: Document = Document("")  # noqa: RUF009
    final_url: str | None = None
    status_code: int | None = None
    content_type: str | None = None
    downloaded_at: float = 0.0
    cached: bool = False
    error: InternetSearchError | None = None

    def to_bytes(self) -> bytes:
        """A line of JSON, then the text as it is: a hit should not pay for unescaping megabytes."""
        details = vars(self.document) | {"text": ""}
        head = json.dumps([details, self.final_url, self.status_code, self.content_type, self.downloaded_at])
        return b"%b\n%b" % (head.encode(), self.document.text.encode(errors="replace"))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        end = data.index(b"\n")
        details, final_url, status_code, content_type, downloaded_at = json.loads(data[:end])
        document = replace(
            Document(**details),
            text=str(memoryview(data)[end + 1 :], "utf-8"),
            headings=tuple(Heading(*heading) for heading in details["headings"]),
            anchors=tuple(Anchor(*anchor) for anchor in details["anchors"]),
            warnings=tuple(details["warnings"]),
        )
        return cls(
            document=document,
            final_url=final_url,
            status_code=status_code,
            content_type=content_type,
            downloaded_at=downloaded_at,
            cached=True,
        )

    def is_enough_for(self, request: PageRequest) -> bool:
        wanted = wanted_chars(request)
        return self.document.resume_at is None or (wanted is not None and len(self.document.text) > wanted)

    def response(self, request: PageRequest, excerpt: Excerpt | None = None) -> PageContent:
        url = without_credentials(request.url) if len(request.url) <= MAX_URL_CHARS else one_line(request.url, 100)
        page = PageContent(
            url=url, final_url=self.final_url, status_code=self.status_code, content_type=self.content_type
        )
        if self.error:
            return replace(page, **error_fields(self.error))
        document, excerpt = self.document, excerpt or Excerpt("", truncated=False)
        warnings = [*document.warnings, *excerpt.warnings]
        if not self.is_enough_for(request):
            warnings.append(f"Time ran out after page {document.resume_at} of this PDF. Ask again to read further.")
        return replace(
            page,
            title=encodable(document.title),
            author=document.author and encodable(document.author),
            published=document.published,
            language=document.language,
            text=encodable(excerpt.text),
            truncated=excerpt.truncated or document.resume_at is not None,
            total_chars=len(document.text) if document.resume_at is None else None,
            next_start_index=excerpt.next_start_index,
            matches=excerpt.matches,
            cached=self.cached,
            warnings=warnings,
        )


def wanted_chars(request: PageRequest) -> int | None:
    """How much of the text the request needs; `None` for all of it."""
    needs_all = request.query or request.find or request.view == "outline"
    return None if needs_all else request.start_index + request.max_chars
