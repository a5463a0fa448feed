"""The parts of a fetcher that the reading of a site's API shares with ordinary pages."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from internet_search.fetch.pipeline import Pipeline
from internet_search.work.processor import Processor


class SearchQuota(Protocol):
    """The rate limit and suspension of the search engine that uses the same API."""

    def wait_for_turn(self, deadline: Deadline) -> None: ...

    def pause(self, seconds: float) -> None: ...


# Gives the quota of the engine with this name.
SearchQuotas = Callable[[str], SearchQuota]


class FetchServices(NamedTuple):
    settings: Settings
    cache: Cache
    pipeline: Pipeline
    processor: Processor
    search_quotas: SearchQuotas
