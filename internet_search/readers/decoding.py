"""Decodes bytes as a browser does: by the byte-order mark, else the header's charset, else a guess from the bytes."""

import re

import turbohtml
from turbohtml.detect import detect

from internet_search.core.document import Source

_UNFINISHED_UTF8 = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z")


def parse_html(source: Source) -> turbohtml.Document:
    return turbohtml.parse(
        _whole_characters(source),
        encoding=_declared_encoding(source),
        detect_encoding=True,
        positions=False,
        # As in a browser, <noscript> holds raw text, so that a stray tag in it cannot swallow the page.
        scripting=True,
        # Left as templates, shadow trees stay where a walk of the page can reach them.
        allow_declarative_shadow_roots=False,
    )


def decode_text(source: Source) -> str:
    """Decodes a body that is not HTML."""
    body = _whole_characters(source)
    detected = detect(body)
    declared = None if detected.bom else _declared_encoding(source)
    codec = f"whatwg-{declared}" if declared else detected.codec
    return body.decode(codec or "utf-8", "replace").removeprefix("\ufeff")


def _declared_encoding(source: Source) -> str | None:
    """The standard name of the header's charset. Like a browser, ignore a label that is not in the standard."""
    if not source.charset:
        return None
    try:
        return turbohtml.parse(b"", encoding=source.charset).encoding
    except (LookupError, UnicodeError):
        return None


def _whole_characters(source: Source) -> bytes:
    """Drops a character that the download limit cut in half, which would make UTF-8 look like a legacy encoding."""
    body = source.body
    unfinished = _UNFINISHED_UTF8.search(body, max(len(body) - 3, 0)) if source.cut else None
    return body[: unfinished.start()] if unfinished else body
