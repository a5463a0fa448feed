"""Comparing a reader's Markdown with what the document is known to hold."""

import re
import unicodedata
from collections import Counter, defaultdict

from tools.pdfs.samples import RUNNING_HEADER, Code, Sample, Table

_PAGE_MARK = re.compile(r"\[Page \d+\]")
_LINK_TARGET = re.compile(r"\]\(http[^)]*\)|</?(?:u|br|sub|sup)>")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RAISED = re.compile(r"\d+\^\d+")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_COMPARED_LETTERS = 30


def score(sample: Sample, markdown: str) -> Counter[str]:
    """Counts of what the sample holds ("rows") and of what became of it ("rows right")."""
    markdown = _SUPERSCRIPTS.sub(r"^\g<0>", markdown.replace("<sup>", "^"))
    markdown = unicodedata.normalize("NFKC", _LINK_TARGET.sub("", _PAGE_MARK.sub("", markdown)))
    table_lines = [line for line in markdown.split("\n") if line.startswith("|")]
    counts = _score_rows([block for block in sample.blocks if isinstance(block, Table)], table_lines)
    words, in_tables = _words(markdown), _letters("".join(table_lines))
    lines = {" ".join(line.split()) for line in markdown.split("\n")}
    for block in sample.blocks:
        if isinstance(block, str):
            counts["paragraphs"] += 1
            counts["paragraphs intact"] += _words(block) in words
            counts["paragraphs in a table"] += _letters(block)[:_COMPARED_LETTERS] in in_tables
            counts["exponents"] += len(raised := _RAISED.findall(block))
            counts["exponents marked"] += sum(number in markdown for number in raised)
        elif isinstance(block, Code):
            counts["code lines"] += len(block.lines)
            counts["code lines intact"] += sum(" ".join(line.split()) in lines for line in block.lines)
    counts["running headers left"] = markdown.count(RUNNING_HEADER)
    return counts


def _score_rows(tables: list[Table], table_lines: list[str]) -> Counter[str]:
    """A row is found by its first cell, so only rows whose first cell is unique are counted."""
    found = defaultdict(list)
    for line in table_lines:
        cells = [_letters(cell) for cell in _CELL_BORDER.split(line)[1:-1]]
        found[next(filter(None, cells), "")].append(cells)
    rows = [[_letters(cell) for cell in row] for table in tables for row in table.rows[1:]]
    first_cells = Counter(row[0] for row in rows)
    counts: Counter[str] = Counter()
    for row in rows:
        if row[0] and first_cells[row[0]] == 1:
            counts["rows"] += 1
            if candidates := found.get(row[0]):
                counts["rows right" if row in candidates else "rows wrong"] += 1
    return counts


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text)))


def _letters(text: str) -> str:
    return _words(text).replace(" ", "")
