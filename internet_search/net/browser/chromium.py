"""Drives Chromium through Playwright. An event loop in a thread of its own does so; every public method blocks.

Playwright's driver closes the browser when its pipe to this process closes, so neither outlives a killed server.
"""

import asyncio
import contextvars
import logging
import os
import socket
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from importlib.resources import files
from typing import Any, TypeVar

import psutil
from playwright.async_api import Browser, BrowserContext, Error, Playwright, Route, ViewportSize, async_playwright

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.threads import NoThreadError, start_in_pool
from internet_search.errors import UnsupportedContentError
from internet_search.net.browser.executable import launch_failure
from internet_search.net.browser.gateway import BrowserReply, BrowserRequest, Gateway
from internet_search.net.browser.processes import descendants, is_alive, kill_oversized_children
from internet_search.net.browser.settling import PageState
from internet_search.telemetry.events import log_event

T = TypeVar("T")

_FLAGS = (
    # Chromium calls Google's servers whatever its other flags say. With this and the proxy it reaches nothing.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=512",
)
# The browser runs what strangers wrote, so it gets what it needs to start and none of the keys.
_INHERITED_VARIABLES = (
    *("PATH", "HOME", "LANG", "TMPDIR", "LD_LIBRARY_PATH", "XDG_RUNTIME_DIR", "CHROME_DEVEL_SANDBOX"),
    *("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA"),
)
_PAGE_SCRIPT = "(() => {{\n{}}})()".format(
    "".join(
        files("internet_search.net.browser.scripts").joinpath(f"{name}.js").read_text(encoding="utf-8")
        for name in ("watching", "snapshot", "scrolling", "page")
    )
)
# A tall window takes fewer steps to scroll through a page.
_VIEWPORT: ViewportSize = {"width": 1280, "height": 1440}
_PARALLEL_REQUESTS = 12
_CLOSING_SECONDS = 10.0
_EXIT_SECONDS = 3.0
_WATCH_SECONDS = 0.5


class Chromium:
    def __init__(self, executable: str | None, *, sandbox: bool) -> None:
        self.description = ""
        self._loop = asyncio.new_event_loop()
        # The result is Playwright's message if the browser did not start.
        self._launched: Future[str | None] = Future()
        self._stopping: Future[None] = Future()
        self._stopping_lock = threading.Lock()
        self._thread = threading.Thread(
            target=self._run_loop, args=[executable, sandbox], name="internet-search-browser", daemon=True
        )
        try:
            self._thread.start()
        except RuntimeError:
            self._loop.close()
            raise NoThreadError from None

    @property
    def is_usable(self) -> bool:
        return not self._stopping.done()

    def wait_until_ready(self, deadline: Deadline) -> None:
        deadline.wait_for(self._launched)
        if message := self._launched.result():
            raise launch_failure(message)

    def new_tab(self, gateway: Gateway, deadline: Deadline) -> "Tab":
        return Tab(self, self._browser, gateway, deadline)

    def stop(self) -> None:
        self.begin_to_stop()
        self._thread.join(_CLOSING_SECONDS)

    def begin_to_stop(self) -> None:
        with self._stopping_lock:
            if self.is_usable:
                self._stopping.set_result(None)

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._stopping_lock:
            if self.is_usable:
                return asyncio.run_coroutine_threadsafe(work, self._loop)
        work.close()
        return Future()

    def run(self, work: Coroutine[Any, Any, T], deadline: Deadline) -> T:
        result = self.submit(work)
        deadline.wait_for(result, self._stopping)
        if not self.is_usable:
            deadline.check()
            raise UnsupportedContentError("The browser crashed while it showed this page. Try again.", transient=True)
        return result.result()

    def _run_loop(self, executable: str | None, sandbox: bool) -> None:
        # Playwright's calls fail in the background once a tab has closed, and their messages quote URLs.
        self._loop.set_exception_handler(lambda loop, details: None)
        failure = "It stopped at once."
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._live(executable, sandbox))
        except Exception as error:  # noqa: BLE001
            failure = str(error) or failure
        finally:
            self.begin_to_stop()
            if not self._launched.done():
                self._launched.set_result(failure)

    async def _live(self, executable: str | None, sandbox: bool) -> None:
        # The proxy is a port that we hold and never listen on, so it refuses everything.
        with socket.socket() as proxy:
            proxy.bind(("127.0.0.1", 0))
            async with async_playwright() as playwright:
                self._browser = await _launch(playwright, executable, sandbox, proxy.getsockname()[1])
                self._browser.on("disconnected", lambda _: self.begin_to_stop())
                process = await _process_of(self._browser)
                self.description = f"{executable or 'Playwright Chromium'} {self._browser.version}"
                log_event("browser", level=logging.INFO, change="started", browser=self.description, pid=process.pid)
                self._launched.set_result(None)
                stopping = asyncio.wrap_future(self._stopping)
                # Playwright reports nothing if its driver dies, but the browser then exits too.
                while not stopping.done() and is_alive(process):
                    kill_oversized_children(process)
                    await asyncio.wait([stopping], timeout=_WATCH_SECONDS)
                self.begin_to_stop()
                await _end(self._browser, process)
                log_event("browser", level=logging.INFO, change="stopped", pid=process.pid)


