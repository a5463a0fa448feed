import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.pdf import reader
from internet_search.readers.pdf.file import PdfFile
from internet_search.readers.reader import read
from tests.readers.pdf.reading import cells, page_text
from tests.readers.pdfs import FIXED, LEADING, PAGE_TOP, PICTURE, assemble, draw, make_pdf

LEFT = "The river rises in the northern hills and\nruns south through farmland until it has\nreached the old town."
RIGHT = "Beyond the town it widens into a marsh\nwhere herons nest in the spring and the\nreeds are cut in autumn."
COLUMNS = LEFT.replace("\n", " ") + "\n\n" + RIGHT.replace("\n", " ")
LONG = make_pdf([f"This is leaf number {number}." for number in range(1, 101)], bookmarks=[("Late", 90, [])])


def read_pdf(body, media_type="application/pdf", cut=False, **options):
    return read(Source("https://example.org/a", body, media_type, cut=cut), view="main", format="markdown", **options)


def rows(*cells_by_column, xs=(72, 320)):
    """Columns drawn a row at a time."""
    return "".join(
        draw(cell, x, PAGE_TOP - row * LEADING)
        for row, cells in enumerate(zip(*(column.split("\n") for column in cells_by_column), strict=True))
        for x, cell in zip(xs, cells, strict=True)
    )


@pytest.mark.parametrize("media_type", ["application/pdf", "application/octet-stream", "text/html", ""])
def test_pages_are_marked_however_the_file_is_labelled(media_type):
    document = read_pdf(make_pdf(["First.", "", "Third, café."]), media_type)
    assert document.text == "[Page 1]\n\nFirst.\n\n[Page 3]\n\nThird, café."
    assert document.headings == ((1, "Page 1", 0), (1, "Page 3", 18))
    assert (document.resume_at, document.warnings) == (None, ())


def test_a_scripts_warning_before_the_file_is_skipped():
    assert read_pdf(b"Notice: undefined index\n" + make_pdf(["Text."])).text.endswith("Text.")


def test_wrapped_lines_are_joined_and_paragraphs_and_items_kept():
    assert page_text(draw(f"{LEFT}\n\n{RIGHT}\n• one\n• two")) == f"{COLUMNS}\n• one\n• two"


def test_an_indented_line_opens_a_paragraph():
    assert page_text(draw(LEFT) + draw("Next comes this.", 90, PAGE_TOP - 3 * LEADING)).endswith(
        "town.\n\nNext comes this."
    )


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("an inter-\nnational treaty", "an international treaty"),
        ("a well-known and well-\nknown fact", "a well-known and well-known fact"),
        ("the Franco-\nPrussian war", "the Franco-Prussian war"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("COVID-\n19 cases", "COVID-19 cases"),
        ("both pre-\nand post-war", "both pre- and post-war"),
        ("a cross-\nsection", "a cross-section"),
        ("made in-\nhouse", "made in-house"),
        ("more in-\nformation", "more information"),
        ("a level cross-\ning", "a level crossing"),
        ("a wind-\ndriven pump", "a wind-driven pump"),
        ("all of the fisheries-\nindependent data", "all of the fisheries-independent data"),
        ("all of the inter-\nesting data", "all of the interesting data"),
        ("PostgreSQL or Postgre-\nSQL", "PostgreSQL or PostgreSQL"),
    ],
)
def test_hyphenation(printed, expected):
    assert page_text(draw(printed)) == expected


def test_a_broken_word_is_not_joined_to_the_footer():
    assert page_text(draw("see the appen-") + draw("example.org", y=40)) == "see the appen-\n\nexample.org"


@pytest.mark.parametrize(
    "drawing",
    [draw(LEFT) + draw(RIGHT, 320), draw(RIGHT, 320) + draw(LEFT), rows(LEFT, RIGHT)],
    ids=["in order", "right first", "a row at a time"],
)
def test_columns_are_read_one_after_the_other(drawing):
    assert page_text(drawing) == COLUMNS


def test_text_drawn_from_the_bottom_up_is_read_from_the_top():
    assert page_text(draw("Foot", y=40) + draw("Body", y=400) + draw("Head")) == "Head\n\nBody\n\nFoot"


def test_a_page_printed_sideways():
    assert page_text(f"q 0 1 -1 0 800 0 cm {draw(LEFT)} Q") == LEFT.replace("\n", " ")


def test_code_keeps_its_lines_and_indentation():
    code = draw("for item in found:   # each one", font=FIXED) + draw("item--", 96, PAGE_TOP - LEADING, font=FIXED)
    code += draw("x-\ny", 96, PAGE_TOP - 2 * LEADING, font=FIXED)
    assert page_text(code) == "for item in found:   # each one\n    item--\n    x-\n    y"


def test_metadata():
    info = {"Title": "Río  report", "Author": "Ana", "CreationDate": "D:20240229101500Z"}
    document = read_pdf(make_pdf(["Text."], info=info))
    assert (document.title, document.author, document.published) == ("Río report", "Ana", "2024-02-29")


def test_broken_metadata_gives_way_to_the_largest_print():
    drawing = draw("River survey", size=20) + draw(LEFT, y=700)
    info = {"Title": "\ud800", "CreationDate": "D:20249999"}
    document = read_pdf(assemble([drawing], info=info, bookmarks=[("\ud800", 0, [])]))
    assert (document.title, document.author, document.published) == ("River survey", None, None)


