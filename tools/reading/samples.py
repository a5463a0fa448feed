"""Pages whose main content is known: three public sets, and a few pages from each of several manuals."""

import gzip
import json
import random
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from internet_search.core.document import Source
from tools.reading.manuals import TRAINING, Manual

SETS = ("wcxb", "zyte", "snippets")
FOLDS = 5
_PAGES_PER_MANUAL = 16
# Larger pages would take most of the training time.
_MANUAL_PAGE_BYTES = 200_000
_REGISTRY_LABELS = frozenset({"co", "com", "org", "net", "gov", "ac", "edu", "or", "gv"})


@dataclass(frozen=True)
class Sample:
    """`truth` is the whole main content. The snippets set has only phrases that are `wanted` or `unwanted` in it."""

    set: str
    kind: str
    url: str
    path: Path
    truth: str
    wanted: list[str]
    unwanted: list[str]

    @property
    def name(self) -> str:
        return f"{self.set}/{self.path.name.split('.')[0]}"

    @property
    def site(self) -> str:
        """The name that a site keeps across its subdomains and countries."""
        labels = (urlsplit(self.url).hostname or self.name).split(".")[:-1] or [self.name]
        return labels[-2] if len(labels) > 1 and labels[-1] in _REGISTRY_LABELS else labels[-1]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    def source(self) -> Source:
        if self.set == "manuals":
            return Source(self.url, self.path.read_bytes())
        # Two sets were saved as UTF-8, whatever their pages declare.
        charset = None if self.set == "snippets" else "utf-8"
        return Source(self.url, gzip.decompress(self.path.read_bytes()), charset=charset)


def load_samples(corpus: Path) -> list[Sample]:
    samples = []
    for name in SETS:
        with gzip.open(corpus / "pages" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                path = corpus / "pages" / name / f"{row['id']}.html.gz"
                url = row["url"] or f"https://{name}-{row['id']}.example/"
                samples.append(Sample(name, row["type"], url, path, row["text"] or "", row["with"], row["without"]))
    return samples


def manual_samples() -> list[Sample]:
    samples = []
    for manual in TRAINING:
        pages = [page for page in manual.pages() if page.stat().st_size < _MANUAL_PAGE_BYTES]
        random.Random(0).shuffle(pages)
        found = (_manual_sample(manual, page) for page in pages)
        samples += islice((sample for sample in found if sample.truth), _PAGES_PER_MANUAL)
    return samples


def _manual_sample(manual: Manual, page: Path) -> Sample:
    """A table of contents counts as content only if it is most of the page."""
    contents = (manual.content_of(page), manual.content_of(page, with_indexes=True))
    text, with_indexes = (content.to_text().strip() if content else "" for content in contents)
    truth = with_indexes if len(with_indexes) > 2 * len(text) else text
    return Sample("manuals", manual.package, manual.url_of(page), page, truth, [], [])
