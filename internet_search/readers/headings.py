"""Finds the headings of a Markdown text, and names sections as GitHub does."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from internet_search.core.document import Anchor, Heading, section_ends
from internet_search.core.markdown import LIST_MARKER, Span, fenced_blocks, plain, with_line_feeds
from internet_search.core.text import one_line

MAX_HEADINGS = 20_000
MAX_TITLE_CHARS = 200
# Long enough for a title with its link targets. It limits the work that one line can cause.
_MAX_MARKED_UP_CHARS = 1000

_HEADING = re.compile(
    rf"^ {{0,3}}(?:{LIST_MARKER})?(?P<hashes>#{{1,6}})[ \t](?P<title>[^\n]*)"
    r"|^(?:\A|(?<=\n\n)|(?<=\n\r\n))(?P<underlined>(?![-*+] )[^\s>|<][^\n]*+)\n(?P<rule>={2,}+|-{2,}+)[ \t\r]*$",
    re.MULTILINE,
)
# YAML between lines of hyphens, or TOML between lines of plus signs.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?:(?:#[^\n]*|\r?)\n){0,20}[\w-]+ *[:=].{0,5000}?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)",
    re.DOTALL,
)
# The value may be quoted, and may go on in indented lines.
_TITLE_FIELD = re.compile(
    r"""^title *[:=]\s*?(?:"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>(?:[^']|'')*)'"""
    r"""|(?![ \t"'])(?:[>|][+-]?)?(?P<bare>.*(?:\n[ \t].*)*))""",
    re.MULTILINE | re.IGNORECASE,
)
_CLOSING_MARKS = re.compile(r"(?:^|\s)(?:#+|\{#[\w-]+\})$")
_ANCHOR_TAG = re.compile(r"<a\s[^<>]*>|</a>")
_EXPLICIT_ID = re.compile(r"""(?:\{#|<a\s+(?:id|name)=["'])([\w.:-]+)""")


def markdown_headings(text: str) -> tuple[Heading, ...]:
    """Returns each heading that is outside code, with its title as plain text and the offset of its line."""
    text = with_line_feeds(text)
    headings = (_heading(match) for span in _outside_code(text) for match in _HEADING.finditer(text, *span))
    return tuple(heading for heading in islice(headings, MAX_HEADINGS) if heading.title)


def front_matter_title(text: str) -> str:
    front_matter = _FRONT_MATTER.match(with_line_feeds(text))
    if not (field := front_matter and _TITLE_FIELD.search(front_matter[0])):
        return ""
    quoted = re.sub(r'\\(["\\])', r"\1", field["double"] or "") or (field["single"] or "").replace("''", "'")
    return one_line(quoted or (field["bare"] or "").partition(" #")[0], MAX_TITLE_CHARS)


def heading_anchors(text: str, headings: Sequence[Heading]) -> tuple[Anchor, ...]:
    """An anchor for each section, subsections included: its heading's slug, and any id written on the heading."""
    anchors: list[Anchor] = []
    uses: Counter[str] = Counter()
    for heading, end in zip(headings, section_ends(headings, len(text)), strict=True):
        slug = _slug(heading.title)
        line = text[heading.start : heading.start + _MAX_MARKED_UP_CHARS].partition("\n")[0]
        names = [f"{slug}-{uses[slug]}" if uses[slug] else slug, *_EXPLICIT_ID.findall(line)]
        anchors += [Anchor(name, heading.start, end) for name in dict.fromkeys(names) if name]
        uses[slug] += 1
    return tuple(anchors)


def _slug(title: str) -> str:
    """Keeps letters, combining marks, digits, hyphens and underscores, and makes a hyphen of each space."""
    words = title.lower().replace(" ", "-")
    return "".join(char for char in words if char in "-_" or unicodedata.category(char)[0] in "LMN")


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
    return Heading(
        level, one_line(plain(_CLOSING_MARKS.sub("", _ANCHOR_TAG.sub("", marked_up))), MAX_TITLE_CHARS), match.start()
    )
