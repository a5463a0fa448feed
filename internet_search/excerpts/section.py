"""The section of a document that a URL's fragment names."""

import re
from dataclasses import replace
from urllib.parse import unquote

from internet_search.core.document import Anchor, Document, Excerpt
from internet_search.core.folding import fold
from internet_search.core.text import one_line
from internet_search.core.urls import NO_NUMBER, page_named
from internet_search.excerpts.window import window

# What follows this tells a browser which words to highlight, and is not part of the name.
_TEXT_DIRECTIVE = ":~:"
# GitHub and GitLab put this before each id in a README, and their scripts add it to the fragment.
_USER_CONTENT_PREFIX = "user-content-"
_MAX_QUOTED_CHARS = 80


def section(document: Document, fragment: str, *, start_index: int, max_chars: int) -> Excerpt:
    """A window of the section. Positions are those of the whole text, and paging ends where the section does."""
    anchor = find_anchor(document, fragment)
    if anchor is None:
        beginning = window(document, start_index=start_index, max_chars=max_chars)
        return replace(beginning, warnings=(_unknown(document, fragment), *beginning.warnings))
    start = max(start_index, anchor.start)
    if start >= anchor.end:
        extent = f"runs from {anchor.start} to {anchor.end}" if anchor.start < anchor.end else "has no text"
        warning = f'The section {_quoted(fragment)} {extent}. To read from start_index={start}, use view="main".'
        return Excerpt("", truncated=False, warnings=(warning,))
    return window(Document(document.text[: anchor.end]), start_index=start, max_chars=max_chars)


def fragment_warning(document: Document, fragment: str, *, start_index: int, excerpt: Excerpt) -> str | None:
    """A warning if the fragment's section begins outside `excerpt`, which is the window at `start_index`."""
    anchor = find_anchor(document, fragment)
    if anchor is None and document.resume_at is not None and (page_named(fragment) or 0) > document.resume_at:
        return f'The page {_quoted(fragment)} comes after this part of the file. view="section" gives that page alone.'
    if anchor is None or start_index <= anchor.start < start_index + len(excerpt.text):
        return None
    return (
        f"The section {_quoted(fragment)} begins outside this part of the page, at start_index={anchor.start}. "
        'view="section" gives that section alone.'
    )


def find_anchor(document: Document, fragment: str) -> Anchor | None:
    """The anchor with exactly this name, or else with this name percent-decoded, or else in another letter case."""
    written = fragment.removeprefix("#").partition(_TEXT_DIRECTIVE)[0]
    # docsify names a section after its route, as in "#/guide?id=installing".
    written = re.sub(r"^/[^?]*\?id=", "", written)
    if not written:
        return None
    decoded = unquote(written)
    folded = fold(decoded).strip()
    if (page := page_named(written)) not in (None, NO_NUMBER):
        folded = f"page={page}"
    for name in (written, decoded):
        if anchor := next((anchor for anchor in document.anchors if anchor.name == name), None):
            return anchor
    names = (folded, _USER_CONTENT_PREFIX + folded)
    return next((anchor for anchor in document.anchors if fold(anchor.name) in names), None)


def _unknown(document: Document, fragment: str) -> str:
    if not fragment.removeprefix("#"):
        problem = "The URL has no #fragment to name a section"
    elif document.resume_at is not None:
        problem = f"The part of the document read so far has no section {_quoted(fragment)}"
    else:
        problem = f"This page has no section {_quoted(fragment)}"
    return f'{problem}, so the page is given from its beginning. view="outline" lists its headings.'


def _quoted(fragment: str) -> str:
    return f"#{one_line(fragment.removeprefix('#'), _MAX_QUOTED_CHARS)}"
