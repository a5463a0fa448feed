"""Finding the headings of a Markdown text."""

import re
from collections.abc import Iterator
from itertools import islice

from internet_search.core.document import Heading
from internet_search.core.markdown import LIST_MARKER, Span, fenced_blocks, plain, with_line_feeds
from internet_search.core.text import one_line

MAX_HEADINGS = 20_000
MAX_TITLE_CHARS = 200
# Room for a title's link targets, and a bound on the work that one line can cause.
_MAX_MARKED_UP_CHARS = 1000

_HEADING = re.compile(
    rf"^ {{0,3}}(?:{LIST_MARKER})?(?P<hashes>#{{1,6}})[ \t](?P<title>[^\n]*)"
    r"|^(?:\A|(?<=\n\n)|(?<=\n\r\n))(?P<underlined>(?![-*+] )[^\s>|<][^\n]*+)\n(?P<rule>={2,}+|-{2,}+)[ \t\r]*$",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:.{0,5000}?\n---\r?\n", re.DOTALL)
_TRAILER = re.compile(r"(?:^|\s)(?:#+|\{#[\w-]+\})$")


def markdown_headings(text: str) -> tuple[Heading, ...]:
    """Each heading outside code, with its title as plain text and the offset of its line."""
    text = with_line_feeds(text)
    headings = (_heading(match) for span in _outside_code(text) for match in _HEADING.finditer(text, *span))
    return tuple(heading for heading in islice(headings, MAX_HEADINGS) if heading.title)


def _outside_code(text: str) -> Iterator[Span]:
    front_matter = _FRONT_MATTER.match(text)
    start = front_matter.end() if front_matter else 0
    for block in fenced_blocks(text, Span(start, len(text))):
        yield Span(start, block.start)
        start = block.end
    yield Span(start, len(text))


def _heading(match: re.Match[str]) -> Heading:
    level = len(match["hashes"]) if match["hashes"] else 1 if match["rule"].startswith("=") else 2
    marked_up = (match["underlined"] or match["title"])[:_MAX_MARKED_UP_CHARS].strip()
    return Heading(level, one_line(plain(_TRAILER.sub("", marked_up)), MAX_TITLE_CHARS), match.start())
