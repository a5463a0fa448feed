"""The manual's pages, and their code blocks and tables."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1\n(?:\n(`{3,})text\n(.*?)^\4$)?", re.S | re.M)


class Example(NamedTuple):
    language: str
    code: str
    # The `text` block that follows the code, if there is one.
    output: str | None


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return [Example(block[2], block[3], block[5]) for block in _BLOCK.finditer(text_of(page))]


def prose(page):
    return _BLOCK.sub("", text_of(page))


def section(page, heading):
    return re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", prose(page), re.S | re.M)[1]


def table(text, first_heading):
    """The rows, as lists of cells, of every table whose first column has this heading."""
    bodies = re.findall(rf"^\| {first_heading} \|.*\n\|-.*\n((?:\|.*\n)+)", text, re.M)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for body in bodies for line in body.splitlines()]


def names(cell):
    return re.findall(r"`([^`]+)`", cell)


def first_column(text, first_heading):
    return {name for row in table(text, first_heading) for name in names(row[0])}


def shows(output, printed):
    """Whether `printed` has the parts of `output` between its ellipses, in order and whatever the spacing."""
    parts = (re.escape(" ".join(part.split())) for part in re.split(r"\.\.\.|…", output))
    return bool(re.search(".*".join(parts), " ".join(printed.split())))
