"""Score the PDF reader on opendataloader-bench: python -m tools.pdfs.benchmark."""

import argparse
import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from apted import APTED, Config
from bs4 import BeautifulSoup
from rapidfuzz.distance import Indel, Levenshtein

from internet_search.core.document import Source
from internet_search.readers.pdf.reader import read_pdf
from tools.corpus import CORPUS_DIR

_PAGE_MARK = re.compile(r"^\[Page \d+\]$", re.MULTILINE)
_PIPE_TABLE = re.compile(r"^\|.*\n(?:\|---)+\|(?:\n\|.*)*", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HEADING = re.compile(r"^#{1,6}[ \t]+(.*)$", re.MULTILINE)
_MEASURES = ("order", "tables", "headings", "overall")


@dataclass(eq=False)
class _Node:
    kind: str
    text: str = ""
    children: list["_Node"] = field(default_factory=list)

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


class _Costs(Config):  # type: ignore[misc]
    def rename(self, one: _Node, other: _Node) -> float:
        return Levenshtein.normalized_distance(one.text, other.text) if one.kind == other.kind else 1.0


def score_page(truth: str, markdown: str) -> dict[str, float]:
    """A page has a score for tables, or for headings, only if its truth has one."""
    ours = _PIPE_TABLE.sub(_html_table, _PAGE_MARK.sub("", markdown))
    scores = {"order": Indel.normalized_similarity(_collapsed(truth), _collapsed(ours))}
    if "<table" in truth:
        scores["tables"] = _similarity(_tables(truth), _tables(ours), counts_root=False)
    if _HEADING.search(truth):
        scores["headings"] = _similarity(_sections(truth), _sections(ours)) if _HEADING.search(ours) else 0.0
    return scores | {"overall": mean(scores.values())}


def _collapsed(text: str) -> str:
    return " ".join(text.split())


def _html_table(table: re.Match[str]) -> str:
    headings, _, *others = table[0].split("\n")
    rows = (
        "".join(f"<td>{html.escape(cell.strip(), quote=False)}</td>" for cell in _CELL_BORDER.split(row)[1:-1])
        for row in (headings, *others)
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _tables(text: str) -> _Node:
    page = _Node("page")
    for table in BeautifulSoup(text, "html.parser").select("table"):
        rows = [[_Node("cell", _collapsed(cell.get_text())) for cell in row.select("td, th")] for row in table("tr")]
        page.children.append(_Node("table", children=[_Node("row", children=cells) for cells in rows]))
    return page


def _sections(text: str) -> _Node:
    opening, *parts = map(_collapsed, _HEADING.split(text))
    page = _Node("page", children=[_Node("text", opening)] if opening else [])
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        page.children.append(_Node("heading", title, [_Node("text", body)] if body else []))
    return page


def _similarity(truth: _Node, ours: _Node, *, counts_root: bool = True) -> float:
    distance: float = APTED(ours, truth, _Costs()).compute_edit_distance()
    return max(0.0, 1 - distance / (max(truth.size(), ours.size()) - (not counts_root)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", default=CORPUS_DIR / "pdfs", help="PDFs, each with its Markdown"
    )
    parts: dict[str, list[dict[str, float]]] = {"tuning": [], "held out": []}
    for number, path in enumerate(sorted(parser.parse_args().folder.glob("*.pdf"))):
        markdown = read_pdf(Source("", path.read_bytes(), "application/pdf")).text
        scores = score_page(path.with_suffix(".md").read_text(encoding="utf-8"), markdown)
        parts["held out" if number % 3 == 2 else "tuning"].append(scores)
    for name, pages in (parts | {"all": parts["tuning"] + parts["held out"]}).items():
        means = (f"{measure} {mean(page[measure] for page in pages if measure in page):.3f}" for measure in _MEASURES)
        print(f"{name} ({len(pages)} pages):", ", ".join(means))


if __name__ == "__main__":
    main()
