"""Show that the PDF reader's time and memory grow in line with the file: python -m tools.pdfs.scaling."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

from internet_search.core.document import Source
from internet_search.readers.pdf.reader import read_pdf
from tests.readers.pdfs import assemble, draw, make_pdf


def _tall(lines: int) -> str:
    return f"/MediaBox [0 {-12 * lines} 612 792]"


def _short_lines(count: int) -> bytes:
    lines = "".join(f"({number % 997}) '\n" for number in range(count))
    return bytes(assemble([f"BT /F1 10 Tf 12 TL 72 760 Td {lines} ET"], page_entries=_tall(count)))


def _table_rows(count: int) -> bytes:
    cells = "".join(draw("12", x, 760 - 12 * row) for row in range(count) for x in (72, 200, 300))
    return bytes(assemble([cells], page_entries=_tall(count)))


def _pages(count: int) -> bytes:
    return make_pdf([f"Line of page {number}, which says a few words.\n" * 40 for number in range(count)])


_CASES = {
    "short lines on one page": (_short_lines, 300_000),
    "rows of one table": (_table_rows, 4000),
    "pages": (_pages, 4000),
}


def _measure(body: bytes, *, in_steps: bool) -> tuple[float, int]:
    """CPU seconds and peak megabytes. A reading in steps stops about ten times, and goes on from where it stopped."""
    source, started = Source("", body, "application/pdf"), time.process_time()
    step = len(body) // 15 if in_steps else None
    document = read_pdf(source, wanted_chars=step)
    while step and document.resume_at is not None:
        document = read_pdf(source, wanted_chars=len(document.text) + step, earlier=document)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main() -> None:
    runs = [(name, count // share, False) for name, (_, count) in _CASES.items() for share in (4, 1)]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, count, in_steps in [*runs, ("pages", _CASES["pages"][1], True)]:
            seconds, megabytes = pool.submit(_measure, _CASES[name][0](count), in_steps=in_steps).result()
            print(f"{count:,} {name}{', in steps' * in_steps}: {seconds:.2f} s, {megabytes} MB")


if __name__ == "__main__":
    main()
