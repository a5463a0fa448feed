"""The arguments of each call, defined once for the library, the command line and the tools' schemas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from internet_search.errors import ValidationError
from internet_search.regions import CODES, NO_REGION, region_named
from internet_search.text import one_line
from internet_search.urls import host_name
from internet_search.values import Choice, Flag, Integer, Kind, ListOf, Number, Text, Words, read_value

ENGINE_NAMES = ("duckduckgo", "searxng", "brave", "bing", "tavily", "wikipedia")

VIEWS = ("main", "full", "raw", "outline")
FORMATS = ("markdown", "text")
ENGINE_LIST = ListOf(Choice(ENGINE_NAMES), longest=20)
REGION = Text(f"a locale such as pt-BR, {NO_REGION} for none, or one of {' '.join(sorted(CODES))}", region_named)
SECONDS = Number(3600, zero=False)
_DOMAIN_LIST = ListOf(Text("a host name such as example.com", host_name), longest=100)
# A URL that is text but cannot be fetched is the page's failure, `invalid_url`, rather than a bad argument.
_URL = Text("an http or https URL", str)


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    default: Any = None
    required: bool = False

    def read(self, value: object) -> Any:
        if self._is_unset(value):
            if self.required:
                raise ValidationError(f"{self.name} is required, and must be {self.kind.accepted}.")
            return self.default
        return read_value(self.name, self.kind, value)

    def _is_unset(self, value: object) -> bool:
        if isinstance(value, str):
            # Clients write "null" for an argument they do not use, but someone may well search for that word.
            return not value.strip() or (value.strip().lower() == "null" and not isinstance(self.kind, Words))
        return value is None


QUERY = Argument("query", Words(500), required=True)
URL = Argument("url", _URL, required=True)
ENGINES = Argument("engines", ENGINE_LIST, ())
TIMEOUT = Argument("timeout", SECONDS)
_PAGE_QUERY = Argument("query", Words(500))
_FORMAT = Argument("format", Choice(FORMATS), "markdown")

SEARCH_ARGUMENTS = (
    QUERY,
    Argument("max_results", Integer(1, 50), 5),
    Argument("search_type", Choice(("text", "news", "images")), "text"),
    Argument("region", REGION),
    Argument("time_filter", Choice(("d", "w", "m", "y"), {"day": "d", "week": "w", "month": "m", "year": "y"})),
    Argument("safesearch", Choice(("off", "moderate", "strict")), "moderate"),
    Argument("offset", Integer(0, 1000), 0),
    Argument("fetch_content", Flag(), False),
    Argument("content_chars", Integer(100, 8000), 8000),
    ENGINES,
    Argument("include_domains", _DOMAIN_LIST, ()),
    Argument("exclude_domains", _DOMAIN_LIST, ()),
    Argument("merge", Flag(), False),
)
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
    Argument("urls", ListOf(_URL, longest=10, least=1, separator=r"(?i),?\s+|,(?=https?://|$)"), required=True),
    _PAGE_QUERY,
    Argument("max_chars", Integer(100, 50_000), 4000),
    _FORMAT,
)


def read_arguments(arguments: Sequence[Argument], given: Mapping[str, object]) -> dict[str, Any]:
    names = [argument.name for argument in arguments]
    if unknown := [name for name in given if name not in names]:
        raise ValidationError(
            f"Unknown argument {one_line(', '.join(unknown), 80)}. The known ones: {', '.join(names)}."
        )
    return {argument.name: argument.read(given.get(argument.name)) for argument in arguments}


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    query: str
    max_results: int
    search_type: str
    region: str
    time_filter: str | None
    safesearch: str
    offset: int
    fetch_content: bool
    content_chars: int
    engines: tuple[str, ...]
    include_domains: tuple[str, ...]
    exclude_domains: tuple[str, ...]
    merge: bool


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


def search_request(default_region: str = NO_REGION, **given: object) -> SearchRequest:
    values = read_arguments(SEARCH_ARGUMENTS, given)
    values["region"] = values["region"] or default_region
    return SearchRequest(**values)


def page_request(**given: object) -> PageRequest:
    request = PageRequest(**read_arguments(PAGE_ARGUMENTS, given))
    ways = {"query": request.query, "find": request.find, 'view="outline"': request.view == "outline"}
    if len(chosen := [name for name, value in ways.items() if value]) > 1:
        raise ValidationError(f'Give only one of query, find and view="outline"; got {" and ".join(chosen)}.')
    return request


def page_requests(**given: object) -> list[PageRequest]:
    values = {argument.name: argument.default for argument in PAGE_ARGUMENTS} | read_arguments(PAGES_ARGUMENTS, given)
    return [PageRequest(**values | {"url": url}) for url in values.pop("urls")]