def test_bookmarks_are_headings_placed_at_their_printed_titles():
    pages = ["1 Rivers\n\nSources vary a lot.\n\n1.1 Sources\n\nSprings.", "More.\n\nLakes\n\nStill."]
    marks = [("Rivers", 0, [("Sources", 0, [])]), ("Not printed", 1, []), ("Lakes", 1, [])]
    document = read_pdf(make_pdf(pages, bookmarks=marks))
    found = [(level, title, document.text[start:].split("\n")[0]) for level, title, start in document.headings]
    assert found == [
        (1, "Rivers", "[Page 1]"),
        (2, "Sources", "1.1 Sources"),
        (1, "Not printed", "[Page 2]"),
        (1, "Lakes", "Lakes"),
    ]


def test_only_the_pages_wanted_are_read_and_resuming_gives_the_same_document():
    document = read_pdf(LONG, wanted_chars=100)
    assert document.resume_at == 4
    while document.resume_at:
        document = read_pdf(LONG, wanted_chars=len(document.text) + 500, earlier=document)
    assert document == read_pdf(LONG)
    assert read_pdf(LONG, earlier=document) is document


def test_reading_stops_when_time_is_out_but_always_advances():
    first = read_pdf(LONG, out_of_time=lambda: True)
    assert (first.resume_at, read_pdf(LONG, earlier=first, out_of_time=lambda: True).resume_at) == (1, 2)


def test_text_past_the_limit_is_left_out_with_a_warning(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PDF_CHARS", 100)
    document = read_pdf(LONG)
    assert (document.text.count("[Page"), document.resume_at) == (4, None)
    assert "left out" in document.warnings[0]


def test_scanned_pages_among_others_earn_one_warning_that_says_how_to_see_them():
    (warning,) = read_pdf(assemble([draw("Text."), PICTURE, PICTURE])).warnings
    assert "only images" in warning
    assert 'view="image" with #page=2' in warning


def test_each_page_has_an_anchor():
    document = read_pdf(make_pdf(["First.", "", "Third."]))
    sections = {name: document.text[start:end] for name, start, end in document.anchors}
    assert sections == {"page=1": "[Page 1]\n\nFirst.", "page=2": "", "page=3": "[Page 3]\n\nThird."}


ENCRYPTION = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("body", "cut", "cause"),
    [
        (assemble([PICTURE, PICTURE]), False, 'only images.*view="image"'),
        (make_pdf(["Secret."], trailer=ENCRYPTION), False, "encrypted"),
        (b"%PDF-1.7\nnothing more", False, "damaged"),
        (LONG[:2000], True, "FETCH_MAX_BYTES"),
    ],
    ids=["scan", "password", "damaged", "cut"],
)
def test_a_file_with_no_text_to_give_names_the_cause(body, cut, cause):
    with pytest.raises(UnsupportedContentError, match=cause):
        read_pdf(body, cut=cut)


@pytest.mark.parametrize("number", [1, 7, 12])
def test_a_page_alone_has_the_text_that_it_has_in_the_whole(number):
    table = [["Port", "Depth", "Fee"], *([f"Berth {at}", str(at), str(3 * at)] for at in range(48))]
    parts = [table[:5], *(table[at : at + 4] for at in range(5, 49, 4))]
    pdf = assemble([draw("Handbook") + cells(part) + draw(str(at), 300, 40) for at, part in enumerate(parts, 1)])
    whole, alone = read_pdf(pdf), read_pdf(pdf, page=number)
    name, start, end = whole.anchors[number - 1]
    assert (alone.text, alone.anchors, alone.resume_at) == (whole.text[start:end], ((name, 0, end - start),), None)
    assert "| Port |" in alone.text


def test_a_late_page_and_the_bookmarks_of_a_long_file_cost_only_a_few_pages(monkeypatch):
    pdf = make_pdf([f"Leaf {at}." for at in range(1, 402)], bookmarks=[("Start", 0, [("Late", 389, [])])])
    opened, page = [], PdfFile.page
    monkeypatch.setattr(PdfFile, "page", lambda file, index: opened.append(index) or page(file, index))
    outline = read(Source("", pdf), view="outline", format="markdown")
    assert outline.contents == "# Start (#page=1)\n## Late (#page=390)"
    assert read_pdf(pdf, page=390).text == "[Page 390]\n\nLeaf 390."
    assert sorted(opened) == [0, *range(386, 393)]
    assert read_pdf(pdf, earlier=outline, wanted_chars=5).text == "[Page 1]\n\nLeaf 1."
    with pytest.raises(UnsupportedContentError, match="#page=1 to #page=401"):
        read_pdf(pdf, page=402)


def test_many_threads_read_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read_pdf, [LONG] * 16)) == {read_pdf(LONG)}


def test_mangled_files_raise_only_our_errors():
    original = assemble([rows(LEFT, RIGHT), draw(LEFT), PICTURE], info={"Title": "T"}, bookmarks=[("river", 1, [])])
    chance, readable = random.Random(11), 0
    for _ in range(500):
        body = bytearray(original)
        for _ in range(chance.randint(1, 8)):
            patch = chance.choice([b"0", b"-", b"99999999", b"(", b"\\0", chance.randbytes(2)])
            at = chance.randrange(9, len(body))
            body[at : at + len(patch)] = patch
        try:
            document = read_pdf(bytes(body))
        except UnsupportedContentError:
            continue
        assert all(heading.start <= len(document.text) for heading in document.headings)
        readable += bool(document.text.encode())
    assert readable > 250
