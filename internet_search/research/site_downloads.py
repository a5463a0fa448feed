"""A crawl's downloads. Every request, a redirect's too, keeps to a folder, to robots.txt and to one allowance."""

import math
import threading

from internet_search.core.text import one_line
from internet_search.core.urls import redacted, with_credentials_of, without_credentials
from internet_search.errors import HTTPError, InternetSearchError, InvalidURLError
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.robots import RobotsRules
from internet_search.research.folder import Folder
from internet_search.research.pages import Downloads

_SHOWN_URL_CHARS = 200


class SiteDownloads:
    def __init__(self, site: str, downloads: Downloads, max_requests: int) -> None:
        self.robots: RobotsRules | None = None
        self.requests_left = max_requests
        self._site = site
        self._downloads = downloads
        # The fetcher's threads count the redirects.
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._downloads)

    def start(self, url: str, folder: Folder, *, view: str = "main", with_links: bool = False) -> None:
        """Raises if the request is not allowed. It is counted now, whether or not the cache will answer."""
        self._check(url, folder)
        self._count()
        is_counted = True

        def before_hop(hop: str) -> None:
            nonlocal is_counted
            self._check(hop, folder)
            if not is_counted:
                self._count()
            is_counted = False

        self._downloads.start(
            with_credentials_of(self._site, url), view=view, with_links=with_links, before_hop=before_hop
        )

    def wait(self, folder: Folder, seconds: float = math.inf) -> list[tuple[str, FetchedPage]]:
        ended = self._downloads.wait(seconds)
        return [(without_credentials(url), self._checked(fetched, folder)) for url, fetched in ended]

    def get(self, url: str, folder: Folder, *, view: str = "main", with_links: bool = False) -> FetchedPage:
        """Downloads one page while no other is under way. A refusal comes back as its error."""
        try:
            self.start(url, folder, view=view, with_links=with_links)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        while not (ended := self.wait(folder)):
            pass
        return ended[0][1]

    def _checked(self, fetched: FetchedPage, folder: Folder) -> FetchedPage:
        """A page from the cache made no hops, so the end of its redirects is checked afterwards."""
        try:
            if fetched.final_url and not fetched.error:
                self._check(fetched.final_url, folder)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        return fetched

    def _check(self, url: str, folder: Folder) -> None:
        if not folder.holds(url):
            shown = one_line(redacted(url), _SHOWN_URL_CHARS)
            raise InvalidURLError(
                f"The page leads out of the site's folder, to {shown}. To read there, give that as site. "
                "If it is a sign-in page, the site needs a token."
            )
        if self.robots:
            self.robots.check(url)

    def _count(self) -> None:
        with self._lock:
            if not self.requests_left:
                raise HTTPError("The crawl has made all the requests that max_pages allows. Raise max_pages.")
            self.requests_left -= 1
