"""Tables whose columns or rows are not plain to see, and drawings that only look like tables."""

import pytest

from tests.readers.pdf.reading import cells, grid, markdown, page_text, read, rule, shade
from tests.readers.pdfs import BOLD, ROMAN, assemble, draw

PROSE = "The figures below were gathered by the harbour office over the whole of the season."


def tables(drawing):
    """The rows of each table, which must come without a warning."""
    document = read(assemble([drawing]))
    assert document.warnings == ()
    found = [part.split("\n") for part in document.text.split("\n\n") if part.startswith("|")]
    return [[[cell.strip() for cell in row.split("|")[1:-1]] for row in (first, *rest)] for first, _, *rest in found]


def flush_right(rows, rights, y, step=12, size=10):
    """Figures that end at these edges. A digit is 0.556 em wide, and a comma or a point half that."""
    return "".join(
        draw(cell, right - size * 0.278 * (2 * len(cell) - cell.count(",") - cell.count(".")), y - at * step, size)
        for at, row in enumerate(rows)
        for right, cell in zip(rights, row, strict=True)
    )


@pytest.mark.parametrize("is_ruled", [True, False], ids=["a grid", "only shading"])
def test_close_labels_under_a_shaded_heading_each_have_a_column(is_ruled):
    spans = ["2000-2004", "2004-2009", "2009-2014", "2014-2019", "2000-2019"]
    rows = [[name, *(f"{at + 3}.{column}%" for column in range(5))] for at, name in enumerate(("Ayr", "Oban", "Wick"))]
    xs = [200 + 51 * at for at in range(5)]
    drawing = shade(66, 595, 390, 32) + shade(66, 563, 390, 16) + draw("Port", 72, 616, font=BOLD)
    drawing += draw("Average Annual Growth", 268, 616, font=BOLD) + draw(" ".join(spans), 200, 600, font=BOLD)
    drawing += cells(rows, [72, *(x + 12 for x in xs)], y=584, step=16)
    if is_ruled:
        drawing += grid((66, 197, 456), (627, 547)) + rule(611, 197, 456) + rule(579, 66, 456) + rule(563, 66, 456)
        drawing += "".join(f"{x - 2} 595 m {x - 2} 547 l S\n" for x in xs[1:])
    assert tables(drawing) == [[["Port", *(f"Average Annual Growth {span}" for span in spans)], *rows]]


def test_two_tiers_of_headings_that_are_drawn_cell_by_cell():
    spans, xs = ["2000-2004", "2004-2009", "2009-2014"], (200, 251, 302)
    rows = [[name, "7.5%", "0.7%", "5.6%", f"1,27{at}"] for at, name in enumerate(("Ayr", "Oban", "Wick"))]
    drawing = draw("Port", 72, 608) + draw("Average Growth", 240, 617) + draw("Total\nin 2020\n(tonnes)", 380, 620)
    drawing += (
        draw(" ".join(spans), 200, 601) + rule(613, 198, 352) + cells(rows, (72, *(x + 12 for x in xs), 380), y=582)
    )
    headings = ["Port", *(f"Average Growth {span}" for span in spans), "Total in 2020 (tonnes)"]
    assert tables(drawing) == [[headings, *rows]]


def test_the_values_beside_a_charts_scale_are_no_table():
    drawing = cells([[str(tick)] for tick in range(50, -1, -10)], step=20)
    for at, (value, y) in enumerate(((41, 580), (33, 560), (42, 580), (28, 540), (34, 560))):
        drawing += draw(str(value), 120 + 50 * at, y) + draw(str(2019 + at), 114 + 50 * at, 486)
    assert tables(drawing) == []


@pytest.mark.parametrize(
    ("headings", "font", "xs", "count"),
    [
        (["Saccharometer", "DI Water", "Glucose Solution", "Yeast Suspension"], ROMAN, (72, 142, 184, 261), 3),
        (["Saccharometer", "DI Water", "Glucose Solution", "Yeast Suspension"], BOLD, (72, 147, 190, 274), 1),
        (["Home port", "Length overall", "Draught", "Crew"], BOLD, (72, 125, 196, 237), 4),
    ],
)
def test_headings_set_close_together_are_divided_where_the_columns_begin(headings, font, xs, count):
    rows = [[f"A{at}", f"{at + 8} ml", "6 ml", f"{at} ml"] for at in range(count)]
    drawing = draw(PROSE, y=630) + draw(" ".join(headings), y=600, font=font) + cells(rows, xs, y=586, step=14)
    assert tables(drawing) == [[headings, *rows]]


