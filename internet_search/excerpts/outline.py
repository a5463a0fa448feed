"""A document's headings, each with its position and the size of its section."""

from dataclasses import replace

from internet_search.core.document import Document, Excerpt, Heading, section_ends
from internet_search.core.text import one_line
from internet_search.excerpts.window import past_the_end, window

_BY_PAGES = 'This PDF is slow to read, so its outline gives pages. Read one with view="section" and #page=N in the URL.'


def outline(document: Document, *, start_index: int, max_chars: int) -> Excerpt:
    """The headings from `start_index` on. A list that does not fit is continued by `next_start_index`."""
    if document.contents:
        listed = window(Document(document.contents), start_index=start_index, max_chars=max_chars)
        return replace(listed, warnings=(_BY_PAGES, *listed.warnings))
    headings = document.headings
    if not headings:
        excerpt = window(document, start_index=start_index, max_chars=min(max_chars, 500))
        return replace(excerpt, warnings=("This page has no headings. Use query or find, or read it in order.",))
    if start_index and start_index >= len(document.text):
        return past_the_end(document, start_index)
    lines: list[str] = []
    room = max_chars + len("\n")
    for heading, end in zip(headings, section_ends(headings, len(document.text)), strict=True):
        if heading.start < start_index:
            continue
        line = _line(heading, end, max_chars)
        room -= len(line) + len("\n")
        if room < 0:
            return Excerpt("\n".join(lines), truncated=True, next_start_index=heading.start)
        lines.append(line)
    unfinished = document.resume_at is not None
    return Excerpt("\n".join(lines), truncated=unfinished, next_start_index=len(document.text) if unfinished else None)


def _line(heading: Heading, end: int, max_chars: int) -> str:
    before, after = "#" * heading.level + " ", f" (start_index={heading.start}, {end - heading.start} chars)"
    return before + one_line(heading.title, max_chars - len(before) - len(after)) + after
