"""A server process with a thin client. The SDK's own client would use much of the CPU that is being measured."""

import json
import subprocess
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import count

import psutil

_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def with_workers(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def cpu_seconds(process: psutil.Process) -> float:
    """Of the process and its workers, those that have ended included."""
    total = 0.0
    for each in with_workers(process):
        with suppress(psutil.Error):
            total += sum(each.cpu_times()[:4])
    return total


def megabytes(process: psutil.Process) -> float:
    total = 0
    for each in with_workers(process):
        with suppress(psutil.Error):
            total += each.memory_info().rss
    return total / 1e6


class StdioServer(subprocess.Popen):
    """Ready once it has answered `tools/list`."""

    def __init__(self, command: Sequence[str], env: dict[str, str]) -> None:
        super().__init__(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.process = psutil.Process(self.pid)
        self._ids, self._waiting = count(), {}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._ask("initialize", _HELLO).result()
        self._send({"method": "notifications/initialized"})
        self.tools = self._ask("tools/list", {}).result()[0]["tools"]

    def __exit__(self, *error: object) -> None:
        self.stdin.close()
        self._reader.join()
        super().__exit__(*error)

    def call(self, tool: str, **arguments: object) -> Future[tuple[dict, float]]:
        """The result, and the seconds that it took."""
        return self._ask("tools/call", {"name": tool, "arguments": arguments})

    def text_of(self, tool: str, **arguments: object) -> str:
        """The result as a model gets it."""
        result, _ = self._ask("tools/call", {"name": tool, "arguments": arguments}, part="content").result()
        return "\n".join(block.get("text", "") for block in result)

    def cancel_all(self) -> int:
        """Returns the number of calls that were under way."""
        numbers = list(self._waiting)
        for number in numbers:
            self._send({"method": "notifications/cancelled", "params": {"requestId": number}})
        return len(numbers)

    def _ask(self, method: str, params: dict, part: str = "structuredContent") -> Future[tuple[dict, float]]:
        number, answer = next(self._ids), Future()
        self._waiting[number] = answer, time.perf_counter(), part
        self._send({"id": number, "method": method, "params": params})
        return answer

    def _send(self, message: dict) -> None:
        self.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.stdin.flush()

    def _read(self) -> None:
        for message in map(json.loads, self.stdout):
            if "id" in message:
                answer, asked_at, part = self._waiting.pop(message["id"])
                result = message["result"]
                answer.set_result((result.get(part, result), time.perf_counter() - asked_at))
