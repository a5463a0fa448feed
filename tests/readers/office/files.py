"""Small documents for the tests, made by the libraries that people make them with, or written out by hand."""

import io
import struct
import zipfile

import docx
import openpyxl
import pptx
from pptx.util import Inches

from internet_search.core.document import Source
from internet_search.readers.reader import read

_ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "draw": "drawing",
        **{n: n for n in ("office", "style", "table", "text", "presentation")},
    }.items()
)
RAISED_STYLE = (
    '<style:style style:name="Up" style:family="text"><style:text-properties style:text-position="super 58%"/>'
    "</style:style>"
)
RTF = (
    rb"{\rtf1\ansi{\stylesheet{\s0 Normal;}{\s1\b heading 1;}}\pard\s1 Tides\par"
    rb"\pard\plain It holds 10{\super 6} litres, or 10\super 3\nosupersub  tonnes, of caf\'e9.\par}"
)


def read_file(body, view="main", format="markdown", **options):
    source = Source("https://quay.example/download", body, "application/octet-stream")
    return read(source, view=view, format=format, **options)


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(body):
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word_report():
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Harbour report", "Ines"
    document.add_heading("Tides", 1)
    paragraph = document.add_paragraph("It holds 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" litres of ")
    paragraph.add_run("<salt> water").bold = True
    document.add_heading("Fees", 2)
    for item in ("Moor", "Pay"):
        document.add_paragraph(item, style="List Number")
    table = document.add_table(3, 3)
    for index, text in enumerate(["Port", "Depth", "Fee", "Ayr", "", "12", "Oban", "9", ""]):
        table.cell(*divmod(index, 3)).text = text
    return document


def workbook(rows, title="Fees"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    return book


def slide_deck():
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text, first.placeholders[1].text = "Tides", "High\nLow"
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    paragraph = second.shapes.add_textbox(0, 0, Inches(2), Inches(1)).text_frame.paragraphs[0]
    paragraph.text = "It holds 10"
    exponent = paragraph.add_run()
    exponent.text = "6"
    exponent.font._element.set("baseline", "30000")
    table = second.shapes.add_table(2, 2, 0, Inches(2), Inches(4), Inches(1)).table
    for index, text in enumerate(["Port", "Fee", "Ayr", "12"]):
        table.cell(*divmod(index, 2)).text = text
    return deck


def open_document(kind, body, styles="", **other_parts):
    content = (
        f'<office:document-content {_ODF_NAMESPACES} xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/"><office:automatic-styles>{styles}</office:automatic-styles>'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content, **other_parts})


def book(chapters, **other_parts):
    """The chapters are stored in the reverse of their reading order. One that is None is missing."""
    items = "".join(f'<item id="c{n}" href="text/ch%20{n}.xhtml"/>' for n in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": "<package><metadata><dc:title>Harbours</dc:title><dc:language>en</dc:language></metadata>"
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"OPS/text/ch {n}.xhtml": f'<html><head><title/><script src="a.js"/></head><body>{text}</body></html>'
                for n, text in reversed(list(enumerate(chapters)))
                if text is not None
            },
            **other_parts,
        }
    )


def excel_97_workbook(*, encrypted=False):
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    opening = start(0x5) + (record(0x2F, bytes(6)) if encrypted else b"")
    opening += b"".join(record(0xE0, struct.pack("<HH16x", 0, number_format)) for number_format in (0, 10))
    listing = record(0x85, struct.pack("<IHBB4s", len(opening) + 20, 0, 4, 0, b"Fees"))
    cells = (
        record(0x204, struct.pack("<HHHHB3s", 0, 0, 0, 3, 0, b"Ayr"))
        + record(0x203, struct.pack("<HHHd", 0, 1, 1, 0.256))
        + record(0x205, struct.pack("<HHHBB", 0, 2, 0, 1, 0))
        + record(0x205, struct.pack("<HHHBB", 0, 3, 0, 7, 1))
    )
    return compound_file("Workbook", opening + listing + record(0xA) + start(0x10) + cells + record(0xA))


def compound_file(name, stream):
    """The container of the old Office formats, with one stream of eight sectors."""
    free, end = -1, -2

    def entry(name, kind, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", encoded, len(encoded), kind, 1, free, free, child, start, size)

    header = struct.pack(
        "<8s16xHHHHH10xii4xiiiii", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0
    )
    header += struct.pack("<109i", 0, *[free] * 108)
    sector_table = struct.pack("<128i", -3, end, *range(3, 10), end, *[free] * 118)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    directory += struct.pack("<68xiii48x", free, free, free) * 2
    return header + sector_table + directory + stream.ljust(4096, b"\0")
