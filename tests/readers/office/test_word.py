"""What the converter would lose or change in a .docx file if it were not rewritten first."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from tests.readers.office.files import BOXES, RUBY, field, paragraph, read_file, run, saved, unzipped, word, zipped

RAISED, LOWERED = '<w:position w:val="8"/>', '<w:position w:val="-6"/>'


def word_text(runs):
    document = read_file(saved(word(paragraph(runs))))
    assert document.warnings == ()
    return document.text


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ("<w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>20</w:t></w:r>", "10-20"),
        ('<w:r><w:t>5</w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>m</w:t></w:r>', "5μm"),
        ('<w:r><w:sym w:char="00B3" w:font="Symbol"/><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "≥☑"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("m"), "5 μm"),
        (run("20") + run("99", "<w:vanish/>") + run("1", '<w:vanish w:val="0"/>'), "201"),
        (run("shown", '<w:rPrChange w:id="1" w:author="a"><w:rPr><w:vanish/></w:rPr></w:rPrChange>'), "shown"),
        (f'<w:del w:id="1"><w:r><w:delText>10</w:delText></w:r></w:del><w:ins w:id="2">{run("20")}</w:ins>', "20"),
        (f'<w:moveFrom w:id="1">{run("10")}</w:moveFrom><w:moveTo w:id="2">{run("20")}</w:moveTo>', "20"),
        (run("4", "<w:dstrike/>") + run("0", "<w:dstrike/>") + run("25"), "~~40~~25"),
        (run("5×10") + run("-", RAISED) + run("3", RAISED) + run(" x") + run("1", LOWERED), "5×10^-3 x_1"),
        (run("12", RAISED) + run(" or ") + run("15", LOWERED) + run("0", '<w:position w:val="1"/>'), "12 or 150"),
        (run("ここは") + RUBY + run("です。"), "ここは桟橋です。"),
        (field(r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(さんばし),桟橋)'), "桟橋"),
        (run("3") + field(r"EQ \f(1,2)") + run(" t"), "3 1/2 t"),
        (run("5 ") + r'<w:fldSimple w:instr="SYMBOL 109 \f &quot;Symbol&quot;"/>' + run("m"), "5 μm"),
        (BOXES, "☒ Insured ☐ Surveyed. Hull: Steel"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/><w:checked w:val="false"/></w:checkBox>'), "☐"),
        (field("FORMDROPDOWN", '<w:ddList><w:listEntry w:val="Oak &amp; elm"/></w:ddList>'), "Oak & elm"),
        (field(f"IF </w:instrText></w:r>{field('PAGE', result='1')}<w:r><w:instrText> = 1", result="First"), "First"),
        ('<w:r><w:pict><v:shape><v:textpath string="Regatta"/></v:shape></w:pict></w:r>', "Regatta"),
    ],
)
def test_word_reads_as_it_is_shown(runs, text):
    assert word_text(runs) == text


def test_text_that_an_inherited_style_hides_is_left_out():
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Answer", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Secret"]
    document.add_paragraph("It is 42.", "Answer").add_run("Guess.").font.hidden = False
    assert read_file(saved(document)).text == "Guess."


@pytest.mark.parametrize("target", ["https://quay.example/guide", "https://quay.example/guide#top"])
def test_a_link_keeps_its_place_on_the_page(target):
    document = docx.Document()
    address = document.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    word(paragraph(f'<w:hyperlink w:anchor="fees" r:id="{address}">{run("Fees")}</w:hyperlink>'), document)
    assert read_file(saved(document)).text == "[Fees](https://quay.example/guide#fees)"


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.html", "<title>x</title><h2>Café</h2><p>Open".encode(), "Report\n\n## Café\n\nOpen\n\nEnd"),
        (
            "a.mht",
            b"MIME-Version: 1.0\nContent-Type: text/html; charset=latin1\n"
            b"Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=E9</p>",
            "Report\n\nCafé\n\nEnd",
        ),
        ("a.txt", b"a < b", "Report\n\na < b\n\nEnd"),
        ("a.rtf", rb"{\rtf1 Open}", "Report\n\nEnd"),
    ],
)
def test_an_inserted_file_is_read_in_its_place_or_reported(name, content, text):
    document = docx.Document()
    part = Part(PackURI(f"/word/{name}"), "text/html", content, document.part.package)
    chunk = f'<w:altChunk r:id="{document.part.relate_to(part, RELATIONSHIP_TYPE.A_F_CHUNK)}"/>'
    found = read_file(saved(word(paragraph(run("Report")) + chunk + paragraph(run("End")), document)))
    assert found.text.replace("\\", "") == text
    assert ["inserted" in warning for warning in found.warnings] == [True] * (name == "a.rtf")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph(run("Fee: ") + f"<w:new>{run('12')}</w:new>" + run(" pounds")), "Fee: pounds|Fee: 12 pounds"),
        (paragraph(run("Fee: 12")) + f"<w:new>{paragraph(run('12'))}</w:new>", "Fee: 12|12"),
    ],
)
def test_text_in_a_construct_that_nobody_thought_of_is_given_at_the_end(body, text):
    document = read_file(saved(word(body)))
    assert document.text == text.replace("|", "\n\n# Other text\n\n")
    assert (document.title, "Other text" in document.warnings[0]) == ("", True)


def test_rows_in_a_content_control_stay_in_their_table():
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell))}</w:tc>' for cell in cells)}</w:tr>"

    table = f"<w:tbl>{row('Port', 'Fee')}<w:sdt><w:sdtContent>{row('Ayr', '12')}</w:sdtContent></w:sdt></w:tbl>"
    assert read_file(saved(word(table))).text == "| Port | Fee |\n|---|---|\n| Ayr | 12 |"


@pytest.mark.parametrize("bound_styles", [("Balk1", "Balk2", "Balk3"), ("Heading1", "Heading2", "Heading3")])
def test_headings_are_numbered_by_their_level(bound_styles):
    document = docx.Document()
    for depth in range(3):
        numbering = document.styles[f"Heading {depth + 1}"].element.pPr.get_or_add_numPr()
        numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = depth, 1
    for level in (1, 2, 2, 3, 1, 3, 2):
        document.add_heading("Tides", level)
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="{style}"/>'
        f'<w:lvlText w:val="{"%1.%2.%3"[: 2 + 3 * depth]}"/></w:lvl>'
        for depth, style in enumerate(bound_styles)
    )
    numbering = (
        '<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>'
    )
    headings = read_file(zipped(unzipped(saved(document)) | {"word/numbering.xml": numbering})).headings
    assert [heading.title.split()[0] for heading in headings] == ["1", "1.1", "1.2", "1.2.1", "2", "2.1.1", "2.2"]


def test_an_item_that_a_tracked_change_deleted_is_not_counted():
    style = '<w:pStyle w:val="ListNumber"/>'
    deleted = f'<w:pPr>{style}<w:rPr><w:del w:id="1"/></w:rPr></w:pPr>'
    items = [f"<w:pPr>{style}</w:pPr>{run('a')}", deleted, f"<w:pPr>{style}</w:pPr>{run('b')}"]
    assert read_file(saved(word("".join(map(paragraph, items))))).text.split() == ["1.", "a", "2.", "b"]


def test_an_embedded_file_is_reported():
    document = word(paragraph(run("See the sheet.")))
    part = Part(PackURI("/word/embeddings/a.xlsx"), "application/zip", b"PK", document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.PACKAGE)
    assert "embedded files" in read_file(saved(document)).warnings[0]


def test_word_2003_xml():
    body = (
        '<?xml version="1.0"?><?mso-application progid="Word.Document"?><w:wordDocument xmlns:wx="urn:wx" '
        'xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"><w:body><wx:sect>'
        f"{paragraph(run('Café'))}</wx:sect></w:body></w:wordDocument>"
    )
    for encoding in ("utf-8", "utf-16"):
        document = read_file(body.encode(encoding))
        assert (document.text, "Word 2003 XML" in document.warnings[0]) == ("Café", True)
    assert read_file(body.encode(), "raw").text == body
