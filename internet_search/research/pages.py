"""The pages that one call reads: those under way, those that arrived, and those that failed."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SharedResult
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Document
from internet_search.core.urls import identity, without_credentials
from internet_search.errors import DeadlineError, InternetSearchError, UnsupportedContentError
from internet_search.fetch.fetcher import Fetcher, Pending, page_of
from internet_search.fetch.page import FetchedPage
from internet_search.net.retry import NO_RETRIES
from internet_search.telemetry.faults import as_our_error

Progress = Callable[[int, int], None]

# A call holds all its pages in memory.
_MAX_CHARS = 30_000_000


@dataclass(frozen=True)
class Page:
    """A page that was read. `url` is where its redirects ended.

    `promise` is how likely it seemed to hold the answer before it was read, as log odds against the other pages.
    """

    url: str
    document: Document
    links: Document | None = None
    warnings: tuple[str, ...] = ()
    promise: float = 0.0


class Failure(NamedTuple):
    url: str
    error: InternetSearchError


class _Download(NamedTuple):
    url: str
    pending: Pending
    deadline: Deadline


class Downloads:
    """Downloads that run side by side in the fetcher's threads, each with a time limit of its own."""

    def __init__(self, fetcher: Fetcher, deadline: Deadline, seconds_each: float, headers: HeadersByOrigin) -> None:
        self._fetcher = fetcher
        self._deadline = deadline
        self._seconds_each = seconds_each
        self._headers = headers
        self._numbers = count()
        self._under_way: dict[int, _Download] = {}

    def __len__(self) -> int:
        return len(self._under_way)

    def start(
        self, url: str, *, view: str = "main", with_links: bool = False, before_hop: Callable[[str], None] | None = None
    ) -> None:
        request = PageRequest(
            url=url,
            view=view,
            max_chars=sys.maxsize,
            with_links=with_links,
            before_hop=before_hop,
            headers=self._headers.for_url(url),
        )
        # A site that answers every URL with its application's shell has no sitemap that a browser would show.
        request = request if view == "main" else replace(request, render="never")
        deadline = self._deadline.child(self._seconds_each)
        # Another page is cheaper than waiting out a back-off.
        pending = self._fetcher.start(request, deadline, NO_RETRIES)
        self._under_way[next(self._numbers)] = _Download(url, pending, deadline)

    def wait(self, seconds: float = float("inf")) -> list[tuple[str, FetchedPage]]:
        """Waits until a download ends or the seconds pass. Returns each URL that has ended, with its outcome."""
        downloads = self._under_way.values()
        arrivals = [each.pending.arrival for each in downloads if isinstance(each.pending, SharedResult)]
        if len(arrivals) == len(downloads) > 0:
            soonest = min(seconds, *(each.deadline.remaining for each in downloads))
            with self._deadline.child(soonest) as limit, suppress(DeadlineError):
                limit.wait_for(*arrivals)
        ended = [self._under_way.pop(number) for number, each in list(self._under_way.items()) if _has_ended(each)]
        return [(each.url, _outcome(each)) for each in ended]


class PagesRead:
    def __init__(self, max_pages: int, progress: Progress) -> None:
        self.pages: list[Page] = []
        self.failures: list[Failure] = []
        self.warnings: list[str] = []
        self._max_pages = max_pages
        self._progress = progress
        self._identities: set[str] = set()
        self._chars = 0

    @property
    def room(self) -> int:
        """How many more pages may be read."""
        return self._max_pages - len(self.pages) if self._chars < _MAX_CHARS else 0

    def forget_text_of(self, page: Page) -> None:
        """The page still counts as read, but none of it will be quoted."""
        self.pages[self.pages.index(page)] = Page(page.url, Document(""))

    def add(self, url: str, fetched: FetchedPage, promise: float) -> Page | None:
        """Returns None for a failure, and for a page that was already read under another URL."""
        document, final_url = fetched.document, without_credentials(fetched.final_url or url)
        has_links = fetched.links is not None and fetched.links.text
        if fetched.error or not (document.text.strip() or has_links):
            error = fetched.error or UnsupportedContentError("The page has no text.")
            self.failures.append(Failure(url, error))
            return None
        if identity(final_url) in self._identities:
            return None
        self._identities.add(identity(final_url))
        warnings = (*fetched.warnings, *document.warnings)
        if document.resume_at is not None:
            warnings += (f"Time ran out after page {document.resume_at} of this PDF.",)
        self.pages.append(Page(final_url, document, fetched.links, warnings, promise))
        self._chars += len(document.text)
        if self._chars >= _MAX_CHARS:
            self.warnings.append(f"No further page was begun after {_MAX_CHARS:,} characters had been read.")
        self._progress(len(self.pages), self._max_pages)
        return self.pages[-1]


def _has_ended(download: _Download) -> bool:
    pending = download.pending
    return isinstance(pending, FetchedPage) or pending.arrival.done() or not download.deadline.remaining


def _outcome(download: _Download) -> FetchedPage:
    with download.deadline:
        try:
            return page_of(download.pending)
        except Exception as error:  # noqa: BLE001
            return FetchedPage(error=as_our_error(error))
