"""The handlers that every transport serves."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import mcp_types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from internet_search.concurrency.bridge import Bridge
from internet_search.concurrency.calls import Call
from internet_search.config.settings import CommandSettings, Settings
from internet_search.core.compact_json import compact_json
from internet_search.core.version import __version__
from internet_search.server.call_log import logged_input, logged_output
from internet_search.server.pacer import Pacer
from internet_search.tools.definitions import TOOLS, Json, Tool
from internet_search.tools.running import failure, run_tool, unknown_tool_message
from internet_search.tools.schemas import for_mcp, instructions

if TYPE_CHECKING:
    from internet_search.client import InternetSearch

logger = logging.getLogger(__name__)

# Gemini CLI cuts a result at 40,000 characters, Codex at about 10,000 tokens, and Claude Code at 50,000 characters.
_MAX_RESULT_BYTES = 38_000
# The PNG signature, in base64. The image view gives JPEG otherwise.
_PNG_OPENING = "iVBORw0K"


class Service:
    def __init__(self, settings: Settings, command_settings: CommandSettings) -> None:
        self.calls_in_flight = 0
        # Each is given the fields of a finished call's log line.
        self.observers: list[Callable[[Json], None]] = [lambda line: logger.info("tool_call", extra=line)]
        has_limit = settings.mcp_max_result_bytes is not None
        self._settings = settings if has_limit else replace(settings, mcp_max_result_bytes=_MAX_RESULT_BYTES)
        self._listed_names = tuple(dict.fromkeys(command_settings.mcp_tools))
        self._listed = [mcp_types.Tool.model_validate(for_mcp(TOOLS[name])) for name in self._listed_names]
        self._bridge = Bridge(settings)
        self._pacer = Pacer()
        self._client: InternetSearch | None = None
        self._client_lock = threading.Lock()

    def server(self, transport: str) -> Server[Any]:
        async def list_tools(context: ServerRequestContext[Any], params: object) -> mcp_types.ListToolsResult:
            return mcp_types.ListToolsResult(tools=self._listed)

        async def call_tool(
            context: ServerRequestContext[Any], params: mcp_types.CallToolRequestParams
        ) -> mcp_types.CallToolResult:
            if params.name not in TOOLS:
                raise MCPError(mcp_types.INVALID_PARAMS, unknown_tool_message(params.name, self._listed_names))
            return await self._call(TOOLS[params.name], params.arguments or {}, context, transport)

        return Server(
            "internet-search",
            version=__version__,
            instructions=instructions(self._listed_names),
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )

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
        reports = _ProgressReports(context, report_a_lone_page=bool(given.get("fetch_content")))
        call = Call(progress=reports.send, wait_for_turn=self._pacer.wait_for_turn)
        self.calls_in_flight += 1
        try:
            response = await self._respond(tool, given, call)
            # Progress that arrives after the result is a protocol error.
            await reports.all_sent()
            status = "error" if response.get("error") else "ok"
        finally:
            self.calls_in_flight -= 1
            line = {
                "request_id": call.id,
                "status": status,
                "transport": transport,
                "tool": tool.name,
                "duration_ms": round(1000 * (time.perf_counter() - started), 1),
                "input": logged_input(tool, given),
                "output": logged_output(response),
            }
            for observer in self.observers:
                observer(line)
        return _as_mcp_result(tool.shape(response), is_error=status == "error")

    async def _respond(self, tool: Tool, given: Mapping[str, object], call: Call) -> Json:
        # Starting a thread holds up the loop, so the calls that came with this one start their clocks first.
        await asyncio.sleep(0)
        try:
            return await self._bridge.run(lambda: run_tool(tool, given, self.client(), self._settings), call)
        except Exception as error:  # noqa: BLE001
            return failure(tool, given, error)


class _ProgressReports:
    """Passes a call's progress from its thread to the MCP client."""

    def __init__(self, context: ServerRequestContext[Any], *, report_a_lone_page: bool) -> None:
        self._session = context.session
        self._loop = asyncio.get_running_loop()
        self._report_a_lone_page = report_a_lone_page
        self._sending: list[Future[None]] = []

    def send(self, done: int, total: int) -> None:
        if total > 1 or self._report_a_lone_page:
            report = self._session.report_progress(done, total, f"Read {done} of {total} pages")
            self._sending.append(asyncio.run_coroutine_threadsafe(report, self._loop))

    async def all_sent(self) -> None:
        await asyncio.gather(*map(asyncio.wrap_future, self._sending), return_exceptions=True)


def _as_mcp_result(result: Json, *, is_error: bool) -> mcp_types.CallToolResult:
    image = result.pop("image", None)
    content: list[mcp_types.ContentBlock] = [mcp_types.TextContent(type="text", text=compact_json(result))]
    if image:
        mime_type = "image/png" if image.startswith(_PNG_OPENING) else "image/jpeg"
        content.append(mcp_types.ImageContent(type="image", data=image, mime_type=mime_type))
    # Codex passes on nothing but the structured content if there is any, so the model would not see the picture.
    return mcp_types.CallToolResult(content=content, structured_content=None if image else result, is_error=is_error)
