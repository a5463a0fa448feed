"""Decides what kind of document a body is. Servers often mislabel, so its first bytes outweigh its media type."""

import codecs
import re
from enum import Enum, auto

from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.gzipped import unpacked_head

HEAD_BYTES = 2048


class Kind(Enum):
    HTML = auto()
    PDF = auto()
    FEED = auto()
    SITEMAP = auto()
    # A gzip file that holds a sitemap or a feed.
    GZIP = auto()
    NOTEBOOK = auto()
    # Word, Excel, PowerPoint, OpenDocument, RTF or EPUB.
    OFFICE = auto()
    PICTURE = auto()
    TEXT = auto()


_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|\0\0\x01\0[^\0]\0"
    rb"|\0...ftyp(?:avi[fs]|hei|mif1)",
    re.S,
)
_OLD_OFFICE_OR_RTF = re.compile(rb"\xd0\xcf\x11\xe0|(?:\xef\xbb\xbf)?\s*\{\\rtf")
# A zip archive lists its files at its end, but each one's name also stands before its data. These are the names
# that a document can begin with, so that any other archive is refused before it is downloaded.
_DOCUMENT_PART = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types\]|\[trash\]|(?:_rels|docProps|docMetadata|customXml|word|xl|ppt)[/\\]|mimetype"
    rb"|META-INF/(?-i:container|manifest)|(?:content|meta|settings|styles)\.xml|Configurations2/|Thumbnails/|Pictures/"
    rb"|OEBPS/|OPS/|EPUB/)",
    re.I | re.S,
)
_DOCUMENT_TYPE = re.compile(r"officedocument|opendocument|epub|msword|ms-(?:word|excel|powerpoint)")
_WITHOUT_TEXT = (
    (re.compile(rb"PK\x03\x04"), "a zip archive"),
    (re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"), "a compressed archive"),
    (
        re.compile(rb"ID3[\x02-\x04]|RIFF....(?:WAVE|AVI )|OggS\0|fLaC[\0\x80]|\x1aE\xdf\xa3|\0...ftyp", re.S),
        "audio or video",
    ),
)
# Audio and video are known by their bytes alone, because text gets their labels too: TypeScript shares ".ts" and
# ".mts" with MPEG streams, and a playlist is a list of addresses.
_BINARY_TYPE = re.compile(r"(?!image/svg)(?:image|font)/|application/(?:x-)?(?:g?zip|tar|7z|rar|wasm)\b")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Bell, backspace and escape are left out: logs and ISO-2022 text have them.
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1e]")
# One byte in ten of compressed data is a control character.
_MAX_CONTROL_SHARE = 0.03

_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!doctype (?!html)[^>\[]*(?:\[.*?\]\s*)?>)*+"
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|title|meta|script|div|h1|p)[\s>]", re.I | re.S)
# A part of a page, as a script may hold one. After an XML declaration these names could be any format's.
_HTML_FRAGMENT = re.compile(
    r"\s*<(?:article|main|section|header|footer|nav|aside|h[2-6]|table|[uod]l|li|pre|code|blockquote|figure|details|form"
    r"|span|a|b|i|em|strong|img|br|link|style)[\s>/]",
    re.I,
)
_HTML_ROOT = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html)[\s>]", re.I | re.S)
_XML_FEED = re.compile(
    rf"{_PROLOGUE}<(?:\w+:)?(?:rss[\s>]|feed[\s>]|RDF\s.*(?:purl\.org/rss|netscape\.com/rdf))", re.I | re.S
)
# Word 2003 XML, and flat OpenDocument.
_XML_DOCUMENT = re.compile(rf"{_PROLOGUE}<(?:w:wordDocument|office:document)\s", re.S)
_JSON_FEED = re.compile(r'\s*\{.*"version"\s*:\s*"https?:[\\/]+jsonfeed\.org', re.S)
_NOTEBOOK = re.compile(
    r'\s*\{\s*"(?=cells|metadata|nbformat|worksheets).*(?:cell_type|nbformat|kernelspec|worksheets)"\s*:', re.S
)
_SITEMAP = re.compile(rf"{_PROLOGUE}<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]", re.I | re.S)
_TEXT_SITEMAP = re.compile(r"\s*https?://\S+\s*$", re.M)
_JSON = re.compile(r'\s*+(?:\[\s*+)*+\{\s*+"|\s*+\[\s*+"')


