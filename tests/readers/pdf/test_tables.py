import random
import re
from itertools import pairwise

import pytest

from internet_search.readers.pdf import layout
from tests.readers.pdf.reading import cells, grid, markdown, page_text, read, rule
from tests.readers.pdfs import BOLD, FIXED, assemble, draw

FEES = [["Port", "Depth", "Fee"], ["Ayr", "", "12"], ["Oban", "9", ""]]
PORTS = [["Port", "Opened", "Berths"], ["Ayr", "1772", "14"], ["Oban", "1811", "32"], ["Wick", "1803", "27"]]
PROSE = "The river rises in the northern hills and runs south through farmland until"


def boxes(xs, ys):
    """A grid in which each cell is a rectangle of its own."""
    spans = [list(pairwise(edges)) for edges in (xs, ys)]
    return "".join(f"{x} {y} {right - x} {low - y} re S\n" for x, right in spans[0] for y, low in spans[1])


def by_columns(rows, xs=(72, 200, 300)):
    return "".join(draw("\n".join(column), x, 600) for x, column in zip(xs, zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize("borders", [lambda *_: "", grid, boxes], ids=["no rules", "a grid", "boxes"])
def test_empty_cells_keep_the_others_under_their_headings(borders):
    assert page_text(cells(FEES, step=16) + borders((66, 194, 294, 390), (611, 595, 579, 563))) == markdown(FEES)


def test_values_stay_under_centred_headings_when_they_are_set_to_the_right():
    drawing = cells(FEES[:1], (72, 200, 300)) + cells([*FEES[1:], ["Wick", "7", "30"]], (72, 240, 335), y=588)
    assert page_text(drawing) == markdown([*FEES, ["Wick", "7", "30"]])


def test_rows_that_are_each_one_kerned_string():
    rows = [
        ["Port", "Depth", "Berths", "Town", "Main cargo"],
        ["Ayr", "8.5", "14", "Ayr", "Timber"],
        ["Oban", "11.5", "32", "Oban", "Fish, Passengers"],
        ["Wick", "6.0", "27", "Wick", "Stone"],
    ]
    shown = (" -3000 ".join(f"({cell})" for cell in row) for row in rows)
    drawing = "".join(f"BT /F1 10 Tf 72 {600 - 12 * at} Td [{row}] TJ ET\n" for at, row in enumerate(shown))
    lines = [line for line in page_text(drawing).split("\n") if not line.startswith("|---")]
    assert [re.split(r"\t| \| ", line.strip("| ")) for line in lines] == rows


def test_rows_whose_cells_are_spaced_by_moves_within_one_text_object():
    shown = "".join(f"({port}) Tj 60 0 Td ({year}) Tj 60 0 Td ({count}) Tj -120 -12 Td " for port, year, count in PORTS)
    assert page_text(f"BT /F1 1 Tf 10 0 0 10 72 600 Tm ET BT /F1 10 Tf 72 600 Td {shown} ET") == markdown(PORTS)


LONG = PORTS[:1] + [[f"Quay {chr(90 - n * 7 % 26)}", str(1700 + n * 37 % 90), str(n)] for n in range(20)]


@pytest.mark.parametrize(
    ("rows", "drawing"),
    [
        (PORTS, by_columns(PORTS)),
        (LONG, by_columns(LONG)),
        (LONG, cells([row[1:] for row in LONG], (200, 300)) + cells([row[:1] for row in LONG])),
    ],
    ids=["short", "long", "the first column last"],
)
def test_cells_on_one_baseline_form_a_row_in_whatever_order_they_are_drawn(rows, drawing):
    assert page_text(drawing) == markdown(rows)


WRAPPED = [
    ["Port", "Notes", "Fee", "Pilot"],
    ["Ayr", "Dries at low water on\nthe north side", "12", "No"],
    ["Port\nEllen", "Open", "9", "By day, except on\npublic holidays"],
    ["Oban", "Busy", "", "Yes"],
]


@pytest.mark.parametrize(
    "rules",
    [
        "",
        rule(596, end=500),
        "".join(rule(y, end=500) for y in (596, 572, 548)),
        grid((66, 194, 296, 394, 500), (610, 597, 573, 549, 535)),
    ],
    ids=["none", "under the headings", "under each row", "a grid"],
)
def test_a_wrapped_cell_is_one_cell(rules):
    assert page_text(cells(WRAPPED) + rules) == markdown(WRAPPED)


def test_a_grid_that_only_sets_off_its_headings_still_has_rows():
    assert page_text(cells(PORTS) + grid((66, 194, 294, 390), (610, 597, 558))) == markdown(PORTS)


def test_spanning_cells_are_repeated_and_a_title_stands_before_the_table():
    drawing = draw("Fees by season", y=616) + cells(
        [["Port", "Fee"], ["", "Summer", "Winter"], ["Ayr", "12", "8"], ["", "15", "9"]], step=16
    )
    drawing += grid((66, 390), (627, 611, 579, 547)) + rule(595, 194) + rule(563, 194)
    drawing += "194 611 m 194 547 l 294 595 m 294 547 l S"
    table = markdown([["Port", "Fee Summer", "Fee Winter"], ["Ayr", "12", "8"], ["Ayr", "15", "9"]])
    assert page_text(drawing) == f"Fees by season\n\n{table}"


def test_a_short_rule_shows_which_columns_a_heading_stands_over():
    body = [["Port", "Day", "Week", "Day", "Week"], ["Ayr", "1", "5", "2", "9"], ["Oban", "3", "7", "4", "8"]]
    drawing = cells([["Summer", "Winter"]], (200, 300), y=614) + rule(610, 198, 280) + rule(610, 298, 380)
    headings = ["Port", "Summer Day", "Summer Week", "Winter Day", "Winter Week"]
    assert page_text(drawing + cells(body, (72, 200, 250, 300, 350))) == markdown([headings, *body[1:]])


def test_a_first_row_of_values_is_not_made_the_headings():
    assert page_text(cells(PORTS[1:])) == markdown([["", "", ""], *PORTS[1:]])


def test_two_columns_are_a_table_only_under_headings():
    pairs = [["Ayr", "Timber"], ["Oban", "Fish | ice"], ["Wick", "Stone"]]
    assert page_text(cells(pairs)) == "Ayr\tTimber\nOban\tFish | ice\nWick\tStone"
    headed = page_text(cells([["Port", "Cargo"]], y=612, font=BOLD) + cells(pairs))
    assert headed == markdown([["Port", "Cargo"], pairs[0], ["Oban", r"Fish \| ice"], pairs[2]])


def test_the_text_around_a_table_stays_outside_it():
    drawing = draw(PROSE, y=614) + cells(PORTS) + draw(PROSE, y=550)
    assert page_text(drawing) == f"{PROSE}\n\n{markdown(PORTS)}\n\n{PROSE}"


def test_a_table_on_a_page_printed_sideways():
    drawing = cells(FEES, step=16) + grid((66, 194, 294, 390), (611, 595, 579, 563))
    assert page_text(f"q 0 1 -1 0 700 0 cm {drawing} Q") == markdown(FEES)


def test_plain_text_has_tabs_for_every_cell():
    assert read(assemble([cells(FEES)]), format="text").text.endswith("Port\tDepth\tFee\nAyr\t\t12\nOban\t9")


def test_a_table_that_runs_over_pages_has_its_headings_on_each():
    text = read(assemble([cells(LONG[:5]), cells(LONG[5:9]), cells(LONG[9:13])])).text
    tables = [markdown(LONG[:1] + LONG[start : start + 4]) for start in (1, 5, 9)]
    assert text == "\n\n".join(f"[Page {number}]\n\n{table}" for number, table in enumerate(tables, 1))


@pytest.mark.parametrize(
    ("pages", "last_row"),
    [
        (
            [cells(PORTS) + cells([["Leith", "Closed for the whole of the season"]], y=552)],
            "Leith\tClosed for the whole of the season",
        ),
        ([cells(PORTS), cells([["Leith", "", "5"]])], "Leith\t5"),
    ],
    ids=["a cell lies across columns", "one row runs over the page"],
)
def test_unclear_columns_give_lines_and_a_warning(pages, last_row):
    document = read(assemble(pages))
    assert document.text.endswith(f"\n{last_row}")
    (warning,) = document.warnings
    assert f'view="image" with #page={len(pages)}' in warning


def index_entries(letters):
    return "\n".join(f"{letter}arbour, {number}" for number, letter in enumerate(letters, 3))


@pytest.mark.parametrize(
    "drawing",
    [
        cells([["depth", "= 4", "# metres"], ["fee", "= 12", "# pounds"], ["berths", "= 9", "# open"]], font=FIXED),
        cells([["1.", "Dredge the channel"], ["2.", "Paint the light"], ["3.", "Mend the quay"]], (72, 95)),
        cells([["a + b", "= c", "(1)"], ["c + d", "= e", "(2)"], ["e + f", "= g", "(3)"]]),
        cells([["Name:", "Grey Heron"], ["Length:", "11.4 m"], ["Port:", "Ayr"]]),
        draw(index_entries("abcdefghijklm")) + draw(index_entries("nopqrstuvwxyz"), 320),
        draw("\n".join("ABCDEFGHIJKLM")) + draw("\n".join("NOPQRSTUVWXYZ"), 320),
        "BT /F1 10 Tf 8 Tw 72 600 Td 12 TL " + f"({PROSE}) ' " * 4 + "ET",
        grid(range(100, 400, 50), range(700, 400, -50)) + draw("Peak", 210, 610) + draw("Low", 310, 510),
        grid((66, 500), (620, 560)) + draw(f"{PROSE}\n{PROSE}", y=600),
    ],
    ids=["code", "a list", "equations", "labels", "an index", "a sorted list", "justified", "a chart", "a frame"],
)
def test_other_text_that_lines_up_is_no_table(drawing):
    document = read(assemble([drawing]))
    assert "|" not in document.text
    assert not document.warnings


@pytest.mark.parametrize("seed", range(60))
def test_no_word_is_lost_wherever_words_and_rules_are_scattered(seed):
    chance = random.Random(seed)
    xs, ys = range(70, 500, chance.randint(45, 120)), range(700, 500, -chance.randint(11, 25))
    places = [(x + chance.choice((0, 0, 0, 9)), y) for y in ys for x in xs if chance.random() < 0.8]
    if seed % 2:
        chance.shuffle(places)
    words = [f"w{number}x" for number in range(len(places))]
    drawing = "".join(draw(word, *place) for word, place in zip(words, places, strict=True))
    for _ in range(chance.randint(0, 3)):
        columns, rows = sorted(chance.sample(xs, 3)), sorted(chance.sample(ys, 4), reverse=True)
        drawing += grid([x - 3 for x in columns], [y - 3 for y in rows])
    assert set(re.findall(r"w\d+x", page_text(drawing))) == set(words)


def test_the_grid_of_a_page_that_is_placed_as_a_form():
    pairs = [["Ayr", "Timber and\nstone"], ["Oban", "Fish"]]
    form = cells(pairs, step=16) + grid((66, 194, 390), (611, 583, 567))
    assert page_text("q 0.8 0 0 0.8 40 20 cm /Form Do Q", form=form) == markdown([["", ""], *pairs])


def test_a_currency_sign_joins_its_amount():
    rows = [
        ["Dues", "$", "12,400", "$", "11,950"],
        ["Pilots", "", "13,100", "", "10,200"],
        ["Net", "$", "25,500", "$", "22,150"],
    ]
    drawing = cells([["2025", "2024"]], (232, 332), y=612, font=BOLD) + cells(rows, (72, 200, 240, 300, 340))
    expected = [["Dues", "$12,400", "$11,950"], ["Pilots", "13,100", "10,200"], ["Net", "$25,500", "$22,150"]]
    assert page_text(drawing) == markdown([["", "2025", "2024"], *expected])


@pytest.mark.parametrize("between", [draw("Fees:", y=552), ""], ids=["a line between", "a gap between"])
def test_two_tables_close_together_keep_their_own_columns(between):
    fees = [["Harbour and its owner", "Depth", "Fee"], ["Ayr", "", "12"], ["Oban", "9", ""], ["Wick", "7", "30"]]
    xs, y = (72, 215, 312), 540 if between else 545
    text = page_text(cells(PORTS) + between + cells(fees[:1], xs, y, font=BOLD) + cells(fees[1:], xs, y - 12))
    assert text.startswith(markdown(PORTS))
    assert text.endswith(f"\n\n{markdown(fees)}")


def test_a_caption_is_not_the_last_row():
    text = page_text(cells([*PORTS, ["Table 1", "The ports."]]))
    assert text == f"{markdown(PORTS)}\n\nTable 1\tThe ports."


def test_gaps_that_line_up_in_a_justified_cell_are_no_column():
    drawing = cells([["Port", "Notes", "Fee"]], (72, 150, 300), font=BOLD)
    drawing += draw("Ayr", y=584) + draw("Dries at", 150, 584) + draw("low water", 205, 584)
    drawing += draw("and is", 150, 572) + draw("then closed", 205, 572) + draw("12", 300, 584)
    drawing += cells([["Oban", "Busy", "9"], ["Wick", "Open", "7"]], (72, 150, 300), y=556, step=16)
    rows = [["Ayr", "Dries at low water and is then closed", "12"], ["Oban", "Busy", "9"], ["Wick", "Open", "7"]]
    assert page_text(drawing) == markdown([["Port", "Notes", "Fee"], *rows])


@pytest.mark.parametrize(
    ("pages", "number"),
    [
        ([cells(PORTS), draw("by day only", 200) + cells([["Leith", "", "5"]], y=740)], 2),
        ([cells([["Leith", "", "5"]], y=100), cells(PORTS[1:])], 1),
    ],
    ids=["after the rest of a cell", "before the page ends"],
)
def test_a_row_that_a_page_break_cuts_off_gives_a_warning(pages, number):
    (warning,) = read(assemble(pages)).warnings
    assert f"#page={number} " in warning


@pytest.mark.parametrize("rest", [["", "and ice", ""], ["Oban", "and ice", "3"]])
def test_a_row_that_a_page_break_divides_gives_a_warning(rest):
    rows = [["Port", "Cargo", "Fee"], ["Ayr", "Timber", "12"], ["Oban", "Fish", "9"]]
    borders = grid((66, 194, 294, 390), (611, 595, 579, 563))
    (warning,) = read(assemble([cells(part, step=16) + borders for part in (rows, [rest, *rows[1:]])])).warnings
    assert "rest of a row" in warning


def test_a_page_too_crowded_for_tables_gives_a_warning(monkeypatch):
    monkeypatch.setattr(layout, "_MAX_LINES_WITH_TABLES", 3)
    assert "too many lines" in read(assemble([cells(PORTS)])).warnings[0]


def test_a_first_row_of_numbers_does_not_merge_two_columns():
    rows = [["Ayr", "6,768", "", "Open"], ["Oban", "", "25", "Open"], ["Wick", "", "31", "Shut"]]
    assert page_text(cells(rows)) == markdown([[""] * 4, *rows])
