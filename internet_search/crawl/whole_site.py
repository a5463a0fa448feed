"""Reads every page under a folder, nearest first, and hands each over as it arrives. Only URLs are kept."""

import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cachetools import FIFOCache

from internet_search.concurrency.calls import Progress
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import Reading, Target
from internet_search.config.research_arguments import CrawlRequest
from internet_search.core.document import Document, Link
from internet_search.core.urls import identity
from internet_search.crawl.folder import Folder, page_and_place, page_key
from internet_search.crawl.guides import Guides
from internet_search.crawl.receipts import Receipt, digest_of
from internet_search.crawl.saved_site import SavedSite, with_absolute_links
from internet_search.crawl.site_index import SiteIndex
from internet_search.crawl.traps import Traps, is_loop
from internet_search.crawl.visit import Outcome, Visit
from internet_search.errors import InternetSearchError
from internet_search.fetch.answer import whole_page
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.models import PageContent

UNCHANGED = 304

_MAX_SITEMAPS = 50
_REQUESTS_PER_PAGE = 4
_MAX_KNOWN_URLS = 100_000
_MENU_LINKS = 10_000
_MAX_TRIES = 3
# A site that asks for a longer wait has ended the crawl.
_LONGEST_PAUSE = 120.0
_FIRST_PAUSE_PER_BACKOFF = 10
_LONGEST_DELAY = 24 * 3600.0
_GIVEN_UP = (
    "Pages whose URLs differ from this one's only in numbers or parameters add hardly a word, so no more are read."
)
_LOOP = "A link whose path keeps repeating one folder's name was not followed."


class Crawled(NamedTuple):
    """An unchanged page has the status 304, and no text. `file` is its name in the saved site."""

    content: PageContent
    file: str | None = None


