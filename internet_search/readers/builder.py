"""Builds a document block by block, as Markdown or as plain text, and records where its headings are."""

import re
from collections.abc import Sequence

from internet_search.core.document import Document, Heading
from internet_search.core.text import one_line, printable
from internet_search.readers.headings import MAX_HEADINGS, MAX_TITLE_CHARS, heading_anchors

_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<]|^[#>~]")
_BACKTICKS = re.compile(r"`{3,}")
_GAP = "\n\n"


class DocumentBuilder:
    def __init__(self, format: str) -> None:
        self.format = format
        self.length = 0
        self._is_markdown = format == "markdown"
        self._blocks: list[str] = []
        self._headings: list[Heading] = []
        self._warnings: list[str] = []

    def add(self, block: str, headings: Sequence[Heading] = ()) -> None:
        """Adds text that is already in the output format. The offsets of `headings` count from its start."""
        if block:
            self._headings += [heading._replace(start=self.length + heading.start) for heading in headings]
            self._blocks.append(block)
            self.length += len(block) + len(_GAP)

    def add_document(self, part: Document) -> None:
        self.add(part.text, part.headings)
        for warning in part.warnings:
            self.warn(warning)

    def heading(self, level: int, title: str) -> None:
        if title := one_line(title):
            line = f"{'#' * level} {self.escaped(title)}" if self._is_markdown else title
            self.add(line, [Heading(level, one_line(title, MAX_TITLE_CHARS), 0)])

    def paragraph(self, line: str) -> None:
        self.add(self.escaped(line))

    def code(self, text: str, language: str = "") -> None:
        text = printable(text).strip("\n").rstrip()
        fence = max(_BACKTICKS.findall(text), key=len, default="``") + "`"
        self.add(f"{fence}{language}\n{text}\n{fence}" if text and self._is_markdown else text)

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        """The first row is the header. Each cell must be one line, without a tab."""
        if not self._is_markdown:
            self.add("\n".join(map("\t".join, rows)))
        elif rows:
            lines = ["| " + "\t".join(row).replace("|", "\\|").replace("\t", " | ") + " |" for row in rows]
            self.add("\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]))

    def escaped(self, line: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", line) if self._is_markdown else line

    def warn(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.append(warning)

    def document(self) -> Document:
        """The title is that of the first top-level heading."""
        text, headings = _GAP.join(self._blocks), tuple(self._headings[:MAX_HEADINGS])
        return Document(
            text,
            title=next((heading.title for heading in headings if heading.level == 1), ""),
            headings=headings,
            anchors=heading_anchors(text, headings),
            warnings=tuple(self._warnings),
        )
