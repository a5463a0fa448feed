"""HTTP requests and replies as plain values, so that code which builds and reads them needs no network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from email.message import Message
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from internet_search.core.body import Body

if TYPE_CHECKING:
    from http.cookiejar import Cookie

HTML_TYPES = ("text/html", "application/xhtml+xml")
_LONGEST_RETRY_AFTER = 24 * 3600.0


@dataclass(frozen=True)
class Request:
    """A GET, or a POST if it has a `form`, `json` or `data`."""

    url: str
    params: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    form: Mapping[str, str] | None = None
    json: Mapping[str, Any] | None = None
    data: bytes | None = field(default=None, repr=False)
    # Values in the headers that must stay out of the cache, should the site repeat them.
    secrets: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def method(self) -> str:
        return "GET" if self.form is None and self.json is None and self.data is None else "POST"


class Ending(StrEnum):
    """Why a body ends where it does."""

    WHOLE = "whole"
    BYTE_CAP = "byte cap"
    # Its reader has no use for the rest.
    ENOUGH = "enough"
    # The compressed data stops before its end.
    BROKEN = "broken"


@dataclass(frozen=True)
class Reply:
    """`url` holds no credentials, and header names are lower case."""

    url: str
    status: int
    content: Body = field(default_factory=Body, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    ending: Ending = Ending.WHOLE
    received_at: float = 0.0
    # Whether the body comes from the cache, which includes a copy that the site has just confirmed.
    cached: bool = False
    cache_key: str = ""
    # False if the site forbids caching.
    may_be_stored: bool = True
    # Whether only this process may keep it.
    is_private: bool = False
    # What the request carried that must stay out of the cache, should the site repeat it.
    secrets: frozenset[str] = field(default=frozenset(), repr=False)
    cookies: Iterable["Cookie"] = field(default=(), repr=False)
    # The address that sent it, unless it came through a proxy or from the cache.
    peer: str | None = None

    @property
    def body(self) -> bytes:
        return self.content.read()

    @property
    def cut(self) -> bool:
        return self.ending in (Ending.BYTE_CAP, Ending.BROKEN)

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None

    @property
    def media_type(self) -> str:
        return media_type_of(self.headers.get("content-type", ""))

    @property
    def charset(self) -> str | None:
        header = Message()
        header["content-type"] = self.headers.get("content-type", "")
        return header.get_content_charset()

    @property
    def retry_after(self) -> float | None:
        """The seconds that `Retry-After` asks for, whether as a number or as a date."""
        value = self.headers.get("retry-after", "").strip()
        try:
            if value.replace(".", "", 1).isdecimal():
                seconds = float(value)
            else:
                date = parsedate_to_datetime(value)
                seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - self.received_at
        except (ValueError, OverflowError):
            return None
        return min(max(seconds, 0.0), _LONGEST_RETRY_AFTER)


def media_type_of(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()
