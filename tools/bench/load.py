"""Real pages a second with one call in flight and with eight, and then what happens at twice the best rate."""

import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import ExitStack
from itertools import count, islice

from tests.standins.processes import environment
from tests.standins.web import Answer, WebServer
from tools.bench.installs import our_command
from tools.bench.measures import percentile, print_table, real_pages
from tools.bench.stdio_server import StdioServer

SITES = 12
PAGES = 150
ROUNDS = 3
OVERLOAD_SECONDS = 40


def pages_a_second(server: StdioServer, urls: Iterator[str], in_flight: int) -> float:
    started, calls = time.perf_counter(), set()
    for url in islice(urls, PAGES):
        if len(calls) == in_flight:
            calls = wait(calls, return_when=FIRST_COMPLETED).not_done
        calls.add(server.call("fetch_page", url=url))
    wait(calls)
    return PAGES / (time.perf_counter() - started)


def overload(server: StdioServer, urls: Iterator[str], best_rate: float) -> list[tuple[str, str]]:
    """Calls arrive at a steady rate whatever the server answers, as they do from many clients."""
    started, calls = time.perf_counter(), []
    for number, url in enumerate(islice(urls, int(2 * best_rate * OVERLOAD_SECONDS))):
        time.sleep(max(0, started + number / (2 * best_rate) - time.perf_counter()))
        calls.append(server.call("fetch_page", url=url))
    answers = [call.result() for call in calls]
    seconds = time.perf_counter() - started
    outcomes = Counter(result["error_type"] for result, _ in answers)
    refusals = [waited for result, waited in answers if result["error_type"] == "rate_limited"] or [float("nan")]
    accepted = len(answers) - outcomes["rate_limited"]
    rate = (accepted - outcomes["timeout"]) / seconds
    waits = (f"{1000 * percentile(refusals, share):.0f} ms" for share in (0.5, 0.99))
    return [
        ("Offered twice the best rate", f"{rate:.1f} pages a second, {rate / best_rate:.0%} of the best"),
        ("Time to a refusal, median and 99th percentile", " and ".join(waits)),
        ("Accepted calls that time out", f"{outcomes['timeout']} of {accepted}"),
    ]


def main(*, release: bool) -> None:
    command, pages = [*our_command(release=release), "serve"], real_pages(PAGES)
    with ExitStack() as stack:
        sites = [stack.enter_context(WebServer(remembered=1)) for _ in range(SITES)]
        addresses = [sites[n % SITES].serve(f"/{n}", Answer(page)) for n, page in enumerate(pages)]
        urls = (f"{addresses[n % PAGES]}?visit={n}" for n in count())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        env = environment({"cache_location": folder, "fetch_allow_private": "127.0.0.1", "log_file": os.devnull})
        server = stack.enter_context(StdioServer(command, env))
        pages_a_second(server, urls, 8)
        rounds = [[pages_a_second(server, urls, in_flight) for in_flight in (1, 8)] for _ in range(ROUNDS)]
        one, eight = (percentile(rates, 0.5) for rates in zip(*rounds, strict=True))
        print_table(
            ("Measure", "Figure"),
            ("One call in flight", f"{one:.1f} pages a second"),
            ("Eight calls in flight", f"{eight:.1f} pages a second, {eight / one:.2f} times as many"),
            *overload(server, urls, max(one, eight)),
        )


if __name__ == "__main__":
    main(release="--release" in sys.argv)
