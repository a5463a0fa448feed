"""The arguments of `research` and `crawl`."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from internet_search.config.headers import NO_HEADERS, Headers
from internet_search.config.page_arguments import FORMATS, HEADERS_ARGUMENT
from internet_search.config.search_arguments import SEARCH_ARGUMENTS
from internet_search.config.validation import Argument, read_arguments
from internet_search.config.values import Choice, Integer, ListOf, Text, Words
from internet_search.core.regions import NO_REGION
from internet_search.core.urls import is_web_url
from internet_search.errors import ValidationError

MAX_QUERIES = 5
DEFAULT_PAGES = 8
DEFAULT_PAGES_OF_A_SITE = 40

_AS_FOR_A_SEARCH = ("search_type", "region", "time_filter", "include_domains", "exclude_domains")
_BEGINS_WITH_A_HOST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+|localhost)(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)


def _site_url(text: str) -> str | None:
    """People often name a site without its scheme. A "/../" is resolved, so that the folder is plain."""
    url = f"https://{text}" if _BEGINS_WITH_A_HOST.match(text) else text
    if not is_web_url(url):
        return None
    parts = urlsplit(url)
    return parts._replace(path=urljoin("/", f".{parts.path}")).geturl()


_SITE = Text("an http or https URL", _site_url)

# What a model may pass to the tool.
RESEARCH_TOOL_ARGUMENTS = (
    Argument("question", Words(500), required=True),
    # A query may hold commas and spaces, so only a line break divides two that come in one string.
    Argument("queries", ListOf(Words(500), longest=MAX_QUERIES, separator=r"\s*\n\s*"), ()),
    Argument("site", _SITE),
    Argument("max_chars", Integer(500, 30_000), 8000),
    Argument("max_pages", Integer(1, 100)),
    *(argument for argument in SEARCH_ARGUMENTS if argument.name in _AS_FOR_A_SEARCH),
)
# What a script or the command may pass.
RESEARCH_ARGUMENTS = (*RESEARCH_TOOL_ARGUMENTS, HEADERS_ARGUMENT)
CRAWL_ARGUMENTS = (
    Argument("site", _SITE, required=True),
    Argument("max_pages", Integer(1, 20_000), 500),
    Argument("format", Choice(FORMATS), "markdown"),
    HEADERS_ARGUMENT,
)


@dataclass(frozen=True, kw_only=True)
class ResearchRequest:
    question: str
    queries: tuple[str, ...]
    site: str | None
    max_chars: int
    max_pages: int
    search_type: str
    region: str
    time_filter: str | None
    include_domains: tuple[str, ...]
    exclude_domains: tuple[str, ...]
    # For the origin of `site` alone.
    headers: Headers = NO_HEADERS


def research_request(default_region: str = NO_REGION, **given: object) -> ResearchRequest:
    values = read_arguments(RESEARCH_ARGUMENTS, given)
    if values["headers"] and not values["site"]:
        raise ValidationError("headers go to the origin of site, so give site as well.")
    values["queries"] = tuple(dict.fromkeys(values["queries"])) or (values["question"],)
    values["max_pages"] = values["max_pages"] or (DEFAULT_PAGES_OF_A_SITE if values["site"] else DEFAULT_PAGES)
    values["region"] = values["region"] or default_region
    return ResearchRequest(**values)


@dataclass(frozen=True, kw_only=True)
class CrawlRequest:
    site: str
    max_pages: int
    format: str
    headers: Headers


def crawl_request(**given: object) -> CrawlRequest:
    return CrawlRequest(**read_arguments(CRAWL_ARGUMENTS, given))