class Tab:
    def __init__(self, chromium: Chromium, browser: Browser, gateway: Gateway, deadline: Deadline) -> None:
        self._chromium = chromium
        self._browser = browser
        self._gateway = gateway
        self._deadline = deadline
        self._callers_variables = contextvars.copy_context()
        self._threads = ThreadPoolExecutor(_PARALLEL_REQUESTS, thread_name_prefix="internet-search-browser-request")
        self._context: asyncio.Task[BrowserContext] | None = None
        self._has_crashed = self._is_closed = False

    @property
    def url(self) -> str:
        return self._page.url

    def load(self, url: str, **identity: str) -> None:
        self._chromium.run(self._load(url, identity), self._deadline)

    def state(self) -> PageState | None:
        """`None` while one document replaces another. Asking also sets the page scrolling, once it is at rest."""
        state = self._chromium.run(self._evaluate(f"__internetSearch.state({self._gateway.pending})"), self._deadline)
        return PageState(*state) if isinstance(state, list) and len(state) == len(fields(PageState)) else None

    def html(self, max_chars: int) -> str | None:
        html = self._chromium.run(self._evaluate(f"__internetSearch.html({max_chars})"), self._deadline)
        return html[:max_chars] if isinstance(html, str) else None

    def close(self) -> None:
        """Returns at once. Closing a context also ends a script that never would."""
        self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._chromium.submit(self._close())

    async def _load(self, url: str, identity: dict[str, Any]) -> None:
        self._context = asyncio.create_task(
            self._browser.new_context(service_workers="block", accept_downloads=False, viewport=_VIEWPORT, **identity)
        )
        try:
            context = await self._context
        except Exception:  # noqa: BLE001
            # Playwright raises a bare Exception if its driver has died.
            self._chromium.begin_to_stop()
            return
        try:
            await asyncio.gather(context.add_init_script(_PAGE_SCRIPT), context.route("**/*", self._answer))
            self._page = await context.new_page()
            self._page.on("crash", lambda _: setattr(self, "_has_crashed", True))
            await self._page.goto(url, wait_until="commit", timeout=0)
        except Error as error:
            if "interrupted by another navigation" not in error.message:
                raise UnsupportedContentError("The browser could not open this page.", transient=True) from None

    async def _evaluate(self, expression: str) -> object:
        try:
            return await self._page.evaluate(expression)
        except Error:
            if self._has_crashed or self._page.is_closed():
                # A browser that dies closes its tabs first, and this page may not be the cause.
                await asyncio.sleep(_WATCH_SECONDS)
                raise UnsupportedContentError(
                    "The page crashed or closed its tab in the browser, perhaps for lack of memory. Try another source."
                ) from None
        except Exception:  # noqa: BLE001
            self._chromium.begin_to_stop()
        return None

    async def _answer(self, route: Route) -> None:
        # The tab may close at any moment, and then its route cannot be used.
        with suppress(Error):
            request, reply = self._request_of(route), None
            if self._gateway.wants(request) and not self._is_closed:
                reply = await self._ask_gateway(request)
            if reply is None:
                # Any other reason would replace a page whose navigation we refuse by an error page.
                await route.abort("aborted")
                return
            for cookie in reply.cookies:
                with suppress(Error):
                    await self._page.context.add_cookies([cookie])
            await route.fulfill(status=reply.status, headers=reply.headers, body=reply.body)

    async def _ask_gateway(self, request: BrowserRequest) -> BrowserReply | None:
        reply: Future[BrowserReply | None] = Future()
        reply.set_running_or_notify_cancel()
        try:
            self._callers_variables.run(
                start_in_pool, self._threads, lambda: reply.set_result(self._gateway.answer(request))
            )
        except NoThreadError as error:
            self._gateway.record_failure(request, error)
            return None
        return await asyncio.wrap_future(reply)

    def _request_of(self, route: Route) -> BrowserRequest:
        request, is_from_page = route.request, False
        # A pop-up's first request has no frame yet.
        with suppress(Error):
            is_from_page = request.frame == self._page.main_frame
        return BrowserRequest(
            request.url, request.resource_type, request.method, request.headers, request.post_data_buffer, is_from_page
        )

    async def _close(self) -> None:
        try:
            async with asyncio.timeout(_CLOSING_SECONDS):
                if self._context:
                    await (await self._context).close()
        except Exception:  # noqa: BLE001
            # A browser that cannot close a tab is frozen or gone. The next page gets a new one.
            self._chromium.begin_to_stop()


async def _launch(playwright: Playwright, executable: str | None, sandbox: bool, proxy_port: int) -> Browser:
    return await playwright.chromium.launch(
        executable_path=executable,
        chromium_sandbox=sandbox,
        args=_FLAGS,
        # Without "<-loopback>", loopback addresses would bypass the proxy.
        proxy={"server": f"http://127.0.0.1:{proxy_port}", "bypass": "<-loopback>"},
        env={name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        handle_sigint=False,
        timeout=60_000,
    )


async def _process_of(browser: Browser) -> psutil.Process:
    session = await browser.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    return psutil.Process(next(each["id"] for each in processes if each["type"] == "browser"))


async def _end(browser: Browser, process: psutil.Process) -> None:
    """Asks the browser to exit, so that it removes its files, and then kills whatever is left of it."""
    family = [process, *descendants(process)]
    with suppress(Exception):
        await asyncio.wait_for(browser.close(), _EXIT_SECONDS)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
