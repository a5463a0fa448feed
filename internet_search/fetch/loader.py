"""Gets a page that is not in the text cache: downloads it, reads or renders it, and stores what was understood."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.text import one_line, spoken_duration
from internet_search.core.urls import origin_of, with_credentials_of
from internet_search.core.wire import Ending, Reply
from internet_search.errors import (
    DeadlineError,
    HTTPError,
    InternetSearchError,
    NeedsBrowserError,
    NetworkError,
    RateLimitedError,
    UnsupportedContentError,
)
from internet_search.fetch.download import Downloader, NotCachedError, UnreadableBodyError
from internet_search.fetch.masking import masked
from internet_search.fetch.page import FetchedPage, asks_for_rendering
from internet_search.fetch.processor import Processor
from internet_search.fetch.status import check_status
from internet_search.fetch.texts import TextCache
from internet_search.net.origin_headers import HeaderMask
from internet_search.net.redirects import RedirectChain
from internet_search.net.retry import RetryPolicy
from internet_search.telemetry.events import log_event, log_mask
from internet_search.telemetry.faults import detached

if TYPE_CHECKING:
    from internet_search.fetch.rendering import Renderer

_MAX_META_REFRESHES = 5
# Once all its text is stored, a body serves only other views, which is not worth much of the cache.
_MAX_KEPT_BODY_BYTES = 4_000_000
_BROKEN_WARNING = "The site's compressed reply stops early, so the end of the page may be missing."

Download = Callable[[str, RedirectChain], Reply]


class Loader:
    def __init__(
        self, settings: Settings, cache: Cache, downloader: Downloader, processor: Processor, texts: TextCache
    ) -> None:
        self._settings = settings
        self._cache = cache
        self._downloader = downloader
        self._processor = processor
        self._texts = texts
        self._lock = threading.Lock()
        self._renderer: Renderer | None = None

    def load(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        mask = HeaderMask(self._downloader.headers_for(request))
        token = log_mask.set(mask)
        try:
            page = self._load(request, deadline, retries)
        finally:
            log_mask.reset(token)
        # The browser may be what failed, and then another route of the page may not.
        if isinstance(page.error, UnsupportedContentError | DeadlineError) and self._renderer:
            page = replace(page, only_for_fragment=request.fragment)
        return masked(page, mask) if page.error or page.warnings else page

    def close(self) -> None:
        with self._lock:
            if self._renderer:
                self._renderer.close()

    def _load(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        chain = RedirectChain()
        download = partial(self._downloader.download, page=request, deadline=deadline)

        def attempt() -> FetchedPage:
            nonlocal chain
            chain = RedirectChain()
            return self._download_and_read(request, download, chain, deadline)

        try:
            page = retries.run(attempt, deadline)
        except InternetSearchError as error:
            return self._stale_copy(request, error, deadline) or _failed(self._explained(error, chain, request), chain)
        self._store(page, chain, request)
        return page

    def _download_and_read(
        self, request: PageRequest, download: Download, chain: RedirectChain, deadline: Deadline
    ) -> FetchedPage:
        url = request.url.partition("#")[0]
        for _ in range(_MAX_META_REFRESHES + 1):
            download(url, chain)
            check_status(chain.replies)
            page = self._read_or_render(chain, request, deadline)
            if not page.document.redirect:
                return page
            url = with_credentials_of(url, page.document.redirect).partition("#")[0]
        raise HTTPError(f"More than {_MAX_META_REFRESHES} meta refresh redirects. Try another source.")

    def _read_or_render(self, chain: RedirectChain, request: PageRequest, deadline: Deadline) -> FetchedPage:
        """A page is read before it is rendered, so that a bot wall is reported and its scripts never run."""
        is_forced = asks_for_rendering(request, chain.replies[-1].media_type)
        try:
            page = self._read(chain, replace(request, view="main") if is_forced else request, deadline)
        except NeedsBrowserError:
            if request.render == "never":
                raise NeedsBrowserError(
                    'The page is an empty shell that needs JavaScript. Use render="auto".'
                ) from None
        else:
            if page.document.redirect:
                return page
            if not is_forced:
                return self._with_links(page, chain, request, deadline) if request.with_links else page
        page = self._started_renderer(deadline).render(chain, request, deadline)
        return replace(page, only_for_fragment=request.fragment)

    def _started_renderer(self, deadline: Deadline) -> "Renderer":
        from internet_search.fetch.rendering import Renderer

        with self._lock:
            # Closing the client stops every deadline first, so no renderer is made after `close`.
            deadline.check()
            self._renderer = self._renderer or Renderer(
                self._settings, self._cache, self._downloader, self._processor, self._texts
            )
            return self._renderer

    def _read(self, chain: RedirectChain, request: PageRequest, deadline: Deadline) -> FetchedPage:
        """A body that was read before is not read again, and a PDF that was begun is continued."""
        reply = chain.replies[-1]
        earlier = self._texts.for_body(reply, request)
        if earlier and earlier.is_enough_for(request):
            log_event("cache", decision="body unchanged, text reused", url=reply.url)
            return replace(earlier, cached=reply.cached)
        document, is_reusable, image = self._processor.read(
            reply, request, earlier.document if earlier else None, deadline
        )
        if reply.cut:
            document = replace(document, warnings=tuple(dict.fromkeys([*document.warnings, _cut_warning(reply)])))
        page = FetchedPage(
            document=document,
            final_url=reply.url,
            status_code=reply.status,
            content_type=_shown(reply.media_type),
            cached=reply.cached,
            image=image,
        )
        if is_private := self._downloader.was_sent_headers(chain, request):
            page = masked(page, HeaderMask(self._downloader.headers_for(request)))
        if is_reusable and not document.redirect:
            self._texts.store_text(page, chain.replies, request, is_private=is_private)
        return page

    def _with_links(
        self, page: FetchedPage, chain: RedirectChain, request: PageRequest, deadline: Deadline
    ) -> FetchedPage:
        with suppress(InternetSearchError):
            return replace(page, links=self._read(chain, replace(request, view="links"), deadline).document)
        return page

    def _store(self, page: FetchedPage, chain: RedirectChain, request: PageRequest) -> None:
        is_whole = page.document.resume_at is None
        # A site can repeat a token in any encoding, so no search of a body could prove it safe to store.
        is_private = self._downloader.was_sent_headers(chain, request)
        replies = [replace(reply, may_be_stored=False) if is_private else reply for reply in chain.replies]
        self._downloader.session.keep(*replies, max_bytes=_MAX_KEPT_BODY_BYTES if is_whole else float("inf"))
        self._texts.store_pointers(chain, request)

    def _explained(self, error: InternetSearchError, chain: RedirectChain, request: PageRequest) -> InternetSearchError:
        """A redirect from http to https, or to "www", would otherwise look like a wrong token."""
        by_origin = self._downloader.headers_for(request)
        if error.status_code not in (401, 403) or not chain.replies or not by_origin.for_url(request.url):
            return error
        if not by_origin.for_url(last_url := chain.replies[-1].url):
            error.args = (f"The URL redirects to {origin_of(last_url)}, another origin, which got no headers. {error}",)
        return error

    def _stale_copy(self, request: PageRequest, error: InternetSearchError, deadline: Deadline) -> FetchedPage | None:
        """Only for a site that is down or busy. A page that is gone, or a refresh, gets the error."""
        site_is_busy = isinstance(error, RateLimitedError) and error.status_code is not None
        if (
            request.refresh
            or request.render == "always"
            or not (error.transient or site_is_busy or isinstance(error, NetworkError))
        ):
            return None
        chain = RedirectChain()
        try:
            look_up = partial(self._downloader.stale_copy, page=request)
            page = self._download_and_read(replace(request, render="never"), look_up, chain, deadline)
        except (NotCachedError, InternetSearchError):
            return None
        age = spoken_duration(time.time() - chain.replies[-1].received_at)
        return replace(page, warnings=(f"This is a stale copy from {age} ago, because the download failed. {error}",))


def _failed(error: InternetSearchError, chain: RedirectChain) -> FetchedPage:
    error = detached(error)
    if isinstance(error, UnreadableBodyError):
        return FetchedPage(status_code=error.status_code, content_type=_shown(error.media_type), error=error)
    if not chain.replies or (last := chain.replies[-1]).location:
        return FetchedPage(status_code=error.status_code, error=error)
    return FetchedPage(final_url=last.url, status_code=last.status, content_type=_shown(last.media_type), error=error)


def _cut_warning(reply: Reply) -> str:
    if reply.ending is Ending.BROKEN:
        return _BROKEN_WARNING
    return f"The download was cut at {reply.content.size} bytes ({PREFIX}FETCH_MAX_BYTES), so the end is missing."


def _shown(media_type: str) -> str | None:
    return one_line(media_type, 100) or None
