"""The arguments of the calls that read pages."""

from dataclasses import dataclass

from internet_search.config.validation import Argument, read_arguments
from internet_search.config.values import Choice, Flag, Integer, ListOf, Text, Words
from internet_search.errors import ValidationError

VIEWS = ("main", "full", "raw", "outline")
MAX_URLS = 10
FORMATS = ("markdown", "text")
# A URL that is text but cannot be fetched is the page's failure, `invalid_url`, rather than a bad argument.
_URL = Text("an http or https URL", str)

URL = Argument("url", _URL, required=True)
_PAGE_QUERY = Argument("query", Words(500))
_FORMAT = Argument("format", Choice(FORMATS), "markdown")

PAGE_ARGUMENTS = (
    URL,
    _PAGE_QUERY,
    Argument("find", Words(500)),
    Argument("view", Choice(VIEWS), "main"),
    Argument("max_chars", Integer(100, 50_000), 8000),
    Argument("start_index", Integer(0), 0),
    _FORMAT,
    Argument("refresh", Flag(), False),
)
PAGES_ARGUMENTS = (
    # A comma may be part of a URL, so it divides only before white space or the next URL.
    Argument("urls", ListOf(_URL, longest=MAX_URLS, least=1, separator=r"(?i),?\s+|,(?=https?://|$)"), required=True),
    _PAGE_QUERY,
    Argument("max_chars", Integer(100, 50_000), 4000),
    _FORMAT,
)


@dataclass(frozen=True, kw_only=True)
class PageRequest:
    url: str
    query: str | None
    find: str | None
    view: str
    max_chars: int
    start_index: int
    format: str
    refresh: bool


def page_request(**given: object) -> PageRequest:
    request = PageRequest(**read_arguments(PAGE_ARGUMENTS, given))
    ways = {"query": request.query, "find": request.find, 'view="outline"': request.view == "outline"}
    if len(chosen := [name for name, value in ways.items() if value]) > 1:
        raise ValidationError(f'Give only one of query, find and view="outline"; got {" and ".join(chosen)}.')
    return request


def page_requests(**given: object) -> list[PageRequest]:
    values = {argument.name: argument.default for argument in PAGE_ARGUMENTS} | read_arguments(PAGES_ARGUMENTS, given)
    return [PageRequest(**values | {"url": url}) for url in values.pop("urls")]
