"""Reads the pages of one site that are most likely to answer a question."""

from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import Target
from internet_search.core.document import Link
from internet_search.core.urls import without_credentials
from internet_search.crawl.folder import Folder
from internet_search.crawl.frontier import Frontier, ScoreTexts
from internet_search.crawl.listings import is_mostly_links
from internet_search.crawl.sitemaps import sitemap_entries
from internet_search.crawl.visit import Visit
from internet_search.errors import InternetSearchError
from internet_search.fetch.batch import Batch
from internet_search.fetch.fetcher import Fetcher
from internet_search.research.pages import PagesRead
from internet_search.research.searches import Searches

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


class GuidedCrawl:
    def __init__(
        self, site: Target, fetcher: Fetcher, batch: Batch[tuple[str, Folder]], read: PagesRead, deadline: Deadline
    ) -> None:
        self._site = without_credentials(site.url)
        self._read = read
        self._deadline = deadline
        self._max_pages = read.room
        per_host = fetcher.settings.max_per_host
        self._pages_per_round = min(_MAX_PAGES_PER_ROUND, per_host, max(2, read.room // _MIN_ROUNDS))
        self._visit = Visit(site, fetcher, batch, read.room + _SPARE_REQUESTS)
        self._is_asked_to_stop = False

    def run(self, question: str, score_texts: ScoreTexts, search: Callable[[Folder], Searches | None]) -> None:
        """Reads the front page, robots.txt and the sitemaps, and then the best links, a few at a time."""
        # The caller named this page, so it is read as `fetch_page` would read it, whatever robots.txt says.
        front = self._visit.get(self._site, Folder.around(self._site))
        is_read = self._read.add(self._site, front, _FRONT_PAGES_PROMISE) is not None
        if not (is_read or front.status_code in _SITE_MAY_HAVE_PAGES) or not self._read.room:
            return
        front_url = front.final_url if is_read and front.final_url else self._site
        try:
            robots = self._visit.obey_robots(front_url, self._deadline)
        except InternetSearchError as error:
            self._read.warnings.append(f"No link was followed, because robots.txt could not be read. {error}")
            return
        links = [front_url, *(link.url for link in front.document.links or ())] if is_read else None
        folder = Folder.of(self._site, links)
        searches = None if front.is_private else search(folder)
        frontier = Frontier(question, score_texts, folder, self._max_pages)
        frontier.add_page(self._site, front_url, front.document)
        for entries in sitemap_entries(front_url, folder, robots.sitemaps, self._visit):
            frontier.add_links(takewhile(lambda _: self._deadline.remaining, entries))
        self._follow_links(frontier, folder, searches)
        if is_read and frontier.size == 1 and folder.path != "/":
            warning = f"No other page was found under {folder.path}. A shorter site takes in more."
            self._read.warnings.append(front.shown(warning))

    def _follow_links(self, frontier: Frontier, folder: Folder, searches: Searches | None) -> None:
        while self._read.room and self._deadline.remaining and not self._is_asked_to_stop:
            # The crawl goes on while engines answer, but half of its pages wait for their results.
            if searches and (searches.have_ended or self._read.room <= self._max_pages // 2):
                self._add_results(searches, frontier)
                searches = None
            self._start_round(frontier, folder)
            if self._visit:
                self._finish_round(frontier, folder)
            elif searches:
                self._add_results(searches, frontier)
                searches = None
            else:
                return

    def _add_results(self, searches: Searches, frontier: Frontier) -> None:
        results = searches.results()
        frontier.add_results([Link(hit.title, hit.url, hit.snippet) for hit in results.hits])
        if results.error:
            self._read.warnings.append("The search of the site failed, so its pages were found by their links alone.")

    def _start_round(self, frontier: Frontier, folder: Folder) -> None:
        room = min(self._pages_per_round, self._read.room) - len(self._visit)
        urls = frontier.take()
        while room > 0 and self._visit.requests_left and self._deadline.remaining and (url := next(urls, None)):
            # A link that robots.txt forbids is passed over in silence.
            with suppress(InternetSearchError):
                self._visit.start(url, folder)
                room -= 1

    def _finish_round(self, frontier: Frontier, folder: Folder) -> None:
        outcomes = self._visit.wait()
        with self._deadline.child(_STRAGGLER_SECONDS) as round_end:
            while self._visit and round_end.remaining:
                outcomes += self._visit.wait(round_end.remaining)
        # The order of arrival is chance, and must not decide what is read next.
        for url, fetched in sorted(outcomes, key=lambda outcome: outcome[0]):
            page = self._read.add(url, fetched, _PROMISE_PER_POINT * frontier.score_of(url))
            # An index has every word of any question and answers none.
            if page and frontier.is_listing(url) and is_mostly_links(page.document):
                self._read.forget_text_of(page)
            if page and self._read.room and self._deadline.remaining:
                frontier.add_page(url, fetched.final_url or url, fetched.document)
            if fetched.status_code == 429 and not self._is_asked_to_stop:
                self._is_asked_to_stop = True
                self._read.warnings.append("The crawl stopped early, because the site answered HTTP 429.")
