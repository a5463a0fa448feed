"""The CPU that start-up, a lone page, a cache hit and a crawl cost, against the release. The two servers take turns."""

import os
import tempfile
from contextlib import ExitStack
from statistics import median

from tests.standins.engines import Engines
from tests.standins.processes import environment
from tests.standins.web import Answer, WebServer
from tools.bench.installs import our_command
from tools.bench.measures import print_table, real_pages
from tools.bench.stdio_server import StdioServer, cpu_seconds
from tools.reading.manuals import unpacked
from tools.research.standins import ManualSite

STARTS = 20
PAGES = 300
HITS = 2000
QUESTIONS = (
    "How do I sort a list?",
    "How do I deactivate a virtual environment?",
    "Which function compresses a file with gzip?",
    "How do I cancel a task?",
    "How can I parse a date from a string?",
)


def start_up_seconds(command: list[str], env: dict[str, str]) -> float:
    with StdioServer(command, env) as server:
        return cpu_seconds(server.process)


def milliseconds_a_call(servers: list[StdioServer], tool: str, calls: list[dict]) -> list[float]:
    """The first call only warms a server up."""
    for server in servers:
        server.call(tool, **calls[0]).result()
    before = [cpu_seconds(server.process) for server in servers]
    for number, arguments in enumerate(calls[1:]):
        for server in servers[:: 1 if number % 2 else -1]:
            server.call(tool, **arguments).result()
    spent = [cpu_seconds(server.process) - earlier for server, earlier in zip(servers, before, strict=True)]
    return [1000 * seconds / (len(calls) - 1) for seconds in spent]


def crawls(stack: ExitStack) -> list[dict]:
    """Each call has a copy of the manual on a port of its own, so that nothing is cached."""
    front_page = unpacked("python3.11-doc") / "usr/share/doc/python3.11/html/index.html"
    return [{"question": each, "site": stack.enter_context(ManualSite(front_page)).front_url} for each in QUESTIONS]


def main() -> None:
    commands = [[*our_command(release=release), "serve"] for release in (False, True)]
    with ExitStack() as stack:
        site, engines = stack.enter_context(WebServer()), stack.enter_context(Engines())
        settings = engines.settings() | {"fetch_allow_private": "127.0.0.1", "log_file": os.devnull}
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in commands]
        launches = [
            (command, environment(settings | {"cache_location": folder}))
            for command, folder in zip(commands, folders, strict=True)
        ]
        starts = zip(*([1000 * start_up_seconds(*launch) for launch in launches] for _ in range(STARTS)), strict=True)
        servers = [stack.enter_context(StdioServer(*launch)) for launch in launches]
        pages = [{"url": site.serve(f"/{n}", Answer(page))} for n, page in enumerate(real_pages(PAGES + 1))]
        costs = {
            "Start-up to `tools/list`": list(map(median, starts)),
            "A lone new page": milliseconds_a_call(servers, "fetch_page", pages),
            "A cache hit, page": milliseconds_a_call(servers, "fetch_page", pages[-100:] * (HITS // 100)),
            "A crawl of 40 pages, by spelling": milliseconds_a_call(servers, "research", crawls(stack)),
            "A cache hit, search": milliseconds_a_call(servers, "search_internet", [{"query": "tea"}] * HITS),
        }
    rows = [(name, f"{now:.1f} ms", f"{then:.1f} ms", f"{now / then:.2f}") for name, (now, then) in costs.items()]
    print_table(("CPU of the server and its workers", "Now", "Release", "Ratio"), *rows)


if __name__ == "__main__":
    main()
