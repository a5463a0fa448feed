"""A page as far as it has been read, or the reason why it could not be."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from internet_search.config.page_arguments import Reading
from internet_search.core.document import Document
from internet_search.errors import InternetSearchError

_STORED = (
    "final_url",
    "status_code",
    "content_type",
    "is_private",
    "may_be_stored",
    "is_cut_short",
    "version",
    "conditions",
)


@dataclass(frozen=True, kw_only=True)
class FetchedPage:
    document: Document = Document("")  # noqa: RUF009
    final_url: str | None = None
    status_code: int | None = None
    content_type: str | None = None
    is_private: bool = False
    # False if the page is private, or its site forbids storing it.
    may_be_stored: bool = True
    # The deadline ended the reading, which cannot be resumed.
    is_cut_short: bool = False
    # The body's digest and the text's. Bodies also differ in what is not text, and a PDF's text grows as it is read.
    version: str = ""
    # The headers with which to ask whether the page has changed.
    conditions: dict[str, str] = field(default_factory=dict)

    # The rest is about this fetch, and is not cached.
    cached: bool = False
    image: bytes | None = None
    warnings: tuple[str, ...] = ()
    error: InternetSearchError | None = None
    # The failure for which a stale copy stands in.
    hidden_error: InternetSearchError | None = None
    # Hides the secrets in one of the page's URLs.
    shown: Callable[[str], str] = str

    def to_bytes(self) -> bytes:
        return b"%b\n%b" % (json.dumps([getattr(self, name) for name in _STORED]).encode(), self.document.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        end = data.index(b"\n")
        stored = dict(zip(_STORED, json.loads(data[:end]), strict=True))
        return cls(document=Document.from_bytes(data, end + 1), cached=True, **stored)

    def as_private(self) -> Self:
        return replace(self, is_private=True, may_be_stored=False)

    def is_enough_for(self, reading: Reading) -> bool:
        """False for a PDF that has not been read far enough, and for a page whose links were not gathered."""
        if reading.with_links and self.document.links is None:
            return False
        if self.document.resume_at is None or (reading.is_for_outline and self.document.contents):
            return True
        return reading.chars is not None and len(self.document.text) > reading.chars


def reworded(error: InternetSearchError, message: str) -> InternetSearchError:
    """A copy, since the callers who shared a download also share its error."""
    other = Exception.__new__(type(error), message)
    vars(other).update(vars(error))
    return other
