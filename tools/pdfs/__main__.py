"""Compare the PDF reader with pdf-inspector: python -m tools.pdfs FOLDER."""

import argparse
import gzip
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from internet_search.core.document import Source
from internet_search.readers.pdf.reader import read_pdf
from tools.pdfs.manuals import MANUALS, sample_of
from tools.pdfs.producers import PRODUCERS, typeset
from tools.pdfs.samples import Sample, random_sample
from tools.pdfs.scores import score


def _ours(body: bytes) -> str:
    return read_pdf(Source("", body, "application/pdf")).text


def _inspector(body: bytes) -> str:
    import pdf_inspector

    return pdf_inspector.process_pdf_bytes(body).markdown or ""


_READERS = {"ours": _ours, "pdf-inspector": _inspector}


def _typeset_files(folder: Path, seeds: range) -> Iterator[tuple[str, Sample, bytes]]:
    with tempfile.TemporaryDirectory() as scratch:
        for producer in PRODUCERS:
            for seed in seeds:
                sample, path = random_sample(seed), folder / f"{producer}-{seed}.pdf"
                if not path.exists():
                    path.write_bytes(typeset(sample, producer, Path(scratch)))
                yield producer, sample, path.read_bytes()


def _manual_files(root: Path) -> Iterator[tuple[str, Sample, bytes]]:
    for package, (pdf, pages) in MANUALS.items():
        path = next(root.glob(f"usr/share/{pdf}"))
        body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        yield package, sample_of(sorted(root.glob(f"usr/share/{pages}"))), body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the typeset samples are kept between runs")
    parser.add_argument("--seeds", type=int, nargs=2, default=(300, 306), metavar=("FIRST", "STOP"))
    parser.add_argument("--manuals", type=Path, help=f"where these packages are unpacked: {', '.join(MANUALS)}")
    parser.add_argument("--readers", nargs="+", choices=_READERS, default=list(_READERS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    files = list(_typeset_files(arguments.folder, range(*arguments.seeds)))
    files += _manual_files(arguments.manuals) if arguments.manuals else ()
    totals: dict[tuple[str, str], Counter[str]] = {}
    for group, sample, body in files:
        for reader in arguments.readers:
            started = time.process_time()
            markdown = _READERS[reader](body)
            counts = totals.setdefault((group, reader), Counter())
            counts["CPU ms"] += round((time.process_time() - started) * 1000)
            counts.update(score(sample, markdown))
    for (group, reader), counts in totals.items():
        print(f"{group}, {reader}:", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
