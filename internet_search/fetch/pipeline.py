"""Takes a page through its stages in order: download it, read it, render it if it needs that, and store it."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import Reading, Target
from internet_search.config.settings import Settings
from internet_search.core.text import spoken_duration
from internet_search.errors import HTTPError, InternetSearchError, NeedsBrowserError, NetworkError, RateLimitedError
from internet_search.fetch.download import Download, Downloader, UnreadableBodyError
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.reading import PageReader, shown_type
from internet_search.fetch.texts import TextCache
from internet_search.net.retry import RetryPolicy
from internet_search.telemetry.faults import detached
from internet_search.work.processor import Processor

if TYPE_CHECKING:
    from internet_search.fetch.rendering import Renderer

_MAX_PAGES_THAT_REDIRECT = 5
# Once all its text is stored, a body serves only other views, which is not worth much of the cache.
_MAX_KEPT_BODY_BYTES = 4_000_000


class Pipeline:
    def __init__(self, settings: Settings, cache: Cache, processor: Processor) -> None:
        self.downloader = Downloader(settings, cache)
        self.texts = TextCache(cache, self.downloader)
        self.reader = PageReader(processor, self.texts)
        self._settings = settings
        self._cache = cache
        self._lock = threading.Lock()
        self._renderer: Renderer | None = None

    def load(self, target: Target, reading: Reading, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        """A failure comes back as the page's error."""
        with ExitStack() as shared:

            def download(url: str, earlier: Download) -> Download:
                return shared.enter_context(
                    self.downloader.download(
                        target, url, earlier, view=reading.view, deadline=deadline, retries=retries
                    )
                )

            last, page = self._follow(download, target, reading, deadline)
            if page.error:
                return self._stale_copy(page.error, target, reading, deadline) or page
            is_whole = page.document.resume_at is None
            self.downloader.keep(last, max_bytes=_MAX_KEPT_BODY_BYTES if is_whole else float("inf"))
            self.texts.store_pointers(last, target)
            return page

    def close(self) -> None:
        with self._lock:
            if self._renderer:
                self._renderer.close()
        self.downloader.close()

    def _follow(
        self, download: Callable[[str, Download], Download], target: Target, reading: Reading, deadline: Deadline
    ) -> tuple[Download, FetchedPage]:
        """Downloads and reads, and does so again for as long as the page only redirects."""
        url, last = target.url.partition("#")[0], Download()
        try:
            for _ in range(_MAX_PAGES_THAT_REDIRECT + 1):
                last = download(url, last)
                if last.error:
                    return last, _failed(last, last.error)
                if target.refresh:
                    self.texts.forget_renderings(last.body_key)
                page = self._read(last, reading, deadline)
                if page is None:
                    return self._started_renderer(deadline).render(last, target, reading, deadline)
                if not page.document.redirect:
                    return last, page
                url = page.document.redirect.partition("#")[0]
            raise HTTPError(f"More than {_MAX_PAGES_THAT_REDIRECT} pages that only redirect. Try another source.")
        except InternetSearchError as error:
            return last, _failed(last, detached(error))

    def _read(self, download: Download, reading: Reading, deadline: Deadline) -> FetchedPage | None:
        """None for a page that goes to the browser. It is read first, so that a bot wall's scripts never run."""
        is_forced = reading.insists_on_browser(download.last.media_type)
        try:
            page = self.reader.read(download, Reading() if is_forced else reading, deadline)
        except NeedsBrowserError:
            if reading.render == "never":
                raise NeedsBrowserError(
                    'The page is an empty shell that needs JavaScript. Use render="auto".'
                ) from None
            return None
        return None if is_forced and not page.document.redirect else page

    def _started_renderer(self, deadline: Deadline) -> "Renderer":
        from internet_search.fetch.rendering import Renderer

        with self._lock:
            # Closing the client stops every deadline first, so no renderer is made after `close`.
            deadline.check()
            self._renderer = self._renderer or Renderer(
                self._settings, self._cache, self.downloader, self.reader, self.texts
            )
            return self._renderer

    def _stale_copy(
        self, error: InternetSearchError, target: Target, reading: Reading, deadline: Deadline
    ) -> FetchedPage | None:
        """Only for a site that is down or busy. A page that is gone, or a refresh, gets the error."""
        is_busy = isinstance(error, RateLimitedError) and error.status_code is not None
        is_down = error.transient or is_busy or isinstance(error, NetworkError)
        if target.refresh or reading.render == "always" or not is_down:
            return None
        last, page = self._follow(
            lambda url, earlier: self.downloader.stale_copy(target, url, earlier),
            target,
            replace(reading, render="never"),
            deadline,
        )
        if page.error:
            return None
        age = spoken_duration(time.time() - last.last.received_at)
        return replace(
            page,
            warnings=(f"This is a stale copy from {age} ago, because the download failed. {error}",),
            hidden_error=error,
        )


def _failed(download: Download, error: InternetSearchError) -> FetchedPage:
    page = FetchedPage(status_code=error.status_code, is_private=download.is_private, error=error)
    if isinstance(error, UnreadableBodyError):
        return replace(page, content_type=shown_type(error.media_type))
    if not download.replies or (last := download.last).location:
        return page
    return replace(page, final_url=last.url, status_code=last.status, content_type=shown_type(last.media_type))
