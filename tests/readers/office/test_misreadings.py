"""What the converter would lose or change if the file were not rewritten first."""

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.readers.office.files import book, open_document, read_file, run, saved


def test_numbering_counts_on_after_a_restart():
    document = docx.Document()
    numbering = document.part.numbering_part.element
    usual = numbering.num_having_numId(document.styles["List Number"].element.pPr.numPr.numId.val)
    restarted = numbering.add_num(usual.abstractNumId.val)
    restarted.add_lvlOverride(0).add_startOverride(1)
    texts = ["a", "b", "Then:", "c", "d"]
    items = [document.add_paragraph(text, None if text == "Then:" else "List Number") for text in texts]
    items[3]._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = restarted.numId
    assert read_file(saved(document)).text == "1. a\n2. b\n\nThen:\n\n1. c\n2. d"


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        (2, "| Port | Fees |\n|---|---|\n| Ayr | Day / 5; Night / 9 |"),
        (1, "Port\n\n| Day | 5 |\n|---|---|\n| Night | 9 |"),
    ],
)
def test_a_table_inside_a_table(columns, text):
    document = docx.Document()
    outer = document.add_table(2, columns)
    for cell, words in zip(outer._cells[:-1], ["Port", "Fees", "Ayr"], strict=False):
        cell.text = words
    for cell, words in zip(outer._cells[-1].add_table(2, 2)._cells, ["Day", "5", "Night", "9"], strict=True):
        cell.text = words
    assert read_file(saved(document)).text == text


def test_an_indented_item_on_an_impress_slide_stays_under_the_item_before():
    def items(content):
        return f"<text:list><text:list-item>{content}</text:list-item></text:list>"

    lists = items("<text:p>Tides</text:p>") + items(items("<text:p>Spring</text:p>"))
    page = f'<draw:page draw:name="a"><draw:frame><draw:text-box>{lists}</draw:text-box></draw:frame></draw:page>'
    assert read_file(open_document("presentation", page)).text == "## Slide 1\n\n- Tides\n  - Spring"


def test_word_keeps_links_quotes_code_and_formulas():
    document = docx.Document()
    document.add_paragraph("Never sail alone.", "Quote")
    document.add_paragraph("fee(2)", document.styles.add_style("Source Code", 1))
    address = document.part.relate_to("https://quay.example/t", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    formula = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"
    links = f'<w:hyperlink r:id="{address}">{run("Tables")}</w:hyperlink><w:hyperlink w:anchor="a">{run(" above ")}'
    for content in (
        f"{links}</w:hyperlink>{formula}<w:r><w:br/><w:t>next</w:t></w:r>",
        f"<m:oMathPara>{formula}</m:oMathPara>",
    ):
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'r', 'm')}>{content}</w:p>"))
    assert read_file(saved(document)).text == (
        "> *Never sail alone.*\n\n```\nfee(2)\n```\n\n[Tables](https://quay.example/t) above $x$\nnext\n\n$$x$$"
    )


def test_open_document_symbols_and_hidden_text():
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {properties}/></style:style>'
        for name, properties in {"S": 'style:font-name="Symbol1"', "H": 'text:display="none"'}.items()
    )
    body = '<text:p>5<text:span text:style-name="H">9<text:s/>9</text:span>'
    body += '<text:span text:style-name="S">\uf06d</text:span>m'
    assert read_file(open_document("text", f"{body}</text:p>", styles)).text == "5μm"


@pytest.mark.parametrize(
    ("kind", "around"), [("text", "<text:p>{}</text:p>"), ("presentation", '<draw:page draw:name="a">{}</draw:page>')]
)
def test_an_open_document_chart_gives_its_values(kind, around):
    rows = "".join(
        "<table:table-row>"
        + "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row)
        + "</table:table-row>"
        for row in (["Port", "Ships"], ["Ayr", "19.5"])
    )
    chart = "<chart:chart><chart:title><text:p>Traffic</text:p></chart:title>"
    chart += f"<table:table>{rows}</table:table></chart:chart>"
    frames = "".join(
        f'<draw:frame><draw:object xlink:href="./{name}"/><draw:image xlink:href="./picture"/></draw:frame>'
        for name in ("Object 1", "Missing")
    )
    text = read_file(open_document(kind, around.format(frames), **{"Object 1/content.xml": chart})).text
    assert text.removeprefix("## Slide 1\n\n") == "Traffic\n\n| Port | Ships |\n|---|---|\n| Ayr | 19.5 |"


@pytest.mark.parametrize(
    "css",
    [
        "/* Powers */ p.a, span.up { vertical-align: super }",
        "@media all { .up { top: -0.33em; vertical-align: baseline } }",
    ],
)
def test_a_book_is_read_by_its_style_sheets(css):
    chapter = (
        '<link rel="stylesheet" href="../a.css"/><p><span class="low">10</span><span class="big up">6</span> litres'
    )
    chapter += '<span class="off"> of ale</span></p>'
    css += " .low { margin-top: 0.5em } .off { display: none }"
    assert read_file(book([chapter], **{"OPS/a.css": css})).text == "10^6 litres"


def test_text_that_the_converter_passes_over_in_open_document_is_given_at_the_end():
    document = read_file(open_document("text", "<text:p>Fees</text:p><text:new><text:p>Ayr: 12</text:p></text:new>"))
    assert (document.text, len(document.warnings)) == ("Fees\n\n# Other text\n\nAyr: 12", 1)


def test_a_frame_that_is_anchored_to_the_page_is_read():
    frame = "<draw:frame><draw:text-box><text:p>To Ines</text:p></draw:text-box></draw:frame>"
    assert read_file(open_document("text", f"{frame}<text:p>Fees</text:p>")).text == "To Ines\n\nFees"


def test_a_books_spans_stay_together_unless_its_styles_part_them():
    spans = '<p><span class="a">1</span><span class="b">2</span><span class="far">t</span></p>'
    assert read_file(book([f"<style>.far {{ margin-left: 1em }}</style>{spans}"])).text == "12 t"


@pytest.mark.parametrize(("position", "text"), [("4% 100%", "x45"), ("33% 80%", "x^45"), ("-8% 58%", "x_45")])
def test_open_document_text_that_is_only_lined_up_is_no_exponent(position, text):
    style = f'<style:style style:name="N"><style:text-properties style:text-position="{position}"/></style:style>'
    body = open_document("text", '<text:p>x<text:span text:style-name="N">45</text:span></text:p>', style)
    assert read_file(body).text == text
