"""The reader beside trafilatura, on quality, CPU and growth: `python -m tools.reading.benchmark [PART ...]`."""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from internet_search.core.document import Source
from internet_search.errors import InternetSearchError
from internet_search.readers.html.content.model import Model
from internet_search.readers.html.reader import read_html
from tools.corpus import CORPUS_DIR
from tools.reading.extremes import PAGES
from tools.reading.listings import expected_listings, intact_listings
from tools.reading.samples import FOLDS, Sample, load_samples, manual_samples
from tools.reading.scores import score

MEMORY_CAP = 1 << 30


def ours(source: Source, model: Model | None = None) -> str:
    try:
        return read_html(source, view="main", format="markdown", model=model).text
    except InternetSearchError:
        return ""


def theirs(source: Source, *, comments: bool = True) -> str:
    import trafilatura

    return trafilatura.extract(source.body, output_format="markdown", include_comments=comments) or ""


def quality() -> None:
    """Each page is read by a model that was trained without its site."""
    from tools.reading.examples import make_examples
    from tools.reading.fitting import Recipe, fit

    samples = load_samples(CORPUS_DIR)
    examples = make_examples(samples + manual_samples())
    models = [fit([each for each in examples if each.sample.fold != fold], Recipe()) for fold in range(FOLDS)]
    columns = {
        "ours": _figures(samples, lambda sample: ours(sample.source(), models[sample.fold])),
        "trafilatura": _figures(samples, lambda sample: theirs(sample.source(), comments=False)),
        "with comments": _figures(samples, lambda sample: theirs(sample.source())),
    }
    print(f"{'':20}", *(f"{name:>14}" for name in columns))
    for row in columns["ours"]:
        print(f"{row:20}", *(f"{figures[row]:14.3f}" for figures in columns.values()))


def _figures(samples: list[Sample], read: Callable[[Sample], str]) -> dict[str, float]:
    readings = [(sample, read(sample)) for sample in samples]
    intact = [each for sample, text in readings for each in intact_listings(expected_listings(sample), text)]
    return score(readings) | {f"{len(intact)} code blocks": sum(intact) / len(intact)}


def cpu() -> None:
    """The readers take turns on each page, so that a busy machine slows both alike."""
    samples = load_samples(CORPUS_DIR)
    seconds = dict.fromkeys((ours, theirs), 0.0)
    for read in seconds:
        read(samples[0].source())
    for source in map(Sample.source, samples):
        for read in seconds:
            seconds[read] += _cpu_seconds(partial(read, source))
    for name, spent in zip(("ours", "trafilatura"), seconds.values(), strict=True):
        print(f"{name:12}{1000 * spent / len(samples):6.1f} ms a page")
    print(f"{'ratio':12}{seconds[ours] / seconds[theirs]:6.2f}")


def growth() -> None:
    """Extreme pages at two sizes, under a cap on memory. A ratio near 10 is growth in step with size."""
    import resource  # Windows has none, and the tests import this module.

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    ours(Source("https://example.com/", b"<p>Loads the model."))
    print(f"{'':20}{'a tenth':>10}{'whole':>10}{'ratio':>8}{'peak':>10}")
    for name, make in PAGES.items():
        small, large = (Source("https://example.com/", make(scale).encode()) for scale in (1, 10))
        tenth, whole = _cpu_seconds(partial(ours, small)), _cpu_seconds(partial(ours, large))
        tracemalloc.start()
        ours(large)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(f"{name:20}{tenth:8.2f} s{whole:8.2f} s{whole / tenth:8.1f}{peak / 1e6:7.0f} MB")


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parts = {part.__name__: part for part in (cpu, quality, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    for name in filter(chosen.__contains__, parts):
        print(f"\n{name}: {parts[name].__doc__}", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