def kind_of(media_type: str, head: bytes) -> Kind:
    """Raises `UnsupportedContentError` if a body that begins with `head` is of no kind that can be read."""
    opening = _opening(head)
    if kind := _kind_by_signature(media_type, head, opening):
        return kind
    for signature, description in _WITHOUT_TEXT:
        if signature.match(head):
            raise _no_text_error(description)
    # Scripts that serve a PDF sometimes print a warning before it, which the format allows.
    if re.search(rb"%PDF-\d\.\d\s*%[\x80-\xff]", head) or (media_type == "application/pdf" and b"%PDF-" in head):
        return Kind.PDF
    if _HTML_ROOT.match(opening) and media_type != "text/plain":
        return Kind.HTML
    if kind := _structured_kind(media_type, opening):
        return kind
    # A file that is labelled as gzip may have been unpacked on its way here.
    labelled_as_binary = _BINARY_TYPE.match(media_type) and not _TEXT_SITEMAP.match(opening)
    if labelled_as_binary or (is_binary(opening) and not _is_unmarked_utf16(head)):
        raise _no_text_error(f"binary data ({one_line(media_type, 80) or 'of no stated type'})")
    return Kind.HTML if _is_html(media_type, opening) else Kind.TEXT


def is_binary(text: str) -> bool:
    head = text[:HEAD_BYTES]
    return len(_CONTROL.findall(head)) > max(1, len(head) * _MAX_CONTROL_SHARE)


def _kind_by_signature(media_type: str, head: bytes, opening: str) -> Kind | None:
    if opening.lstrip().startswith("%PDF-"):
        return Kind.PDF
    if _PICTURE.match(head):
        return Kind.PICTURE
    if head.startswith(b"PK\x03\x04"):
        return Kind.OFFICE if _DOCUMENT_PART.search(head) or _DOCUMENT_TYPE.search(media_type) else None
    if head.startswith(b"\x1f\x8b"):
        return Kind.GZIP if _lists_addresses(_opening(unpacked_head(head, HEAD_BYTES))) else None
    return Kind.OFFICE if _OLD_OFFICE_OR_RTF.match(head) or _XML_DOCUMENT.match(opening) else None


def _structured_kind(media_type: str, opening: str) -> Kind | None:
    if _XML_FEED.match(opening) or _JSON_FEED.match(opening) or media_type == "application/feed+json":
        return Kind.FEED
    if _NOTEBOOK.match(opening) or media_type == "application/x-ipynb+json":
        return Kind.NOTEBOOK
    return Kind.SITEMAP if _SITEMAP.match(opening) else None


def _lists_addresses(opening: str) -> bool:
    return any(pattern.match(opening) for pattern in (_SITEMAP, _TEXT_SITEMAP, _XML_FEED))


def _is_html(media_type: str, opening: str) -> bool:
    if media_type in _HTML_TYPES:
        return not _JSON.match(opening) and not (_TEXT_SITEMAP.match(opening) and "<" not in opening)
    labelled_as_text = media_type.startswith("text/") or media_type.endswith(("xml", "json", "script"))
    return not labelled_as_text and bool(_HTML.match(opening) or _HTML_FRAGMENT.match(opening))


def _opening(head: bytes) -> str:
    """Decodes the first bytes well enough to see ASCII markup in any encoding."""
    encoding = "utf-16" if head.startswith(_UTF16_MARKS) else "utf-8-sig"
    return head[:HEAD_BYTES].decode(encoding, "replace")


def _is_unmarked_utf16(head: bytes) -> bool:
    """Every other byte of Latin text in UTF-16 is zero."""
    fewer, more = sorted((head[::2].count(0), head[1::2].count(0)))
    return fewer == 0 and more > len(head) / 4


def _no_text_error(description: str) -> UnsupportedContentError:
    return UnsupportedContentError(f"This is {description}, which has no text to read. Try another source.")
