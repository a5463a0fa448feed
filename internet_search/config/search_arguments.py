"""The arguments of a search."""

from dataclasses import dataclass

from internet_search.config import engine_registry
from internet_search.config.validation import Argument, read_arguments
from internet_search.config.values import Choice, Flag, Integer, ListOf, Text, Words
from internet_search.core.regions import CODES, NO_REGION, region_named
from internet_search.core.urls import host_name

ENGINE_NAMES = tuple(engine_registry.ENGINES)

ENGINE_LIST = ListOf(Choice(ENGINE_NAMES), longest=2 * len(ENGINE_NAMES))
REGION = Text(f"a locale such as pt-BR, {NO_REGION} for none, or one of {' '.join(sorted(CODES))}", region_named)
_DOMAIN_LIST = ListOf(Text("a host name such as example.com", host_name), longest=100)

QUERY = Argument("query", Words(500), required=True)
ENGINES = Argument("engines", ENGINE_LIST, ())

SEARCH_ARGUMENTS = (
    QUERY,
    Argument("max_results", Integer(1, 50), 5),
    Argument("search_type", Choice(tuple(engine_registry.DEFAULT_ORDERS)), "text"),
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


def search_request(default_region: str = NO_REGION, **given: object) -> SearchRequest:
    values = read_arguments(SEARCH_ARGUMENTS, given)
    values["region"] = values["region"] or default_region
    values["merge"] = values["merge"] or values["search_type"] == "discussions"
    return SearchRequest(**values)
