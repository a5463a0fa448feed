"""The first stage: from a target to the chain of replies that leads to its page, one guarded hop at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial

from internet_search.cache.cache import Cache, key_for
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import Target
from internet_search.config.settings import Settings
from internet_search.core.urls import with_credentials_of
from internet_search.core.wire import Reply, Request
from internet_search.errors import InternetSearchError, UnsupportedContentError
from internet_search.fetch.hops import HopSender
from internet_search.fetch.privacy import is_private
from internet_search.fetch.robots import Robots
from internet_search.fetch.status import check_status
from internet_search.net.redirects import RedirectChain
from internet_search.net.retry import RetryPolicy
from internet_search.net.session import RequestLimits
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.reader import useful_bytes
from internet_search.telemetry.faults import detached


@dataclass(frozen=True)
class Download:
    """The requests and replies on the way to a page. With an `error` they go as far as the way did."""

    requests: tuple[Request, ...] = ()
    replies: tuple[Reply, ...] = ()
    is_private: bool = False
    error: InternetSearchError | None = None
    # What the reader cannot know, such as that the browser had not finished.
    warnings: tuple[str, ...] = ()

    @property
    def last(self) -> Reply:
        return self.replies[-1]

    @property
    def body_key(self) -> str:
        return body_key(self.last, *self.warnings)


def body_key(reply: Reply, *more: str) -> str:
    """The body's digest, with all else in a reply that its text depends on."""
    headers = map(reply.headers.get, ("content-type", "refresh"))
    return key_for(reply.content.digest, reply.url, reply.status, *headers, reply.cut, *more)


class UnreadableBodyError(UnsupportedContentError):
    """A body's first bytes showed that it cannot be read, so the rest was not downloaded."""

    def __init__(self, message: str, media_type: str) -> None:
        super().__init__(message, status_code=200)
        self.media_type = media_type


class Downloader:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self.hops = HopSender(settings, cache)
        self.robots = Robots(self.hops, settings.user_agent)
        self.ocr = Tesseract.find(settings.ocr, settings.ocr_languages)
        self._settings = settings
        self._rules = repr((self.hops.rules, settings.fetch_respect_robots, settings.fetch_headers.digest))
        self._under_way: SingleFlight[Download] = SingleFlight()

    def key_of(self, target: Target, url: str | None = None, cookies: str | None = None) -> str:
        """Equal for two requests that must give the same reply. `url` is a later hop of the target."""
        own_headers = HeadersByOrigin().adding(target.url, target.headers).digest if target.headers else None
        return key_for(self._rules, (url or target.url).partition("#")[0], cookies, own_headers)

    def headers_for(self, target: Target) -> HeadersByOrigin:
        """The operator's headers for each origin, with the caller's for the origin of the target's URL."""
        return self._settings.fetch_headers.adding(target.url, target.headers)

    def download(
        self, target: Target, url: str, earlier: Download, *, view: str, deadline: Deadline, retries: RetryPolicy
    ) -> AbstractContextManager[Download]:
        """Goes on from `earlier` to `url`. Identical downloads share this one until its block ends.

        The `view` decides how much of a body is of use.
        """
        limits, headers = RequestLimits(deadline, partial(_useful_bytes, view, self.ocr)), self.headers_for(target)

        def send(request: Request) -> Reply:
            self.check(request.url, target, headers, deadline)
            if target.conditions_for:
                request = replace(request, headers={**request.headers, **target.conditions_for(request.url)})
            return self.hops.send(request, headers, limits, refresh=target.refresh, before_second_try=target.check_hop)

        key = (self.key_of(target), url, len(earlier.replies), target.refresh, target.check_hop)
        follow = partial(self._follow, target, url, earlier, send, lambda attempt: retries.run(attempt, deadline))
        return self._under_way.share((*key, view if view in ("raw", "image") else ""), deadline, follow)

    def stale_copy(self, target: Target, url: str, earlier: Download) -> Download:
        """Like `download`, from cached replies of any age."""

        def look_up(request: Request) -> Reply:
            if reply := self.hops.stale_copy(request, self.headers_for(target)):
                return reply
            raise InternetSearchError("No copy is cached.")

        return self._follow(target, url, earlier, look_up, lambda attempt: attempt())

    def check(self, url: str, target: Target, headers: HeadersByOrigin, deadline: Deadline) -> None:
        """Raises if a crawl's scope or robots.txt forbids the URL."""
        if target.check_hop:
            target.check_hop(url)
        if self._settings.fetch_respect_robots:
            self.robots.rules_for(url, headers, deadline).check(url)

    def keep(self, download: Download, *, max_bytes: float) -> None:
        """Stores the replies of a download that has proved to be a page."""
        replies = (replace(reply, is_private=download.is_private) for reply in download.replies)
        self.hops.session.keep(*replies, max_bytes=max_bytes)

    def close(self) -> None:
        self.hops.close()

    def _follow(
        self,
        target: Target,
        url: str,
        earlier: Download,
        send: Callable[[Request], Reply],
        run: Callable[[Callable[[], None]], None],
    ) -> Download:
        chain, error, headers = RedirectChain(), None, self.headers_for(target)

        def attempt() -> None:
            nonlocal chain
            chain = RedirectChain(earlier.requests, earlier.replies)
            first = with_credentials_of(earlier.requests[-1].url, url) if earlier.requests else url
            chain.follow(Request(first), send)
            check_status(chain, headers, has_contact=bool(self._settings.contact or self._settings.user_agent))

        try:
            run(attempt)
        except InternetSearchError as failure:
            error = detached(failure)
        urls = (target.url.partition("#")[0], *(request.url for request in chain.requests))
        is_secret = target.mask is not None or any(is_private(each, headers) for each in urls)
        return Download(tuple(chain.requests), tuple(chain.replies), is_secret, error)


def _useful_bytes(view: str, ocr: Tesseract, media_type: str, head: bytes) -> int | None:
    try:
        return useful_bytes(media_type, head, view, ocr)
    except UnsupportedContentError as error:
        raise UnreadableBodyError(str(error), media_type) from None
