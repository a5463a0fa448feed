"""The blocking client. It wires the parts together, owns their threads, and turns errors into responses."""

import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

from internet_search.cache.cache import Cache
from internet_search.concurrency.calls import Call, current_call
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.per_process import PerProcess
from internet_search.config.page_arguments import MAX_URLS, PageRequest, page_request, page_requests, read_request
from internet_search.config.research_arguments import CrawlRequest, crawl_request, research_request
from internet_search.config.search_arguments import SearchRequest, search_request
from internet_search.config.settings import Settings
from internet_search.config.validation import TIMEOUT
from internet_search.crawl.site_index import SiteIndex
from internet_search.errors import ValidationError
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.pages import PageAnswer, Pages
from internet_search.models import PageContent, ResearchResponse, SearchResponse
from internet_search.net.retry import NO_RETRIES, RetryPolicy
from internet_search.own_content import Content, read_content
from internet_search.search.answer import Answer
from internet_search.search.response import search_response, with_content
from internet_search.search.searcher import Searcher
from internet_search.search.sites import without_site_operators
from internet_search.telemetry.events import request_id
from internet_search.telemetry.faults import as_our_error
from internet_search.telemetry.metrics import Metrics
from internet_search.tools.running import run_named_tool
from internet_search.work.processor import Processor

if TYPE_CHECKING:
    from internet_search.crawl.saved_site import SavedSite
    from internet_search.crawl.whole_site import Crawled
    from internet_search.research.researcher import Researcher

_PAGES_READ_WITH_A_SEARCH = 5
_SCRIPTS_ADVICE = "Try again later, or give a longer timeout."


class _Parts:
    """Everything that holds threads, sockets or locks. A forked child builds its own."""

    def __init__(self, settings: Settings) -> None:
        self.lifetime = Deadline(math.inf)
        self.metrics = Metrics()
        self.cache = Cache(settings)
        self.retries = RetryPolicy(settings.max_retries, settings.backoff_base)
        limiter = CallLimiter(settings)
        self.searcher = Searcher(settings, self.cache, limiter, self.metrics)
        self.processor = Processor(settings)
        engines = self.searcher.services.engines
        self.fetcher = Fetcher(settings, self.cache, self.processor, limiter, lambda name: engines[name])
        self.pages = Pages(self.fetcher, self.processor, self.cache)
        self.site_index = SiteIndex(self.cache, settings.site_index_max_bytes)
        self._lock = threading.Lock()
        self._researcher: Researcher | None = None
        self.ready_at = time.monotonic()

    @property
    def researcher(self) -> "Researcher":
        """Made on first use, since its imports take a fifth of the time that a script needs to start."""
        from internet_search.research.researcher import Researcher

        with self._lock:
            parts = self.searcher, self.fetcher, self.processor, self.site_index
            self._researcher = self._researcher or Researcher(self.fetcher.settings, *parts)
            return self._researcher

    def close(self) -> None:
        self.lifetime.stop()
        self.searcher.close()
        self.fetcher.close()
        self.processor.close()
        self.site_index.close()
        self.cache.close()


