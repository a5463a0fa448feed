"""A crawl's downloads. Every request, a redirect's too, keeps to a folder, to robots.txt and to one allowance."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from internet_search.concurrency.deadline import Deadline
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import Reading, Target
from internet_search.core.document import Link
from internet_search.core.text import one_line
from internet_search.core.urls import redacted, with_credentials_of, without_credentials
from internet_search.crawl.folder import Folder
from internet_search.errors import HTTPError, InternetSearchError, InvalidURLError
from internet_search.fetch.batch import Batch
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.fetch.robots import RobotsRules

WITH_LINKS = Reading(with_links=True)

_SHOWN_URL_CHARS = 200
_DELAYED_HOPS = 4
# A folder without a page of its own, or with one that cannot be read, may have others in a sitemap or an engine.
_SITE_MAY_HAVE_PAGES = (200, 403, 404)


class Outcome(NamedTuple):
    url: str
    page: FetchedPage
    reading: Reading

    @property
    def is_rate_limited(self) -> bool:
        error = self.page.error or self.page.hidden_error
        return bool(error and error.status_code == 429)


class Entry(NamedTuple):
    """Where a crawl begins: the front page's URL after its redirects, its links, and what they and the site allow."""

    url: str
    links: Sequence[Link]
    folder: Folder
    robots: RobotsRules


class Visit:
    """`site` has the URL that the caller gave, with any password, and the headers for its origin."""

    def __init__(
        self, site: Target, fetcher: Fetcher, deadline: Deadline, max_requests: int, *, is_patient: bool = False
    ) -> None:
        # Gives the headers that make a request for a URL conditional.
        self.conditions_for: Callable[[str], Mapping[str, str]] | None = None
        # Whether to ask the site even for what the cache has.
        self.refreshes = False
        self.requests_left = max_requests
        self.site = without_credentials(site.url)
        self.max_at_once = fetcher.settings.max_per_host
        self._site = site
        self._headers = HeadersByOrigin().adding(site.url, site.headers)
        self._fetcher = fetcher
        self._deadline = deadline
        seconds_each = fetcher.settings.fetch_timeout
        self._batch = Batch[tuple[str, Folder, Reading]](fetcher, deadline, seconds_each, is_patient=is_patient)
        self._delay = self._last_sent_at = 0.0
        self._mask: Callable[[str], str] | None = None
        self._robots: RobotsRules | None = None
        # The fetcher's threads count the redirects.
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._batch.__exit__()

    def __len__(self) -> int:
        return len(self._batch)

    def front_page(self, reading: Reading = WITH_LINKS) -> FetchedPage:
        """The caller named this page, so it is read as `fetch_page` would read it, whatever robots.txt says."""
        try:
            self.start(self.site, Folder.around(self.site), reading)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        while not (ended := self.wait()):
            pass
        front = ended[0].page
        self._mask = front.shown if front.is_private else None
        return front

    def enter(self, front: FetchedPage) -> Entry | None:
        """None if the site is not there. Raises if its robots.txt cannot be read."""
        if front.error and front.status_code not in _SITE_MAY_HAVE_PAGES:
            return None
        url, links = (not front.error and front.final_url) or self.site, front.document.links or ()
        self._count()
        self._robots = self._fetcher.robots_of(self._target(url), self._deadline)
        is_read = front.document.text.strip() or links
        folder = Folder.of(self.site, [url, *(link.url for link in links)] if is_read else None)
        return Entry(url, links, folder, self._robots)

    def space_requests(self, seconds: float) -> None:
        """From now on the caller must have only one page under way at a time. It gets time for a few redirects."""
        self._delay, self._last_sent_at = seconds, time.monotonic()
        self._batch.seconds_each += _DELAYED_HOPS * seconds

    def start(self, url: str, folder: Folder, reading: Reading = WITH_LINKS) -> None:
        """Raises if the request is not allowed. It is counted now, whether or not the cache will answer."""
        self.check(url, folder)
        self._count()
        is_counted = True

        def check_hop(hop: str) -> None:
            nonlocal is_counted
            self.check(hop, folder)
            if not is_counted:
                self._count()
            is_counted = False
            if self._delay:
                self._deadline.sleep(max(0.0, self._last_sent_at + self._delay - time.monotonic()))
                self._last_sent_at = time.monotonic()

        conditions_for = self.conditions_for if reading.view == "main" else None
        target = replace(self._target(url), check_hop=check_hop, conditions_for=conditions_for, refresh=self.refreshes)
        self._batch.add((url, folder, reading), target, reading)

    def wait(self, seconds: float = math.inf) -> list[Outcome]:
        arrivals = self._batch.wait(seconds)
        return [Outcome(url, self._checked(page, folder), reading) for (url, folder, reading), page, _ in arrivals]

    def _target(self, url: str) -> Target:
        return Target(with_credentials_of(self._site.url, url), self._headers.for_url(url), mask=self._mask)

    def _checked(self, page: FetchedPage, folder: Folder) -> FetchedPage:
        """A page from the cache made no hops, so the end of its redirects is checked afterwards."""
        try:
            if page.final_url and not page.error:
                self.check(page.final_url, folder)
        except InternetSearchError as error:
            return FetchedPage(error=reworded(error, page.shown(str(error))), shown=page.shown)
        return page

    def check(self, url: str, folder: Folder) -> None:
        if not folder.holds(url):
            shown = one_line(redacted(url), _SHOWN_URL_CHARS)
            raise InvalidURLError(
                f"The page leads out of the site's folder, to {shown}. To read there, give that as site. "
                "If it is a sign-in page, the site needs a token."
            )
        if self._robots:
            self._robots.check(url)

    def _count(self) -> None:
        with self._lock:
            if not self.requests_left:
                raise HTTPError("The crawl has made all the requests that max_pages allows. Raise max_pages.")
            self.requests_left -= 1
