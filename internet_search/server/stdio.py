"""MCP over standard input and output."""

import asyncio
import json
import os
import signal
import sys
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, redirect_stdout, suppress
from typing import Any, Self

import mcp_types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from internet_search.server.service import Service

_CHUNK_BYTES = 65_536
_MAX_UNWRITTEN_MESSAGES = 256


def serve_stdio(service: Service) -> None:
    # The thread that reads stdin cannot be interrupted, so Python's own handler would leave the process running.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with closing(_Stdout()) as stdout:
        asyncio.run(_serve(service, stdout))


async def _serve(service: Service, stdout: Any) -> None:
    server = service.server("stdio")
    stdin: Any = _lines(_take_stdin(), stdout.wait_for_room)
    async with stdio_server(stdin, stdout) as (incoming, outgoing):
        # A stray print that stayed in the buffer would reach the client at exit.
        with redirect_stdout(sys.stderr):
            await server.run(
                _AnswersBrokenJson(incoming, outgoing.send), outgoing, server.create_initialization_options()
            )


def _take_stdin() -> int:
    """Moves it to another descriptor. On Windows, loading NumPy would wait for as long as a thread reads number 0."""
    descriptor = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return descriptor


async def _lines(descriptor: int, wait_for_room: Callable[[], Awaitable[None]]) -> AsyncIterator[str]:
    """Takes all waiting lines in one trip to a thread.

    The SDK makes a trip for each line. Under load, calls then wait in the pipe, where they cannot be refused.
    """
    unfinished = bytearray()
    while chunk := await asyncio.to_thread(os.read, descriptor, _CHUNK_BYTES):
        *lines, rest = chunk.split(b"\n")
        for line in lines:
            yield (unfinished + line).decode(errors="replace")
            unfinished.clear()
        unfinished += rest
        await wait_for_room()
    yield unfinished.decode(errors="replace")


class _Stdout:
    """Hands each message to a thread that writes it. The SDK waits for each write, so under load answers queue up."""

    def __init__(self) -> None:
        # Messages get a descriptor of their own, so that a library that prints cannot corrupt them.
        self._descriptor = os.dup(1)
        os.dup2(2, 1)
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="internet-search-stdout")
        self._writes: deque[Future[None]] = deque()

    async def write(self, message: str) -> None:
        self._writes.append(self._writer.submit(self._write_all, memoryview(message.encode())))

    async def wait_for_room(self) -> None:
        """A client that has stopped reading must stop calling too, or its answers would fill the memory."""
        while len(self._writes) > _MAX_UNWRITTEN_MESSAGES:
            if not (oldest := self._writes.popleft()).done():
                await asyncio.wrap_future(oldest)

    async def flush(self) -> None:
        """The thread writes each message as soon as it can."""

    def close(self) -> None:
        self._writer.shutdown()

    def _write_all(self, data: memoryview) -> None:
        with suppress(OSError):
            while data:
                data = data[os.write(self._descriptor, data) :]


class _AnswersBrokenJson:
    """Wraps the read stream. JSON-RPC requires a parse error for a line that is not JSON, and the SDK sends none."""

    def __init__(self, incoming: Any, send: Callable[[SessionMessage], Awaitable[None]]) -> None:
        self._incoming = incoming
        self._send = send

    async def __anext__(self) -> SessionMessage | Exception:
        item: SessionMessage | Exception = await anext(self._incoming)
        if isinstance(item, ValidationError) and _is_broken_json(item):
            error = mcp_types.ErrorData(code=mcp_types.PARSE_ERROR, message="Parse error")
            await self._send(SessionMessage(mcp_types.JSONRPCError(jsonrpc="2.0", id=None, error=error)))
        return item

    receive = __anext__

    def __aiter__(self) -> Self:
        return self

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._incoming.aclose()


def _is_broken_json(error: ValidationError) -> bool:
    """The SDK does answer a line that only its own parser refuses, such as one that is nested too deeply."""
    first = error.errors()[0]
    if first["type"] != "json_invalid" or not first["input"].strip():
        return False
    try:
        json.loads(first["input"])
    except (ValueError, RecursionError) as cause:
        return isinstance(cause, json.JSONDecodeError)
    return False
