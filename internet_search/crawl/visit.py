"""A crawl's downloads. Every request, a redirect's too, keeps to a folder, to robots.txt and to one allowance."""

import math
import threading
from dataclasses import replace

from internet_search.concurrency.deadline import Deadline
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import Reading, Target
from internet_search.core.text import one_line
from internet_search.core.urls import redacted, with_credentials_of
from internet_search.crawl.folder import Folder
from internet_search.errors import HTTPError, InternetSearchError, InvalidURLError
from internet_search.fetch.batch import Batch
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.fetch.robots import RobotsRules

WITH_LINKS = Reading(with_links=True)

_SHOWN_URL_CHARS = 200


class Visit:
    """`site` has the URL that the caller gave, with any password, and the headers for its origin."""

    def __init__(self, site: Target, fetcher: Fetcher, batch: Batch[tuple[str, Folder]], max_requests: int) -> None:
        self.requests_left = max_requests
        self._site = site
        self._headers = HeadersByOrigin().adding(site.url, site.headers)
        self._fetcher = fetcher
        self._batch = batch
        self._robots: RobotsRules | None = None
        # The fetcher's threads count the redirects.
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._batch)

    def obey_robots(self, front_url: str, deadline: Deadline) -> RobotsRules:
        """Raises if robots.txt cannot be read."""
        self._count()
        self._robots = self._fetcher.robots_of(self._target(front_url), deadline)
        return self._robots

    def start(self, url: str, folder: Folder, reading: Reading = WITH_LINKS) -> None:
        """Raises if the request is not allowed. It is counted now, whether or not the cache will answer."""
        self._check(url, folder)
        self._count()
        is_counted = True

        def check_hop(hop: str) -> None:
            nonlocal is_counted
            self._check(hop, folder)
            if not is_counted:
                self._count()
            is_counted = False

        self._batch.add((url, folder), replace(self._target(url), check_hop=check_hop), reading)

    def wait(self, seconds: float = math.inf) -> list[tuple[str, FetchedPage]]:
        return [(url, self._checked(page, folder)) for (url, folder), page, _ in self._batch.wait(seconds)]

    def get(self, url: str, folder: Folder, reading: Reading = WITH_LINKS) -> FetchedPage:
        """Downloads one page while no other is under way. A refusal comes back as its error."""
        try:
            self.start(url, folder, reading)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        while not (ended := self.wait()):
            pass
        return ended[0][1]

    def _target(self, url: str) -> Target:
        return Target(with_credentials_of(self._site.url, url), self._headers.for_url(url))

    def _checked(self, page: FetchedPage, folder: Folder) -> FetchedPage:
        """A page from the cache made no hops, so the end of its redirects is checked afterwards."""
        try:
            if page.final_url and not page.error:
                self._check(page.final_url, folder)
        except InternetSearchError as error:
            return FetchedPage(error=reworded(error, page.shown(str(error))), shown=page.shown)
        return page

    def _check(self, url: str, folder: Folder) -> None:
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
