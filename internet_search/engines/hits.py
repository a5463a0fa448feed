"""One result in a shape common to all engines, made from whatever an engine sent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from internet_search.core.text import one_line, printable
from internet_search.core.urls import host_of, is_web_url
from internet_search.errors import ParseError

_TITLE_CHARS = 300
_SNIPPET_CHARS = 500
# Bing brackets the query's words with these private-use characters, and they leak through SearXNG.
_HIGHLIGHTS = re.compile("[\ue000\ue001]")


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str = ""
    date: str | None = None
    source: str | None = None
    thumbnail: str | None = None
    picture: str | None = None
    width: int | None = None
    height: int | None = None


def make_hit(
    title: object,
    url: object,
    snippet: object = None,
    *,
    date: object = None,
    source: object = None,
    thumbnail: object = None,
    picture: object = None,
    size: tuple[object, object] = (None, None),
) -> Hit | None:
    """`None` if there is no http or https URL to give."""
    if not (page_url := _web_url(url)):
        return None
    return Hit(
        title=_line(title, _TITLE_CHARS) or host_of(page_url),
        url=page_url,
        snippet=_line(snippet, _SNIPPET_CHARS),
        date=_iso_date(date),
        source=_line(source, _TITLE_CHARS) or host_of(page_url).removeprefix("www."),
        thumbnail=_web_url(thumbnail),
        picture=_web_url(picture),
        width=_pixels(size[0]),
        height=_pixels(size[1]),
    )


def usable(candidates: Iterable[Hit | None], search_type: str = "text") -> list[Hit]:
    """Entries of which none can be used mean a changed format, never an empty search."""
    entries = list(candidates)
    hits = [hit for hit in entries if hit and (hit.picture or search_type != "images")]
    if entries and not hits:
        raise unreadable()
    return hits


def unreadable() -> ParseError:
    return ParseError("Its reply could not be understood. `internet-search doctor` can save it for a report.")


def size_in(text: object) -> tuple[object, object]:
    match = re.search(r"(\d+)\s*[x\u00d7]\s*(\d+)", text[:50]) if isinstance(text, str) else None
    return (match[1], match[2]) if match else (None, None)


def _line(value: object, limit: int) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return one_line(_HIGHLIGHTS.sub("", str(value)), limit)


def _web_url(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    url = re.sub(r"[\t\r\n]", "", printable(value)).strip().replace(" ", "%20")
    # Browsers read a backslash before the query as a slash, and so may see another host than urlsplit does.
    url = re.sub(r"^[^?#]*", lambda place: place[0].replace("\\", "/"), url)
    url = f"https:{url}" if url.startswith("//") else url
    return url if is_web_url(url) else None


def _pixels(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[1-9][0-9]{0,5}", str(value)) else None


def _iso_date(value: object) -> str | None:
    """From Unix seconds, ISO 8601 or RFC 822. A time without a zone is taken as UTC."""
    try:
        if not value or isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        if not isinstance(value, str) or re.fullmatch(r"\d{9,10}", value):
            date = datetime.fromtimestamp(float(value), UTC)
        else:
            date = datetime.fromisoformat(value) if value[:4].isdigit() else parsedate_to_datetime(value)
    except (ValueError, OverflowError, OSError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC, microsecond=0).isoformat()
