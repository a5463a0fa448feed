"""Text documents, presentations and books."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from internet_search.readers.office import conversion
from tests.readers.office.files import RAISED_STYLE, RTF, book, open_document, read_file, saved, slide_deck, word_report


def test_word_as_markdown():
    document = read_file(saved(word_report()))
    assert document.text == (
        "# Tides\n\nIt holds 10^6 litres of **\\<salt> water**\n\n## Fees\n\n1. Moor\n2. Pay\n\n"
        "| Port | Depth | Fee |\n|---|---|---|\n| Ayr |  | 12 |\n| Oban | 9 |  |"
    )
    assert (document.title, document.author, document.warnings) == ("Harbour report", "Ines", ())


def test_word_as_text():
    text = read_file(saved(word_report()), format="text").text
    assert text.startswith("Tides\n\nIt holds 10^6 litres of <salt> water\n\nFees\n")
    assert "Port\tDepth\tFee\nAyr\t\t12\nOban\t9" in text


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_headings_and_anchors_hold_across_the_pieces_of_a_long_document(format, monkeypatch):
    whole = read_file(saved(word_report()), format=format)
    monkeypatch.setattr(conversion, "_PIECE_CHARS", 10)
    assert read_file(saved(word_report()), format=format) == whole
    assert [(level, title) for level, title, _ in whole.headings] == [(1, "Tides"), (2, "Fees")]
    name, start, end = whole.anchors[1]
    assert (name, whole.text[start:].lstrip("# ")[:4], end) == ("fees", "Fees", len(whole.text))


def test_text_that_a_character_style_raises_is_marked():
    document = docx.Document()
    document.styles.add_style("Raised", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    paragraph = document.add_paragraph("2")
    for digit in "31":
        paragraph.add_run(digit, style="Raised")
    assert read_file(saved(document)).text == "2^31"


def test_comments_and_page_headers_are_in_the_full_view():
    report = word_report()
    report.add_comment(report.paragraphs[1].runs[0], "Is this right?", author="Ola")
    report.sections[0].header.paragraphs[0].text = "Draft & secret"
    main, full = read_file(saved(report)), read_file(saved(report), "full")
    assert (main.omits_text, full.omits_text) == (True, False)
    assert 'view="full"' in main.warnings[0]
    assert (
        full.text == f"{main.text}\n\n# Comments\n\nOla: Is this right?\n\n# Page headers and footers\n\nDraft & secret"
    )


def test_open_document_text():
    body = open_document(
        "text",
        '<text:h text:outline-level="2">Tides</text:h><text:p>'
        'It holds 10<text:span text:style-name="Up">6</text:span> l'
        '<text:note text:id="n" text:note-class="footnote"><text:note-body><text:p>At noon.</text:p></text:note-body>'
        '</text:note>. See <text:a xlink:href="https://quay.example/chart">the chart</text:a>.<office:annotation>'
        "<dc:creator>Ola</dc:creator><text:p>Too<text:s/>long</text:p></office:annotation></text:p>",
        RAISED_STYLE,
    )
    text = "## Tides\n\nIt holds 10^6 l[^1]. See [the chart](https://quay.example/chart).\n\n[^1]: At noon."
    assert read_file(body).text == text
    assert read_file(body, "full").text == f"{text}\n\n# Comments\n\nOla: Too long"
    assert read_file(body, "links").text == "- [the chart](https://quay.example/chart)"


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf\r\n"])
def test_rtf(prefix):
    assert read_file(prefix + RTF).text == "# Tides\n\nIt holds 10^6 litres, or 10^3 tonnes, of café."


def test_each_slide_has_a_heading_and_its_notes():
    document = read_file(saved(slide_deck()))
    assert document.text == (
        "## Slide 1: Tides\n\n- High\n- Low\n\n> Speaker's notes:\n>\n> Speak slowly.\n\n"
        "## Slide 2\n\nIt holds 10^6\n\n| Port | Fee |\n|---|---|\n| Ayr | 12 |"
    )
    assert document.title == "Tides"


def test_open_document_slides():
    def frame(kind, text):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{kind}">{box}</draw:frame>'

    notes = frame("notes", "Smile.") + frame("page-number", "<text:page-number>&lt;number&gt;</text:page-number>")
    body = open_document(
        "presentation",
        f'<draw:page draw:name="a">{frame("subtitle", "Spring")}{frame("title", "Tides")}</draw:page>'
        f'<draw:page draw:name="b"><presentation:notes>{notes}</presentation:notes></draw:page>',
    )
    assert read_file(body, format="text").text == "Slide 1: Tides\n\nSpring\n\nSlide 2\n\nSpeaker's notes:\n\nSmile."


def test_a_books_chapters_come_in_reading_order():
    document = read_file(
        book(
            [
                '<h1>Ayr</h1><p><a id="p1"/>It holds 10<sup>6</sup> l.<br/>See <a href="ch 1.xhtml#w">Wick</a>.</p>',
                '<h1 id="w">Wick</h1><p>See <a href="https://quay.example/w">its site</a>.</p>',
            ]
        )
    )
    assert document.text == "# Ayr\n\nIt holds 10^6 l.\nSee Wick.\n\n# Wick\n\nSee [its site](https://quay.example/w)."
    assert (document.title, document.language, len(document.headings)) == ("Harbours", "en", 2)


def test_a_books_note_number_stays_apart_from_the_number_before_it():
    text = read_file(book(['<p>It took 4,250<a epub:type="noteref" href="notes.xhtml#n3">3</a> boats.</p>'])).text
    assert text == "It took 4,250[3] boats."


def test_a_missing_chapter_is_reported():
    document = read_file(book([None, "<p>Wick</p>"]))
    assert (document.text, document.warnings) == ("Wick", ("Some chapters are missing from this book's file.",))


def test_an_empty_document_says_so():
    assert "has no text" in read_file(saved(docx.Document())).warnings[0]
