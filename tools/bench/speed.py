"""Start-up, cache hits and parallel reading, through the SDK's client over stdio."""

import asyncio
import os
import sys
import tempfile
import time
from dataclasses import replace
from statistics import median

from mcp import Client

from tests.standins.engines import Engines
from tests.standins.processes import COMMAND, environment, stdio_client
from tests.standins.web import Answer, WebServer, article
from tools.bench.measures import print_table, real_pages, start_up

EMPTY_SERVER = """
import asyncio, mcp_types
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def list_tools(context, params):
    return mcp_types.ListToolsResult(tools=[])

async def main():
    server = Server("empty", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""


async def milliseconds(client: Client, tool: str, **arguments: object) -> float:
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    elapsed = time.perf_counter() - started
    assert not result.is_error
    if arguments.get("fetch_content"):
        assert all(each["content"] for each in result.structured_content["results"])
    return 1000 * elapsed


async def main() -> None:
    with Engines() as engines, WebServer() as site, tempfile.TemporaryDirectory() as folder:
        settings = engines.settings() | {
            "cache_location": folder,
            "fetch_allow_private": "127.0.0.1",
            "log_file": os.devnull,
        }
        env = environment(settings)
        commands = ([*COMMAND, "serve"], [sys.executable, "-c", EMPTY_SERVER])
        ours, empty = map(median, zip(*([start_up(each, env)[0] for each in commands] for _ in range(15)), strict=True))

        page = site.serve("/real", Answer(real_pages(1)[0]))
        site.serve("/slow", replace(article(), delay=0.5))
        site.serve("/quick", article())
        engines.result_url = lambda engine, number: f"{site.url}/slow?{len(engines.seen)}-{number}"
        async with stdio_client(env) as client:
            search_hit = median([await milliseconds(client, "search_internet", query="tea") for _ in range(300)])
            page_hit = median([await milliseconds(client, "fetch_page", url=page) for _ in range(300)])
            five = median(
                [await milliseconds(client, "search_internet", query=f"tea {n}", fetch_content=True) for n in range(9)]
            )

        engines.result_url = lambda engine, number: f"{site.url}/quick?{time.monotonic_ns()}-{number}"
        async with stdio_client(environment(settings | {"max_workers": 4})) as client:
            started = time.perf_counter()
            calls = [{"query": f"coffee {n}", "fetch_content": True} for n in range(200)]
            answers = await asyncio.gather(*(client.call_tool("search_internet", call) for call in calls))
            crowd = time.perf_counter() - started
            assert not any(answer.is_error for answer in answers)
            read = sum(bool(each["content"]) for answer in answers for each in answer.structured_content["results"])

    print_table(
        ("Measure", "Figure", "Target"),
        (
            "Start-up to `tools/list`, against an empty server",
            f"{ours / empty:.2f} times ({ours:.2f} s, {empty:.2f} s)",
            "1.05",
        ),
        ("Cache hit, search", f"{search_hit:.1f} ms", "5 ms"),
        ("Cache hit, page", f"{page_hit:.1f} ms", "5 ms"),
        ("A search that reads five pages of 500 ms each", f"{five:.0f} ms", "750 ms"),
        (
            "200 such searches at once (quick pages), `MAX_WORKERS=4`",
            f"{crowd:.1f} s, {read:,} of 1,000 pages read within `FETCH_TIMEOUT`",
            "finish",
        ),
    )


if __name__ == "__main__":
    asyncio.run(main())
