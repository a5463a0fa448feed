"""How much of each manual's text the main view loses: `python -m tools.reading.completeness [PACKAGE ...]`."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from turbohtml import Element

from internet_search.core.document import Source
from internet_search.readers.html.content.model import Model
from internet_search.readers.html.reader import read_html
from tools.reading.manuals import DEVELOPMENT, HELD_OUT, MEASURED, Manual

_BLOCKS = "p, li, dt, dd, td, th"
_BLOCK_LETTERS = 30
_PAGE_CHARS = 3000
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class PageResult(NamedTuple):
    path: Path
    blocks: int
    lost: list[str]
    shows_menu: bool

    @property
    def lost_share(self) -> float:
        return len(self.lost) / self.blocks


class Totals(NamedTuple):
    pages: int
    lose_some: int
    lose_much: int
    show_menu: int

    @classmethod
    def of(cls, pages: list[PageResult]) -> "Totals":
        some, much = (sum(page.lost_share > share for page in pages) for share in (0.01, 0.05))
        return cls(len(pages), some, much, sum(page.shows_menu for page in pages))


def measure(manual: Manual, model: Model | None = None) -> Iterator[PageResult]:
    """Reads each page whose blocks hold 3,000 characters or more."""
    for path in manual.pages():
        content = manual.content_of(path)
        blocks = text_blocks(content) if content else []
        if sum(map(len, blocks)) >= _PAGE_CHARS:
            source = Source(manual.url_of(path), path.read_bytes())
            shown = letters_and_digits(read_html(source, view="main", format="text", model=model).text)
            lost = [block for block in blocks if letters_and_digits(block) not in shown]
            shows_menu = any(letters_and_digits(phrase) in shown for phrase in manual.menu_phrases)
            yield PageResult(path, len(blocks), lost, shows_menu)


def text_blocks(content: Element) -> list[str]:
    """The innermost paragraphs, list items, definitions and cells that are not mostly links, and the lines of code."""
    texts = [line for listing in content.select("pre") for line in listing.text.splitlines()]
    for element in content.select(_BLOCKS):
        linked = sum(len(letters_and_digits(link.text)) for link in element.select("a[href]"))
        if not element.select_one(f"{_BLOCKS}, pre") and 2 * linked <= len(letters_and_digits(element.text)):
            texts.append(element.text)
    return [" ".join(text.split()) for text in texts if len(letters_and_digits(text)) >= _BLOCK_LETTERS]


def letters_and_digits(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text)


def shortfalls(pages: list[PageResult]) -> list[str]:
    """The ways in which these pages fall below the floor that CI holds."""
    totals = Totals.of(pages)
    problems = {
        "no page was measured": not pages,
        "over 1% of the pages lose over 1% of their blocks": totals.lose_some > 0.01 * totals.pages,
        "a page loses over 5% of its blocks": totals.lose_much > 0,
        "over 5% of the pages show their menu": totals.show_menu > 0.05 * totals.pages,
    }
    return [problem for problem, is_found in problems.items() if is_found]


def main() -> None:
    manuals = {manual.package: manual for manual in (*MEASURED, *DEVELOPMENT, *HELD_OUT)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=f"any of {', '.join(manuals)}; all by default")
    parser.add_argument("--lost", action="store_true", help="print each lost block")
    arguments = parser.parse_args()
    if unknown := set(arguments.packages) - set(manuals):
        parser.error(f"unknown manual {unknown.pop()}")
    print(f"{'':24}{'generator':>10}{'pages':>11}{'lose >1%':>11}{'lose >5%':>11}{'show menu':>11}")
    for manual in map(manuals.get, arguments.packages or manuals):
        pages = list(measure(manual))
        cells = "".join(f"{count:11}" for count in Totals.of(pages))
        print(f"{manual.package:24}{manual.generator:>10}{cells}", flush=True)
        for page in pages if arguments.lost else ():
            for block in page.lost:
                print(f"  {page.path.relative_to(manual.root)} ({page.blocks} blocks): {block[:100]}")


if __name__ == "__main__":
    main()
