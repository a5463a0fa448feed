"""Headings, pictures, side notes and footnotes, and what lies outside the page."""

import pytest

from tests.readers.pdf.reading import cells, grid, markdown, page_text, picture, read
from tests.readers.pdfs import BOLD, FIXED, assemble, draw

WRAPPED = (
    "The river rises in the northern hills and runs south through\n"
    "farmland until it has reached the old town and its quay."
)
BODY = WRAPPED.replace("\n", " ")


def body(y):
    return draw(WRAPPED, y=y)


def test_larger_and_bold_lines_are_headings_and_make_the_outline():
    drawing = draw("River survey", size=20) + body(730) + draw("Sources", y=695, font=BOLD) + body(680)
    document = read(assemble([drawing]))
    assert document.text == f"[Page 1]\n\n# River survey\n\n{BODY}\n\n#### Sources\n\n{BODY}"
    assert document.headings == ((1, "River survey", 0), (4, "Sources", document.text.index("####")))
    plain = read(assemble([drawing]), format="text")
    assert "#" not in plain.text
    assert plain.text[plain.headings[1].start :].startswith("Sources")


def test_numbers_give_the_levels_and_a_heading_that_wraps_is_one():
    drawing = draw("2 The lower river and the", y=700, size=13) + draw("marshes beside it", y=684, size=13) + body(660)
    drawing += draw("2.1 Birds\n2.1.1 Herons", y=620, font=BOLD) + body(590) + draw("Notes", y=550, size=13) + body(530)
    titles = [(2, "2 The lower river and the marshes beside it"), (3, "2.1 Birds"), (4, "2.1.1 Herons"), (2, "Notes")]
    assert [heading[:2] for heading in read(assemble([drawing])).headings] == titles


@pytest.mark.parametrize(
    "drawing",
    [
        draw("Table 2. Depths at low water", y=660, font=BOLD),
        draw("Figure 3: The weir", y=660, size=12),
        cells([["Port", "Depth", "Fee"]], y=660, font=BOLD),
        "BT /F3 10 Tf 72 660 Td (Floods.) Tj /F1 10 Tf ( They come in spring) Tj ET\n",
        draw("Never moor below the weir when the river is in flood.", y=660, font=BOLD),
        draw("• Bring a rope", y=660, font=BOLD),
    ],
    ids=["a caption", "a large caption", "a row", "opening words", "a warning", "an item"],
)
def test_other_bold_or_large_text_is_no_heading(drawing):
    document = read(assemble([body(700) + drawing + body(630)]))
    assert "#" not in document.text
    assert document.headings == ((1, "Page 1", 0),)


def test_pages_stand_in_for_headings_only_until_there_is_one():
    pdf = assemble([body(700), draw("Fees", y=700, size=16) + body(670)])
    first = read(pdf, out_of_time=lambda: True)
    assert [[heading.title for heading in each.headings] for each in (first, read(pdf, earlier=first))] == [
        ["Page 1"],
        ["Fees"],
    ]


@pytest.mark.parametrize("line", ["# daughter cells produced", "## of boats"])
def test_a_printed_hash_makes_no_heading(line):
    assert page_text(draw(line)) == f"\\{line}"
    assert read(assemble([draw(line)]), format="text").text.endswith(f"\n{line}")


def test_code_with_a_comment_is_fenced():
    assert page_text(draw("# as root\nmake install", font=FIXED)) == "```\n# as root\nmake install\n```"


@pytest.mark.parametrize(
    ("outside", "entries"),
    [
        (draw("The facing page.", 700), ""),
        (draw("The facing page.", -300) + draw("A printer's note.", y=-20), ""),
        (draw("The facing page.", 320, 700), "/CropBox [0 0 306 792]"),
        (draw("The facing page.", 320, 700), "/CropBox [0 0 306 792] /Rotate 90"),
    ],
)
def test_only_what_lies_on_the_visible_page_is_read(outside, entries):
    assert page_text(draw("This page.") + outside, page_entries=entries) == "This page."


def test_a_table_that_runs_off_the_paper_keeps_its_last_rows():
    rows = [["Port", "Fee"], ["Ayr", "12"], ["Oban", "9"], ["Wick", "7"]]
    assert page_text(cells(rows, y=12, step=16) + grid((66, 194, 294), range(23, -42, -16))) == markdown(rows)


def test_a_number_that_the_edge_cuts_stays_whole():
    assert page_text(draw("Fee 12345 euros", 580)) == "Fee 12345"


@pytest.mark.parametrize(
    "figure",
    [picture(72, 450, 300, 200), picture(150, 640, 120, 24), picture(72, 450, 300, 100) + picture(72, 550, 300, 100)],
    ids=["a table", "a formula", "in strips"],
)
def test_a_picture_between_paragraphs_leaves_a_mark(figure):
    assert page_text(body(700) + body(420) + figure) == f"{BODY}\n\n[Picture]\n\n{BODY}"


