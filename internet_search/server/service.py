"""The handlers that every transport serves."""

import asyncio
import json
import logging
import random
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import mcp_types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from internet_search.concurrency.bridge import Bridge
from internet_search.concurrency.calls import Call
from internet_search.config.settings import CommandSettings, Settings
from internet_search.config.validation import read_arguments
from internet_search.core.text import one_line
from internet_search.core.urls import redacted, without_credentials
from internet_search.core.version import __version__
from internet_search.models import error_fields
from internet_search.server.schemas import listing
from internet_search.server.tools import TOOLS, Json, Tool
from internet_search.telemetry.faults import as_our_error

if TYPE_CHECKING:
    from internet_search.client import InternetSearch

logger = logging.getLogger(__name__)

_LOGGED_CHARS = 500
_LOGGED_ITEMS = 20


class Service:
    def __init__(self, settings: Settings, command_settings: CommandSettings) -> None:
        self.calls_in_flight = 0
        # Each is given the fields of a finished call's log line.
        self.observers: list[Callable[[Json], None]] = [lambda line: logger.info("tool_call", extra=line)]
        self._settings = settings
        self._tools = {tool.name: tool for tool in TOOLS}
        self._listed = [listing(self._tools[name]) for name in dict.fromkeys(command_settings.mcp_tools)]
        self._bridge = Bridge(settings)
        self._client: InternetSearch | None = None
        self._client_lock = threading.Lock()

    def server(self, transport: str) -> Server[Any]:
        async def list_tools(context: ServerRequestContext[Any], params: object) -> mcp_types.ListToolsResult:
            return mcp_types.ListToolsResult(tools=self._listed)

        async def call_tool(
            context: ServerRequestContext[Any], params: mcp_types.CallToolRequestParams
        ) -> mcp_types.CallToolResult:
            if params.name not in self._tools:
                known = ", ".join(tool.name for tool in self._listed)
                raise MCPError(mcp_types.INVALID_PARAMS, f"Unknown tool {one_line(params.name, 80)}. Use: {known}.")
            return await self._call(self._tools[params.name], params.arguments or {}, context, transport)

        return Server("internet-search", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)

    def client(self) -> "InternetSearch":
        """Made on first use: its imports would slow start-up and swell a server that is never called."""
        with self._client_lock:
            if self._client is None:
                from internet_search.client import InternetSearch

                self._client = InternetSearch(**vars(self._settings))
            return self._client

    def close(self) -> None:
        self._bridge.close()
        if self._client:
            self._client.close()

    async def _call(
        self, tool: Tool, given: Mapping[str, object], context: ServerRequestContext[Any], transport: str
    ) -> mcp_types.CallToolResult:
        started, status = time.perf_counter(), "cancelled"
        response: Json = {}
        self.calls_in_flight += 1
        try:
            response = await self._respond(tool, given, context)
            status = "error" if response.get("error") else "ok"
        finally:
            self.calls_in_flight -= 1
            line = {
                "request_id": random.randbytes(8).hex(),
                "status": status,
                "transport": transport,
                "tool": tool.name,
                "duration_ms": round(1000 * (time.perf_counter() - started), 1),
                "input": _logged_input(tool, given),
                "output": _summary(response),
            }
            for observer in self.observers:
                observer(line)
        result = tool.shape(response)
        text = mcp_types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False, separators=(",", ":")))
        return mcp_types.CallToolResult(content=[text], structured_content=result, is_error=status == "error")

    async def _respond(self, tool: Tool, given: Mapping[str, object], context: ServerRequestContext[Any]) -> Json:
        loop = asyncio.get_running_loop()
        reports = []

        def report(done: int, total: int) -> None:
            if total > 1 or given.get("fetch_content"):
                progress = context.session.report_progress(done, total, f"Read {done} of {total} pages")
                reports.append(asyncio.run_coroutine_threadsafe(progress, loop))

        call = Call(progress=report)
        # Starting a thread holds up the loop, so the calls that came with this one start their clocks first.
        await asyncio.sleep(0)
        try:
            values = read_arguments(tool.arguments, given)
            response = await self._bridge.run(lambda: tool.run(self.client(), values), call)
        except Exception as error:  # noqa: BLE001
            return tool.failure(given, error_fields(as_our_error(error)))
        # Progress that arrives after the result is a protocol error.
        await asyncio.gather(*map(asyncio.wrap_future, reports), return_exceptions=True)
        return response


def _logged_input(tool: Tool, given: Mapping[str, object]) -> Json:
    """An argument that the tool does not have may be a client's key, so only its name is logged."""
    known, names = {argument.name for argument in tool.arguments}, list(given)[:_LOGGED_ITEMS]
    return {one_line(name, 80): _logged(name, given[name]) if name in known else "***" for name in names}


def _logged(name: str, value: object) -> object:
    if isinstance(value, list):
        return [_logged(name, "[...]" if isinstance(item, list) else item) for item in value[:_LOGGED_ITEMS]]
    if isinstance(value, str):
        text = value[: 4 * _LOGGED_CHARS]
        return redacted(without_credentials(text) if name.startswith("url") else text)[:_LOGGED_CHARS]
    return "{...}" if isinstance(value, dict) else value


def _summary(response: Json) -> Json:
    is_page = "text" in response and not response["error"]
    items = response.get("results", response.get("pages", [response] if is_page else []))
    return {
        "provider": response.get("provider"),
        "result_count": len(items),
        "top_url": (items[0].get("final_url") or items[0]["url"])[:_LOGGED_CHARS] if items else None,
        "cached": response.get("cached", bool(items) and all(item.get("cached") for item in items)),
        "error_type": response.get("error_type"),
    }
