"""Decodes bytes as a browser does: by the byte-order mark, else the header's charset, else a guess from the bytes.

Unlike a browser, it corrects the labels that servers give by default, UTF-8 and Latin-1, if the bytes disprove them.
"""

import re

import turbohtml
from turbohtml.detect import detect

from internet_search.core.document import Source

_UNFINISHED_UTF8 = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z")
# A few stray bytes are too little to guess an encoding from, and a replacement character at least shows the damage.
_MAX_STRAY_BYTES = 3


def parse_html(source: Source) -> turbohtml.Document:
    body = _whole_characters(source)
    page = _parse(body, _corrected(_declared_encoding(source), body))
    # The page's own <meta> may say Latin-1 as wrongly as a header.
    is_misread = page.encoding == "windows-1252" and _corrected(page.encoding, body) == "UTF-8"
    return _parse(body, "UTF-8") if is_misread else page


def _parse(body: bytes, encoding: str | None) -> turbohtml.Document:
    return turbohtml.parse(
        body,
        encoding=encoding,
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
    declared = None if detected.bom else _corrected(_declared_encoding(source), body)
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


def _corrected(encoding: str | None, body: bytes) -> str | None:
    """Latin-1 text is almost never valid UTF-8 by chance. `None` leaves the encoding to be detected."""
    if encoding not in ("UTF-8", "windows-1252") or body.isascii():
        return encoding
    try:
        body.decode()
    except UnicodeDecodeError:
        valid = body.decode(errors="ignore")
        stray_bytes = len(body) - len(valid.encode())
        wide_characters = len(valid) - len(valid.encode("ascii", "ignore"))
        return None if encoding == "UTF-8" and stray_bytes > max(_MAX_STRAY_BYTES, wide_characters) else encoding
    return "UTF-8"


def _whole_characters(source: Source) -> bytes:
    """Drops a character that the download limit cut in half, which would make UTF-8 look like a legacy encoding."""
    body = source.body
    unfinished = _UNFINISHED_UTF8.search(body, max(len(body) - 3, 0)) if source.cut else None
    return body[: unfinished.start()] if unfinished else body
