"""What the benchmarks share: real pages, start-up measurements, and printing."""

import gzip
import random
import time
from collections.abc import Sequence

from tools.bench.stdio_server import StdioServer, megabytes
from tools.corpus import CORPUS_DIR


def real_pages(count: int) -> list[bytes]:
    paths = random.Random(0).sample(sorted((CORPUS_DIR / "pages" / "wcxb").iterdir()), count)
    return [gzip.decompress(path.read_bytes()) for path in paths]


def start_up(command: Sequence[str], env: dict[str, str]) -> tuple[float, float]:
    """Seconds from launch to the answer to `tools/list`, and the megabytes that the server then idles in."""
    started = time.perf_counter()
    with StdioServer(command, env) as server:
        seconds = time.perf_counter() - started
        time.sleep(0.2)
        return seconds, megabytes(server.process)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def print_table(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
