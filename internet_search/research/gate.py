"""Decides which requests a crawl may make: within its folder, its allowance and the site's robots.txt."""

import threading
from collections.abc import Callable

from internet_search.core.text import one_line
from internet_search.core.urls import redacted
from internet_search.errors import HTTPError, InvalidURLError
from internet_search.fetch.robots import RobotsRules
from internet_search.research.folder import Folder

_SHOWN_URL_CHARS = 200


class RequestGate:
    """The fetcher's threads ask it before each hop, so redirects are checked and counted too. Thread-safe."""

    def __init__(self, max_requests: int) -> None:
        self.requests_left = max_requests
        self._lock = threading.Lock()

    def for_download(self, folder: Folder, robots: RobotsRules | None = None) -> Callable[[str], None]:
        """Counts a download's first request now, whether or not the cache will answer. Returns its `before_hop`."""
        self._count()
        is_first = True

        def before_hop(url: str) -> None:
            nonlocal is_first
            check_place(url, folder, robots)
            if not is_first:
                self._count()
            is_first = False

        return before_hop

    def _count(self) -> None:
        with self._lock:
            if not self.requests_left:
                raise HTTPError("The crawl has made all the requests that max_pages allows. Raise max_pages.")
            self.requests_left -= 1


def check_place(url: str, folder: Folder, robots: RobotsRules | None) -> None:
    if not folder.holds(url):
        shown = one_line(redacted(url), _SHOWN_URL_CHARS)
        raise InvalidURLError(f"The page leads out of the site's folder, to {shown}. To read there, give that as site.")
    if robots:
        robots.check(url)
