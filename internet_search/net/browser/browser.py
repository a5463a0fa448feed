"""The client's one browser. It starts for the first page that needs it, is shared, and exits when it is idle."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.config.settings import Settings
from internet_search.core.agents import BROWSER_AGENT
from internet_search.core.regions import accept_language
from internet_search.errors import CancelledError, InternetSearchError
from internet_search.net.browser.executable import NoBrowserError, find_executable
from internet_search.net.browser.gateway import Gateway

if TYPE_CHECKING:
    from internet_search.net.browser.chromium import Chromium, Tab

IDLE_SECONDS = 60.0
_MAX_TABS = 4
_CHECK_SECONDS = 30


class Browser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tabs = Slots(_MAX_TABS)
        self._lock = threading.Lock()
        self._chromium: Chromium | None = None
        self._users = 0
        self._idle_timer: threading.Timer | None = None
        self._is_closed = False

    @contextmanager
    def open(self, url: str, gateway: Gateway, deadline: Deadline) -> Iterator["Tab"]:
        """A tab that shares no cookies or storage with any other, and has begun to load `url`."""
        agent = self._settings.user_agent or BROWSER_AGENT
        locale = accept_language(self._settings.default_region).partition(",")[0]
        with self._tabs.hold(deadline), self._running(deadline) as chromium:
            tab = chromium.new_tab(gateway, deadline)
            try:
                tab.load(url, user_agent=agent, locale=locale)
                yield tab
            finally:
                tab.close()

    def describe(self, deadline: Deadline) -> str:
        with self._running(deadline) as chromium:
            return chromium.description

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._cancel_idle_timer()
            chromium, self._chromium = self._chromium, None
        if chromium:
            chromium.stop()

    @contextmanager
    def _running(self, deadline: Deadline) -> Iterator["Chromium"]:
        with self._lock:
            if self._is_closed:
                raise CancelledError("The call was cancelled.")
            if not self._chromium or not self._chromium.is_usable:
                self._chromium = _launch(find_executable(self._settings.browser), self._settings.browser_sandbox)
            chromium = self._chromium
            self._users += 1
            self._cancel_idle_timer()
        try:
            chromium.wait_until_ready(deadline)
            yield chromium
        finally:
            with self._lock:
                self._users -= 1
                if not self._users and not self._is_closed:
                    self._idle_timer = threading.Timer(IDLE_SECONDS, self._stop_if_idle)
                    self._idle_timer.daemon = True
                    # Without its timer, the browser still ends with the client.
                    with suppress(RuntimeError):
                        self._idle_timer.start()

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = None

    def _stop_if_idle(self) -> None:
        with self._lock:
            if self._idle_timer is not threading.current_thread() or not self._chromium:
                return
            chromium, self._chromium = self._chromium, None
        chromium.stop()


def _launch(executable: str | None, sandbox: bool) -> "Chromium":
    from internet_search.net.browser.chromium import Chromium

    return Chromium(executable, sandbox=sandbox)


class BrowserStatus(NamedTuple):
    # "absent" is no fault, since the browser is optional.
    state: Literal["working", "absent", "broken"]
    detail: str


def check_browser(settings: Settings) -> BrowserStatus:
    """Starts the browser and stops it again, for `doctor`. It makes no request."""
    browser = Browser(settings)
    try:
        with Deadline(_CHECK_SECONDS) as deadline:
            return BrowserStatus("working", browser.describe(deadline))
    except InternetSearchError as error:
        return BrowserStatus("absent" if isinstance(error, NoBrowserError) else "broken", str(error))
    finally:
        browser.close()
