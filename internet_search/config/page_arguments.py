"""The arguments of the calls that read pages."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from internet_search.config.headers import HEADERS, NO_HEADERS, Headers
from internet_search.config.validation import Argument, read_arguments
from internet_search.config.values import Choice, Flag, Integer, IntegerOrAll, ListOf, Text, Words
from internet_search.core.urls import origin_of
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
PAGES_TOOL_ARGUMENTS = (
    # A comma may be part of a URL, so it divides only before white space or the next URL.
    Argument(
        "urls",
        ListOf(_URL, longest=MAX_URLS, least=1, separator=r"(?i),?\s+|,(?=https?://|$)", keeps_blanks=True),
        required=True,
    ),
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
PAGES_ARGUMENTS = (*_with_whole_texts(PAGES_TOOL_ARGUMENTS), HEADERS_ARGUMENT)
READ_ARGUMENTS = (
    Argument("url", _URL, ""),
    Argument("content_type", Text("a media type such as text/html", str), ""),
    *_with_whole_texts(_READING_ARGUMENTS),
)


@dataclass(frozen=True, kw_only=True)
class PageRequest:
    url: str
    query: str | None = None
    find: str | None = None
    view: str = "main"
    max_chars: int
    start_index: int = 0
    format: str = "markdown"
    refresh: bool = False
    render: str = "auto"
    # For the origin of `url` alone.
    headers: Headers = NO_HEADERS
    # A crawl's check of each URL before it is requested. It raises one of our errors to forbid the request.
    before_hop: Callable[[str], None] | None = None
    # A crawl needs the links view too, and must not pay a second request for it.
    with_links: bool = False

    def __post_init__(self) -> None:
        ways = {
            "query": self.query,
            "find": self.find,
            f'view="{self.view}"': self.view in ("outline", "section", "image"),
        }
        if len(chosen := [name for name, value in ways.items() if value]) > 1:
            raise ValidationError(
                f'Give only one of query, find and view="outline", "section" or "image"; got {" and ".join(chosen)}.'
            )

    @property
    def fragment(self) -> str:
        return self.url.partition("#")[2]


def page_request(**given: object) -> PageRequest:
    return PageRequest(**read_arguments(PAGE_ARGUMENTS, given))


def page_requests(**given: object) -> list[PageRequest]:
    values = read_arguments(PAGES_ARGUMENTS, given)
    urls = values.pop("urls")
    if values["headers"] and len(set(filter(None, map(origin_of, urls)))) > 1:
        raise ValidationError(
            "headers go to one origin only, but these URLs have several. Make a call for each origin, or set "
            "INTERNET_SEARCH_FETCH_HEADERS."
        )
    return [PageRequest(url=url, **values) for url in urls]


def read_request(**given: object) -> tuple[PageRequest, str]:
    """The request, and the content type that the caller named."""
    values = read_arguments(READ_ARGUMENTS, given)
    content_type = values.pop("content_type")
    return PageRequest(**values), content_type
