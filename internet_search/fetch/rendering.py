"""Shows a downloaded page in the browser, waits for its text, and reads the result like any other HTML."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import Reading, Target
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.body import Body
from internet_search.core.document import Document
from internet_search.core.urls import is_web_url
from internet_search.core.wire import Reply, Request
from internet_search.errors import DeadlineError, NeedsBrowserError, UnsupportedContentError
from internet_search.fetch.download import Download, Downloader
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.privacy import is_private
from internet_search.fetch.reading import PageReader
from internet_search.fetch.status import check_status
from internet_search.fetch.texts import TextCache
from internet_search.net.browser.browser import Browser
from internet_search.net.browser.executable import BrokenBrowserError, NoBrowserError
from internet_search.net.browser.gateway import Gateway, Hop
from internet_search.net.browser.settling import wait_for_text
from internet_search.net.guard import is_public, public_part_of
from internet_search.net.redirects import RedirectChain
from internet_search.net.retry import NO_RETRIES, RetryPolicy
from internet_search.net.session import RequestLimits

if TYPE_CHECKING:
    from internet_search.net.browser.chromium import Tab

_LONGEST_WAIT_SECONDS = 30.0
# The share of the call's time that is kept for taking the page as it is and reading it.
_READING_SHARE = 0.2
_NEEDS_A_BROWSER = "The page is an empty shell that needs JavaScript to show its content."
_UNFINISHED_WARNING = "The page was still loading or changing in the browser, so text may be missing."
# The HTML is cached as a view of its own, from which the others are read.
_DOM = Reading(view="dom")


class _Snapshot(NamedTuple):
    """`dom` has the browser's HTML as its body. `page` is what was read from it."""

    dom: Download
    page: FetchedPage
    # False if another try might give more text.
    is_final: bool


