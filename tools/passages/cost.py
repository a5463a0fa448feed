"""What the model costs a query in time and memory. The pages are consecutive stretches of Python's manual."""

import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

from internet_search.config.settings import Settings
from internet_search.core.document import Source
from internet_search.core.markdown import visible
from internet_search.model.loading import PassageModel
from internet_search.readers.reader import read
from tools.passages.questions import manual_sets
from tools.passages.serving import client, fetch, serving
from tools.reading.manuals import unpacked

_PAGE_CHARS = 100_000
# Together the pages overfill the cache of vectors, so the peak in memory is that of a long-running client.
_LENGTHS = {**{f"{number}.md": _PAGE_CHARS for number in range(4)}, "long.md": 10 * _PAGE_CHARS}
_WARM_UP, *_TIMED, _LONG = _LENGTHS
# The bare model reads a page in stretches of about a paragraph.
_STRETCH_CHARS = 400
_QUERIES = 12


class _Run(NamedTuple):
    first_cpu: float
    later_cpu: float
    long_seconds: float
    peak_mb: float


def report_cost() -> bool:
    """Print the table, and say whether every limit holds."""
    queries = [question.text for question in manual_sets()[-1].questions[:_QUERIES]]
    # Each part has a new process, so that none counts another's memory.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        pages = processes.submit(_pages).result()
        bare = processes.submit(_bare_model_cpu, pages).result()
        without, used = (processes.submit(_run, pages, queries, flag).result() for flag in (False, True))
    rows = [
        (f"First query: {used.first_cpu:.2f} s of CPU, over the bare model's {bare:.2f} s", used.first_cpu / bare, 1.2),
        (f"Later query: {used.later_cpu * 1000:.0f} ms of CPU, over the same", used.later_cpu / bare, 0.05),
        ("Seconds for a page ten times as long", used.long_seconds, Settings().fetch_timeout),
        (f"Peak MB above the {without.peak_mb:.0f} without the model", used.peak_mb - without.peak_mb, 250),
    ]
    print("| Measure | Result | Limit |\n|---|---|---|")
    for name, result, limit in rows:
        print(f"| {name} | {result:.3g} | {limit:g} |")
    print(
        f"\nWithout the model: {without.first_cpu * 1000:.0f} ms at first, and {without.later_cpu * 1000:.0f} ms later."
    )
    return all(result <= limit for _, result, limit in rows)


def _pages() -> dict[str, bytes]:
    files = iter(sorted((unpacked("python3.11-doc") / "usr/share/doc/python3.11/html/library").glob("*.html")))
    text, pages = "", {}
    for name, length in _LENGTHS.items():
        while len(text) < length:
            source = Source("https://docs.example/", next(files).read_bytes())
            text += visible(read(source, view="main", format="markdown").text) + "\n\n"
        pages[name], text = text[:length].encode(), ""
    return pages


def _bare_model_cpu(pages: dict[str, bytes]) -> float:
    embedder = PassageModel(None).embedder()

    def embed(text: str) -> None:
        for start in range(0, len(text), _STRETCH_CHARS):
            embedder.embed(text[start : start + _STRETCH_CHARS])

    return statistics.mean(_cpu_of(partial(embed, pages[name].decode())) for name in _TIMED)


def _run(pages: dict[str, bytes], queries: list[str], with_model: bool) -> _Run:
    with serving(pages) as site, client(with_model=with_model) as web:
        for name in pages:
            fetch(web, site + name)
        fetch(web, site + _WARM_UP, query=queries[0])
        costs = [[_cpu_of(partial(fetch, web, site + name, query=query)) for query in queries] for name in _TIMED]
        began_at = time.monotonic()
        fetch(web, site + _LONG, query=queries[0], timeout=None)
        long_seconds = time.monotonic() - began_at
        fetch(web, site + _LONG, query=queries[1])
    first = statistics.mean(each[0] for each in costs)
    later = statistics.median(cost for each in costs for cost in each[1:])
    return _Run(first, later, long_seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)


def _cpu_of(work: Callable[[], object]) -> float:
    began_at = time.process_time()
    work()
    return time.process_time() - began_at
