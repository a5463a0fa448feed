"""Fetches pages in parallel under one deadline. For each page:

1. Take its text from the cache, if that is fresh.
2. Otherwise refuse the call if the server is overloaded, or join an identical fetch, or start one in a thread.
3. That thread downloads the page, reads it and stores it (`loader.py`), or asks the site's API (`site_apis/`).
4. Cut the excerpt that was asked for (`answer.py`).
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import cache, partial

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.single_flight import SharedResult, SingleFlight
from internet_search.concurrency.threads import start_in_pool
from internet_search.config.page_arguments import MAX_URLS, PageRequest
from internet_search.config.settings import Settings
from internet_search.core.urls import site_of
from internet_search.errors import DeadlineError, RateLimitedError
from internet_search.fetch.answer import answer
from internet_search.fetch.download import Downloader
from internet_search.fetch.loader import Loader
from internet_search.fetch.page import FetchedPage, reader_view, wanted_chars
from internet_search.fetch.processor import Processor
from internet_search.fetch.shortening import shortened
from internet_search.fetch.site_apis.routing import SiteApis
from internet_search.fetch.site_apis.services import FetchServices, SearchQuotas
from internet_search.fetch.texts import TextCache
from internet_search.models import PageContent
from internet_search.net.retry import RetryPolicy
from internet_search.telemetry.events import log_event

Pending = FetchedPage | SharedResult[FetchedPage]


class Fetcher:
    def __init__(self, settings: Settings, cache: Cache, limiter: CallLimiter, search_quotas: SearchQuotas) -> None:
        self._downloader = Downloader(settings, cache)
        self.processor = Processor(settings)
        self._texts = TextCache(settings, cache, self._downloader.rules)
        self._loader = Loader(settings, cache, self._downloader, self.processor, self._texts)
        self._site_apis = SiteApis(
            FetchServices(
                settings, cache, self._texts, self._downloader.slots, self._loader, self.processor, search_quotas
            )
        )
        self._limiter = limiter
        self._under_way: SingleFlight[FetchedPage] = SingleFlight()
        # Every admitted page has a thread to wait in, so that pages for a slow host hold up no others.
        threads = (settings.max_workers + settings.max_queue) * MAX_URLS
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="internet-search-page")

    def fetch(
        self,
        requests: Sequence[PageRequest],
        deadline: Deadline,
        retries: RetryPolicy,
        progress: Callable[[int, int], None],
        max_bytes: int = 0,
    ) -> list[PageContent]:
        """`max_bytes`, unless it is 0, limits the JSON of all the responses together."""
        cached = [self._cached(request) for request in requests]
        hosts = {site_of(request.url) for request, page in zip(requests, cached, strict=True) if not page}
        with ExitStack() as admission:
            try:
                if hosts:
                    admission.enter_context(self.admit(hosts.pop() if len(hosts) == 1 else None, deadline))
            except RateLimitedError as error:
                cached = [page or FetchedPage(error=error) for page in cached]
            pending = {n: cached[n] or self._start(request, deadline, retries) for n, request in enumerate(requests)}

            def other_view(request: PageRequest) -> FetchedPage:
                return page_of(self.start(request, deadline, retries))

            pages = {number: cache(partial(page_of, each)) for number, each in pending.items()}

            def respond(number: int, max_chars: int) -> PageContent:
                request = replace(requests[number], max_chars=max_chars)
                return answer(request, pages[number], other_view, self.processor, deadline, len(pending))

            responses = {}
            while pending:
                number = next_ready(pending, deadline)
                del pending[number]
                responses[number] = respond(number, requests[number].max_chars)
                progress(len(responses), len(requests))
            in_order = [responses[number] for number in sorted(responses)]
            return shortened(in_order, max_bytes, respond) if max_bytes else in_order

    def admit(self, host: str | None, deadline: Deadline) -> AbstractContextManager[None]:
        """Holds a call's place while it downloads. Raises `RateLimitedError` if the server is overloaded."""
        return self._limiter.admit(deadline, host, later_wait=self._expected_wait(host))

    def start(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> Pending:
        """Begins to get a page's whole text, without waiting. `next_ready` and `page_of` take the result."""
        return self._cached(request) or self._start(request, deadline, retries)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._loader.close()
        self.processor.close()
        self._downloader.close()
        self._site_apis.close()
        self._texts.close()

    def _cached(self, request: PageRequest) -> FetchedPage | None:
        site_page = self._site_apis.page_for(request)
        page = None if request.refresh else site_page.cached() if site_page else self._texts.for_url(request)
        if page and request.with_links:
            links = self._texts.for_url(replace(request, view="links"))
            page = replace(page, links=links.document) if links else None
        is_hit = page is not None and page.is_enough_for(request)
        log_event("cache", decision="hit" if is_hit else "refresh" if request.refresh else "miss", url=request.url)
        return page if is_hit else None

    def _expected_wait(self, host: str | None) -> float:
        """A page waits to be downloaded and then to be read, and the pages that wait for the first need the second."""
        downloads = self._downloader.slots
        to_be_read = self.processor.slots.expected_wait(also_coming=downloads.waiting)
        return max(downloads.expected_wait(host), to_be_read)

    def _start(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> SharedResult[FetchedPage]:
        same_text = (self._texts.url_key(request), reader_view(request), request.format)
        site_page = self._site_apis.page_for(request)
        load = site_page.load if site_page else partial(self._loader.load, request)
        same_way = (request.refresh, request.render, request.before_hop, request.with_links, wanted_chars(request))

        def join(fragment: str | None) -> SharedResult[FetchedPage]:
            return self._under_way.join(
                (*same_text, *same_way, fragment),
                deadline,
                partial(load, deadline, retries),
                partial(start_in_pool, self._threads),
                is_whole=lambda page: page.is_enough_for(request),
            )

        def wait() -> FetchedPage:
            page = shared.wait()
            return page if page.only_for_fragment in (None, request.fragment) else join(request.fragment).wait()

        # Other fragments share one download, unless the page turns out to need the browser.
        is_own = site_page or request.view in ("section", "image") or request.fragment.startswith(("/", "!"))
        shared = join(request.fragment if is_own else None)
        return SharedResult(shared.arrival, wait)


def page_of(pending: Pending) -> FetchedPage:
    """Waits for the page. Raises if the deadline passes first."""
    return pending if isinstance(pending, FetchedPage) else pending.wait()


def next_ready(pending: dict[int, Pending], deadline: Deadline) -> int:
    """Pages are taken as they arrive, so that a slow one does not use up the time for searching the others."""
    arrivals = {number: each.arrival for number, each in pending.items() if isinstance(each, SharedResult)}
    if len(arrivals) == len(pending):
        with suppress(DeadlineError):
            deadline.wait_for(*arrivals.values())
    return min(pending, key=lambda number: number in arrivals and not arrivals[number].done())
