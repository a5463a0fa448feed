import pytest

from tests.readers.pdf.reading import cells, markdown, page_text, read
from tests.readers.pdfs import FIXED, MAPPED, assemble, draw


def runs(*parts):
    """Text in 11 pt. A part that is a pair is set in 7 pt and raised by that many points."""
    shown = (
        f"/F1 11 Tf 0 Ts ({part}) Tj" if isinstance(part, str) else f"/F1 7 Tf {part[1]} Ts ({part[0]}) Tj"
        for part in parts
    )
    return f"BT 72 700 Td {' '.join(shown)} ET"


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        (
            runs("The basin holds 10", ("6", 4), " litres and took 4,250", ("3", 4), " boats last year."),
            "The basin holds 10^6 litres and took 4,250^3 boats last year.",
        ),
        (
            draw("83,190,556", y=700) + draw("2", 122.1, 703.5, size=6) + draw("people", 128.5, 700),
            "83,190,556^2 people",
        ),
        (runs("Flow in m", ("3", 4), "/s of H", ("2", -2), "O"), "Flow in m^3/s of H_2O"),
        (runs("It has 2", ("n + 1", 4), " nodes and 10", ("-3", 4), " bar"), "It has 2^(n + 1) nodes and 10^-3 bar"),
        (runs(("1", 4), "Except lifeboats."), "^1Except lifeboats."),
        (runs("On the 4", ("th", 4), " in ", ("SMALL CAPS", 0)), "On the 4th in SMALL CAPS"),
    ],
    ids=["text rise", "placed apart", "inside a word", "several characters", "a footnote", "not a script"],
)
def test_raised_and_lowered_text_is_marked(drawing, expected):
    assert page_text(drawing) == expected


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("[(The caf) -111 <b4> 444 (e) ( is run by M) -111 <a8> 444 (u) (ller.)] TJ", "The café is run by Müller."),
        ("[(gar) (c) 416 <b8> -83 (on and Espan) 444 <98> -111 (a)] TJ", "garçon and España"),
        ("(An ) Tj 2.5 Ts [-167 <b4>] TJ 0 Ts [500 (Ecole)] TJ", "An École"),
        ("(Type `a` or x^y in ~me) Tj", "Type `a` or x^y in ~me"),
    ],
    ids=["accent first", "letter first", "raised over a capital", "beside a letter"],
)
def test_an_accent_drawn_over_a_letter_joins_it(shown, expected):
    assert page_text(f"BT /F1 10 Tf 72 700 Td {shown} ET") == expected


def printed(*glyphs):
    """Codes for these glyphs, which are given from left to right, and the font's map back to their text."""
    codes = dict(zip(dict.fromkeys(glyphs), "abcdeghknopqsuvxyzABCDEFGHJKLMNOPQRSTUVXYZ", strict=False)) | {" ": " "}
    return "".join(map(codes.get, glyphs)), {code: text for text, code in codes.items()}


ARABIC = ["ا", "لأ", *"سعار ", "لا", *" تشمل ا", "لإ", *"قامة"]


@pytest.mark.parametrize(
    ("glyphs", "expected"),
    [
        (ARABIC[::-1], "الأسعار لا تشمل الإقامة"),
        (["م", "\ufefc", "س"], "سلام"),
        ([*"ةنس ", "في"], "في سنة"),
        ([*".Grey Heron רובע 12.5 (סמ ללוכ) ריחמה"], "המחיר (כולל מס) 12.5 עבור Grey Heron."),
        ([*"The words םלוע םולש (peace) greet."], "The words שלום עולם (peace) greet."),
        (["َب", "ت", "ك"], "كتبَ"),
    ],
    ids=["lam-alef", "presentation form", "another ligature", "numbers and Latin", "inside English", "a vowel mark"],
)
def test_right_to_left_text_is_in_reading_order(glyphs, expected):
    codes, mapping = printed(*glyphs)
    assert page_text(draw(codes, font=MAPPED), glyphs=mapping) == expected


def test_a_right_to_left_table_begins_with_its_rightmost_column():
    rows = [["נמל", "עומק", "מחיר"], ["חיפה", "14", "20"], ["אילת", "12", "35"]]
    mapping = dict(zip("abcdeghknopqsuv", sorted(set("נמלעומקמחירחיפהאילת")), strict=False))
    codes = str.maketrans({letter: code for code, letter in mapping.items()})
    drawn = [[cell if cell.isdigit() else cell[::-1].translate(codes) for cell in reversed(row)] for row in rows]
    assert page_text(cells(drawn, font=MAPPED), glyphs=mapping) == markdown(rows)


