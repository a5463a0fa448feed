"""How much of a page is read. The bounds keep any page within a few seconds and a few hundred megabytes."""

import re
from dataclasses import replace
from itertools import islice

from internet_search.core.document import Source

MAX_BYTES = 6_000_000
MAX_ELEMENTS = 250_000
CUT_WARNING = (
    f"The page is too large to read whole: only its first {MAX_BYTES // 1_000_000} MB or {MAX_ELEMENTS:,} elements "
    "are given."
)

_START_TAG = re.compile(rb"<(?!\x00?/)")


def within_limits(source: Source) -> Source:
    """The source itself, or a copy that is cut."""
    body = source.body[:MAX_BYTES]
    if len(body) > len(b"<p>") * MAX_ELEMENTS and body.count(b"<") > MAX_ELEMENTS:
        excess = next(islice(_START_TAG.finditer(body), MAX_ELEMENTS, None), None)
        body = body[: excess.start()] if excess else body
    return source if len(body) == len(source.body) else replace(source, body=body, cut=True)
