"""HTTP requests and replies as plain values, so that code which builds and reads them needs no network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any

_LONGEST_RETRY_AFTER = 24 * 3600.0


@dataclass(frozen=True)
class Request:
    """A GET, or a POST if it has a `form` or `json`."""

    url: str
    params: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    form: Mapping[str, str] | None = None
    json: Mapping[str, Any] | None = None

    @property
    def method(self) -> str:
        return "GET" if self.form is None and self.json is None else "POST"


@dataclass(frozen=True)
class Reply:
    """`url` holds no credentials, and header names are lower case."""

    url: str
    status: int
    body: bytes = field(default=b"", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict)
    # Whether the byte cap ended the body; and whether its reader did, having no use for more.
    cut: bool = False
    abridged: bool = False
    received_at: float = 0.0
    cached: bool = False
    cache_key: str = ""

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
