"""Gets one page through its site's API, and downloads the page itself if that fails."""

import re
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Generic, TypeVar

from internet_search.cache.cache import STALE_SECONDS, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import FORMATS, Reading, Target
from internet_search.core.document import Anchor
from internet_search.core.text import one_line, spoken_duration
from internet_search.core.version import __version__
from internet_search.errors import InternetSearchError, WallError
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.fetch.site_apis.routing import FetchServices
from internet_search.fetch.site_apis.sending import SiteRequests, timed
from internet_search.net.retry import NO_RETRIES, RetryPolicy
from internet_search.sites.base import FileRoute, Route, ThreadRoute
from internet_search.sites.thread import Thread
from internet_search.telemetry.events import log_event

R = TypeVar("R", bound=Route)

# The API gets this share of the call's time, and the rest is kept for the page itself.
_API_SHARE = 0.6
_LINES = re.compile(r"L([0-9]{1,8})(?:C[0-9]+)?(?:-L([0-9]{1,8})(?:C[0-9]+)?)?", re.IGNORECASE)


class SitePage(ABC, Generic[R]):
    def __init__(
        self, target: Target, reading: Reading, services: FetchServices, route: R, requests: SiteRequests
    ) -> None:
        self._target = target
        self._reading = reading
        self._services = services
        self._cache = services.cache
        self._route: R = route
        self._requests = requests
        self._key = key_for(__version__, type(requests.site).__name__, requests.site.base_url, route.identity)

    @property
    def _api_name(self) -> str:
        return self._requests.site.api_name

    @abstractmethod
    def cached(self) -> FetchedPage | None: ...

    @abstractmethod
    def load(self, deadline: Deadline, retries: RetryPolicy) -> FetchedPage: ...


