"""Small inputs that cost far more to read than their size suggests."""

import zlib

from tests.standins.web import Answer


def pdf_of_nested_forms(depth, copies):
    """One page places a form `copies` times, that form places the next as often, and the last draws a word."""
    placements = b"/Next Do\n" * copies
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 5 0 R %b >>" % _resources(6),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        _stream(b"", placements),
    ]
    for level in range(1, depth + 1):
        drawing = placements if level < depth else b"BT /Font 9 Tf 72 700 Td (The tide turns at noon.) Tj ET"
        objects.append(_stream(b"/Subtype /Form /BBox [0 0 612 792] " + _resources(min(level + 1, depth) + 5), drawing))
    return _pdf(objects)


def pdf_of_lines(count):
    page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 %d] /Contents 5 0 R %b >>"
    return _pdf(
        [
            b"<< /Type /Catalog /Pages 2 0 R >>",
            b"<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
            page % (12 * count + 50, _resources(5)),
            b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
            _stream(b"", b"BT /Font 9 Tf 12 TL 72 %d Td " % (12 * count + 30) + b"(High tide.) '\n" * count + b"ET"),
        ]
    )


def streamed_slots(count):
    """React's markup for parts that arrive late, here in reverse order."""
    slots = "".join(f'<template id="B:{number}"></template>' for number in range(count))
    parts = "".join(f'<div hidden id="S:{number}"><p>Berth {number}.</p></div>' for number in reversed(range(count)))
    return Answer(f"<html><body><main>{slots}</main>{parts}</body></html>")


def stray_end_tags(size):
    """The parser makes an element for each `</p>`."""
    return Answer("<html><body>" + "a</p>" * (size // 5))


def csv_of_zeros(size):
    return Answer(("0," * 49 + "0\n") * (size // 100), content_type="text/csv")


def _resources(next_form):
    return b"/Resources << /Font << /Font 4 0 R >> /XObject << /Next %d 0 R >> >>" % next_form


def _stream(entries, content):
    packed = zlib.compress(content)
    return b"<< %b /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (entries, len(packed), packed)


def _pdf(objects):
    body, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%btrailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (
        size,
        table,
        size,
        len(body),
    )
    return Answer(body + ending, content_type="application/pdf")
