"""Many clients make mixed calls over HTTP while a tenth of upstream replies misbehave. Fails if a promise is broken.

python -m tools.bench.soak [CALLS] [CLIENTS] [--release]
"""

import argparse
import json
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil

from internet_search.config.search_arguments import ENGINE_NAMES
from tests.standins import markup
from tests.standins.engines import Engines
from tests.standins.processes import COMMAND, http_server
from tests.standins.web import HANG, RESET, Answer, Seen, WebServer, article, endless
from tools.bench.installs import our_command
from tools.bench.measures import percentile, print_table
from tools.bench.stdio_server import cpu_seconds, megabytes

SITES = 12
TIMEOUT = 4
# For the answer's way back, through a server and a load generator that share the machine.
GRACE = 2
MAX_MEGABYTES = 1000
SETTINGS = {
    "search_timeout": TIMEOUT,
    "fetch_timeout": TIMEOUT,
    "hedge_after": 0.5,
    "backoff_base": 0.1,
    "fetch_allow_private": "127.0.0.1",
}
LIMITS = {"cache_max_bytes": 20_000_000}
HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
PARAGRAPH = "runs on about rivers, hills and the weather of the valley, as pages do. " * 4
MISBEHAVIOURS = [
    HANG,
    RESET,
    endless(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n", f"<p>Oversized {PARAGRAPH}</p>".encode() * 500, 0),
    Answer(raw=lambda peer: peer.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\xff\r\n")),
]


class Outcome(NamedTuple):
    verdict: str
    seconds: float
    past_deadline: float
    had_healthy_upstream: bool


class Mischief:
    """Makes a tenth of replies misbehave, and remembers when that last happened to each page and query."""

    def __init__(self) -> None:
        self.chance = random.Random(0)
        self._last_at: dict[str, float] = {}

    def around(self, normal):
        def answer(seen: Seen) -> Answer:
            if self.chance.random() >= 0.1:
                return normal(seen)
            self._last_at |= dict.fromkeys(topics(seen.target + seen.body.decode()), time.perf_counter())
            return self.chance.choice(MISBEHAVIOURS)

        return answer

    def touched(self, arguments: dict, started: float) -> bool:
        """A call may have joined one that began up to a timeout before it."""
        return any(self._last_at.get(topic, -TIMEOUT) > started - TIMEOUT for topic in topics(str(arguments)))


def topics(text: str) -> list[str]:
    return [kind + number for kind, number in re.findall(r"(subject|\?n)(?:[ +=]|%20)(\d+)", text)]


def page(seen: Seen) -> Answer:
    return article(f"Page {seen.params['n']}.", [f"Paragraph {number} {PARAGRAPH}" for number in range(40)])


def call_for(number: int, sites: list[str]) -> tuple[str, dict]:
    """Half of the subjects are popular, so that the cache sees both hits and misses."""
    chance = random.Random(number)
    subject = chance.randrange(50) if chance.random() < 0.5 else 50 + number
    urls = [f"{sites[(subject + step) % len(sites)]}?n={subject + step}" for step in range(3)]
    calls = {
        35: ("search_internet", {"query": f"subject {subject}"}),
        4: ("search_internet", {"query": f"subject {subject}", "fetch_content": True, "max_results": 2}),
        40: ("fetch_page", {"url": urls[0]}),
        15: ("fetch_page", {"url": urls[0], "query": "paragraph 17", "max_chars": 1000}),
        6: ("fetch_pages", {"urls": urls}),
    }
    return chance.choices(list(calls.values()), list(calls))[0]


def outcome_of(arguments: dict, result: dict) -> str:
    if "results" in result:
        is_own = all(each["title"].startswith(f"{arguments['query']},") for each in result["results"])
        return (result["error_type"] or "ok") if is_own and result["query"] == arguments["query"] else "WRONG"
    pages = result.get("pages", [result])
    for url, each in zip(arguments.get("urls") or [arguments["url"]], pages, strict=True):
        is_own = each["error"] or each["title"] == f"Page {url.partition('=')[2]}." or "Oversized" in each["text"]
        if each["url"] != url or not is_own:
            return "WRONG"
    return max((each["error_type"] for each in pages if each["error"]), default="ok")


def run_client(port: int, sites: list[str], mischief: Mischief, numbers) -> list[Outcome]:
    connection, outcomes = HTTPConnection("127.0.0.1", port, timeout=60), []
    for number in numbers:
        name, arguments = call_for(number, sites)
        message = {
            "jsonrpc": "2.0",
            "id": number,
            "method": "tools/call",
            "params": {"name": name, "arguments": arguments},
        }
        started = time.perf_counter()
        connection.request("POST", "/mcp", json.dumps(message).encode(), HEADERS)
        reply = json.loads(connection.getresponse().read().rpartition(b"data: ")[2])
        seconds = time.perf_counter() - started
        overrun = seconds - TIMEOUT * (1 + ("fetch_content" in arguments))
        result = reply["result"]["structuredContent"]
        verdict = "WRONG" if reply["id"] != number else "LATE" if overrun > GRACE else outcome_of(arguments, result)
        outcomes.append(Outcome(verdict, seconds, overrun, not mischief.touched(arguments, started)))
        if wait := max(each["retry_after"] or 0 for each in result.get("pages", [result])):
            # The server closes a connection that stays idle.
            connection.close()
            time.sleep(wait)
    connection.close()
    return outcomes


def watch(process: psutil.Process, cache: Path, samples: list[tuple[float, ...]], done: threading.Event) -> None:
    while not done.wait(0.1):
        cache_bytes = sum(path.stat().st_size for path in cache.glob("*"))
        samples.append((megabytes(process), process.num_threads(), process.num_fds(), cache_bytes / 1e6))


def main(calls: int, clients: int, release: bool) -> int:
    mischief, samples, done = Mischief(), [], threading.Event()
    program = our_command(release=True) if release else COMMAND
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        engines = stack.enter_context(Engines(remembered=1))
        sites = [stack.enter_context(WebServer(remembered=1)).serve("/", mischief.around(page)) for _ in range(SITES)]
        engines.result_url = lambda engine, number: f"{mischief.chance.choice(sites)}?n={number}"
        for name in ENGINE_NAMES:
            engines.script(name, mischief.around(engines.normal))
        # Wikipedia's results have addresses that no stand-in can serve.
        engines.script("wikipedia", markup.wikipedia([]))
        settings = engines.settings() | SETTINGS | LIMITS | {"cache_location": folder / "cache"}
        server = stack.enter_context(http_server(settings, folder / "log", program=program))
        process = psutil.Process(server.pid)
        pool = stack.enter_context(ThreadPoolExecutor(clients + 1))
        stack.callback(done.set)
        pool.submit(watch, process, folder / "cache", samples, done)
        started, client = time.perf_counter(), partial(run_client, int(server.url.rpartition(":")[2]), sites, mischief)
        outcomes = [outcome for each in pool.map(client, [iter(range(calls))] * clients) for outcome in each]
        seconds, cpu = time.perf_counter() - started, cpu_seconds(process)

    verdicts, latencies, overruns, _ = zip(*outcomes, strict=True)
    counts = Counter(verdicts)
    healthy = Counter(outcome.verdict for outcome in outcomes if outcome.had_healthy_upstream)
    print(f"{calls} calls in {seconds:.0f} s, at {1000 * cpu / calls:.1f} ms of CPU each")
    print(f"Outcomes: {dict(counts)}; {counts['ok'] / seconds:.1f} calls a second succeed")
    print(f"Timeouts with a healthy upstream: {healthy['timeout']} of {healthy.total()}")
    print(f"Median {percentile(latencies, 0.5):.2f} s, 99th percentile {percentile(latencies, 0.99):.2f} s")
    print(f"Past the deadline: 99th percentile {percentile(overruns, 0.99):.2f} s, worst {max(overruns):.2f} s\n")
    thirds = [samples[len(samples) * part // 3 : len(samples) * (part + 1) // 3] for part in range(3)]
    names = ("Memory, MB", "Threads", "Descriptors", "Cache files, MB")
    peaks = {
        name: [round(max(sample[index] for sample in third)) for third in thirds] for index, name in enumerate(names)
    }
    print_table(("Peak", "First third", "Second", "Last"), *((name, *values) for name, values in peaks.items()))
    broken = [name for name in ("WRONG", "LATE", "unknown") if counts[name]]
    broken += [f"{name} still rising" for name, (*earlier, last) in peaks.items() if last > 1.25 * max(earlier) + 5]
    broken += ["under a third answered"] * (counts["ok"] < calls / 3)
    broken += [f"{MAX_MEGABYTES} MB passed"] * (max(peaks["Memory, MB"]) >= MAX_MEGABYTES)
    print(f"\nBroken: {', '.join(broken) or 'nothing'}")
    return bool(broken)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("calls", type=int, nargs="?", default=20_000)
    parser.add_argument("clients", type=int, nargs="?", default=64)
    parser.add_argument("--release", action="store_true", help="put the release under the same load")
    sys.exit(main(**vars(parser.parse_args())))
