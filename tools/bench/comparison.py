"""Ours beside three other MCP servers from PyPI: start-up, idle memory, and reading real pages, turn and turn about."""

import asyncio
import os
import random
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple, TextIO

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.standins.processes import environment
from tests.standins.web import Answer, WebServer
from tools.bench.installs import THIS_CHECKOUT, install
from tools.bench.measures import print_table, real_pages, start_up

# One server's starts can differ twofold on a shared machine, and the servers differ by a tenth.
STARTS = 40
PAGES = 100


class Contender(NamedTuple):
    name: str
    requirement: str
    arguments: list[str]
    tool: str

    def install(self) -> list[str]:
        return [str(install(self.name, self.requirement) / self.name), *self.arguments]


CONTENDERS = (
    Contender("internet-search", THIS_CHECKOUT, ["serve"], "fetch_page"),
    Contender("duckduckgo-mcp-server", "duckduckgo-mcp-server", ["--allow-private-urls"], "fetch_content"),
    Contender("mcp-server-fetch", "mcp-server-fetch", ["--allow-private-ips", "--ignore-robots-txt"], "fetch"),
    Contender("ddgs", "ddgs[mcp]", ["mcp"], "extract_content"),
)


def start_ups(commands: list[list[str]], env: dict[str, str]) -> list[list[tuple[float, float]]]:
    """Each round is in a new order, so that no server always follows the same one."""
    starts: list[list[tuple[float, float]]] = [[] for _ in commands]
    for number in range(STARTS):
        for turn in random.Random(number).sample(range(len(commands)), len(commands)):
            starts[turn].append(start_up(commands[turn], env))
    return starts


async def reading_times(commands: list[list[str]], env: dict[str, str], log: TextIO) -> list[list[float]]:
    """Milliseconds for each server and page. The first page only warms a server up."""
    times: list[list[float]] = [[] for _ in commands]
    async with AsyncExitStack() as stack:
        site = stack.enter_context(WebServer())
        servers = [StdioServerParameters(command=command[0], args=command[1:], env=env) for command in commands]
        clients = [await stack.enter_async_context(Client(stdio_client(server, log))) for server in servers]
        for number, page in enumerate(real_pages(PAGES + 1)):
            url = site.serve(f"/{number}", Answer(page))
            for step in range(len(clients)):
                turn = (number + step) % len(clients)
                started = time.perf_counter()
                await clients[turn].call_tool(CONTENDERS[turn].tool, {"url": url})
                times[turn] += [1000 * (time.perf_counter() - started)] * (number > 0)
            assert sum(seen.path == f"/{number}" for seen in site.seen) >= len(clients), "a server did not download"
    return times


def main() -> None:
    commands = [contender.install() for contender in CONTENDERS]
    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as log:
        # With Node on its PATH, mcp-server-fetch would download a script and start it for every page.
        env = environment({"cache_location": folder, "fetch_allow_private": "127.0.0.1"}) | {
            "DDG_FETCH_RPM": "100000",
            "PATH": folder,
        }
        starts = start_ups(commands, env)
        times = asyncio.run(reading_times(commands, env, log))
    rows = [
        (
            f"`{contender.name}`",
            f"{min(seconds for seconds, _ in each):.2f} s",
            f"{median(seconds for seconds, _ in each):.2f} s",
            f"{median(megabytes for _, megabytes in each):.1f} MB",
            f"{median(pages):.1f} ms",
            f"{mean(pages):.1f} ms",
        )
        for contender, each, pages in zip(CONTENDERS, starts, times, strict=True)
    ]
    print_table(
        ("Server", "Start-up, quickest", "Start-up, median", "Idle memory", "New page, median", "New page, mean"), *rows
    )


if __name__ == "__main__":
    main()
