"""The three public sets of pages whose main content is known."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from internet_search.core.document import Source

SETS = ("wcxb", "zyte", "snippets")
FOLDS = 5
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