class _PageWithFallback(SitePage[R]):
    @property
    def _failure_key(self) -> str:
        return key_for("site API failed", self._target.url.partition("#")[0])

    def cached(self) -> FetchedPage | None:
        """The cached text of the page itself counts only after the API failed, so that its windows fit together."""
        if page := self._cached_from_api():
            return page
        failure = self._cache.get(EntryKind.URLS, self._failure_key)
        if failure and (page := self._services.pipeline.texts.for_target(self._target, self._reading)):
            return replace(page, warnings=(failure.value.decode(),))
        return None

    def load(self, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        try:
            return self._from_api(deadline, _API_SHARE)
        except InternetSearchError as error:
            deadline.check()
            log_event("site_api_failed", url=self._target.url, cause=str(error))
            page = self._services.pipeline.load(self._target, self._reading, deadline, retries)
            return self._after_failure(error, page, deadline)

    @abstractmethod
    def _cached_from_api(self) -> FetchedPage | None: ...

    @abstractmethod
    def _from_api(self, deadline: Deadline, share: float) -> FetchedPage: ...

    def _after_failure(self, cause: InternetSearchError, page: FetchedPage, deadline: Deadline) -> FetchedPage:
        """`page` is the page itself. Its warning or its error gets the reason why the API gave nothing."""
        if error := page.error:
            return replace(page, error=reworded(error, f"{error} Before that, {self._api_name} failed. {cause}"))
        warning = f"This is the page itself, because {self._api_name} failed. {cause}"
        self._cache.put(EntryKind.URLS, self._failure_key, Entry(time.time(), warning.encode()))
        return replace(page, warnings=(warning, *page.warnings))


class ThreadPage(_PageWithFallback[ThreadRoute]):
    """The cache holds the thread and the text of each format, so that a second format costs no quota."""

    def cached(self) -> FetchedPage | None:
        if self._requests.site.is_only_for_walls:
            return self._services.pipeline.texts.for_target(self._target, self._reading) or self._cached_from_api()
        return super().cached()

    def load(self, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        if not self._requests.site.is_only_for_walls:
            return super().load(deadline, retries)
        page = self._services.pipeline.load(self._target, self._reading, deadline, retries)
        if not isinstance(page.error, WallError) or page.is_private:
            return page
        try:
            return self._from_api(deadline, share=0.9)
        except InternetSearchError as error:
            return replace(page, error=reworded(page.error, f"{page.error} {self._api_name} failed too. {error}"))

    def _cached_from_api(self) -> FetchedPage | None:
        entry = self._cache.get(EntryKind.DOCUMENTS, key_for(self._key, self._reading.format))
        return FetchedPage.from_bytes(entry.value) if entry else None

    def _from_api(self, deadline: Deadline, share: float) -> FetchedPage:
        entry = None if self._target.refresh else self._cache.get(EntryKind.REPLIES, self._key)
        is_cached = entry is not None
        entry = entry or self._requests.under_way.run(self._key, deadline, lambda: self._ask(deadline, share))
        page = self._written(entry, deadline)
        text_key = key_for(self._key, self._reading.format)
        self._cache.put(EntryKind.DOCUMENTS, text_key, entry._replace(value=page.to_bytes()))
        return replace(page, cached=is_cached)

    def _after_failure(self, cause: InternetSearchError, page: FetchedPage, deadline: Deadline) -> FetchedPage:
        """An expired copy serves when both fail, unless the thread is gone or the caller asked for a refresh."""
        if cause.status_code == 404 or (self._target.refresh and not page.error):
            self._forget()
        may_be_stale = page.error and not self._target.refresh
        if may_be_stale and (entry := self._cache.get(EntryKind.REPLIES, self._key, grace=STALE_SECONDS)):
            age = spoken_duration(time.time() - entry.saved_at)
            warning = f"This is a stale copy from {age} ago, because the page and {self._api_name} failed. {cause}"
            return replace(self._written(entry, deadline), cached=True, warnings=(warning,))
        return super()._after_failure(cause, page, deadline)

    def _ask(self, deadline: Deadline, share: float) -> Entry:
        thread = self._route.read(self._requests.for_one_page(deadline, share))
        entry = Entry(time.time(), thread.to_bytes())
        self._forget()
        self._cache.put(EntryKind.REPLIES, self._key, entry, grace=STALE_SECONDS)
        return entry

    def _written(self, entry: Entry, deadline: Deadline) -> FetchedPage:
        document = self._services.processor.write_thread(entry.value, self._reading.format, deadline, self._api_name)
        url = Thread.from_bytes(entry.value).url
        version = str(zlib.crc32(document.text.encode(errors="replace")))
        return FetchedPage(
            document=document, final_url=url, status_code=200, content_type="application/json", version=version
        )

    def _forget(self) -> None:
        self._cache.delete(EntryKind.REPLIES, self._key)
        for format in FORMATS:
            self._cache.delete(EntryKind.DOCUMENTS, key_for(self._key, format))


class FilePage(_PageWithFallback[FileRoute]):
    """The file is downloaded, read and cached like any other, so a notebook or a PDF gives its text."""

    _api_name = "the download of the raw file"

    @property
    def _file(self) -> tuple[Target, Reading]:
        url = f"{self._route.url}#{self._target.fragment}"
        return replace(self._target, url=url), replace(self._reading, render="never")

    def _cached_from_api(self) -> FetchedPage | None:
        page = self._services.pipeline.texts.for_target(*self._file)
        return page and self._credited(page)

    def _from_api(self, deadline: Deadline, share: float) -> FetchedPage:
        with timed(deadline, deadline.remaining * share) as file_deadline:
            page = self._services.pipeline.load(*self._file, file_deadline, NO_RETRIES)
        if page.error:
            raise page.error
        return self._credited(page)

    def _credited(self, page: FetchedPage) -> FetchedPage:
        document = replace(
            page.document,
            title=page.document.title or one_line(self._route.title),
            author=page.document.author or self._route.author,
            anchors=(*_line_anchor(page.document.text, self._target.fragment), *page.document.anchors),
        )
        return replace(page, document=document, final_url=self._target.url.partition("#")[0])


def _line_anchor(text: str, fragment: str) -> Iterator[Anchor]:
    """Yields the lines that a fragment such as `L10-L20` names, if the text has them."""
    if lines := _LINES.fullmatch(fragment):
        first, last = sorted((int(lines[1]), int(lines[2] or lines[1])))
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n", last)[:last])]
        if 0 < first < len(starts):
            yield Anchor(fragment, starts[first - 1], min(starts[-1], len(text)))
