"""Ours beside other MCP servers from PyPI, turn and turn about, in a network namespace that has only loopback.

It needs Linux, with `unshare` and `ip`. A server that refuses to read a page on loopback gets no figures for reading.
"""

import html
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from tests.standins.processes import environment
from tests.standins.web import Answer, Seen, WebServer
from tools.bench.installs import ROOT, THIS_CHECKOUT, install
from tools.bench.measures import print_table, real_pages, start_up
from tools.bench.stdio_server import StdioServer
from tools.passages.questions import Question
from tools.reading.manuals import unpacked
from tools.research.questions import front_page, load_set
from tools.research.standins import KeywordEngine, ManualSite

# One server's starts can differ twofold on a shared machine, and the servers differ by a tenth.
STARTS = 20
PAGES = 100
_IN_THE_NAMESPACE = "--installed"


class Contender(NamedTuple):
    name: str
    requirement: str
    command: list[str]
    fetch_tool: str
    # The argument in which that tool takes a question.
    focus: str | None = None
    # The arguments of its `research` besides the question, if it has one that can use our engine.
    research: dict | None = None

    @property
    def launch(self) -> list[str]:
        return [str(ROOT / ".scratch" / self.name / "bin" / self.command[0]), *self.command[1:]]


CONTENDERS = (
    Contender("internet-search", f"{THIS_CHECKOUT}[semantic]", ["internet-search", "serve"], "fetch_page", "query", {}),
    Contender("free-search-mcp", "free-search-mcp", ["free-search-mcp"], "fetch", None, {"engines": ["searx"]}),
    Contender("hound-mcp", "hound-mcp", ["hound"], "mcp_smart_fetch", "focus"),
    Contender(
        "duckduckgo-mcp-server",
        "duckduckgo-mcp-server",
        ["duckduckgo-mcp-server", "--allow-private-urls"],
        "fetch_content",
    ),
    Contender(
        "mcp-server-fetch",
        "mcp-server-fetch",
        ["mcp-server-fetch", "--allow-private-ips", "--ignore-robots-txt"],
        "fetch",
    ),
    Contender("ddgs", "ddgs[mcp]", ["ddgs", "mcp"], "extract_content"),
)


class EngineWithPages(KeywordEngine):
    """Also answers in SearXNG's HTML, which free-search-mcp asks for."""

    def answer(self, seen: Seen) -> Answer:
        if seen.params.get("format") == "json":
            return super().answer(seen)
        seen.target += "&pageno=1"
        entry = '<article class="result"><h3><a href="{url}">{title}</a></h3><p class="content">{content}</p></article>'
        results = super().answer(seen).body["results"]
        return Answer("".join(entry.format(**{key: html.escape(each[key]) for key in each}) for each in results))


def start_ups(env: dict[str, str]) -> dict[str, list[tuple[float, float]]]:
    """Each round is in a new order, so that no server always follows the same one."""
    starts: dict[str, list[tuple[float, float]]] = {each.name: [] for each in CONTENDERS}
    for number in range(STARTS):
        for contender in random.Random(number).sample(CONTENDERS, len(CONTENDERS)):
            starts[contender.name].append(start_up(contender.launch, env))
    return starts


def reading_times(servers: dict[str, StdioServer], site: WebServer) -> dict[str, list[float]]:
    """The seconds for each page that a server downloaded. The first page only warms a server up."""
    times: dict[str, list[float]] = {each.name: [] for each in CONTENDERS}
    for number, page in enumerate(real_pages(PAGES + 1)):
        for contender in random.Random(number).sample(CONTENDERS, len(CONTENDERS)):
            site.seen.clear()
            call = servers[contender.name].call(contender.fetch_tool, url=site.serve(f"/{number}", Answer(page)))
            seconds = call.result()[1]
            times[contender.name] += [seconds] * bool(number and site.seen)
    return times


