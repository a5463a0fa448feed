"""What an engine is asked, what it gives back, and what it declares about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from internet_search.config.settings import BROWSER_AGENT
from internet_search.core.regions import NO_REGION, Locale, accept_language, locale_of
from internet_search.core.version import __version__
from internet_search.core.wire import Reply, Request
from internet_search.engines.hits import Hit

Ask = Callable[[Request], Reply]

PRODUCT_AGENT = f"internet-search/{__version__} (https://pypi.org/project/internet-search/)"


@dataclass(frozen=True, kw_only=True)
class Query:
    # As the caller wrote it, and without its `site:` operators.
    text: str
    words: str
    # Operators for the domain filters that came as arguments.
    operators: str = ""
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    search_type: str = "text"
    region: str = NO_REGION
    time_filter: str | None = None
    safesearch: str = "moderate"
    # Results that an engine which can jump ahead need not fetch.
    skip: int = 0

    @property
    def locale(self) -> Locale | None:
        return locale_of(self.region)

    def with_operators(self, fits: Callable[[str], bool] = lambda text: len(text) < 1000) -> str:
        """Operators are left out if they do not fit: the filters are enforced on the results in any case."""
        text = f"{self.text} {self.operators}".strip()
        return text if fits(text) else self.text


@dataclass(frozen=True)
class Page:
    """One page of results. A first page with none means that the engine truly found nothing."""

    hits: list[Hit]
    # Results before this page that were jumped over.
    skipped: int = 0
    may_be_decoy: bool = False
    warnings: tuple[str, ...] = ()


class Reach(NamedTuple):
    """How many results deep an engine can go in each search type; 0 if it does not serve that type."""

    text: int = 0
    news: int = 0
    images: int = 0

    def of(self, search_type: str) -> int:
        return int(getattr(self, search_type))


@dataclass(frozen=True)
class Backend(ABC):
    """`base_url`, if given, stands in for all of the engine's hosts."""

    name: ClassVar[str]
    # Engines with the same index agree with each other for no better reason.
    index: ClassVar[str]
    requests_per_second: ClassVar[float]
    reach: ClassVar[Reach]
    default_agent: ClassVar[str] = PRODUCT_AGENT
    is_last_resort: ClassVar[bool] = False
    # Whether one search type can be blocked while the others work.
    blocks_by_type: ClassVar[bool] = False

    base_url: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    user_agent: str | None = None

    @abstractmethod
    def pages(self, query: Query, ask: Ask) -> Iterator[Page]:
        """Pages of results, in order, until the engine has no more."""

    def missing_setting(self) -> str | None:
        return None

    def obstacle(self, query: Query) -> str | None:
        """Why this engine cannot serve the query, worded to follow its name."""
        return None

    def ignored_arguments(self, query: Query) -> list[str]:
        return []

    def may_follow(self, url: str) -> bool:
        """A redirect can carry a key to another host, or lead from a bang to another site."""
        return False

    def advertised_rate(self, reply: Reply) -> float | None:
        return None

    def _url(self, host: str, path: str) -> str:
        return (self.base_url or f"https://{host}") + path

    def _headers(self, query: Query) -> dict[str, str]:
        return {
            "User-Agent": self.user_agent or self.default_agent,
            "Accept-Language": accept_language(query.region, query.text),
            "Accept-Encoding": "gzip, deflate",
        }


class ScrapedBackend(Backend):
    """An engine whose pages are meant for browsers."""

    default_agent = BROWSER_AGENT
    index = "bing"
    blocks_by_type = True
