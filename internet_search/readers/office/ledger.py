"""Keeps account of a document's text on its way through anydoc, so that none of it is lost unseen.

Each piece of text in the file gets a numbered mark before the conversion. A mark that does not come out belongs to a
construct that anydoc passes over, and its paragraph is then given at the end. Unlike a comparison of words, this is not
misled by text that repeats, that has no spaces, or that is written differently on its way.
"""

import re
from collections.abc import Iterator

from internet_search.readers.office.fonts import marks_as_html

# These are Unicode noncharacters, like the marks for fonts.
_TEXT_MARK, _INSERT_MARK, _END = "\ufdd6", "\ufdd7", "\ufdd8"
_TRACKED = re.compile(rf"{_TEXT_MARK}(\d+){_END}")
_INSERT = re.compile(rf"(?:<[bi]>)*+{_INSERT_MARK}(\d+){_END}(?:</[bi]>)*+")

EMBEDDED_FILES = "This document has embedded files or old-style equations, whose content was left out."


class Ledger:
    """All text here is HTML, or escaped as XML, and may hold the marks for fonts."""

    def __init__(self) -> None:
        self.comments: list[str] = []
        # The lines of the page headers and footers.
        self.margins: list[str] = []
        self.warnings: list[str] = []
        self._paragraphs: list[list[str]] = [[]]
        self._count = 0
        # The paragraph of each piece of text that has not come out yet.
        self._awaited: dict[str, int] = {}
        self._inserts: dict[str, str] = {}

    def break_paragraph(self) -> None:
        if self._paragraphs[-1]:
            self._paragraphs.append([])

    def track(self, text: str) -> str:
        """Returns the text with a mark. Space stays outside the mark, where anydoc can trim it."""
        self._paragraphs[-1].append(text)
        if not (words := text.lstrip()):
            return text
        self._count += 1
        self._awaited[str(self._count)] = len(self._paragraphs) - 1
        return f"{text[: -len(words)]}{_TEXT_MARK}{self._count}{_END}{words}"

    def insert(self, html: str) -> str:
        """Returns a mark that stands for `html`, for content that anydoc cannot be made to read."""
        self._count += 1
        self._inserts[str(self._count)] = html
        return f"{_INSERT_MARK}{self._count}{_END}"

    def resolve(self, html: str) -> str:
        """Takes note of the marks that came out, and replaces them."""
        pieces = _TRACKED.split(html)
        for number in pieces[1::2]:
            self._awaited.pop(number, None)
        return marks_as_html(_INSERT.sub(lambda mark: self._inserts.pop(mark[1], ""), "".join(pieces[::2])))

    def lines(self) -> list[str]:
        """Every paragraph that was tracked."""
        return ["".join(paragraph).strip() for paragraph in self._paragraphs]

    def missing(self) -> Iterator[str]:
        """What did not come out. A file may hold a paragraph twice, for programs of different ages."""
        if incomplete := set(self._awaited.values()):
            lines = self.lines()
            given = {line for index, line in enumerate(lines) if index not in incomplete}
            lost = dict.fromkeys(lines[index] for index in sorted(incomplete))
            yield from (f"<p>{line}</p>" for line in lost if line not in given)
        yield from filter(None, self._inserts.values())


def signed(author: str, comment: str) -> str:
    return f"{author}: {comment}" if author else comment


def is_page_number(margin: str) -> bool:
    """Whether a line of a page's header or footer says nothing but "3", "- 3 -", "3 / 12" or "Page 3 of 12"."""
    return bool(re.fullmatch(r"\W*+(?:Page\b)?\W*+(?:\d{1,4}\b)?\W*+(?:of\b)?\W*+(?:\d{1,4}\b)?\W*+", margin))
