"""Decodes bytes as a browser does: by the byte-order mark, else the header's charset, else a guess from the bytes."""

import codecs
import re

import turbohtml
import turbohtml.detect  # Registers the "whatwg-" codecs.

from internet_search.core.document import Source

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Those of the web. Among all that the library knows, it takes the £ or € of a price list for a letter of DOS.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "shift_jis", "cp932", "euc-jp", "iso-2022-jp", "euc-kr", "cp949"),
    *("koi8-r", "koi8-u", "cp866", "tis-620", "cp874", "mac-roman", "mac-cyrillic"),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(f"iso8859-{number}" for number in (*range(1, 11), *range(13, 17))),
)
_SURE = 0.5
_GUESSED = "This file names no encoding. It was read as {}, a guess, so signs and accented letters may be wrong."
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
    return decode_with_warnings(source)[0]


def decode_with_warnings(source: Source) -> tuple[str, tuple[str, ...]]:
    body = _whole_characters(source)
    if not body.startswith(_BYTE_ORDER_MARKS) and (declared := _declared_encoding(source)):
        return body.decode(f"whatwg-{declared}", "replace"), ()

    import chardet

    found = chardet.detect(
        body, max_bytes=len(body) + 1, prefer_superset=True, compat_names=False, include_encodings=_ENCODINGS
    )
    text = body.decode(found["encoding"] or "utf-8", "replace")
    is_doubtful = found["confidence"] < _SURE and not text.isascii()
    return text, (_GUESSED.format(found["encoding"] or "utf-8"),) if is_doubtful else ()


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
