"""Shows a downloaded page in the browser, waits for its text, and reads the result like any other HTML."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.headers import HeadersByOrigin
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.body import Body
from internet_search.core.document import Document
from internet_search.core.text import one_line
from internet_search.core.urls import is_web_url, redacted
from internet_search.core.wire import Reply
from internet_search.errors import DeadlineError, InternetSearchError, NeedsBrowserError, UnsupportedContentError
from internet_search.fetch.download import Downloader
from internet_search.fetch.masking import masked
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.processor import Processor
from internet_search.fetch.status import check_status
from internet_search.fetch.texts import TextCache
from internet_search.net.browser.browser import Browser
from internet_search.net.browser.executable import BrokenBrowserError, NoBrowserError
from internet_search.net.browser.gateway import Gateway, Hop
from internet_search.net.browser.settling import Settling, Verdict
from internet_search.net.guard import PrivateAddressError, is_public, public_part_of
from internet_search.net.origin_headers import HeaderMask
from internet_search.net.redirects import RedirectChain
from internet_search.net.secrecy import text_holds_a_secret
from internet_search.net.session import RequestLimits

if TYPE_CHECKING:
    from internet_search.net.browser.chromium import Tab

_POLL_SECONDS = 0.05
_LONGEST_WAIT_SECONDS = 30.0
# How long a page that has settled without text is given to show some.
_EMPTY_PAGE_SECONDS = 4.0
# The share of the call's time that is kept for taking the page as it is and reading it.
_READING_SHARE = 0.2
_NEEDS_A_BROWSER = "The page is an empty shell that needs JavaScript to show its content."
_UNFINISHED_WARNING = "The page was still loading or changing in the browser, so text may be missing."


class _Snapshot(NamedTuple):
    """`dom` has the page's HTML as its text. `page` is what was read from it."""

    dom: FetchedPage
    page: FetchedPage
    # False if another try might give more text.
    is_final: bool


