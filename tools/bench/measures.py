"""What the benchmarks share: real pages, start-up measurements, and printing."""

import gzip
import json
import random
import subprocess
import time
from collections.abc import Sequence

import psutil

from tools.corpus import CORPUS_DIR


def real_pages(count: int) -> list[bytes]:
    paths = random.Random(0).sample(sorted((CORPUS_DIR / "pages" / "wcxb").iterdir()), count)
    return [gzip.decompress(path.read_bytes()) for path in paths]


def start_up(command: Sequence[str], env: dict[str, str]) -> tuple[float, float]:
    """Seconds from launch to the answer to `tools/list`, and the megabytes that the server then idles in."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        seconds = time.perf_counter() - started
        time.sleep(0.2)
        return seconds, psutil.Process(server.pid).memory_info().rss / 1e6


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def print_table(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
