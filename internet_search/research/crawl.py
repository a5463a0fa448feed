"""Reads the pages of one site that are most likely to answer a question."""

from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urljoin

from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from internet_search.core.document import Document
from internet_search.core.urls import without_credentials
from internet_search.errors import InternetSearchError
from internet_search.fetch.robots import RobotsRules
from internet_search.research.folder import Folder
from internet_search.research.frontier import Frontier, ScoreTexts
from internet_search.research.listings import is_mostly_links
from internet_search.research.mentions import Mention, mentions_in
from internet_search.research.pages import Downloads, Page, PagesRead
from internet_search.research.searches import Searches
from internet_search.research.site_downloads import SiteDownloads
from internet_search.research.sitemaps import sitemap_entries

# For robots.txt, sitemaps, redirects and pages that fail.
_SPARE_REQUESTS = 10
# A folder without a page of its own, or with one that cannot be read, may have others in a sitemap or an engine.
_SITE_MAY_HAVE_PAGES = (200, 403, 404)
# Smaller rounds choose better, since each page tells of more links. Larger ones wait less for the site.
_MAX_PAGES_PER_ROUND = 5
_MIN_ROUNDS = 6
# The next round starts without a page that is this far behind the first.
_STRAGGLER_SECONDS = 2.0
# Once a page's own text is known, its links' score counts for about half.
_PROMISE_PER_POINT = 0.45
_FRONT_PAGES_PROMISE = 2.3


class Crawl:
    def __init__(
        self, site: str, settings: Settings, downloads: Downloads, read: PagesRead, deadline: Deadline
    ) -> None:
        self._site = site
        self._user_agent = settings.user_agent
        self._read = read
        self._deadline = deadline
        self._max_pages = read.room
        self._pages_per_round = min(_MAX_PAGES_PER_ROUND, settings.max_per_host, max(2, read.room // _MIN_ROUNDS))
        self._downloads = SiteDownloads(site, downloads, read.room + _SPARE_REQUESTS)
        self._is_asked_to_stop = False

    def run(self, question: str, score_texts: ScoreTexts, search: Callable[[Folder], Searches | None]) -> None:
        """Reads the front page, robots.txt and the sitemaps, and then the best links, a few at a time."""
        # The caller named this page, so it is read as `fetch_page` would read it, whatever robots.txt says.
        fetched = self._downloads.get(self._site, Folder.around(self._site), with_links=True)
        front_page = self._read.add(self._site, fetched, _FRONT_PAGES_PROMISE)
        if not (front_page or fetched.status_code in _SITE_MAY_HAVE_PAGES) or not self._read.room:
            return
        front_url = front_page.url if front_page else without_credentials(self._site)
        if not (robots := self._read_robots(front_url)):
            return
        self._downloads.robots = robots
        links = [front_url, *(mention.url for mention in mentions_in(front_page))] if front_page else None
        folder = Folder.of(self._site, links)
        searches = search(folder)
        frontier = Frontier(question, score_texts, folder, self._max_pages)
        frontier.add_page(without_credentials(self._site), front_page or Page(front_url, Document("")))
        for entries in sitemap_entries(front_url, folder, robots.sitemaps, self._downloads):
            frontier.add_links(entries)
        self._follow_links(frontier, folder, searches)
        if front_page and frontier.size == 1 and folder.path != "/":
            self._read.warnings.append(f"No other page was found under {folder.path}. A shorter site takes in more.")

    def _read_robots(self, front_url: str) -> RobotsRules | None:
        """By RFC 9309 a missing file allows everything, and one that cannot be reached allows nothing."""
        fetched = self._downloads.get(
            urljoin(front_url, "/robots.txt"), Folder.around(front_url).whole_site, view="raw"
        )
        status = fetched.status_code or 0
        if fetched.error and (not status or status == 429 or status >= 500):
            self._read.warnings.append(f"No link was followed, because robots.txt could not be read. {fetched.error}")
            return None
        return RobotsRules(fetched.document.text, self._user_agent)

    def _follow_links(self, frontier: Frontier, folder: Folder, searches: Searches | None) -> None:
        while self._read.room and self._deadline.remaining and not self._is_asked_to_stop:
            # The crawl goes on while engines answer, but half of its pages wait for their results.
            if searches and (searches.have_ended or self._read.room <= self._max_pages // 2):
                self._add_results(searches, frontier)
                searches = None
            self._start_round(frontier, folder)
            if self._downloads:
                self._finish_round(frontier, folder)
            elif searches:
                self._add_results(searches, frontier)
                searches = None
            else:
                return

    def _add_results(self, searches: Searches, frontier: Frontier) -> None:
        results = searches.results()
        frontier.add_results([Mention(hit.url, hit.title, hit.snippet) for hit in results.hits])
        if results.error:
            self._read.warnings.append("The search of the site failed, so its pages were found by their links alone.")

    def _start_round(self, frontier: Frontier, folder: Folder) -> None:
        room = min(self._pages_per_round, self._read.room) - len(self._downloads)
        urls = frontier.take()
        while room > 0 and self._downloads.requests_left and (url := next(urls, None)):
            # A link that robots.txt forbids is passed over in silence.
            with suppress(InternetSearchError):
                self._downloads.start(url, folder, with_links=True)
                room -= 1

    def _finish_round(self, frontier: Frontier, folder: Folder) -> None:
        outcomes = self._downloads.wait(folder)
        with self._deadline.child(_STRAGGLER_SECONDS) as round_end:
            while self._downloads and round_end.remaining:
                outcomes += self._downloads.wait(folder, round_end.remaining)
        # The order of arrival is chance, and must not decide what is read next.
        for url, fetched in sorted(outcomes, key=lambda outcome: outcome[0]):
            page = self._read.add(url, fetched, _PROMISE_PER_POINT * frontier.score_of(url))
            # An index has every word of any question and answers none.
            if page and frontier.is_listing(url) and is_mostly_links(page.document):
                self._read.forget_text_of(page)
            if page and self._read.room and self._deadline.remaining:
                frontier.add_page(url, page)
            if fetched.status_code == 429 and not self._is_asked_to_stop:
                self._is_asked_to_stop = True
                self._read.warnings.append("The crawl stopped early, because the site answered HTTP 429.")