class Renderer:
    def __init__(
        self, settings: Settings, cache: Cache, downloader: Downloader, reader: PageReader, texts: TextCache
    ) -> None:
        self._downloader = downloader
        # It has its own connections too, so that it cannot reuse one to a private server.
        self._public_downloader = Downloader(
            replace(settings, fetch_allow_private=public_part_of(settings.fetch_allow_private)), cache
        )
        self._reader = reader
        self._texts = texts
        self._browser = Browser(settings)
        # A crash of the browser fails every page in it, and most of them were not the cause.
        self._retries = RetryPolicy(settings.max_retries, settings.backoff_base)
        self._max_chars = settings.fetch_max_bytes
        self._under_way: SingleFlight[tuple[Download, Download]] = SingleFlight()

    def render(
        self, shell: Download, target: Target, reading: Reading, deadline: Deadline
    ) -> tuple[Download, FetchedPage]:
        """The shell that the browser was given, and the page. One rendering serves all views while it is kept."""
        first_reading: list[FetchedPage] = []

        def rendered() -> tuple[Download, Download]:
            if dom := self._stored_dom(shell, target, reading):
                return shell, dom
            fresh = self._fresh(shell, target, deadline)
            snapshot = self._retries.run(partial(self._show, fresh, target, reading, deadline), deadline)
            self._store(snapshot, fresh, target, reading)
            first_reading.append(snapshot.page)
            return fresh, snapshot.dom

        key = (self._downloader.key_of(target), replace(target, is_paging=False), shell.body_key, reading.render)
        used, dom = self._under_way.run(key, deadline, rendered)
        return used, first_reading[0] if first_reading else self._reader.read(dom, reading, deadline)

    def close(self) -> None:
        self._browser.close()
        self._public_downloader.close()

    def _stored_dom(self, shell: Download, target: Target, reading: Reading) -> Download | None:
        key = self._texts.rendering_of(shell.body_key, target, reading)
        stored = self._texts.for_body(key, _DOM) if key else None
        return _as_download(stored) if stored else None

    def _store(self, snapshot: _Snapshot, shell: Download, target: Target, reading: Reading) -> None:
        dom, is_reusable = snapshot.dom, snapshot.is_final and shell.last.may_be_stored
        html = Document(dom.last.body.decode(), warnings=dom.warnings)
        self._texts.store_text(replace(snapshot.page, document=html), dom.body_key, _DOM)
        self._texts.store_rendering(shell.body_key, dom.body_key, target, reading, only_for_paging=not is_reusable)

    def _fresh(self, shell: Download, target: Target, deadline: Deadline) -> Download:
        """The cache keeps neither a reply's cookies and security headers nor the address that it came from."""
        if not shell.last.cached:
            return shell
        url, earlier = shell.requests[-1].url, Download(shell.requests[:-1], shell.replies[:-1])
        with self._downloader.download(
            replace(target, refresh=True), url, earlier, view="main", deadline=deadline, retries=NO_RETRIES
        ) as fresh:
            if fresh.error:
                raise fresh.error
            return fresh

    def _show(self, shell: Download, target: Target, reading: Reading, deadline: Deadline) -> _Snapshot:
        url, _, redirects_fragment = shell.last.url.partition("#")
        url += f"#{fragment}" if (fragment := redirects_fragment or target.fragment) else ""
        reserve = _READING_SHARE * min(deadline.seconds, _LONGEST_WAIT_SECONDS)
        seconds = min(deadline.remaining - reserve, _LONGEST_WAIT_SECONDS)
        with deadline.child(seconds) as waiting, deadline.child(seconds + reserve / 2) as in_browser:
            chain = RedirectChain(shell.requests, shell.replies)
            gateway = Gateway(chain, partial(self._send, shell, target, in_browser))
            try:
                with self._browser.open(url, gateway, in_browser) as tab:
                    take = partial(self._snapshot, tab, gateway, shell, target, reading, deadline)
                    return wait_for_text(tab, gateway, take, waiting)
            except (NoBrowserError, BrokenBrowserError) as error:
                need = 'render="always" needs a browser.' if reading.render == "always" else _NEEDS_A_BROWSER
                raise UnsupportedContentError(f"{need} {error}") from None
            except DeadlineError:
                deadline.check()
                raise DeadlineError(
                    f"The browser did not show this page in time: it is slow, or a script never ends. {deadline.advice}"
                ) from None

    def _send(self, shell: Download, target: Target, deadline: Deadline, hop: Hop) -> Reply:
        # A public page stays public: its name must not come to mean a private server while its scripts run.
        may_be_private = hop.is_trusted and not (shell.last.peer and is_public(shell.last.peer))
        downloader = self._downloader if may_be_private else self._public_downloader
        headers = self._downloader.headers_for(target).only_for(shell.last.url) if hop.is_trusted else HeadersByOrigin()
        if hop.is_navigation:
            downloader.check(hop.request.url, target, headers, deadline)
        limits = RequestLimits(deadline, lambda media_type, head: hop.max_bytes)
        reply = downloader.hops.send(hop.request, headers, limits, refresh=target.refresh or not hop.is_static)
        if hop.is_static:
            downloader.keep(Download(replies=(reply,), is_private=shell.is_private), max_bytes=hop.max_bytes)
        return reply

    def _snapshot(
        self,
        tab: "Tab",
        gateway: Gateway,
        shell: Download,
        target: Target,
        reading: Reading,
        deadline: Deadline,
        has_settled: bool,
    ) -> _Snapshot | None:
        """`None` if the page has no text yet."""
        headers = self._downloader.headers_for(target)
        check_status(RedirectChain([Request(gateway.document.url)], [gateway.document]), headers, has_contact=True)
        if not (html := tab.html(self._max_chars)) or not is_web_url(tab.url):
            return None
        cut_warning = f"The rendered page was cut at {len(html)} characters ({PREFIX}FETCH_MAX_BYTES)."
        warnings = {
            _UNFINISHED_WARNING: not has_settled,
            f"Text may be missing. {gateway.failure_report()}": bool(gateway.failures),
            cut_warning: len(html) == self._max_chars,
        }
        shown = FetchedPage(
            document=Document(html, warnings=tuple(filter(warnings.get, warnings))),
            final_url=tab.url,
            status_code=gateway.document.status,
            is_private=shell.is_private or is_private(tab.url, headers),
            may_be_stored=shell.last.may_be_stored and gateway.may_be_stored,
        )
        dom = _as_download(shown)
        try:
            if reading.view == "raw":
                # Only the other views recognise an empty shell.
                self._reader.read(dom, Reading(), deadline)
            page = self._reader.read(dom, reading, deadline)
        except NeedsBrowserError:
            return None
        return _Snapshot(dom, page, has_settled and not any(error.transient for _, error in gateway.failures))


def _as_download(dom: FetchedPage) -> Download:
    reply = Reply(
        dom.final_url or "",
        dom.status_code or 200,
        Body(dom.document.text.encode(errors="replace")),
        {"content-type": "text/html; charset=utf-8"},
        cached=dom.cached,
        may_be_stored=dom.may_be_stored,
    )
    return Download(replies=(reply,), is_private=dom.is_private, warnings=dom.document.warnings)
