"""Limits on how much of a page is read. They keep any page within a few seconds and a few hundred megabytes."""

import re
from dataclasses import replace

from internet_search.core.document import Source

MAX_BYTES = 6_000_000
MAX_ELEMENTS = 250_000
CUT_WARNING = (
    f"The page is too large to read whole: only its first {MAX_BYTES // 1_000_000} MB or {MAX_ELEMENTS:,} elements "
    "are given."
)

# Every tag that can add a node to the tree. Among end tags, a parser makes an element of </br> and of a </p> that
# closes nothing, and a comment of one whose name is no word. The zero bytes are those of UTF-16.
_NODE = re.compile(
    rb"<\0?(?:(?P<opens>p\0?[\s>])|(?P<closes>/\0?p\0?[\s/>])|/\0?b\0?r|(?!\0?/\0?[a-z]))",
    re.IGNORECASE,
)


def within_limits(source: Source) -> Source:
    """Returns the source itself, or a copy that is cut at the first limit that it passes."""
    body = source.body[:MAX_BYTES]
    if len(body) > len(b"<p>") * MAX_ELEMENTS and body.count(b"<") > MAX_ELEMENTS:
        body = body[: _end_of_allowed_elements(body)]
    return source if len(body) == len(source.body) else replace(source, body=body, cut=True)


def _end_of_allowed_elements(body: bytes) -> int:
    count, in_paragraph = 0, False
    for tag in _NODE.finditer(body):
        kind = tag.lastgroup
        count += not (kind == "closes" and in_paragraph)
        if count > MAX_ELEMENTS:
            return tag.start()
        if kind:
            in_paragraph = kind == "opens"
    return len(body)
