"""What an engine is asked, what it gives back, and what it declares about itself."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import ClassVar, NamedTuple

from internet_search.core.agents import BROWSER_AGENT, api_agent
from internet_search.core.regions import NO_REGION, Locale, accept_language, locale_of
from internet_search.core.urls import is_within
from internet_search.core.wire import Reply, Request
from internet_search.engines.hits import Hit
from internet_search.errors import RateLimitedError

# A backend calls this to have a request sent. It returns the reply, or raises if there is none.
Ask = Callable[[Request], Reply]

_DAYS = {"d": 1, "w": 7, "m": 31, "y": 366}
_USUAL_COUNT = 10


class QuotaError(RateLimitedError):
    """An engine's allowance is spent. `retry_after` is the time until it resets."""


@dataclass(frozen=True, kw_only=True)
class EngineQuery:
    # The query as the caller wrote it, and the same without its `site:` operators.
    text: str
    words: str
    # The `site:` operators that stand for `include_domains` and `exclude_domains`.
    operators: str = ""
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    search_type: str = "text"
    region: str = NO_REGION
    time_filter: str | None = None
    safesearch: str = "moderate"
    # How many results from the top an engine may skip, if it can jump to a later page.
    skip: int = 0
    # How many results from the top the search needs, for engines that are told a count.
    depth: int = 10

    @property
    def locale(self) -> Locale | None:
        return locale_of(self.region)

    @property
    def earliest_day(self) -> datetime | None:
        """The start of the first day (UTC) that the time filter lets in."""
        if not self.time_filter:
            return None
        return datetime.fromtimestamp((time.time() // 86400 - _DAYS[self.time_filter]) * 86400, UTC)

    def with_operators(self, fits: Callable[[str], bool] = lambda text: len(text) < 1000) -> str:
        """Operators that do not fit are left out, since the filters are also enforced on the results."""
        text = f"{self.text} {self.operators}".strip()
        return text if fits(text) else self.text

    def allows_host(self, host: str) -> bool:
        included = not self.include_domains or any(is_within(host, domain) for domain in self.include_domains)
        return included and not any(is_within(host, domain) for domain in self.exclude_domains)


@dataclass(frozen=True)
class ResultsPage:
    """One page of results. An empty first page means that the engine found nothing."""

    hits: list[Hit]
    # How many results before this page were skipped.
    skipped: int = 0
    # The results may answer some other query, so they must be checked against this one.
    may_be_decoy: bool = False
    # The page is empty in a way that the engine also uses to turn programs away.
    may_be_block: bool = False
    warnings: tuple[str, ...] = ()


def pages_by_count(query: EngineQuery, most: int, search: Callable[[int], list[Hit]]) -> Iterator[ResultsPage]:
    """For an engine without paging. It asks for as many results as are needed, since more cost more of the quota.

    If filters or duplicates leave too few, it asks once more, for three times as many.
    """
    count = min(max(query.depth, _USUAL_COUNT), most)
    hits = search(count)
    yield ResultsPage(hits)
    if len(hits) >= count and count < most:
        known = {hit.url for hit in hits}
        yield ResultsPage([hit for hit in search(min(3 * count, most)) if hit.url not in known])


class MaxResults(NamedTuple):
    """How many results deep an engine can go in each search type; 0 if it does not serve that type."""

    text: int = 0
    news: int = 0
    images: int = 0
    videos: int = 0
    papers: int = 0
    discussions: int = 0

    def of(self, search_type: str) -> int:
        return int(getattr(self, search_type))


@dataclass(frozen=True)
class Backend(ABC):
    """The base of all engines. `base_url`, if given, replaces all of the engine's hosts."""

    name: ClassVar[str]
    # Engines that share an index count as one when rankings are fused, and when they find nothing.
    index: ClassVar[str]
    requests_per_second: ClassVar[float]
    max_results: ClassVar[MaxResults]
    # The arguments that it cannot apply, of `region`, `time_filter` and `safesearch`.
    lacks: ClassVar[tuple[str, ...]] = ()
    # It gives near misses where a keyword engine would find nothing.
    matches_by_meaning: ClassVar[bool] = False
    # In the default order, `merge` asks it only in place of another engine.
    is_merge_substitute: ClassVar[bool] = False
    is_last_resort: ClassVar[bool] = False
    is_scraped: ClassVar[bool] = False
    # The cookies that its searches set are sent back.
    keeps_cookies: ClassVar[bool] = False

    base_url: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    user_agent: str | None = None
    contact: str | None = None

    @abstractmethod
    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        """Yields pages of results in order, until the engine has no more."""

    def missing_setting(self) -> str | None:
        return None

    def obstacle(self, query: EngineQuery) -> str | None:
        """Why this engine cannot serve the query, worded to follow the engine's name."""
        return None

    def ignored_arguments(self, query: EngineQuery) -> list[str]:
        """The filters that the query sets and this engine does not apply."""
        is_set = {"region": query.locale, "time_filter": query.time_filter, "safesearch": query.safesearch == "strict"}
        return [name for name in self._lacking(query) if is_set[name]]

    def home_page(self, query: EngineQuery) -> Request | None:
        """The page whose cookies make the session that this query needs, if it needs one."""
        return None

    def may_follow(self, url: str) -> bool:
        """Redirects are not followed by default, since one could carry the key or the query to another host."""
        return False

    def requests_per_minute(self) -> int | None:
        """A second rate limit, for engines that allow a burst but count requests by the minute."""
        return None

    def advertised_rate(self, reply: Reply) -> float | None:
        """The requests a second that the reply says are allowed."""
        return None

    def requested_pause(self, reply: Reply) -> float | None:
        """The seconds for which a successful reply asks us to send nothing, such as when it used up the quota."""
        return None

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return self.lacks

    def _url(self, host: str, path: str) -> str:
        return (self.base_url or f"https://{host}") + path

    def _agent(self) -> str:
        return api_agent(self.user_agent, self.contact)

    def _headers(self, query: EngineQuery) -> dict[str, str]:
        return {
            "User-Agent": self._agent(),
            "Accept-Language": accept_language(query.region, query.text),
            "Accept-Encoding": "gzip, deflate",
        }

    def _bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}


class ScrapedBackend(Backend):
    """An engine without an API, read through its pages for browsers. It can block one search type and not another."""

    is_scraped = True

    def _agent(self) -> str:
        return self.user_agent or BROWSER_AGENT
