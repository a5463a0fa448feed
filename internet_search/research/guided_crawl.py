"""Reads the pages of one site that are most likely to answer a question."""

from collections.abc import Callable
from contextlib import suppress

from internet_search.concurrency.deadline import Deadline
from internet_search.core.document import Link
from internet_search.core.text import one_line
from internet_search.core.urls import redacted
from internet_search.crawl.folder import Folder
from internet_search.crawl.frontier import Frontier, ScoreTexts
from internet_search.crawl.fulltext import search_entries
from internet_search.crawl.guides import SEARCH_INDEX, Guides
from internet_search.crawl.listings import is_mostly_links
from internet_search.crawl.site_index import SiteIndex
from internet_search.crawl.visit import WITH_LINKS, Outcome, Visit
from internet_search.errors import InternetSearchError
from internet_search.fetch.page import FetchedPage
from internet_search.research.pages import PagesRead
from internet_search.research.searches import Searches

# For robots.txt, sitemaps, indexes, redirects and pages that fail.
SPARE_REQUESTS = 10

_MAX_SITEMAPS = 5
# Smaller rounds choose better, since each page tells of more links. Larger ones wait less for the site.
_MAX_PAGES_PER_ROUND = 5
_MIN_ROUNDS = 6
# The next round starts without a page that is this far behind the first.
_STRAGGLER_SECONDS = 2.0
# Pages wait this long for the site's indexes and sitemaps. A later one still counts from when it comes.
_GUIDES_SECONDS = 4.0
_INDEX_SEARCH_SHARE = 0.25
# Once a page's own text is known, the score that chose it counts for little.
_PROMISE_PER_POINT = 0.2
_MAX_PROMISE = 5.0
_FRONT_PAGES_PROMISE = 1.5
_SHOWN_URL_CHARS = 200


