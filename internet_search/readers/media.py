"""What kind of document a body is. Servers often mislabel, so its first bytes count for more than its media type."""

import codecs
import re
from enum import Enum, auto

from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError

HEAD_BYTES = 2048


class Kind(Enum):
    HTML = auto()
    PDF = auto()
    FEED = auto()
    TEXT = auto()


_SIGNATURES = (
    (re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(?:avif|hei)", re.S), "an image"),
    (re.compile(rb"PK\x03\x04"), "a zip archive or an office document"),
    (re.compile(rb"\xd0\xcf\x11\xe0"), "an office document"),
    (re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"), "a compressed archive"),
    (re.compile(rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|\x1aE\xdf\xa3|\0...ftyp", re.S), "audio or video"),
)
_BINARY_TYPE = re.compile(
    # TypeScript source shares its extension, and so its usual label, with MPEG transport streams.
    r"(?!image/svg|video/mp2t)(?:image|audio|video|font)/|application/(?:x-)?(?:g?zip|tar|7z|rar|wasm)\b"
)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Bell, backspace and escape are left out: logs and ISO-2022 text have them.
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1e]")
# One byte in ten of compressed data is a control character.
_MAX_CONTROL_SHARE = 0.03

_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!doctype (?!html)[^>]*>)*+"
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|title|meta|script|div|h1|p)[\s>]", re.I | re.S)
_HTML_ROOT = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html)[\s>]", re.I | re.S)
_FEED = re.compile(rf"{_PROLOGUE}<(?:rss[\s>]|feed[\s>]|rdf:RDF\s.*purl\.org/rss)", re.I | re.S)
_JSON = re.compile(r'\s*+(?:\[\s*+)*+\{\s*+"|\s*+\[\s*+"')


def kind_of(media_type: str, head: bytes) -> Kind:
    """Raises if a body that begins with `head` has no text to give."""
    opening = _opening(head)
    if opening.lstrip().startswith("%PDF-"):
        return Kind.PDF
    for signature, description in _SIGNATURES:
        if signature.match(head):
            raise _refusal(description)
    # Scripts that serve a PDF sometimes print a warning before it, which the format allows.
    if re.search(rb"%PDF-\d\.\d\s*%[\x80-\xff]", head) or (media_type == "application/pdf" and b"%PDF-" in head):
        return Kind.PDF
    if _HTML_ROOT.match(opening) and media_type != "text/plain":
        return Kind.HTML
    if _BINARY_TYPE.match(media_type) or (is_binary(opening) and not _is_unmarked_utf16(head)):
        raise _refusal(f"binary data ({one_line(media_type, 80) or 'of no stated type'})")
    return _textual_kind(media_type, opening)


def is_binary(text: str) -> bool:
    head = text[:HEAD_BYTES]
    return len(_CONTROL.findall(head)) > max(1, len(head) * _MAX_CONTROL_SHARE)


def _textual_kind(media_type: str, opening: str) -> Kind:
    if _FEED.match(opening):
        return Kind.FEED
    if media_type in _HTML_TYPES:
        return Kind.TEXT if _JSON.match(opening) else Kind.HTML
    labelled_as_text = media_type.startswith("text/") or media_type.endswith(("xml", "json", "script"))
    return Kind.HTML if not labelled_as_text and _HTML.match(opening) else Kind.TEXT


def _opening(head: bytes) -> str:
    """The first bytes as characters, good enough to see ASCII markup in any encoding."""
    encoding = "utf-16" if head.startswith(_UTF16_MARKS) else "utf-8-sig"
    return head[:HEAD_BYTES].decode(encoding, "replace")


def _is_unmarked_utf16(head: bytes) -> bool:
    """Every other byte of Latin text in UTF-16 is zero. Such a body is readable if its header names the charset."""
    fewer, more = sorted((head[::2].count(0), head[1::2].count(0)))
    return fewer == 0 and more > len(head) / 4


def _refusal(description: str) -> UnsupportedContentError:
    return UnsupportedContentError(f"This is {description}, which has no text to read. Try another source.")