def test_two_close_headings_among_others_have_a_cell_each():
    rows = [["Ayr", "14", "8", "Timber"], ["Oban", "32", "11", "Fish"], ["Wick", "27", "6", "Stone"]]
    drawing = cells([["Port", "Free berths Depth", "Cargo"]], (72, 150, 300)) + cells(rows, (72, 150, 203, 300), y=588)
    assert tables(drawing) == [[["Port", "Free berths", "Depth", "Cargo"], *rows]]


@pytest.mark.parametrize("labels", [["Length", "Beam", "Draught"], [f"Trial {number}" for number in range(1, 13)]])
@pytest.mark.parametrize("corner", ["Measure", ""])
def test_a_worksheet_keeps_its_empty_cells(labels, corner):
    rows = [[corner, "Before", "After"], *([label, "", ""] for label in labels)]
    drawing = cells(rows, step=16) + grid((66, 194, 294, 390), range(611, 610 - 16 * len(rows), -16))
    assert tables(drawing) == [rows]


@pytest.mark.parametrize(
    "rows",
    [
        ["Skills", "Knots", "Reading charts and tide tables for the coast", "rowing", "First aid"],
        [
            "Stores",
            "Paint and varnish for the hull, and for the\nmast",
            "Rope, chain and shackles of all sizes",
            "Oars",
        ],
    ],
)
def test_a_grid_of_one_column_is_a_table(rows):
    tops = [611 - sum(16 + 12 * row.count("\n") for row in rows[:at]) for at in range(len(rows) + 1)]
    assert page_text(cells([[row] for row in rows], step=16) + grid((66, 270), tops)) == markdown([[r] for r in rows])


def test_text_is_not_joined_across_a_rule():
    rows = ["Reading charts and tide tables for the coast", "rowing and sculling in a harbour that is busy", "knots"]
    text = page_text(cells([[row] for row in rows], step=16) + rule(595, 66, 270) + rule(579, 66, 270))
    assert [line for line in text.split("\n") if line] == rows


@pytest.mark.parametrize(
    ("rows", "x"),
    [
        (
            [
                ["Potosi Pupfish", "Cyprinodon alvarezi"],
                ["La Palma Pupfish", "Cyprinodon longidorsalis"],
                ["Butterfly Splitfin", "Ameca splendens"],
                ["Golden Skiffia", "Skiffia francesae"],
            ],
            154,
        ),
        (
            [
                ["Herring gull", "Larus argentatus"],
                ["Shag", "Gulosus aristotelis"],
                ["Puffin", "Fratercula arctica"],
                ["Arctic skua", "Stercorarius parasiticus"],
            ],
            126,
        ),
    ],
)
def test_two_columns_with_a_narrow_gap(rows, x):
    assert tables(cells(rows, (72, x)))[0][-4:] == rows


@pytest.mark.parametrize("bands", [1, 3])
def test_rows_that_a_blank_line_divides_inside_one_band(bands):
    first = [["Source", "Meaning", "Example"]]
    band = ["Stationary:\nMajor\n\nArea", "\nTen tons a year\n\nLess than that", "\nRefineries\n\nDry cleaners"]
    rest = [[f"Mobile {at}", "Moves about", "Cars"] for at in range(bands)]
    drawing = cells([*first, band, *rest], step=16) + grid(
        (66, 194, 294, 390), (611, 595, *range(543, 542 - 16 * bands, -16))
    )
    own = [["Stationary: Major", "Ten tons a year", "Refineries"], ["Area", "Less than that", "Dry cleaners"]]
    assert tables(drawing) == [first + own + rest]


def test_paragraphs_of_one_cell_stay_in_its_row():
    rows = [
        ["Port", "Notes", "Fee"],
        ["Ayr", "Dredged.\n\nShut in gales.", "12"],
        ["Oban", "Open.", "9"],
        ["Wick", "", "7"],
    ]
    assert tables(cells(rows, step=16) + grid((66, 194, 294, 390), (611, 595, 555, 539, 523)))[0][1][1:] == [
        "Dredged. Shut in gales.",
        "12",
    ]


