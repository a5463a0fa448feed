"""What callers get back. Attributes, subscripts and `to_dict()` give the same values."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from internet_search.core.text import encodable
from internet_search.errors import InternetSearchError


class _Keys(list[str]):
    """A list that also has the one set operation which `csv.DictWriter` applies to a row's keys."""

    def __sub__(self, others: Iterable[str]) -> set[str]:
        return set(self).difference(others)


@dataclass(frozen=True, kw_only=True)
class _Record:
    def keys(self) -> list[str]:
        return _Keys(self._key_names())

    def values(self) -> list[Any]:
        return [self[key] for key in self]

    def items(self) -> list[tuple[str, Any]]:
        return [(key, self[key]) for key in self]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        values = {key: getattr(self, key) for key in self._key_names()}
        return values | {key: list(map(_plain, value)) for key, value in values.items() if type(value) is list}

    def __iter__(self) -> Iterator[str]:
        return iter(self._key_names())

    def __len__(self) -> int:
        return len(self._key_names())

    def __getitem__(self, key: str) -> Any:
        if key not in self.__dataclass_fields__:
            raise KeyError(key)
        return getattr(self, key)

    def _key_names(self) -> list[str]:
        return list(self.__dataclass_fields__)


# Without this, `pandas.DataFrame.from_records` would iterate over a record and take its keys for its values.
Mapping.register(_Record)


def _plain(value: Any) -> Any:
    return value.to_dict() if isinstance(value, _Record) else value


@dataclass(frozen=True, kw_only=True)
class _Result(_Record):
    rank: int
    title: str
    url: str
    content: str | None = None
    content_truncated: bool | None = None
    content_error: str | None = None

    def _key_names(self) -> list[str]:
        content_keys = ["content", "content_truncated", "content_error"]
        own_keys = [key for key in self.__dataclass_fields__ if key not in content_keys]
        was_read = self.content is not None or self.content_error is not None
        return own_keys + content_keys if was_read else own_keys


@dataclass(frozen=True, kw_only=True)
class SearchResult(_Result):
    """A web page. `date` is ISO 8601 with an offset. The `content` attributes are `None` unless the page was read."""

    snippet: str = ""
    date: str | None = None


@dataclass(frozen=True, kw_only=True)
class NewsResult(SearchResult):
    """An article. `source` is the publisher."""

    source: str | None = None
    image: str | None = None


@dataclass(frozen=True, kw_only=True)
class VideoResult(SearchResult):
    """A video. `duration` is in seconds, and `source` is the site that hosts it."""

    duration: int | None = None
    source: str | None = None
    thumbnail_url: str | None = None


@dataclass(frozen=True, kw_only=True)
class PaperResult(SearchResult):
    """A scholarly paper. `snippet` is from its abstract, and `doi` has the form `10.1000/xyz`."""

    authors: list[str] | None = None
    doi: str | None = None
    pdf_url: str | None = None
    citations: int | None = None


@dataclass(frozen=True, kw_only=True)
class DiscussionResult(SearchResult):
    """A question, an issue or a story. `source` is the site, and `score` its votes, reactions or points."""

    source: str | None = None
    score: int | None = None
    replies: int | None = None


@dataclass(frozen=True, kw_only=True)
class ImageResult(_Result):
    """A picture at `source_url`, shown on the page at `url`."""

    source_url: str
    thumbnail_url: str | None = None
    width: int | None = None
    height: int | None = None
    source: str | None = None


@dataclass(frozen=True, kw_only=True)
class _Response(_Record):
    def raise_for_error(self) -> Self:
        """Raise `InternetSearchError` if the call failed; otherwise return this response."""
        if self["error"] is None:
            return self
        raise InternetSearchError(
            self["error"],
            error_type=self["error_type"],
            status_code=self.get("status_code"),
            retry_after=self["retry_after"],
        )


def error_fields(error: InternetSearchError) -> dict[str, Any]:
    """How a failure shows in a response."""
    retry_after = None if error.retry_after is None else max(1, math.ceil(error.retry_after))
    return {"error": encodable(str(error)), "error_type": error.error_type, "retry_after": retry_after}


@dataclass(frozen=True, kw_only=True)
class SearchResponse(_Response):
    """The outcome of a search. It echoes the arguments as they were understood."""

    query: str
    # The class of the results follows `search_type`; a union would make every caller narrow it.
    results: list[Any] = field(default_factory=list)
    count: int = 0
    error: str | None = None
    error_type: str | None = None
    timestamp: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    truncated: bool = False
    search_type: str = "text"
    region: str = "wt-wt"
    time_filter: str | None = None
    safesearch: str = "moderate"
    offset: int = 0
    cached: bool = False
    provider: str | None = None
    engines_tried: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    retry_after: int | None = None


@dataclass(frozen=True, kw_only=True)
class PageContent(_Response):
    """The outcome of reading a page. On failure `text` is empty."""

    url: str
    final_url: str | None = None
    title: str = ""
    author: str | None = None
    published: str | None = None
    language: str | None = None
    text: str = ""
    status_code: int | None = None
    content_type: str | None = None
    truncated: bool = False
    total_chars: int | None = None
    next_start_index: int | None = None
    matches: int | None = None
    cached: bool = False
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    error_type: str | None = None
    retry_after: int | None = None
    # PNG or JPEG data, in the image view. It is no key, since JSON cannot hold it.
    image: bytes | None = field(default=None, repr=False)

    def _key_names(self) -> list[str]:
        return [key for key in self.__dataclass_fields__ if key != "image"]


@dataclass(frozen=True, kw_only=True)
class Passage(_Record):
    """A page's own words. `start_index` is their place in its Markdown main view, and `link` can be cited."""

    text: str
    section: str
    start_index: int
    link: str


@dataclass(frozen=True, kw_only=True)
class ResearchSource(_Record):
    """A page, and those of its passages that best answer the question."""

    url: str
    title: str = ""
    published: str | None = None
    passages: list[Passage] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ResearchResponse(_Response):
    """The outcome of `research`. The best source comes first."""

    question: str
    sources: list[ResearchSource] = field(default_factory=list)
    pages_read: int = 0
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    error_type: str | None = None
    retry_after: int | None = None