class WholeSiteCrawl:
    """With `resumes`, a page of which an earlier crawl left a receipt is only downloaded if it has changed."""

    def __init__(
        self,
        request: CrawlRequest,
        fetcher: Fetcher,
        index: SiteIndex,
        deadline: Deadline,
        *,
        saved: SavedSite | None = None,
        resumes: bool = False,
    ) -> None:
        self._max_pages = request.max_pages
        self._index = index
        self._saved = saved
        self._resumes = resumes
        self._deadline = deadline
        self._backoff = _FIRST_PAUSE_PER_BACKOFF * fetcher.settings.backoff_base
        self._reading = Reading(format=request.format, with_links=True)
        max_requests = _REQUESTS_PER_PAGE * request.max_pages + 2 * _MAX_SITEMAPS
        self._visit = Visit(Target(request.site, request.headers), fetcher, deadline, max_requests, is_patient=True)
        self._visit.conditions_for = self._conditions_for
        self._visit.refreshes = resumes
        self._at_once = self._visit.max_at_once
        self._folder = Folder.around(self._visit.site)
        self._traps = Traps()
        self._waiting: deque[str] = deque()
        self._known: set[int] = set()
        # A site's menu is on every page.
        self._met_lately: FIFOCache[str, bool] = FIFOCache(_MENU_LINKS)
        self._arrived: set[int] = set()
        # The URL of each page, by its key and its text.
        self._pages: dict[int, str] = {}
        self._tries: Counter[str] = Counter()
        self._asked_with: dict[str, Receipt] = {}
        self._paused_until = 0.0
        self._stopped_by: InternetSearchError | None = None
        self._count = 0

    def pages(self, progress: Progress) -> Iterator[Crawled]:
        """If the crawl ends early for any reason but `max_pages`, its last item is a failure that says why."""
        with self._visit:
            try:
                for crawled in self._crawl():
                    progress(self._count, min(self._max_pages, self._count + len(self._waiting) + len(self._visit)))
                    yield crawled
            except InternetSearchError as error:
                told = reworded(error, f"The crawl ended early, after {self._count:,} pages. {error}")
                yield Crawled(whole_page(self._visit.site, FetchedPage(error=told)))
                return
        self._index.finish_crawl(self._folder)
        if self._saved:
            self._saved.finish_crawl()

    def _crawl(self) -> Iterator[Crawled]:
        site = self._visit.site
        front, receipt = self._with_receipt(self._visit.front_page(self._reading))
        # Without validators asking is dear, and a browser would download its scripts again for each page.
        self._visit.refreshes &= bool(receipt and receipt.conditions)
        try:
            entry = self._visit.enter(front)
        except InternetSearchError as error:
            entry, self._stopped_by = None, reworded(error, f"Its robots.txt could not be read. {error}")
        self._folder = entry.folder if entry else self._folder
        self._known.add(hash(identity(site)))
        yield from self._hand_over(site, front, receipt)
        if entry and self._count < self._max_pages:
            if entry.robots.crawl_delay > 0:
                self._at_once = 1
                self._visit.space_requests(min(entry.robots.crawl_delay, _LONGEST_DELAY))
            yield from self._follow_links(Guides(self._visit, entry, _MAX_SITEMAPS))
        if self._stopped_by:
            raise self._stopped_by

    def _follow_links(self, guides: Guides) -> Iterator[Crawled]:
        while self._count < self._max_pages and not self._stopped_by:
            if not self._visit:
                self._deadline.sleep(max(0.0, self._paused_until - time.monotonic()))
            if time.monotonic() >= self._paused_until:
                guides.start(self._at_once - len(self._visit))
                yield from self._start_pages(guides)
                if not self._visit:
                    return
            for outcome in self._visit.wait():
                if outcome.page.error:
                    self._deadline.check()
                if outcome.is_rate_limited:
                    self._slow_down(outcome)
                if outcome.reading != self._reading:
                    self._add_links(guides.entries(outcome))
                elif not self._will_try_again(outcome):
                    yield from self._hand_over(outcome.url, *self._with_receipt(outcome.page))

    def _start_pages(self, guides: Guides) -> Iterator[Crawled]:
        def has_room() -> bool:
            pages_under_way = len(self._visit) - guides.under_way
            return len(self._visit) < self._at_once and self._count + pages_under_way < self._max_pages

        while self._waiting and has_room():
            self._deadline.check()
            url = self._waiting.popleft()
            if self._traps.is_trap(url) or hash(identity(url)) in self._arrived:
                continue
            if (receipt := self._receipt(url)) and receipt.stands_unchecked:
                yield from self._hand_over(url, _as_page(receipt), receipt)
            else:
                self._visit.start(url, self._folder, self._reading)

    def _add_links(self, links: Sequence[Link]) -> list[str]:
        """Returns the URLs that are new."""
        added = []
        for link in links:
            if len(self._known) >= _MAX_KNOWN_URLS or not self._deadline.remaining:
                break
            url = page_and_place(link.url)[0]
            if link.relation or url in self._met_lately:
                continue
            self._met_lately[url] = True
            if self._folder.holds_a_page_at(url) and hash(identity(url)) not in self._known:
                self._known.add(hash(identity(url)))
                # A link that robots.txt forbids is passed over in silence.
                with suppress(InternetSearchError):
                    self._visit.check(url, self._folder)
                    added.append(url)
        self._waiting += added
        return added

    def _slow_down(self, outcome: Outcome) -> None:
        """After HTTP 429 the crawl waits, and then asks for one page at a time."""
        error, tries = outcome.page.error or outcome.page.hidden_error, self._tries[outcome.url]
        pause = (error and error.retry_after) or self._backoff * 2**tries
        self._at_once, self._paused_until = 1, max(self._paused_until, time.monotonic() + pause)
        if pause > _LONGEST_PAUSE or tries + 1 >= _MAX_TRIES:
            self._stopped_by = error

    def _will_try_again(self, outcome: Outcome) -> bool:
        """A page that may only be down for a moment gets one more try, after all the others."""
        error, tries = outcome.page.error, self._tries[outcome.url]
        if outcome.is_rate_limited:
            self._waiting.appendleft(outcome.url)
        elif error and error.transient and not tries:
            self._waiting.append(outcome.url)
        else:
            return False
        self._tries[outcome.url] += 1
        return True

    def _hand_over(self, url: str, page: FetchedPage, receipt: Receipt | None) -> Iterator[Crawled]:
        """Nothing for a page that has come under another URL."""
        final_url, is_unchanged, file = page.final_url or url, page.status_code == UNCHANGED, None
        warnings = [*page.warnings]
        if not page.error:
            digest = receipt.digest if receipt else digest_of(page)
            first_url = self._pages.setdefault(hash((page_key(final_url), digest)), final_url)
            is_repeat = first_url != final_url or hash(identity(final_url)) in self._arrived
            self._arrived.add(hash(identity(final_url)))
            if self._saved:
                for alias in (url, final_url):
                    self._saved.add_alias(page.shown(alias), page.shown(first_url))
            warnings += [_LOOP] if any(map(is_loop, self._add_links(page.document.links or ()))) else []
            if is_repeat:
                return
            if not is_unchanged and not self._traps.is_trap(final_url):
                self._traps.learn(final_url, page.document.text)
                warnings += [_GIVEN_UP] if self._traps.is_trap(final_url) else []
        if not is_unchanged:
            self._index.note(page, receipt)
        if self._saved and is_unchanged:
            file = self._saved.file_of(final_url)
        elif self._saved and not page.error:
            file = self._saved.save(page.shown(final_url), self._folder, with_absolute_links(page), receipt)
        self._count += 1
        if self._count == self._max_pages and self._waiting:
            warnings.append(f"The crawl stopped at max_pages, with {len(self._waiting):,} more URLs known.")
        yield Crawled(whole_page(url, replace(page, warnings=(*warnings,))), file)

    def _receipt(self, url: str) -> Receipt | None:
        """A page is only spared if every place that should hold it does."""
        if not self._resumes:
            return None
        if not self._saved:
            return self._index.receipt(url)
        receipt = self._saved.receipt(url)
        if receipt and receipt.may_be_stored and self._index.outlives_the_process and not self._index.has(receipt.url):
            return None
        return receipt

    def _conditions_for(self, url: str) -> Mapping[str, str]:
        """Runs in the thread that downloads, for each hop."""
        if receipt := self._receipt(url):
            self._asked_with[identity(url)] = receipt
        return receipt.conditions if receipt else {}

    def _with_receipt(self, page: FetchedPage) -> tuple[FetchedPage, Receipt | None]:
        url = page.final_url or ""
        earlier = self._asked_with.pop(identity(url), None)
        # If two URLs led to the page at once, the other has taken the receipt.
        if page.status_code == UNCHANGED and (earlier := earlier or self._receipt(url)):
            return replace(_as_page(earlier), shown=page.shown), earlier
        return page, None if page.error else Receipt.of(page)


def _as_page(receipt: Receipt) -> FetchedPage:
    document = Document("", title=receipt.title, links=receipt.links)
    return FetchedPage(document=document, final_url=receipt.url, status_code=UNCHANGED, cached=True)