class InternetSearch:
    """Searches the web and reads pages. Blocking and thread-safe; `with` is optional.

    Each setting is a keyword here, in lower case, and overrides its environment variable. A bad setting or argument
    raises `ValidationError`; every other failure comes back in the response.
    """

    def __init__(self, **settings: object) -> None:
        self._settings = Settings.load(settings, os.environ)
        self._per_process = PerProcess(partial(_Parts, self._settings))
        self._is_closed = False

    def search(
        self,
        query: str,
        *,
        max_results: int = 5,
        search_type: str = "text",
        region: str | None = None,
        time_filter: str | None = None,
        safesearch: str = "moderate",
        offset: int = 0,
        fetch_content: bool = False,
        content_chars: int = 8000,
        engines: Sequence[str] | None = None,
        include_domains: Sequence[str] | None = None,
        exclude_domains: Sequence[str] | None = None,
        merge: bool = False,
        timeout: float | None = None,
    ) -> SearchResponse:
        """Search for text, news, images, videos, papers or discussions. `timeout` also bounds the reading of pages."""
        request = search_request(
            self._settings.default_region,
            query=query,
            max_results=max_results,
            search_type=search_type,
            region=region,
            time_filter=time_filter,
            safesearch=safesearch,
            offset=offset,
            fetch_content=fetch_content,
            content_chars=content_chars,
            engines=engines,
            include_domains=include_domains,
            exclude_domains=exclude_domains,
            merge=merge,
        )
        timeout = TIMEOUT.read(timeout)
        with self._call(timeout or math.inf) as (whole_call, call):
            with whole_call.child(timeout or self._settings.search_timeout, since=whole_call.began_at) as deadline:
                try:
                    answer = self._parts.searcher.search(request, deadline)
                except ValidationError:
                    raise
                except Exception as error:  # noqa: BLE001
                    answer = Answer(error=as_our_error(error))
            response = search_response(request, answer)
            if request.fetch_content:
                response = self._with_content(response, request, whole_call, call)
        self._parts.metrics.record_call("searches", cached=response.cached, failed=response.error is not None)
        return response

    def fetch_page(
        self,
        url: str,
        *,
        query: str | None = None,
        find: str | None = None,
        view: str = "main",
        max_chars: int | Literal["all"] = 8000,
        start_index: int = 0,
        format: str = "markdown",
        refresh: bool = False,
        render: str = "auto",
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> PageContent:
        """Read a page: a window of its text, the passages that answer `query`, or the places where `find` occurs.

        `headers` are sent to the origin of `url`, and to no other that it redirects to.
        """
        request = page_request(
            url=url,
            query=query,
            find=find,
            view=view,
            max_chars=max_chars,
            start_index=start_index,
            format=format,
            refresh=refresh,
            render=render,
            headers=headers,
        )
        return self._fetch([request], timeout)[0]

    def fetch_pages(
        self,
        urls: Sequence[str],
        *,
        query: str | None = None,
        max_chars: int | Literal["all"] = 4000,
        format: str = "markdown",
        render: str = "auto",
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> list[PageContent]:
        """Read any number of pages in parallel. They come back in the order asked, and one failure spoils no other."""
        requests = page_requests(
            urls=urls, query=query, max_chars=max_chars, format=format, render=render, headers=headers
        )
        return self._fetch(requests, timeout)

    def research(
        self,
        question: str,
        *,
        queries: Sequence[str] | None = None,
        site: str | None = None,
        max_chars: int = 8000,
        max_pages: int | None = None,
        search_type: str = "text",
        region: str | None = None,
        time_filter: str | None = None,
        include_domains: Sequence[str] | None = None,
        exclude_domains: Sequence[str] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> ResearchResponse:
        """The passages that best answer a question, from the results of `queries` or from the pages under `site`.

        `max_pages` is 8 by default, and 40 with `site`. At its `timeout` the call returns what it has.
        """
        request = research_request(
            self._settings.default_region,
            question=question,
            queries=queries,
            site=site,
            max_chars=max_chars,
            max_pages=max_pages,
            search_type=search_type,
            region=region,
            time_filter=time_filter,
            include_domains=include_domains,
            exclude_domains=exclude_domains,
            headers=headers,
        )
        with self._call(TIMEOUT.read(timeout) or self._settings.research_timeout) as (deadline, call):
            response = self._parts.researcher.research(request, deadline, call.progress)
        self._parts.metrics.record_call("searches", cached=False, failed=response.error is not None)
        return response

    def crawl(
        self,
        site: str,
        *,
        max_pages: int = 500,
        format: str = "markdown",
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Iterator[PageContent]:
        """Each page under the folder of `site`, whole and as it arrives, failures included. It fills the site index.

        The crawl goes on only as its pages are taken. `timeout` bounds all of it.
        """
        request = crawl_request(site=site, max_pages=max_pages, format=format, headers=headers)
        return (crawled.content for crawled in self._crawl(request, TIMEOUT.read(timeout)))

    def read(
        self,
        source: Content,
        *,
        url: str | None = None,
        content_type: str | None = None,
        query: str | None = None,
        find: str | None = None,
        view: str = "main",
        max_chars: int | Literal["all"] = 8000,
        start_index: int = 0,
        format: str = "markdown",
        timeout: float | None = None,
    ) -> PageContent:
        """Read your own bytes, string or `Path` as `fetch_page` would. A string is the content, never a file's name.

        `url` is the base for links. No request is made.
        """
        request, content_type = read_request(
            url=url,
            content_type=content_type,
            query=query,
            find=find,
            view=view,
            max_chars=max_chars,
            start_index=start_index,
            format=format,
        )
        with self._call(TIMEOUT.read(timeout) or self._settings.fetch_timeout) as (deadline, _):
            max_bytes = self._settings.fetch_max_bytes
            return read_content(source, content_type, request, self._parts.processor, deadline, max_bytes)

    def call_tool(self, name: str, arguments: object = None) -> dict[str, Any]:
        """Run a model's call of a tool from `tool_definitions`, and return the dict that the MCP server would.

        `arguments` is a dict or a JSON string. A model's mistake raises nothing, and comes back under `error`.
        """
        self._refuse_if_closed()
        return run_named_tool(name, arguments, self, self._settings)

    def stats(self) -> dict[str, Any]:
        """Counts of this client's calls, and each engine's requests, errors and latency."""
        return self._parts.metrics.snapshot()

    def close(self) -> None:
        """Cancel the calls under way, and release threads, worker processes, sockets and the cache."""
        self._is_closed = True
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _parts(self) -> _Parts:
        return self._per_process.get()

    def _with_content(
        self, response: SearchResponse, request: SearchRequest, whole_call: Deadline, call: Call
    ) -> SearchResponse:
        """A search should not wait out a back-off for one of its pages."""
        words = without_site_operators(request.query)
        pages = [
            page_request(url=result.url, query=words, max_chars=request.content_chars)
            for result in response.results[:_PAGES_READ_WITH_A_SEARCH]
        ]
        with (
            whole_call.child(self._settings.fetch_timeout) as deadline,
            closing(self._parts.pages.answer(pages, deadline, deadline.seconds, NO_RETRIES)) as answers,
        ):
            read = _gathered(answers, len(pages), call, lambda read: with_content(response, read).to_dict())
        return with_content(response, read)

    def _fetch(self, requests: list[PageRequest], timeout: float | None) -> list[PageContent]:
        with self._fetching(requests, timeout) as (answers, call):
            return _gathered(answers, len(requests), call, lambda pages: [page.to_dict() for page in pages])

    @contextmanager
    def _fetching(
        self, requests: list[PageRequest], timeout: float | None
    ) -> Iterator[tuple[Iterator[PageAnswer], Call]]:
        """A model's pages share one deadline. A script's have their own, and lose no time in our queues."""
        timeout, each = TIMEOUT.read(timeout), self._settings.fetch_timeout
        is_models = (call := current_call.get()) is not None and call.is_models
        is_patient = not is_models and not (timeout and len(requests) == 1)

        def counted(answer: PageAnswer) -> PageAnswer:
            page = answer.content
            self._parts.metrics.record_call("fetches", cached=page.cached, failed=page.error is not None)
            return answer

        with self._call(timeout or (math.inf if is_patient else each)) as (deadline, call):
            # A long timeout is also shared out, so that a few slow pages can be given more time.
            each = max(each, (timeout or 0) * MAX_URLS / len(requests))
            answers = self._parts.pages.answer(requests, deadline, each, self._parts.retries, is_patient=is_patient)
            with closing(answers):
                yield map(counted, answers), call

    def _crawl(
        self, request: CrawlRequest, timeout: float | None, *, saved: "SavedSite | None" = None, resumes: bool = False
    ) -> Generator["Crawled", None, None]:
        from internet_search.crawl.whole_site import WholeSiteCrawl

        self._refuse_if_closed()
        parts, call = self._parts, current_call.get() or Call()

        def pages() -> Generator["Crawled", None, None]:
            with parts.lifetime.child(timeout or math.inf) as deadline:
                call.cancellation.on_stop(deadline.stop)
                deadline.advice = _SCRIPTS_ADVICE
                crawl = WholeSiteCrawl(request, parts.fetcher, parts.site_index, deadline, saved=saved, resumes=resumes)
                for crawled in crawl.pages(call.progress):
                    page = crawled.content
                    parts.metrics.record_call("fetches", cached=page.cached, failed=page.error is not None)
                    yield crawled

        return pages()

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise ValidationError("This client has been closed. Create a new one.")

    @contextmanager
    def _call(self, seconds: float) -> Iterator[tuple[Deadline, Call]]:
        self._refuse_if_closed()
        call = current_call.get() or Call()
        # The wait for a thread counts against the deadline, but a server's time to make its client does not.
        with self._parts.lifetime.child(
            seconds, since=max(call.cancellation.began_at, self._parts.ready_at)
        ) as deadline:
            call.cancellation.on_stop(deadline.stop)
            if not call.is_models:
                deadline.advice = _SCRIPTS_ADVICE
            token = request_id.set(call.id)
            try:
                yield deadline, call
            finally:
                request_id.reset(token)


def _gathered(
    answers: Iterator[PageAnswer], total: int, call: Call, response_of: Callable[[list[PageContent]], object]
) -> list[PageContent]:
    """The pages in the order asked, shortened if the response that is made of them must fit a limit."""
    pages, cutters = {}, {}
    for number, content, cut_again in answers:
        pages[number] = content
        if call.fit:
            cutters[number] = cut_again
        call.progress(len(pages), total)
    in_order = [pages[number] for number in range(total)]
    return call.fit(in_order, [cutters[number] for number in range(total)], response_of) if call.fit else in_order


class DuckDuckGoSearch(InternetSearch):
    """Deprecated: use `InternetSearch`."""

    def __init__(self, **settings: object) -> None:
        warnings.warn("DuckDuckGoSearch is deprecated; use InternetSearch.", DeprecationWarning, stacklevel=2)
        super().__init__(**settings)
