"""The parts of a fetcher that the reading of a site's API shares with ordinary pages."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.config.settings import Settings
from internet_search.fetch.loader import Loader
from internet_search.fetch.processor import Processor
from internet_search.fetch.texts import TextCache


class SearchQuota(Protocol):
    """The rate limit and suspension of the search engine that uses the same API."""

    def wait_for_turn(self, deadline: Deadline) -> None: ...

    def pause(self, seconds: float) -> None: ...


# Gives the quota of the engine with this name.
SearchQuotas = Callable[[str], SearchQuota]


class FetchServices(NamedTuple):
    settings: Settings
    cache: Cache
    texts: TextCache
    download_slots: Slots
    loader: Loader
    processor: Processor
    search_quotas: SearchQuotas