@pytest.mark.parametrize(
    "figure",
    [picture(72, 740, 120, 40), picture(72, 600, 14, 14), picture(0, 0, 612, 792)],
    ids=["a logo", "an icon", "a background"],
)
def test_other_pictures_leave_none(figure):
    document = read(assemble([figure + body(700) + body(420)]))
    assert (document.text, document.warnings) == (f"[Page 1]\n\n{BODY}\n\n{BODY}", ())


OUTLINES = "".join(
    f"{x} 400 m {x} 440 {x + 9} 440 {x + 9} 420 c {x + 9} 400 {x + 5} 390 {x} 400 c f\n" for x in range(72, 540, 12)
)


def test_outlined_letters_between_paragraphs_leave_a_mark():
    assert page_text(body(700) + OUTLINES + body(300)) == f"{BODY}\n\n[Picture]\n\n{BODY}"


@pytest.mark.parametrize("drawing", [OUTLINES, picture(0, 0, 612, 792)], ids=["outlined letters", "a stamped scan"])
def test_a_full_page_with_almost_no_text_gives_a_warning(drawing):
    (warning,) = read(assemble([body(700), drawing + draw("Open day")])).warnings
    assert "almost no text" in warning
    assert "#page=2" in warning
    assert "install Tesseract" in warning


@pytest.mark.parametrize(
    ("note", "x"),
    [
        ("In these\nchapters we\nfocus on one\nproblem, but\nthe method\nsuits others.", 380),
        ("Boats that draw\nmore than two metres\nshould wait for the\ntide to turn at\nthe buoy.", 350),
    ],
)
def test_a_narrow_side_note_is_one_paragraph_after_the_heading(note, x):
    main = "\n".join([WRAPPED] * 4)
    text = page_text(draw(note, x, 690) + draw("Stop", y=720, size=18) + draw(main, y=696))
    assert text.startswith("# Stop\n\nThe river")
    assert text.endswith("\n\n" + note.replace("\n", " "))


@pytest.mark.parametrize("size", [10, 6], ids=["a term", "a note in the margin"])
def test_a_sentence_after_a_tab_runs_on_to_its_next_line(size):
    assert page_text(draw("v3.17", 20, 700, size) + body(700)) == f"v3.17\t{BODY}"


def test_a_kern_before_a_hyphen_or_a_comma_is_no_space():
    drawing = draw("Use KOMA", y=700) + draw("-Script", 123.5, 700) + draw("or grep -v", y=650)
    assert page_text(drawing) == "Use KOMA-Script\n\nor grep -v"


def test_a_list_of_short_items_keeps_its_lines():
    items = "Spare rope\nFlares\nFirst aid kit\nAnchor light\nCharts"
    assert page_text(draw(items)) == items


def raised(before, mark, after, y=700, size=10):
    return f"BT /F1 {size} Tf 72 {y} Td ({before}) Tj /F1 6 Tf 4 Ts ({mark}) Tj 0 Ts /F1 {size} Tf ({after}) Tj ET\n"


@pytest.mark.parametrize(
    ("note", "written"),
    [(raised("", "2", " Paid in advance.", 60, 8), "[2] Paid"), (draw("2. Paid in advance.", y=60, size=8), "2. Paid")],
)
def test_a_footnotes_mark_on_a_number_is_no_exponent(note, written):
    text = page_text(raised("The fee is 10", "2", " euros") + raised("for each m", "2", " of deck.", 650) + note)
    assert text == f"The fee is 10[2] euros\n\nfor each m^2 of deck.\n\n{written} in advance."


@pytest.mark.parametrize("other", ["", raised("as agreed.", "2", "", 650) + raised("", "2", " In May.", 60, 8)])
def test_an_exponent_stays_if_no_note_lacks_a_mark(other):
    assert page_text(raised("It holds 10", "2", " litres") + other).startswith("It holds 10^2 litres")


def test_a_raised_o_before_a_scale_is_a_degree_sign():
    assert page_text(raised("at 37", "o", "C")) == "at 37°C"


@pytest.mark.parametrize("size", [28, 44])
def test_a_drop_cap_opens_its_word(size):
    drawing = draw("T", 72, 676, size) + draw(
        "he river rises in the northern hills and\nruns south through the fields and the\nfarmland to the town.",
        74 + 0.62 * size,
        700,
    )
    assert page_text(drawing).startswith("The river rises in the northern hills and runs south")


def test_the_number_at_the_foot_of_a_lone_page_comes_last():
    assert page_text(draw("23", 20, 30) + body(700)) == f"{BODY}\n\n23"
