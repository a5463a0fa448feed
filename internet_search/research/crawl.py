"""Reads the pages of one site that are most likely to answer a question."""

from collections.abc import Callable, Iterable
from itertools import islice
from urllib.parse import urljoin

from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from internet_search.core.urls import with_credentials_of
from internet_search.errors import InternetSearchError
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.robots import RobotsRules
from internet_search.readers.links import Link, web_address
from internet_search.readers.sitemaps import INDEX_TITLE
from internet_search.research.folder import Folder
from internet_search.research.frontier import Frontier
from internet_search.research.gate import RequestGate, check_place
from internet_search.research.links import links_of, listed_links
from internet_search.research.pages import Downloads, Page, PagesRead
from internet_search.research.searches import Searches

# For robots.txt, sitemaps, redirects and pages that fail.
_SPARE_REQUESTS = 10
_MAX_SITEMAPS = 5
# Smaller rounds choose better, since each page tells of more links. Larger ones wait less for the site.
_PAGES_PER_ROUND = 4
# The next round starts without a page that is this far behind the others.
_STRAGGLER_SECONDS = 2.0


class Crawl:
    def __init__(
        self,
        site: str,
        settings: Settings,
        downloads: Downloads,
        read: PagesRead,
        frontier: Frontier,
        deadline: Deadline,
    ) -> None:
        self._site = site
        self._settings = settings
        self._downloads = downloads
        self._read = read
        self._frontier = frontier
        self._deadline = deadline
        self._gate = RequestGate(read.room + _SPARE_REQUESTS)
        self._folder = Folder.around(site)
        self._robots: RobotsRules | None = None
        self._is_asked_to_stop = False

    def run(self, search: Callable[[Folder], Searches | None]) -> None:
        """Reads the front page, robots.txt and the sitemaps, and then the best links, a few at a time."""
        front_page = self._read_front_page()
        if not front_page or not self._read.room:
            return
        self._site = with_credentials_of(self._site, front_page.url)
        self._robots = self._read_robots()
        if not self._robots:
            return
        searches = search(self._folder)
        self._learn_from(front_page)
        self._read_sitemaps(self._robots.sitemaps)
        while self._read.room and self._deadline.remaining and not self._is_asked_to_stop:
            self._start_round()
            if searches and (searches.have_ended or not self._downloads):
                self._learn_from_search(searches)
                searches = None
            elif not self._downloads:
                break
            self._finish_round()

    def _read_front_page(self) -> Page | None:
        """The caller named this page, so it is read as `fetch_page` would read it, whatever robots.txt says."""
        self._frontier.mark_read(self._site)
        fetched = self._download(self._site, self._folder, with_links=True)
        if page := self._read.add(self._site, fetched):
            self._folder = Folder.of(self._site, [page.url, *(link.url for link in links_of(page))])
        return page

    def _read_robots(self) -> RobotsRules | None:
        """By RFC 9309 a missing file allows everything, and one that cannot be reached allows nothing."""
        fetched = self._download(urljoin(self._site, "/robots.txt"), self._folder.whole_site, view="raw")
        status = fetched.status_code or 0
        if fetched.error and (not status or status == 429 or status >= 500):
            self._read.warnings.append(f"No link was followed, because robots.txt could not be read. {fetched.error}")
            return None
        return RobotsRules(fetched.document.text, self._settings.user_agent)

    def _read_sitemaps(self, named: list[str]) -> None:
        whole_site = self._folder.whole_site
        usual = [urljoin(self._site, f"{folder.path}sitemap.xml") for folder in (self._folder, whole_site)]
        waiting = [url for url in (web_address(url, self._site) for url in named) if whole_site.holds(url)] or usual
        tried: set[str] = set()
        while waiting and len(tried) < _MAX_SITEMAPS:
            url = min(waiting, key=lambda url: not self._folder.holds(url))
            tried.add(url)
            sitemap = self._download(url, whole_site, view="links").document
            if sitemap.title == INDEX_TITLE:
                waiting += [link.url for link in listed_links(sitemap) if whole_site.holds(link.url)]
            else:
                self._frontier.add(self._in_folder(listed_links(sitemap)))
            waiting = [url for url in waiting if url not in tried]

    def _start_round(self) -> None:
        at_once = min(_PAGES_PER_ROUND, self._settings.max_per_host, self._read.room)
        if (wanted := min(at_once - len(self._downloads), self._gate.requests_left)) <= 0:
            return
        for url in islice(filter(self._may_follow, self._frontier.best()), wanted):
            self._frontier.mark_read(url)
            try:
                self._start(url, self._folder, with_links=True)
            except InternetSearchError:
                return

    def _finish_round(self) -> None:
        outcomes = self._downloads.wait()
        with self._deadline.child(_STRAGGLER_SECONDS) as round_end:
            while self._downloads and round_end.remaining:
                outcomes += self._downloads.wait(round_end.remaining)
        # The order of arrival is chance, and must not decide what is read next.
        for url, fetched in sorted(outcomes, key=lambda outcome: outcome[0]):
            if page := self._read.add(url, self._checked(fetched, self._folder)):
                self._learn_from(page)
            elif fetched.status_code == 429 and not self._is_asked_to_stop:
                self._is_asked_to_stop = True
                self._read.warnings.append("The crawl stopped early, because the site answered HTTP 429.")

    def _learn_from(self, page: Page) -> None:
        self._frontier.mark_read(page.url)
        self._frontier.add(self._in_folder(links_of(page)))

    def _learn_from_search(self, searches: Searches) -> None:
        results = searches.results()
        self._frontier.add(self._in_folder(Link(f"{hit.title} {hit.snippet}", hit.url) for hit in results.hits))
        if results.error:
            self._read.warnings.append("The search of the site failed, so its pages were found by their links alone.")

    def _in_folder(self, links: Iterable[Link]) -> list[Link]:
        return [link for link in links if self._folder.holds(link.url)]

    def _may_follow(self, url: str) -> bool:
        try:
            check_place(url, self._folder, self._robots)
        except InternetSearchError:
            return False
        return True

    def _start(self, url: str, folder: Folder, *, view: str = "main", with_links: bool = False) -> None:
        check_place(url, folder, self._robots)
        before_hop = self._gate.for_download(folder, self._robots)
        self._downloads.start(
            with_credentials_of(self._site, url), view=view, with_links=with_links, before_hop=before_hop
        )

    def _download(self, url: str, folder: Folder, *, view: str = "main", with_links: bool = False) -> FetchedPage:
        try:
            self._start(url, folder, view=view, with_links=with_links)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        [fetched] = self._downloads.wait_for_all().values()
        return self._checked(fetched, folder)

    def _checked(self, fetched: FetchedPage, folder: Folder) -> FetchedPage:
        """A page from the cache made no hops, so where its redirects led is checked afterwards."""
        try:
            if fetched.final_url and not fetched.error:
                check_place(fetched.final_url, folder, self._robots)
        except InternetSearchError as error:
            return FetchedPage(error=error)
        return fetched