class GuidedCrawl:
    def __init__(self, visit: Visit, index: SiteIndex, read: PagesRead, question: str, deadline: Deadline) -> None:
        self._visit = visit
        self._index = index
        self._read = read
        self._question = question
        self._deadline = deadline
        self._max_pages = read.room
        self._pages_per_round = min(_MAX_PAGES_PER_ROUND, visit.max_at_once, max(2, read.room // _MIN_ROUNDS))
        self._is_asked_to_stop = False

    def run(self, score_texts: ScoreTexts, search: Callable[[Folder], Searches | None]) -> None:
        """Reads the front page, robots.txt and the site's guides, and then the best pages, a few at a time."""
        front = self._visit.front_page()
        is_read = self._read.add(self._visit.site, front, _FRONT_PAGES_PROMISE) is not None
        if not self._read.room:
            return
        try:
            entry = self._visit.enter(front)
        except InternetSearchError as error:
            self._read.warnings.append(f"No link was followed, because robots.txt could not be read. {error}")
            return
        if not entry:
            return
        folder = entry.folder
        searches = None if front.is_private else search(folder)
        frontier = Frontier(self._question, self._read.languages, score_texts, folder, self._max_pages, self._deadline)
        frontier.add_page(self._visit.site, entry.url, front.document)
        guides = Guides(self._visit, entry, _MAX_SITEMAPS)
        with self._deadline.child(_INDEX_SEARCH_SHARE * self._deadline.remaining) as searching:
            frontier.add_results(*self._index.search(self._question, folder, searching))
        with self._deadline.child(min(_GUIDES_SECONDS, self._deadline.remaining / 3)) as guiding:
            guides.start()
            while guides.under_way and guiding.remaining:
                self._take_in(self._visit.wait(guiding.remaining), frontier, guides, folder)
        self._follow_links(frontier, guides, folder, searches)
        if is_read:
            self._warn_of_narrow_folder(front, frontier, folder)

    def _follow_links(self, frontier: Frontier, guides: Guides, folder: Folder, searches: Searches | None) -> None:
        while self._read.room and self._deadline.remaining and not self._is_asked_to_stop:
            # The crawl goes on while engines answer, but half of its pages wait for their results.
            if searches and (searches.have_ended or self._read.room <= self._max_pages // 2):
                self._add_results(searches, frontier)
                searches = None
            self._start_round(frontier, guides, folder)
            if self._visit:
                self._take_in(self._wait_for_round(guides), frontier, guides, folder)
            elif searches:
                self._add_results(searches, frontier)
                searches = None
            else:
                return

    def _add_results(self, searches: Searches, frontier: Frontier) -> None:
        results = searches.results()
        frontier.add_results([hit.url for hit in results.hits])
        frontier.add_links([Link(hit.title, hit.url, hit.snippet) for hit in results.hits])
        if results.error:
            self._read.warnings.append("The search of the site failed, so its pages were found by their links alone.")

    def _start_round(self, frontier: Frontier, guides: Guides, folder: Folder) -> None:
        room = min(self._pages_per_round, self._read.room) - (len(self._visit) - guides.under_way)
        urls = frontier.take()
        while room > 0 and self._visit.requests_left and (url := next(urls, None)):
            # A link that robots.txt forbids is passed over in silence.
            with suppress(InternetSearchError):
                self._visit.start(url, folder)
                room -= 1

    def _wait_for_round(self, guides: Guides) -> list[Outcome]:
        outcomes = self._visit.wait()
        with self._deadline.child(_STRAGGLER_SECONDS) as round_end:
            while len(self._visit) > guides.under_way and round_end.remaining:
                outcomes += self._visit.wait(round_end.remaining)
        # The order of arrival is chance, and must not decide what is read next.
        return sorted(outcomes, key=lambda outcome: outcome.url)

    def _take_in(self, outcomes: list[Outcome], frontier: Frontier, guides: Guides, folder: Folder) -> None:
        for outcome in outcomes:
            if outcome.is_rate_limited and not self._is_asked_to_stop:
                self._is_asked_to_stop = True
                self._read.warnings.append("The crawl stopped early, because the site answered HTTP 429.")
            if outcome.reading == WITH_LINKS:
                self._add_page(outcome.url, outcome.page, frontier)
            else:
                self._add_guide(outcome, frontier, guides, folder)
        if not self._is_asked_to_stop:
            guides.start()

    def _add_page(self, url: str, fetched: FetchedPage, frontier: Frontier) -> None:
        page = self._read.add(url, fetched, min(_MAX_PROMISE, _PROMISE_PER_POINT * frontier.score_of(url)))
        # An index has every word of any question and answers none.
        if page and frontier.is_listing(url) and is_mostly_links(page.document):
            self._read.forget_text_of(page)
        if page and self._read.room and self._deadline.remaining:
            frontier.add_page(url, fetched.final_url or url, fetched.document)

    def _add_guide(self, outcome: Outcome, frontier: Frontier, guides: Guides, folder: Folder) -> None:
        """llms.txt only describes its pages, as links do. A search index has their words."""
        entries = guides.entries(outcome)
        if outcome.reading != SEARCH_INDEX or outcome.url.endswith(".txt"):
            frontier.add_links(entries)
            return
        with self._deadline.child(_INDEX_SEARCH_SHARE * self._deadline.remaining) as searching:
            frontier.add_results(*search_entries(entries, self._question, folder, searching))

    def _warn_of_narrow_folder(self, front: FetchedPage, frontier: Frontier, folder: Folder) -> None:
        if outside := frontier.better_link_outside:
            shown = one_line(redacted(front.shown(outside)), _SHOWN_URL_CHARS)
            warning = f"The best links lead outside {folder.path}, such as {shown}."
        elif frontier.size == 1 and folder.path != "/":
            warning = f"No other page was found under {folder.path}."
        else:
            return
        self._read.warnings.append(front.shown(f"{warning} A shorter site takes in more."))
