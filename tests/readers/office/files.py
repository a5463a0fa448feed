"""Small documents for the tests, made by the libraries that people make them with, or written out by hand."""

import io
import struct
import zipfile

import docx
import openpyxl
import pptx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.util import Inches

from internet_search.core.document import Source
from internet_search.readers.office.compound import compound_file
from internet_search.readers.reader import read

_ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "draw": "drawing",
        "svg": "svg-compatible",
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


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(runs):
    return f"<w:p>{runs}</w:p>"


def field(instruction, settings="", result=""):
    def boundary(kind, content=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'

    start = boundary("begin", settings and f'<w:ffData><w:name w:val="a"/>{settings}</w:ffData>')
    shown = result and boundary("separate") + run(result)
    return f"{start}<w:r><w:instrText> {instruction} </w:instrText></w:r>{shown}{boundary('end')}"


SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
RUBY = f"<w:r><w:ruby><w:rubyPr/><w:rt>{run('さんばし')}</w:rt><w:rubyBase>{run('桟橋')}</w:rubyBase></w:ruby></w:r>"
BOXES = (
    field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')
    + run(" Insured ")
    + field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/></w:checkBox>')
    + run(" Surveyed. Hull: ")
    + field(
        "FORMDROPDOWN",
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Wood"/><w:listEntry w:val="Steel"/></w:ddList>',
    )
)


def word(blocks, document=None):
    document = document or docx.Document()
    for block in list(
        parse_xml(f'<w:body {nsdecls("w", "r", "m")} xmlns:v="urn:schemas-microsoft-com:vml">{blocks}</w:body>')
    ):
        document.element.body.insert(-1, block)
    return document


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


def annotated_workbook():
    """It has struck text, a rounded number, a hidden row and column, a text box, and a sheet that is a chart."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, struck = book.add_worksheet("Fees"), book.add_format({"font_strikeout": True})
        for number, row in enumerate([["Port", "Fee", "Cost"], ["Ayr", 0, 3], ["Wick", 19, 4], ["Oban", 0, 5]]):
            sheet.write_row(number, 0, row)
        sheet.write_rich_string("B2", struck, "40", "25")
        sheet.write("A4", "Oban", struck)
        sheet.write("B4", 0.4, book.add_format({"num_format": "0"}))
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("C:C", options={"hidden": True})
        sheet.insert_textbox("E2", "Fees are in thousands.")
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Fees!$B$2:$B$4"})
        chart.set_y_axis({"name": "Pounds"})
        book.add_chartsheet("Plot").set_chart(chart)
    return file.getvalue()


def piers():
    """The first slide's shapes are stored in another order than they are shown, and the second slide is hidden."""
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Piers"
    for text, top in [("Open", 2), ("Closed", 4), ("North pier", 5), ("South pier", 3)]:
        slide.shapes.add_textbox(Inches(1), Inches(top), Inches(3), Inches(0.6)).text = text
    for text, show in [("19 pounds", "0"), ("31 pounds", "1")]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = "Fees", text
        slide._element.set("show", show)
    return deck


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


def excel_97_workbook(*, encrypted=False, stated_strings=2):
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    opening = start(0x5) + (record(0x2F, bytes(6)) if encrypted else b"")
    opening += b"".join(record(0xE0, struct.pack("<HH16x", 0, number_format)) for number_format in (0, 10))
    # The second string goes on in another record, with wider characters.
    opening += record(0xFC, struct.pack("<IIHB1sHB1s", 2, stated_strings, 1, 0, b"x", 3, 0, b"A"))
    opening += record(0x3C, b"\1" + "yr".encode("utf-16-le"))
    listing = record(0x85, struct.pack("<IHBB4s", len(opening) + 20, 0, 4, 0, b"Fees"))
    cells = (
        record(0xFD, struct.pack("<HHHI", 0, 0, 0, 1))
        + record(0x203, struct.pack("<HHHd", 0, 1, 1, 0.256))
        + record(0x205, struct.pack("<HHHBB", 0, 2, 0, 1, 0))
        + record(0x205, struct.pack("<HHHBB", 0, 3, 0, 7, 1))
    )
    return compound_file({"Workbook": opening + listing + record(0xA) + start(0x10) + cells + record(0xA)})
