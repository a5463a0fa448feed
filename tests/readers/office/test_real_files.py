"""Files that Word, Excel and PowerPoint wrote, and the binary formats as LibreOffice writes them."""

import csv
import io
import struct
import subprocess

import docx
import pytest

from internet_search.errors import UnsupportedContentError
from internet_search.readers.office.compound import CompoundFile, compound_file
from internet_search.readers.office.officeart import all_word_art
from tests.readers.office import files
from tests.readers.office.files import BOXES, RUBY, paragraph, read_file, run, saved


def test_each_file_of_the_corpus_gives_its_phrase(corpus):
    table = (corpus / "office" / "EXPECTED.tsv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(io.StringIO(table), delimiter="\t"))
    documents = [read_file((corpus / "office" / row["file"]).read_bytes(), row["view"]) for row in rows]
    wrong = [
        row["file"]
        for row, document in zip(rows, documents, strict=True)
        if (row["phrase"] in document.text) != (row["rule"] == "must") or "# Other text" in document.text
    ]
    assert (wrong, len(rows) > 20) == ([], True)


def test_a_binary_workbook_reads_as_any_other(corpus):
    text = read_file((corpus / "office" / "testEXCEL_various.xlsb").read_bytes()).text
    expected = [
        "# mySheet1",
        "| $3.03 |",
        "| 20% |",
        "| 2017-03-09 |",
        "| #NAME? |",
        "[tika_link](http://tika.apache.org/)",
    ]
    assert [piece for piece in expected if piece not in text] == []


def test_a_binary_workbooks_printed_header_and_a_part_named_in_another_case(corpus):
    parts = files.unzipped((corpus / "office" / "testEXCEL_various.xlsb").read_bytes())
    parts["xl/SharedStrings.bin"] = parts.pop("xl/sharedStrings.bin")
    text = read_file(files.zipped(parts), "full").text
    assert "[tika_link]" in text
    assert "Page header or footer: OddLeftHeader OddCenterHeader OddRightHeader" in text


@pytest.mark.parametrize("version", [101, 104])
def test_word_6_and_95_are_named_as_too_old(version):
    with pytest.raises(UnsupportedContentError, match="Word 6 or Word 95"):
        read_file(compound_file({"WordDocument": struct.pack("<HH", 0xA5DC, version)}))


@pytest.mark.parametrize("size", [0, 4096, 4_200_000])
def test_a_compound_file_gives_back_its_streams(size):
    streams = {"WordDocument": b"w" * size, "Data": b"data", "1Table": b"t" * 5000}
    file = CompoundFile(compound_file(streams))
    assert {name: file.read(name.upper()).rstrip(b"\0") for name in streams} == streams


def test_word_art_is_found_among_the_options_of_shapes():
    text = "Regatta\0".encode("utf-16-le")
    options = struct.pack("<HIHIHI", 0x7F, 1, 0xC0C0, len(text), 0xC0C5, 2) + text + b"A\0"
    assert all_word_art(bytes(9) + struct.pack("<HHI", 0x33, 0xF00B, len(options)) + options) == ["Regatta"]


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libreoffice")

    def convert(body, extension):
        (folder / "file").write_bytes(body)
        options = [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to", extension]
        subprocess.run(["soffice", *options, "file"], cwd=folder, check=True, capture_output=True)
        return (folder / f"file.{extension}").read_bytes()

    return convert


@pytest.mark.external
@pytest.mark.parametrize("extension", ["doc", "odt", "fodt"])
def test_a_text_reads_the_same_in_other_formats(extension, converted):
    box = f"<v:textbox><w:txbxContent>{paragraph(run('Boxed'))}</w:txbxContent></v:textbox>"
    shape = f'<v:shape type="#_x0000_t202" style="position:absolute;width:99pt;height:40pt">{box}</v:shape>'
    lines = [
        run("10")
        + run("6", '<w:vertAlign w:val="superscript"/>')
        + run(" &lt; 50 ")
        + run("m", files.SYMBOL)
        + run("g"),
        run("Fee ")
        + run("99", "<w:vanish/>")
        + '<w:del w:id="1" w:author="a"><w:r><w:delText>10</w:delText></w:r></w:del>'
        + run("40", "<w:dstrike/>")
        + run("25"),
        BOXES,
        run("10") + run("3", '<w:position w:val="8"/>') + run(" x") + run("1", '<w:position w:val="-6"/>'),
        RUBY + f"<w:r><w:pict>{shape}</w:pict></w:r>",
    ]
    document = files.word("".join(map(paragraph, lines)))
    document.add_comment(document.paragraphs[0].runs[0], "Sure?", author="Ola")
    document.sections[0].header.paragraphs[0].text = "Draft"
    original = read_file(saved(document), "full", "text")
    other = read_file(converted(saved(document), extension), "full", "text")
    assert original.text.startswith("10^6 < 50 μg\n\nFee ~~40~~25\n\n☒ Insured")
    assert (other.text.replace("Text boxes:", "").split(), other.warnings) == (original.text.split(), ())


@pytest.mark.external
def test_the_old_word_format_warns_of_lists_in_tables(converted):
    document = docx.Document()
    document.add_table(1, 2).cell(0, 0).add_paragraph("Moor", "List Number")
    assert "lose their numbers" in read_file(converted(saved(document), "doc")).warnings[0]


@pytest.mark.external
def test_slides_read_the_same_in_the_old_format(converted):
    for deck in (files.piers(), files.slide_deck()):
        assert read_file(converted(saved(deck), "ppt"), "full").text == read_file(saved(deck), "full").text


@pytest.mark.external
@pytest.mark.parametrize("extension", ["xls", "ods"])
def test_a_workbook_reads_the_same_in_other_formats(extension, converted):
    body = converted(files.annotated_workbook(), extension)
    for view in ("main", "raw"):
        original, other = (read_file(file, view).text.splitlines() for file in (files.annotated_workbook(), body))
        assert sorted(other) == sorted(original)


@pytest.mark.external
def test_the_old_powerpoint_format_warns_of_numbered_lists(converted):
    deck = subprocess.check_output(["pandoc", "-t", "pptx", "-o-"], input=b"# Steps\n\n1. Moor\n2. Pay")
    assert "numbered lists" in read_file(converted(deck, "ppt")).warnings[0]


@pytest.mark.external
@pytest.mark.parametrize("extension", ["xls", "ods"])
def test_a_sheets_printed_header_in_other_formats(extension, converted):
    book = files.workbook([["Ayr"]])
    book.active.oddHeader.left.text, book.active.oddFooter.center.text = "In thousands", "Page &P of &N"
    document = read_file(converted(saved(book), extension), "full", "text")
    assert document.text == "Fees\n\nAyr\n\nPage header or footer: In thousands"
