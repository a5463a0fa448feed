"""What the readers of all sites have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, NamedTuple
from urllib.parse import SplitResult

from internet_search.core.loose_json import JsonObject
from internet_search.core.quotas import Pause, usual_pause
from internet_search.core.wire import Reply, Request
from internet_search.errors import CancelledError, InternetSearchError
from internet_search.sites.thread import Thread

# A reader calls this to have a request sent. It returns the reply, or raises if there is none.
Ask = Callable[[Request], Reply]


class ThreadRoute(NamedTuple):
    """A page that is put together from the API's replies. All URLs of one page have the same `identity`."""

    identity: tuple[str, ...]
    read: Callable[[Ask], Thread]


class FileRoute(NamedTuple):
    """A page that shows one file, which can be downloaded from `url` without a key."""

    url: str
    title: str
    author: str

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.url,)


class ArchivedCopy(NamedTuple):
    """`reply` is what the site gave at the time, under the page's own URL."""

    address: str
    made_at: datetime
    reply: Reply


class ArchiveRoute(NamedTuple):
    """The page at `url` as it was at a `time`. `copies` yields the candidates for a URL, the best first."""

    url: str
    time: str
    copies: Callable[[str, Ask], Iterator[ArchivedCopy]]

    @property
    def identity(self) -> tuple[str, ...]:
        return self.url, self.time


Route = ThreadRoute | FileRoute | ArchiveRoute


@dataclass(frozen=True)
class Site(ABC):
    """`base_url`, if given, replaces all of the API's hosts."""

    api_name: ClassVar[str]
    # The search engine whose quota reading counts against.
    shares_quota_with: ClassVar[str | None] = None
    # The page itself comes first, and the API is asked only if a bot wall stands before it.
    is_only_for_walls: ClassVar[bool] = False

    agent: str
    base_url: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    contact: str | None = None

    @abstractmethod
    def route(self, url: SplitResult) -> Route | None:
        """How to get the page at a URL of this site, or `None` if the API has no such kind of page."""

    def requested_pause(self, reply: Reply) -> Pause | None:
        return usual_pause(reply)

    def seconds_apart(self, request: Request) -> float:
        """The API's rate limit for such a request, if it has one that no search shares."""
        return 0.0

    def _request(self, host: str, path: str, params: Mapping[str, str | int] | None = None) -> Request:
        return Request(self._url(host, path), params or {}, {"User-Agent": self.agent})

    def _url(self, host: str, path: str) -> str:
        return (self.base_url or f"https://{host}") + path


class Listing(NamedTuple):
    """One page of a list of answers or comments."""

    items: list[JsonObject]
    has_more: bool


def paged(listing: Callable[[int], Listing], what: str, max_pages: int, warnings: list[str]) -> Iterator[JsonObject]:
    """Yields the items of each page in turn. A failure after the first page ends the list, and adds a warning."""
    count = 0
    for number in range(1, max_pages + 1):
        try:
            items, has_more = listing(number)
        except InternetSearchError as error:
            if number == 1 or isinstance(error, CancelledError):
                raise
            warnings.append(f"Only the first {count} {what} could be read. {error} Ask again with refresh=true.")
            return
        yield from items
        count += len(items)
        if not has_more:
            return
    warnings.append(f"Only the first {count} {what} are given.")
