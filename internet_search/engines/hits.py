"""A hit is one result, in the shape that all engines share. `make_hit` cleans whatever an engine sent."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from internet_search.core.dates import iso_moment
from internet_search.core.text import one_line, printable
from internet_search.core.urls import host_of, is_web_url
from internet_search.errors import ParseError

SNIPPET_CHARS = 500
_TITLE_CHARS = 300
_MAX_AUTHORS = 20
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
    duration: int | None = None
    authors: Sequence[str] = ()
    doi: str | None = None
    pdf_url: str | None = None
    citations: int | None = None
    score: int | None = None
    replies: int | None = None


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
    duration: object = None,
    authors: Iterable[object] = (),
    doi: object = None,
    pdf_url: object = None,
    citations: object = None,
    score: object = None,
    replies: object = None,
) -> Hit | None:
    """Returns `None` if `url` is not an http or https URL. Any other value that makes no sense is left out."""
    if not (page_url := _web_url(url)):
        return None
    return Hit(
        title=_line(title, _TITLE_CHARS) or host_of(page_url),
        url=page_url,
        snippet=_line(snippet, SNIPPET_CHARS),
        date=iso_moment(date),
        source=_line(source, _TITLE_CHARS) or host_of(page_url).removeprefix("www."),
        thumbnail=_web_url(thumbnail),
        picture=_web_url(picture),
        width=_pixels(size[0]),
        height=_pixels(size[1]),
        duration=duration_seconds(duration),
        authors=_authors(authors),
        doi=_doi(doi),
        pdf_url=_web_url(pdf_url),
        citations=_whole_number(citations),
        score=_whole_number(score),
        replies=_whole_number(replies),
    )


def usable(candidates: Iterable[Hit | None], search_type: str = "text") -> list[Hit]:
    """Drops the entries that cannot be used. If that is all of them, the engine has changed its format."""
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


def duration_seconds(value: object) -> int | None:
    """Reads a number of seconds, `4:01` or `4:01:40`."""
    clock = re.fullmatch(r"([0-9]{1,6}(?::[0-9]{1,2}){0,2})(?:\.[0-9]+)?", str(value).strip())
    parts = reversed(clock[1].split(":")) if clock else ()
    return sum(int(part) * 60**place for place, part in enumerate(parts)) or None


def _whole_number(value: object) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**12 else None


def _authors(values: Iterable[object]) -> tuple[str, ...]:
    names = [name for value in values if (name := _line(value, 100))]
    return tuple(names) if len(names) <= _MAX_AUTHORS else (*names[:_MAX_AUTHORS], "et al.")


def _doi(value: object) -> str | None:
    doi = re.search(r"10\.\d{4,9}/\S+", _line(value, _TITLE_CHARS))
    return doi[0] if doi else None