def answers(questions: list[tuple[Question, str]], ask: Callable[[str, str], str]) -> str:
    """How many replies hold the answer, and their mean length. `ask` takes a question and the URL of its page."""
    replies = [(question, ask(question.text, url)) for question, url in questions]
    # A line break that JSON has escaped would otherwise put a letter into the evidence.
    found = sum(question.is_answered_by(reply.replace("\\n", " ")) for question, reply in replies)
    return f"{found} of {len(replies)}, in {mean(len(reply) for _, reply in replies):,.0f}"


def question_cells(contender: Contender, server: StdioServer, questions: list[tuple[Question, str]]) -> list[str]:
    def from_the_page(question: str, url: str) -> str:
        return server.text_of(contender.fetch_tool, url=url, **{contender.focus: question} if contender.focus else {})

    def from_a_search(question: str, _: str) -> str:
        return server.text_of("research", question=question, **contender.research or {})

    return [answers(questions, from_the_page), "-" if contender.research is None else answers(questions, from_a_search)]


def measure() -> None:
    with ExitStack() as stack:
        folder, held_out = stack.enter_context(tempfile.TemporaryDirectory()), load_set("held-out")
        sites = {manual: stack.enter_context(ManualSite(front_page(manual, Path(folder)))) for manual in held_out}
        questions = [
            (each, sites[manual].url_of(unpacked(manual) / each.page))
            for manual in sites
            for each in held_out[manual]
            if each.evidence
        ]
        engine = stack.enter_context(EngineWithPages(sites.values()))
        ours = {"cache_location": folder, "fetch_allow_private": "127.0.0.1", "passage_model": ""}
        env = environment(ours | {"search_engines": "searxng", "searxng_url": engine.url, "searxng_rate": 0}) | {
            "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")),
            "HOME": folder,
            # With Node on its PATH, mcp-server-fetch would try to download a script for every page.
            "PATH": folder,
            # The namespace keeps every server offline, without the cost of the tests' guard.
            "PYTHONPATH": "",
            "SEARCH_MCP_ALLOW_PRIVATE_HOSTS": "true",
            "SEARCH_MCP_SEARX_INSTANCES": engine.url,
        }
        env |= dict.fromkeys(
            ["DDG_FETCH_RPM", "SEARCH_MCP_RATE_LIMIT_PER_MINUTE", "SEARCH_MCP_FETCH_RATE_LIMIT_PER_MINUTE"], "100000"
        )
        starts = start_ups(env)
        servers = {each.name: stack.enter_context(StdioServer(each.launch, env)) for each in CONTENDERS}
        times = reading_times(servers, stack.enter_context(WebServer()))
        rows = [
            (
                f"`{name}`",
                f"{median(seconds for seconds, _ in starts[name]):.2f} s",
                f"{median(megabytes for _, megabytes in starts[name]):.0f} MB",
                f"{len(json.dumps(server.tools, ensure_ascii=False, separators=(',', ':'))):,}",
                f"{1000 * median(times[name]):.0f} ms" if times[name] else "-",
                *(question_cells(contender, server, questions) if times[name] else "--"),
            )
            for contender, (name, server) in zip(CONTENDERS, servers.items(), strict=True)
        ]
    columns = ("Server", "Start-up", "Idle memory", "Tool listing", "A new page", "Given the page", "Given an engine")
    print_table(columns, *rows)


def main() -> None:
    if _IN_THE_NAMESPACE in sys.argv:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        measure()
        return
    for contender in CONTENDERS:
        install(contender.name, contender.requirement)
    subprocess.run([CONTENDERS[0].launch[0], "download-model"], check=True, stdout=subprocess.DEVNULL)
    for manual in load_set("held-out"):
        unpacked(manual)
    unshare = ["unshare", "--map-root-user", "--net"]
    subprocess.run([*unshare, sys.executable, "-m", "tools.bench.comparison", _IN_THE_NAMESPACE], check=True)


if __name__ == "__main__":
    main()