class Renderer:
    def __init__(
        self, settings: Settings, cache: Cache, downloader: Downloader, processor: Processor, texts: TextCache
    ) -> None:
        self._downloader = downloader
        # It has its own connections too, so that it cannot reuse one to a private server.
        self._public_downloader = Downloader(
            replace(settings, fetch_allow_private=public_part_of(settings.fetch_allow_private)), cache
        )
        self._processor = processor
        self._texts = texts
        self._browser = Browser(settings)
        self._max_chars = settings.fetch_max_bytes

    def render(self, chain: RedirectChain, request: PageRequest, deadline: Deadline) -> FetchedPage:
        """`chain` is the page's download. All views are read from one rendering for as long as that is cached."""
        if not request.refresh and (stored := self._texts.rendered_dom(chain.replies[-1], request)):
            dom, is_private = stored
            page = self._read(dom, request, deadline)
        else:
            dom, page, is_private = self._render_anew(chain, request, deadline)
        self._texts.store_rendered_text(page, dom, request, is_private=is_private)
        if request.with_links:
            as_links = replace(request, view="links")
            with suppress(InternetSearchError):
                links = self._read(dom, as_links, deadline)
                self._texts.store_rendered_text(links, dom, as_links, is_private=is_private)
                return replace(page, links=links.document)
        return page

    def close(self) -> None:
        self._browser.close()
        self._public_downloader.close()

    def _render_anew(
        self, chain: RedirectChain, request: PageRequest, deadline: Deadline
    ) -> tuple[FetchedPage, FetchedPage, bool]:
        if chain.replies[-1].cached:
            # The cache keeps neither a reply's cookies and security headers nor the address that it came from.
            self._downloader.download(
                chain.requests[-1].url, chain, page=replace(request, refresh=True), deadline=deadline
            )
            check_status(chain.replies)
        shell = chain.replies[-1]
        url, _, redirects_fragment = shell.url.partition("#")
        url += f"#{fragment}" if (fragment := redirects_fragment or request.fragment) else ""
        reserve = _READING_SHARE * min(deadline.seconds, _LONGEST_WAIT_SECONDS)
        seconds = min(deadline.remaining - reserve, _LONGEST_WAIT_SECONDS)
        with deadline.child(seconds) as waiting, deadline.child(seconds + reserve / 2) as in_browser:
            gateway = Gateway(chain, partial(self._send, shell, request, in_browser))
            try:
                with self._browser.open(url, gateway, in_browser) as tab:
                    take = partial(self._snapshot, tab, gateway, request, deadline)
                    dom, page, is_final = _wait_for_text(tab, gateway, take, waiting)
            except (NoBrowserError, BrokenBrowserError) as error:
                need = 'render="always" needs a browser.' if request.render == "always" else _NEEDS_A_BROWSER
                raise UnsupportedContentError(f"{need} {error}") from None
            except DeadlineError:
                deadline.check()
                raise DeadlineError(
                    "The browser did not show this page in time: it is slow, or a script never ends. "
                    "Allow more time, or try another source."
                ) from None
        is_private = (
            not (shell.may_be_stored and gateway.may_be_stored)
            or self._downloader.was_sent_headers(chain, request)
            or any(reply.secrets for reply in chain.replies)
            or text_holds_a_secret([*chain.replies, _as_reply(dom)])
        )
        is_reusable = is_final and shell.may_be_stored
        dom = masked(dom, HeaderMask(self._downloader.headers_for(request)))
        self._texts.store_rendered_dom(dom, shell, request, is_private=is_private, only_for_paging=not is_reusable)
        return dom, page, is_private

    def _send(self, shell: Reply, request: PageRequest, deadline: Deadline, hop: Hop) -> Reply:
        # A public page stays public: its name must not come to mean a private server while its scripts run.
        may_be_private = hop.is_trusted and not (shell.peer and is_public(shell.peer))
        downloader = self._downloader if may_be_private else self._public_downloader
        by_origin = self._downloader.headers_for(request).only_for(shell.url) if hop.is_trusted else HeadersByOrigin()
        if hop.is_navigation:
            downloader.check(hop.request.url, by_origin, page=request, deadline=deadline)
        limits = RequestLimits(deadline, lambda media_type, head: hop.max_bytes)
        reply = downloader.send(hop.request, by_origin, limits, refresh=request.refresh or not hop.is_static)
        if hop.is_static and not by_origin:
            downloader.session.keep(reply)
        return reply

    def _snapshot(
        self, tab: "Tab", gateway: Gateway, request: PageRequest, deadline: Deadline, has_settled: bool
    ) -> _Snapshot | None:
        """`None` if the page has no text yet."""
        check_status([gateway.document])
        if not (html := tab.html(self._max_chars)) or not is_web_url(tab.url):
            return None
        cut_warning = f"The rendered page was cut at {len(html)} characters ({PREFIX}FETCH_MAX_BYTES)."
        warnings = {
            _UNFINISHED_WARNING: not has_settled,
            f"Text may be missing. {_failures(gateway)}": bool(gateway.failures),
            cut_warning: len(html) == self._max_chars,
        }
        dom = FetchedPage(
            document=Document(html, warnings=tuple(filter(warnings.get, warnings))),
            final_url=tab.url,
            status_code=gateway.document.status,
            content_type="text/html",
        )
        try:
            if request.view == "raw":
                # Only the other views recognise an empty shell or a bot wall.
                self._read(dom, replace(request, view="main"), deadline)
            page = self._read(dom, request, deadline)
        except NeedsBrowserError:
            return None
        return _Snapshot(dom, page, has_settled and not any(error.transient for _, error in gateway.failures))

    def _read(self, dom: FetchedPage, request: PageRequest, deadline: Deadline) -> FetchedPage:
        document = self._processor.read(_as_reply(dom), request, None, deadline).document
        document = replace(document, redirect=None, warnings=(*dom.document.warnings, *document.warnings))
        return masked(replace(dom, document=document), HeaderMask(self._downloader.headers_for(request)))


def _wait_for_text(
    tab: "Tab", gateway: Gateway, take: Callable[[bool], _Snapshot | None], waiting: Deadline
) -> _Snapshot:
    settling, empty_state = Settling(time.monotonic()), None
    while waiting.remaining:
        state = tab.state()
        verdict = settling.judge(state, gateway.pending, gateway.last_active_at, time.monotonic())
        if verdict is not Verdict.BUSY:
            if state != empty_state and (snapshot := take(verdict is Verdict.SETTLED)):
                return snapshot
            empty_state = state
            if settling.quiet_for > _EMPTY_PAGE_SECONDS:
                raise UnsupportedContentError(
                    f"The page shows no text in a browser either. {_failures(gateway) or 'Try another source.'}"
                )
        with suppress(DeadlineError):
            waiting.sleep(_POLL_SECONDS)
    if snapshot := take(False):
        return snapshot
    raise waiting.error


def _as_reply(dom: FetchedPage) -> Reply:
    body = Body(dom.document.text.encode(errors="replace"))
    return Reply(dom.final_url or "", 200, body, {"content-type": "text/html; charset=utf-8"})


def _failures(gateway: Gateway) -> str:
    if not gateway.failures:
        return ""
    host, error = gateway.failures[0]
    # The guard's own message advises a setting that has no effect here.
    is_private = isinstance(error, PrivateAddressError)
    reason = "A page may not reach a private address of another origin." if is_private else redacted(str(error))
    return f"{len(gateway.failures)} of the page's requests failed, the first to {host}: {one_line(reason, 300)}"
