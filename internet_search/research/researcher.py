"""One call of `research`: finds pages, reads them, ranks their passages and fills the response.

All of it runs in the caller's thread, which only waits for the threads that search and download.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from internet_search.concurrency.calls import Progress
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import turn_or_refusal
from internet_search.concurrency.slots import Slots
from internet_search.config.page_arguments import MAX_URLS, Reading, Target
from internet_search.config.research_arguments import ResearchRequest
from internet_search.config.settings import Settings
from internet_search.core.urls import host_of
from internet_search.crawl.folder import Folder
from internet_search.crawl.site_index import SiteIndex
from internet_search.crawl.visit import Visit
from internet_search.engines.hits import Hit
from internet_search.errors import CancelledError, ValidationError
from internet_search.fetch.batch import Batch
from internet_search.fetch.fetcher import Fetcher
from internet_search.models import ResearchResponse
from internet_search.net.guard import is_local
from internet_search.research.guided_crawl import SPARE_REQUESTS, GuidedCrawl
from internet_search.research.pages import PagesRead
from internet_search.research.response import answered, unanswered
from internet_search.research.searches import Searches
from internet_search.research.site_search import may_be_searched, site_queries
from internet_search.search.searcher import Searcher
from internet_search.search.sites import without_site_operators
from internet_search.telemetry.faults import as_our_error
from internet_search.work.processor import Processor

if TYPE_CHECKING:
    from internet_search.excerpts.passages import Findings

# The rest of a call's time is kept for ranking.
_GATHERING_SHARE = 0.75
# Searches may take this share of the time for gathering, so that some is left to read their results.
_SEARCHING_SHARE = 0.6
# Scoring the links of one round by meaning may take this share of the time that is left for gathering.
_LINK_SCORING_SHARE = 0.15
_ONE_PAGE_OF_RESULTS = 10
_PROMISE_PER_LOG_RANK = 0.7
# A call holds all its pages in memory.
_CALLS_AT_ONCE = 16
# Ranking forty pages needs a core and much memory, so calls take turns at it.
_RANKINGS_AT_ONCE = 2


class Researcher:
    def __init__(
        self, settings: Settings, searcher: Searcher, fetcher: Fetcher, processor: Processor, index: SiteIndex
    ) -> None:
        self._index = index
        self._settings = settings
        self._searcher = searcher
        self._fetcher = fetcher
        self._processor = processor
        self._calls = Slots(_CALLS_AT_ONCE)
        self._rankings = Slots(_RANKINGS_AT_ONCE)

    def research(self, request: ResearchRequest, deadline: Deadline, progress: Progress) -> ResearchResponse:
        """Raises only for a bad argument. Every other failure comes back in the response."""
        read = PagesRead(request.max_pages, progress, self._index, _wording(request))
        try:
            with turn_or_refusal(self._calls, deadline):
                self._gather(request, read, deadline)
                _stop_if_cancelled(deadline)
                found = self._rank(request, read, deadline) if read.quotable else None
                _stop_if_cancelled(deadline)
                response = found and answered(request, read, found)
                if response and (read.pages or response.sources):
                    return response
                return unanswered(request, read.failures[0].error if read.failures else None, read.warnings)
        except ValidationError:
            raise
        except Exception as error:  # noqa: BLE001
            return unanswered(request, as_our_error(error), read.warnings)

    def _rank(self, request: ResearchRequest, read: PagesRead, deadline: Deadline) -> "Findings":
        """A call that is out of time still returns what it has, unless others are ranking."""
        with ExitStack() as turn:
            if not turn.enter_context(self._rankings.hold_if_free()):
                turn.enter_context(turn_or_refusal(self._rankings, deadline))
            return self._processor.finder.across(
                [page.document for page in read.quotable],
                without_site_operators(request.question) or request.question,
                queries=[words for query in request.queries if (words := without_site_operators(query))],
                promises=[page.promise for page in read.quotable],
                snippets=range(len(read.pages), len(read.quotable)),
                unquoted=read.unquoted,
                seconds_left=lambda: deadline.remaining,
            )

    def _gather(self, request: ResearchRequest, read: PagesRead, whole_call: Deadline) -> None:
        with whole_call.child(_GATHERING_SHARE * whole_call.remaining) as deadline:
            if request.site:
                self._crawl(request, request.site, read, deadline)
            else:
                self._read_results(request, read, deadline)
            if read.room and not deadline.remaining:
                read.warnings.insert(0, f"Time ran out after {len(read.pages)} of {request.max_pages} pages.")

    def _read_results(self, request: ResearchRequest, read: PagesRead, deadline: Deadline) -> None:
        """A page that fails is replaced by the next result. If the results run out, the engines are asked for more."""
        wanted = max(request.max_pages, _ONE_PAGE_OF_RESULTS)
        results = self._search(request, request.queries, deadline, wanted=wanted).results()
        read.warnings += results.warnings
        if results.error:
            raise results.error
        if not results.hits:
            read.warnings.insert(0, "The search found nothing.")
        self._read_in_order(results.hits, read, deadline)
        urls = {hit.url for hit in results.hits}
        if read.room and deadline.remaining and len(urls) >= wanted:
            more = self._search(request, request.queries, deadline, wanted=2 * wanted).results()
            self._read_in_order([hit for hit in more.hits if hit.url not in urls], read, deadline)

    def _read_in_order(self, hits: Sequence[Hit], read: PagesRead, deadline: Deadline) -> None:
        waiting = deque(enumerate(hits, 1 + len(read.pages) + len(read.failures)))
        with Batch[tuple[int, Hit]](self._fetcher, deadline, self._settings.fetch_timeout) as batch:
            while batch or (waiting and read.room and deadline.remaining):
                while waiting and len(batch) < min(read.room, MAX_URLS) and deadline.remaining:
                    rank, hit = waiting.popleft()
                    batch.add((rank, hit), Target(hit.url), Reading())
                for (rank, hit), fetched, _ in batch.wait():
                    read.add(hit.url, fetched, -_PROMISE_PER_LOG_RANK * math.log(rank), hit)

    def _crawl(self, request: ResearchRequest, site: str, read: PagesRead, deadline: Deadline) -> None:
        def score_texts(texts: Sequence[str]) -> list[float]:
            with deadline.child(_LINK_SCORING_SHARE * deadline.remaining) as scoring:
                finder = self._processor.finder
                return finder.score_texts(texts, _wording(request), seconds_left=lambda: scoring.remaining)

        def search(folder: Folder) -> Searches | None:
            if not may_be_searched(folder, self._settings):
                return None
            queries = site_queries(request.queries, folder)
            return self._search(request, queries, deadline, wanted=_ONE_PAGE_OF_RESULTS, may_ask=is_public)

        def is_public() -> bool:
            return not is_local(host_of(site), self._settings.fetch_allow_private)

        with Visit(Target(site, request.headers), self._fetcher, deadline, read.room + SPARE_REQUESTS) as visit:
            GuidedCrawl(visit, self._index, read, _wording(request), deadline).run(score_texts, search)

    def _search(
        self,
        request: ResearchRequest,
        queries: Sequence[str],
        deadline: Deadline,
        *,
        wanted: int,
        may_ask: Callable[[], bool] = lambda: True,
    ) -> Searches:
        searching = deadline.child(min(self._settings.search_timeout, _SEARCHING_SHARE * deadline.seconds))
        return Searches(self._searcher, request, queries, searching, wanted=wanted, may_ask=may_ask)


def _stop_if_cancelled(deadline: Deadline) -> None:
    if isinstance(deadline.error, CancelledError):
        raise deadline.error


def _wording(request: ResearchRequest) -> str:
    """What links are ranked by: the question, and any further words of the queries."""
    question = without_site_operators(request.question) or request.question
    known = set(question.casefold().split())
    words = (word for query in request.queries for word in without_site_operators(query).split())
    return " ".join([question, *dict.fromkeys(word for word in words if word.casefold() not in known)])
