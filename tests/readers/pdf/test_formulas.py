"""Formulas, and the other marks that change what a line says."""

import pytest

from tests.readers.pdf.reading import page_text, read
from tests.readers.pdfs import MAPPED, ROMAN, assemble, draw


def line(*parts):
    """Texts that follow one another, each as (text, size, rise) with an optional font."""
    shown = (f"/{font[0] if font else ROMAN} {size} Tf {rise} Ts ({text}) Tj" for text, size, rise, *font in parts)
    return f"BT 72 700 Td {' '.join(shown)} 0 Ts ET\n"


def rule(start, end, y):
    return f"0.4 w {start} {y} m {end} {y} l S\n"


def test_a_script_of_a_script_stays_inside_it():
    drawing = line(("Take x", 10, 0), ("n", 7, 4), ("2", 5, 2.5), ("+1", 7, 4), (" steps", 10, 0))
    assert page_text(drawing) == "Take x^(n_2+1) steps"


def test_scripts_are_marked_on_a_page_printed_sideways():
    drawing = line(("It holds 10", 11, 0), ("6", 7, 4), (" litres", 11, 0))
    assert page_text(f"q 0 1 -1 0 800 0 cm {drawing} Q", page_entries="/Rotate 90") == "It holds 10^6 litres"


def test_small_print_in_the_next_cell_is_not_a_script():
    assert page_text(draw("Total", y=700, size=20) + draw("per night", 200, 705, 9)) == "Total\tper night"


def test_the_lines_beside_a_large_initial_are_not_scripts():
    text = "he river rises in the northern hills and runs\nsouth through farmland until it meets the sea."
    assert page_text(draw("T", y=688, size=30) + draw(text, 91, 700)).split() == ("T" + text).split()


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        (
            draw("Add 1", y=700) + draw("1", 100, 704, 7) + draw("2", 100, 696.5, 7) + rule(100, 104, 702.5),
            "Add 1 1/2",
        ),
        (draw("y =", y=700) + draw("a + 1", 90, 707) + draw("b", 98.5, 693) + rule(90, 112.5, 702.5), "y = (a + 1)/b"),
    ],
    ids=["small", "displayed"],
)
def test_a_fraction_is_written_on_one_line(drawing, expected):
    assert page_text(drawing) == expected


def test_an_underlined_word_over_another_is_no_fraction():
    assert page_text(draw("1000\n2000", y=700) + rule(72, 94.2, 698)) == "1000\n2000"


def test_a_roots_bar_shows_how_far_it_reaches():
    drawing = line(("r", 10, 0, MAPPED), ("a + b, so", 10, 0)) + rule(75.3, 97.8, 709)
    assert page_text(drawing, glyphs={"r": "√"}) == "√(a + b), so"


@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        (rule(91.5, 123.2, 703), "Fee ~~was 40~~ now 30"),
        ("72 702.6 16.7 0.6 re f", "~~Fee~~ was 40 now 30"),
        (rule(91.5, 123.2, 698), "Fee was 40 now 30"),
        (rule(20, 400, 703), "Fee was 40 now 30"),
    ],
    ids=["a line", "a thin box", "an underline", "a chart's grid"],
)
def test_words_that_are_struck_out_are_marked(stroke, expected):
    assert page_text(draw("Fee was 40 now 30", y=700) + stroke) == expected


def test_a_struck_number_stays_apart_from_its_correction():
    assert page_text(draw("4025 pounds", y=700) + rule(72, 83.1, 703)) == "~~40~~ 25 pounds"


@pytest.mark.parametrize(("font", "expected"), [("AAAAAA+OpenSymbol", "50 μg, 2 kΩ, α"), ("Symbola", "50 mg, 2 kW, a")])
def test_greek_letters_that_are_named_as_latin_ones(font, expected):
    runs = [("50 ", 10, 0), ("m", 10, 0, MAPPED), ("g, 2 k", 10, 0), ("W", 10, 0, MAPPED), (", ", 10, 0)]
    assert page_text(line(*runs, ("a", 10, 0, MAPPED)), glyphs={code: code for code in "mWa"}, font=font) == expected


def test_an_underscore_that_is_drawn_at_the_start_of_a_name():
    assert page_text(draw("Call", y=700) + rule(93, 96, 700.2) + draw("exit", 96.3, 700)) == "Call _exit"


@pytest.mark.parametrize(
    ("font", "before", "code", "after", "expected"),
    [
        ("CMSY10", "x ", "6", "= y", "x ≠ y"),
        ("ABCDEF+CMSY7", "f", "0", " is", "f′ is"),
        ("CMMI10", "Let ", "`", " be", "Let ℓ be"),
        ("CMEX10", "L = ", "X", " a", "L = ∑ a"),
        ("", "the ", "\x0c", "rst", "the first"),
        ("", "an o", "\x1b", "er", "an offer"),
    ],
)
def test_tex_fonts_that_name_no_characters(font, before, code, after, expected):
    assert page_text(line((before + code + after, 10, 0, MAPPED)), glyphs={code: None}, font=font) == expected


@pytest.mark.parametrize(
    ("font", "private", "expected"),
    [
        ("ABCDEF+SymbolMT", "\uf06d", "μ"),
        ("ABCDEF+SymbolMT", "\uf0b3", "≥"),
        ("Wingdings-Regular", "\uf0fc", "✓"),
        ("Wingdings2", "\uf0fc", "\uf0fc"),
    ],
)
def test_signs_that_office_programs_write_as_private_characters(font, private, expected):
    assert page_text(draw("5 m 7", font=MAPPED), glyphs={"m": private}, font=font) == f"5 {expected} 7"


def test_a_tall_bracket_gives_a_warning_that_the_formula_is_rough():
    drawing = draw("a\nb", 72, 700, font=MAPPED) + draw("1 0\n0 1", 82, 700)
    (warning,) = read(assemble([drawing], glyphs={"a": "⎛", "b": "⎝"})).warnings
    assert "matrices" in warning


def test_a_font_with_unknown_characters_gives_a_warning():
    drawing = draw("The heading below cannot be read, though this line can.") + draw("abc" * 8, y=700, font=MAPPED)
    (warning,) = read(assemble([drawing], glyphs=dict.fromkeys("abc"), font="Ornate")).warnings
    assert "may be wrong or missing" in warning
    assert 'view="image" with #page=1' in warning


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("[(A) -200 (N) -200 (N) -200 (U) -200 (A) -200 (L) -650 (F) -200 (E) -200 (E)] TJ", "ANNUAL FEE"),
        ("[(i) -300 (f) -600 (n) -250 (o) -250 (t) -600 (done)] TJ", "if not done"),
        ("(Take a b c or d) Tj", "Take a b c or d"),
    ],
    ids=["a heading", "a listing", "real spaces"],
)
def test_letters_that_are_set_apart_form_words(shown, expected):
    assert page_text(f"BT /F1 10 Tf 72 700 Td {shown} ET") == expected
