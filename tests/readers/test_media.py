import gzip
import random
import subprocess
import sys

import pytest

from internet_search.errors import UnsupportedContentError
from internet_search.readers.media import HEAD_BYTES, Kind, kind_of


@pytest.mark.parametrize(
    ("media_type", "head", "named"),
    [
        ("application/octet-stream", b"PK\x03\x04", "a zip archive"),
        ("", gzip.compress(b"text"), "a compressed archive"),
        ("", b"\0\0\0\x20ftypisom", "audio or video"),
        ("font/woff2", b"", "font/woff2"),
        ("video/mp2t", b"G\x40\x00\x10\x00\x00\xb0\x0d\x00\x01", "video/mp2t"),
        ("text/plain", random.Random(1).randbytes(HEAD_BYTES), "binary data"),
    ],
    ids=["zip", "gzip", "mp4", "font", "stream", "noise"],
)
def test_a_binary_is_refused_briefly_by_its_first_bytes(media_type, head, named):
    with pytest.raises(UnsupportedContentError, match=named) as refusal:
        kind_of(media_type, head)
    assert len(str(refusal.value)) < 150


@pytest.mark.parametrize(
    ("media_type", "head", "kind"),
    [
        ("", b"<!-- note -->\n<!DOCTYPE HTML><p>x", Kind.HTML),
        ("application/octet-stream", b"<div>x</div>", Kind.HTML),
        ("image/png", b"<html><body>Not found", Kind.HTML),
        ("application/xml", b'<?xml version="1.0"?><html xmlns="x">', Kind.HTML),
        ("text/html", "<p>x</p>".encode("utf-16"), Kind.HTML),
        ("text/plain", b"<html>shown as source", Kind.TEXT),
        ("text/plain", b"A PDF begins with %PDF-1.7", Kind.TEXT),
        ("text/plain", b"\x1b[31mred\x1b[0m \x1b[1mlog\x1b[0m", Kind.TEXT),
        ("text/html", b'{"a": "<b>x</b>"}', Kind.TEXT),
        ("image/svg+xml", b"<svg/>", Kind.TEXT),
        ("video/mp2t", b"export const a = 1;", Kind.TEXT),
        ("video/vnd.dlna.mpeg-tts", b"let a: number;", Kind.TEXT),
        ("audio/x-mpegurl", b"#EXTM3U\nsong.mp3", Kind.TEXT),
        ("text/xml", b"<?xml-stylesheet href='a'?><rss>", Kind.FEED),
        ("image/jpeg", b"%PDF-1.7", Kind.PDF),
        ("text/html", b"\x89PNG\r\n\x1a\n", Kind.PICTURE),
        ("text/plain", b"BMW sales rose.", Kind.TEXT),
        ("application/zip", b"PK\x03\x04" + bytes(26) + b"word/document.xml", Kind.OFFICE),
        ("application/epub+zip", b"PK\x03\x04" + bytes(26) + b"cover.jpg", Kind.OFFICE),
        ("text/plain", b'{"nbformat": 4, "metadata": {', Kind.NOTEBOOK),
        ("application/json", b'{"cells": [1, 2]}', Kind.TEXT),
    ],
)
def test_the_bytes_count_for_more_than_the_label(media_type, head, kind):
    assert kind_of(media_type, head) is kind


def test_reading_a_web_page_imports_no_library_for_other_formats():
    script = (
        "import sys; from internet_search.core.document import Source; from internet_search.readers.reader import read;"
        "read(Source('https://quay.example/', b'<p>Tides</p>'), view='main', format='markdown');"
        "print(sorted({'anydoc', 'chardet', 'olefile', 'PIL', 'pypdfium2', 'xlrd'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
