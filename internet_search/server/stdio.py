"""MCP over standard input and output."""

import asyncio
import signal
import sys
from contextlib import redirect_stdout

from mcp.server.stdio import stdio_server

from internet_search.server.service import Service


def serve_stdio(service: Service) -> None:
    # The thread that reads stdin cannot be interrupted, so Python's own handler would leave the process running.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(_serve(service))


async def _serve(service: Service) -> None:
    server = service.server("stdio")
    async with stdio_server() as (incoming, outgoing):
        # A stray print that stayed in the buffer would reach the client at exit.
        with redirect_stdout(sys.stderr):
            await server.run(incoming, outgoing, server.create_initialization_options())