def test_ligatures_and_characters_outside_the_basic_plane():
    assert page_text(draw("ash b c", font=MAPPED), glyphs={"a": "ﬁ", "b": "🐟"}) == "fish 🐟 c"


@pytest.mark.parametrize(
    ("codes", "glyphs", "expected"),
    [("10 aL", {"a": "𝜇𝜇"}, "10 μL"), ("abb = c", {"a": "𝑎𝑎", "b": "𝑥𝑥", "c": "𝔼"}, "axx = 𝔼")],
)
def test_an_equation_editors_letters_are_plain_and_not_doubled(codes, glyphs, expected):
    assert page_text(draw(codes, font=MAPPED), glyphs=glyphs) == expected


def test_a_journals_maths_font():
    drawing = draw("fðxÞ ¼ a þ b", font=MAPPED)
    assert page_text(drawing, glyphs={"a": "a"}, font="AdvP4C4E74") == "f(x) = a + b"
    assert page_text(drawing, glyphs={"a": "a"}) == "fðxÞ ¼ a þ b"


def test_a_nameless_ligature_is_marked_and_warned_of():
    document = read(assemble([draw("An o\x01er to all", font=MAPPED)], glyphs={"\x01": None, "a": "a"}, font="Minion"))
    assert document.text.endswith("An o\ufffder to all")
    assert "do not say which characters" in document.warnings[0]


def test_text_that_overflows_its_cell_stays_apart_from_the_next():
    assert "Broughty" in page_text(draw("Broughty", 72, 700) + draw("1200", 100, 700)).split()


def test_an_underscore_drawn_as_a_rule_is_restored():
    drawing = draw("a size", y=700) + "98.6 700 3.6 0.4 re f " + draw("t value", 102.6, 700)
    assert page_text(drawing) == "a size_t value"


def test_a_table_of_contents_keeps_its_lines_with_short_leaders():
    dots = ". " * 30
    drawing = cells(
        [["1", f"Tides {dots}", "4"], ["2", f"Fees {dots}", "9"], ["3", f"Pilots {dots}", "12"]], (72, 95, 310)
    )
    assert page_text(drawing) == "1 Tides ...\t4\n2 Fees ...\t9\n3 Pilots ...\t12"


@pytest.mark.parametrize(
    ("ending", "opening", "producer", "expected"),
    [
        ("side-", "by-side", "pdfTeX", "side-by-side"),
        ("har-", "bour", "pdfTeX", "harbour"),
        ("long-", "term", "Microsoft® Word 2019", "long-term"),
        ("long-", "term", "Skia/PDF m120", "long-term"),
        ("north-", "ern", "LibreOffice 7.4", "northern"),
        ("https://quay.example/tides/", "ayr.html", "", "https://quay.example/tides/ayr.html"),
        ("https://quay.", "example/tides", "", "https://quay.example/tides"),
        ("https://quay.example/spring-", "tides", "", "https://quay.example/spring-tides"),
        ("https://quay.example/", "and", "", "https://quay.example/ and"),
    ],
)
def test_what_is_broken_at_the_end_of_a_line(ending, opening, producer, expected):
    drawing = draw(f"The river rises in the northern hills, see {ending}\n{opening} for more")
    assert page_text(drawing, info={"Producer": producer}).endswith(f"see {expected} for more")


def test_parts_of_a_right_to_left_line_that_are_drawn_out_of_turn():
    drawing = draw("ab", y=700, font=MAPPED) + draw("Fees", y=650) + draw("c", 83.2, 700, font=MAPPED)
    assert page_text(drawing, glyphs={"a": "ם", "b": "ל", "c": "ש"}) == "שלם\n\nFees"


def test_a_line_goes_on_after_an_asterisk_that_is_set_low():
    drawing = draw("FILE", y=700, font=FIXED) + draw("*", 96, 698, font=FIXED) + draw("f;", 120, 700, font=FIXED)
    assert page_text(drawing) == "FILE*   f;"


def test_a_space_between_syllables_that_touch_is_removed():
    # Each letter is 5.56 points wide, and the second starts where the first ends.
    drawing = draw("a ", y=700, font=MAPPED) + draw("b", 77.6, 700, font=MAPPED) + draw("d", 88, 700, font=MAPPED)
    assert page_text(drawing, glyphs={"a": "क", "b": "म", "d": "ल"}) == "कम ल"
