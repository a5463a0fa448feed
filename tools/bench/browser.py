"""The time to read five real applications against plain Playwright's, and how many real pages would be rendered."""

import os
import socket
import statistics
import time
from collections import defaultdict

from playwright.sync_api import sync_playwright

from internet_search import InternetSearch
from internet_search.config.settings import Settings
from internet_search.errors import NeedsBrowserError, WallError
from internet_search.net.browser.executable import find_executable
from internet_search.readers.html.shells import UNFILLED_WARNING
from internet_search.readers.reader import read
from tests.standins.applications import PHRASES, serve_applications
from tests.standins.web import WebServer
from tools.bench.measures import print_table
from tools.corpus import CORPUS_DIR
from tools.reading.samples import load_samples

_ROUNDS = 5


def _plain_seconds(browser, url: str, phrase: str) -> float:
    """Playwright is told which text to wait for, and reads nothing."""
    began_at = time.perf_counter()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        page.wait_for_function("phrase => document.body?.innerText.includes(phrase)", arg=phrase)
        return time.perf_counter() - began_at


def _our_seconds(web: InternetSearch, url: str, phrase: str) -> float:
    began_at = time.perf_counter()
    page = web.fetch_page(url, view="full", refresh=True, timeout=60)
    assert phrase in page.text, page
    return time.perf_counter() - began_at


def compare_speed() -> None:
    settings = Settings.load({}, os.environ)
    rows = [("Application", "Plain Playwright (s)", "internet-search (s)", "Limit: 1.5 times plus 0.5 (s)")]
    with (
        WebServer() as site,
        socket.socket() as refusing_proxy,
        InternetSearch(fetch_allow_private="127.0.0.1", cache_location="memory") as web,
        sync_playwright() as playwright,
    ):
        refusing_proxy.bind(("127.0.0.1", 0))
        browser = playwright.chromium.launch(
            executable_path=find_executable(settings.browser),
            chromium_sandbox=settings.browser_sandbox,
            proxy={
                "server": f"127.0.0.1:{refusing_proxy.getsockname()[1]}",
                "bypass": f"<-loopback>,127.0.0.1:{site.port}",
            },
        )
        for name, url in serve_applications(site).items():
            rounds = []
            for _ in range(_ROUNDS + 1):
                rounds.append((_plain_seconds(browser, url, PHRASES[name]), _our_seconds(web, url, PHRASES[name])))
                # Our tab closes in the background, which must not slow the other browser's turn.
                time.sleep(0.3)
            plain, ours = map(statistics.median, zip(*rounds[1:], strict=True))
            rows.append((name, f"{plain:.2f}", f"{ours:.2f}", f"{1.5 * plain + 0.5:.2f}"))
    print_table(*rows)


def count_rendered_pages() -> None:
    names = defaultdict(list)
    for sample in load_samples(CORPUS_DIR):
        try:
            warnings = read(sample.source(), view="main", format="text").warnings
            names["are said to lack a part" if UNFILLED_WARNING in warnings else "are read"].append(sample.name)
        except NeedsBrowserError:
            names["would start the browser"].append(sample.name)
        except WallError:
            names["are taken for a wall"].append(sample.name)
    print(f"\nOf the real pages, {len(names['are read'])} are read as they are.")
    for outcome in ("are said to lack a part", "would start the browser", "are taken for a wall"):
        print(len(names[outcome]), outcome, *names[outcome])


if __name__ == "__main__":
    compare_speed()
    count_rendered_pages()
