"""The arguments of the calls that read pages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from internet_search.config.headers import HEADERS, NO_HEADERS, Headers
from internet_search.config.validation import Argument, read_arguments
from internet_search.config.values import Choice, Flag, Integer, IntegerOrAll, ListOf, Text, Words
from internet_search.core.urls import origin_of, page_named, site_of
from internet_search.core.wire import HTML_TYPES
from internet_search.errors import ValidationError

VIEWS = ("main", "full", "raw", "outline", "section", "links", "image")
FORMATS = ("markdown", "text")
MAX_URLS = 10
# A URL that is text but cannot be fetched is the page's failure, `invalid_url`, rather than a bad argument.
_URL = Text("an http or https URL", str)

URL = Argument("url", _URL, required=True)
_PAGE_QUERY = Argument("query", Words(500))
_FORMAT = Argument("format", Choice(FORMATS), "markdown")
_RENDER = Argument("render", Choice(("auto", "always", "never")), "auto")
_READING_ARGUMENTS = (
    _PAGE_QUERY,
    Argument("find", Words(500)),
    Argument("view", Choice(VIEWS), "main"),
    Argument("max_chars", Integer(100, 50_000), 8000),
    Argument("start_index", Integer(0), 0),
    _FORMAT,
)

# What a model may pass to a tool.
PAGE_TOOL_ARGUMENTS = (URL, *_READING_ARGUMENTS, Argument("refresh", Flag(), False), _RENDER)
# A comma may be part of a URL, so it divides only before white space or the next URL.
_URLS = ListOf(_URL, longest=MAX_URLS, least=1, separator=r"(?i),?\s+|,(?=https?://|$)", keeps_blanks=True)
PAGES_TOOL_ARGUMENTS = (
    Argument("urls", _URLS, required=True),
    _PAGE_QUERY,
    Argument("max_chars", Integer(100, 50_000), 4000),
    _FORMAT,
    _RENDER,
)


def _with_whole_texts(arguments: tuple[Argument, ...]) -> tuple[Argument, ...]:
    return tuple(
        replace(each, kind=IntegerOrAll(100, 50_000)) if each.name == "max_chars" else each for each in arguments
    )


# What a script or the command may pass.
HEADERS_ARGUMENT = Argument("headers", HEADERS, NO_HEADERS)
PAGE_ARGUMENTS = (*_with_whole_texts(PAGE_TOOL_ARGUMENTS), HEADERS_ARGUMENT)
PAGES_ARGUMENTS = (
    Argument("urls", replace(_URLS, longest=None), required=True),
    *_with_whole_texts(PAGES_TOOL_ARGUMENTS[1:]),
    HEADERS_ARGUMENT,
)
READ_ARGUMENTS = (
    Argument("url", _URL, ""),
    Argument("content_type", Text("a media type such as text/html", str), ""),
    *_with_whole_texts(_READING_ARGUMENTS),
)


@dataclass(frozen=True)
class Target:
    """What to download."""

    url: str
    # For the origin of `url` alone.
    headers: Headers = NO_HEADERS
    refresh: bool = False
    # The call goes on in a text, so a copy that is otherwise not to be reused serves it.
    is_paging: bool = False
    # A crawl's check of each URL before it is requested. It raises one of our errors to forbid the request.
    check_hop: Callable[[str], None] | None = None
    # Hides the secrets of the private page that linked here. This page is then private too, whatever its origin.
    mask: Callable[[str], str] | None = None
    # A crawl's headers for a conditional request for a URL. A page that has not changed fails with the status 304.
    conditions_for: Callable[[str], Mapping[str, str]] | None = None

    @property
    def fragment(self) -> str:
        return self.url.partition("#")[2]

    @property
    def route(self) -> str:
        """The fragment, if it names a page of an application rather than a place."""
        return self.fragment if self.fragment.startswith(("/", "!")) else ""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a body, and for a long PDF how far."""

    # An outline and a section are cut from the main view.
    view: str = "main"
    format: str = "markdown"
    render: str = "auto"
    with_links: bool = False
    # None for the whole text.
    chars: int | None = None
    # The one page of a PDF that is wanted, as text or as a picture.
    page: int | None = None
    # The bookmarks of a long PDF are then enough.
    is_for_outline: bool = False

    def insists_on_browser(self, media_type: str | None) -> bool:
        """Whether a page goes to the browser even though it can be read without one."""
        return self.render == "always" and self.view != "image" and media_type in HTML_TYPES


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What to cut from a document."""

    view: str = "main"
    query: str | None = None
    find: str | None = None
    fragment: str = ""
    start_index: int = 0
    max_chars: int


class PageRequest(NamedTuple):
    target: Target
    reading: Reading
    selection: Selection

    @property
    def host(self) -> str:
        return site_of(self.target.url)


def page_request(**given: object) -> PageRequest:
    return _divided(**read_arguments(PAGE_ARGUMENTS, given))


def page_requests(**given: object) -> list[PageRequest]:
    values = read_arguments(PAGES_ARGUMENTS, given)
    urls = values.pop("urls")
    if values["headers"] and len(set(filter(None, map(origin_of, urls)))) > 1:
        raise ValidationError(
            "headers go to one origin only, but these URLs have several. Make a call for each origin, or set "
            "INTERNET_SEARCH_FETCH_HEADERS."
        )
    return [_divided(url, **values) for url in urls]


def read_request(**given: object) -> tuple[PageRequest, str]:
    """The request, and the content type that the caller named."""
    values = read_arguments(READ_ARGUMENTS, given)
    content_type = values.pop("content_type")
    return _divided(**values), content_type


def _divided(
    url: str, format: str, render: str = "auto", headers: Headers = NO_HEADERS, refresh: bool = False, **cut: Any
) -> PageRequest:
    selection = Selection(fragment=url.partition("#")[2], **cut)
    view = selection.view
    ways = {"query": selection.query, "find": selection.find, f'view="{view}"': view in ("outline", "section", "image")}
    if len(chosen := [name for name, value in ways.items() if value]) > 1:
        raise ValidationError(
            f'Give only one of query, find and view="outline", "section" or "image"; got {" and ".join(chosen)}.'
        )
    page = page_named(selection.fragment) if view in ("section", "image") else None
    # A PDF has no sections but its pages, so for any other its beginning is enough.
    needs_all = (page or 0) > 0 if view == "section" else bool(chosen)
    reading = Reading(
        view="main" if view in ("outline", "section") else view,
        format=format,
        render=render,
        chars=None if needs_all else selection.start_index + selection.max_chars,
        page=page,
        is_for_outline=view == "outline",
    )
    return PageRequest(Target(url, headers, refresh, is_paging=selection.start_index > 0), reading, selection)