@pytest.mark.parametrize("sentence_x", [72, 205])
def test_a_statistical_table_with_a_sentence_across_its_top(sentence_x):
    headings = ["Year", "Ayr", "Oban", "Wick", "Leith"]
    figures = [[f"{(at + 1) * 937 * (column + 1) % 20011:,}" for column in range(4)] for at in range(25)]
    years = [str(1990 + at) for at in range(25)]
    drawing = rule(724) + cells([headings], (72, 182, 236, 298, 358), y=712) + rule(708)
    drawing += draw("Tonnes landed in each calendar year", sentence_x, 697)
    for at, (year, row) in enumerate(zip(years, figures, strict=True)):
        y = 684 - 12 * at - 6 * (at // 5)
        drawing += draw(year, y=y) + flush_right([row], (200, 260, 320, 380), y) + rule(y - 6) * (at % 5 == 4)
    (table,) = tables(drawing)
    assert table[0] == headings
    assert table[-25:] == [[year, *row] for year, row in zip(years, figures, strict=True)]
    assert "Tonnes landed in each calendar year" in table[1]


@pytest.mark.parametrize("figures_on_line", [0, 1])
def test_figures_that_nearly_touch_beside_labels_that_wrap(figures_on_line):
    labels = [
        "Fish landed by\nlocal boats",
        "Timber and\nsawn wood",
        "Stone, sand and\ngravel",
        "Fuel for the\nferries",
    ]
    rights, years = [165 + 23 * at for at in range(12)], [str(2010 + at) for at in range(12)]
    figures = [[f"{1000 + 731 * (at + 1) * (column + 2) % 8999:,}" for column in range(12)] for at in range(4)]
    drawing = draw("Cargo", y=612, size=8) + flush_right([years], rights, 612, size=8) + rule(608, 66, 420)
    for at, (label, row) in enumerate(zip(labels, figures, strict=True)):
        y = 598 - 26 * at
        drawing += draw(label, y=y, size=8) + flush_right([row], rights, y - 12 * figures_on_line, size=8)
    rows = [[label.replace("\n", " "), *row] for label, row in zip(labels, figures, strict=True)]
    assert tables(drawing) == [[["Cargo", *years], *rows]]


@pytest.mark.parametrize("bar", ["f", "B"], ids=["plain bars", "outlined bars"])
def test_a_bar_chart_is_no_table(bar):
    drawing = grid((100, 400), range(600, 399, -40))
    for at, value in enumerate((31, 33, 18, 19, 42)):
        x, top = 115 + 58 * at, 400 + 4 * value
        drawing += f"q 0.6 g {x} 400 36 {4 * value} re {bar} Q {x + 6} {top} 24 14 re S\n"
        drawing += draw(str(value), x + 12, top + 3) + draw(str(2019 + at), x + 6, 385)
    drawing += "".join(draw(str(10 * at), 82, 397 + 40 * at) for at in range(6))
    text = page_text(drawing)
    assert "|" not in text
    assert {"31", "33", "18", "19", "42"} <= set(text.split())


@pytest.mark.parametrize(("y", "titles_first"), [(650, True), (635, False)])
def test_titles_well_above_ruled_columns_are_their_headings(y, titles_first):
    titles = ["Pilots", "Tugs", "Cranes"]
    rows = [["Board at the buoy", "Two on call", "Up to 40 tonnes"], ["Any hour", "By day only", "Book ahead"]]
    parts = [cells([titles], (90, 220, 320), y=y, font=BOLD), cells(rows, step=16)]
    drawing = "".join(parts if titles_first else parts[::-1]) + grid((66, 194, 294, 390), (611, 595, 579))
    assert page_text(drawing) == markdown([titles, *rows])


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_title_over_a_wide_table_stands_once_above_it(is_ruled):
    title, xs = "Boats registered in each of the years since the harbour opened", range(100, 600, 20)
    rows = [
        ["State", *(f"Y{at}" for at in range(24))],
        *([name, *map(str, range(at, at + 24))] for at, name in enumerate(("Ohio", "Texas", "Utah"))),
    ]
    drawing = draw(title, 200, 616, 6) + "".join(
        draw(cell, x, 600 - 16 * at, 6) for at, row in enumerate(rows) for x, cell in zip((72, *xs), row, strict=False)
    )
    if is_ruled:
        drawing += grid((66, 98, 578), (627, 611)) + grid((66, *(x - 2 for x in xs)), range(611, 546, -16))
    else:
        drawing += rule(611, 98, 578) + rule(595, 66, 578)
    assert page_text(drawing) == f"{title}\n\n{markdown(rows)}"
