"""Writing a page that has been laid out as Markdown or as plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from internet_search.core.document import Heading
from internet_search.core.text import one_line
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.pdf.footnotes import with_footnote_marks
from internet_search.readers.pdf.layout import PageLayout
from internet_search.readers.pdf.lines import SOFT_HYPHEN, Line, by_baseline
from internet_search.readers.pdf.paragraphs import escaped, running_text
from internet_search.readers.pdf.tables.table import wrapped_text

_TABLE_HEADINGS = re.compile(r"^\|.*(?=\n\|---)", re.MULTILINE)
_GAP = "\n\n"


def write_page(
    layout: PageLayout, mark: str = "", previous_page: str = "", *, keeps_margins: bool = False, is_markdown: bool
) -> tuple[str, list[Heading]]:
    """The text of a page under its `mark`, or nothing if it is blank, and the headings in that text."""
    body = list(_body(layout, previous_page, is_markdown=is_markdown))
    texts = with_footnote_marks([text.replace(SOFT_HYPHEN, "") for _, text in body], layout.body)
    parts = [(level, text) for (level, _), text in zip(body, texts, strict=True)]
    if keeps_margins:
        header, footer = (_margin_text(lines, is_markdown=is_markdown) for lines in (layout.header, layout.footer))
        parts = [(0, header), *parts, (0, footer)]
    written, headings, length = [mark] if mark else [], [], len(mark + _GAP) if mark else 0
    for level, text in (part for part in parts if part[1]):
        if level:
            # A section that opens the page starts at the page's mark.
            headings.append(Heading(level, one_line(text, MAX_TITLE_CHARS), length if len(written) > bool(mark) else 0))
        written.append(f"{'#' * level} {text}" if level and is_markdown else text)
        length += len(written[-1]) + len(_GAP)
    return (_GAP.join(written) if len(written) > bool(mark) else ""), headings


def _body(layout: PageLayout, previous_page: str, *, is_markdown: bool) -> Iterator[tuple[int, str]]:
    """Each heading with its level, and each table or stretch of running text with 0."""
    for own, blocks in groupby(layout.body, key=lambda block: block if block.table or block.level else None):
        if own and own.table and own.table.title:
            yield 0, escaped(own.table.title) if is_markdown else own.table.title
        if not own:
            yield 0, running_text(list(blocks), layout.spelling, is_markdown=is_markdown)
        elif not own.table:
            yield own.level, wrapped_text(own.lines, layout.spelling).replace("\t", " ")
        elif is_markdown and own.table.is_certain:
            is_continued = layout.continues_table and own is layout.body[0]
            headings = _TABLE_HEADINGS.findall(previous_page) if is_continued else []
            yield 0, own.table.as_markdown(headings[-1] if headings else None)
        else:
            yield 0, escaped(own.table.as_text()) if is_markdown else own.table.as_text()


def _margin_text(lines: list[Line], *, is_markdown: bool) -> str:
    text = "\n".join("\t".join(line.text for line in level) for level in by_baseline(lines))
    return escaped(text) if is_markdown else text
