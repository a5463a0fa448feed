"""Large batches from a script, and many calls of `research` at once. Each run has a process of its own."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import replace

import psutil

from tests.standins.engines import Engines
from tests.standins.processes import COMMAND, environment
from tests.standins.web import Answer, WebServer, article
from tools.bench.measures import print_table, real_pages
from tools.bench.stdio_server import StdioServer, cpu_seconds, megabytes

HOSTS = 20
RESEARCH_CALLS = 16
LARGE_PAGE_CHARS = 450_000
SCRIPT = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from internet_search import InternetSearch

urls, web = json.load(sys.stdin), InternetSearch()
threads = ThreadPoolExecutor(50)
pages = web.fetch_pages(urls) if sys.argv[1] == "fetch_pages" else list(threads.map(web.fetch_page, urls))
print(sum(page.error is None for page in pages), sum(sys.getsizeof(page.text) for page in pages))
"""


def script_row(way: str, urls: list[str], folder: str) -> tuple[object, ...]:
    env = environment({"fetch_allow_private": "127.0.0.1", "cache_location": f"{folder}/{way}{len(urls)}"})
    began, peak = time.perf_counter(), 0.0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SCRIPT, way], env=env, text=True, **pipes) as script:
        process = psutil.Process(script.pid)
        json.dump(urls, script.stdin)
        script.stdin.close()
        while script.poll() is None:
            peak = max(peak, process.memory_info().rss / 1e6)
            time.sleep(0.1)
        arrived, text_bytes = map(int, script.stdout.read().split())
    return way, len(urls), arrived, f"{time.perf_counter() - began:.0f} s", f"{peak - text_bytes / 1e6:.0f} MB"


def batches(folder: str) -> None:
    pages = [page for page in real_pages(150) if len(page) < 300_000 and page.count(b"</p>") > 10]
    with ExitStack() as stack:
        sites = [stack.enter_context(WebServer(remembered=0)) for _ in range(HOSTS)]
        urls = [sites[n // 100].serve(f"/{n}", Answer(pages[n % len(pages)], delay=1)) for n in range(100 * HOSTS)]
        rows = [script_row(way, some, folder) for way in ("fetch_pages", "threads") for some in (urls[::10], urls)]
    print_table(("Way", "URLs", "Arrived", "Time", "Peak memory, less the texts"), *rows)


def large_page(seed: int) -> Answer:
    chance = random.Random(seed)
    words = "the a of harbour tide fee berth boat night pontoon crew water is costs and for each when pays".split()  # noqa: SIM905
    paragraphs = (" ".join(chance.choices(words, k=95)) + "." for _ in range(LARGE_PAGE_CHARS // 450))
    return replace(article(f"Page {seed}", list(paragraphs)), delay=0.1)


def research(folder: str) -> None:
    with WebServer(remembered=0) as site, Engines() as engines:
        for number in range(7 * (RESEARCH_CALLS + 8)):
            site.serve(f"/{number}", large_page(number))
        numbers = iter(range(10**6))
        engines.result_url = lambda engine, rank: f"{site.url}/{next(numbers) % len(site.routes)}"
        own = {"fetch_allow_private": "127.0.0.1", "cache_location": f"{folder}/research", "passage_model": ""}
        with StdioServer(
            [*COMMAND, "serve"], environment(engines.settings() | own | {"log_file": os.devnull})
        ) as server:

            def ask(numbers: range) -> list:
                return [server.call("research", question=f"What does night {n} cost?", max_pages=7) for n in numbers]

            calls, peak = ask(range(RESEARCH_CALLS)), 0.0
            while wait(calls, 0.1).not_done:
                peak = max(peak, megabytes(server.process))
            results = [call.result() for call in calls]
            calls = ask(range(RESEARCH_CALLS, RESEARCH_CALLS + 8))
            wait(calls, return_when="FIRST_COMPLETED")
            cancelled, before = server.cancel_all(), cpu_seconds(server.process)
            time.sleep(10)
            afterwards = cpu_seconds(server.process) - before
    print_table(
        (f"{RESEARCH_CALLS} calls of research at once", "Figure"),
        ("Outcomes", dict(Counter(result["error_type"] or "answered" for result, _ in results))),
        ("Slowest", f"{max(seconds for _, seconds in results):.1f} s"),
        ("Peak memory with workers", f"{peak:.0f} MB"),
        (f"CPU of {cancelled} cancelled calls together, afterwards", f"{afterwards:.2f} s"),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (batches, research):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(scratch)
