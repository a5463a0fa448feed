"""What depends on the pages around a page: running headers and footers, and words broken between pages."""

import random

import pytest

from tests.readers.pdf.reading import cells, read
from tests.readers.pdfs import BOLD, assemble, draw

TOPICS = ["Tides", "Fees", "Pilots", "Berths", "Lights", "Cranes"]


def body(topic):
    return draw(f"{topic} come first.\n{topic} come second.\n{topic} come last.", y=700)


def without_marks(text):
    return [page.partition("\n\n")[2].strip() for page in text.split("[Page ")[1:]]


@pytest.mark.parametrize(
    "margins",
    [
        lambda n: draw("Harbour handbook") + draw(f"Page {n} of 6", y=40),
        lambda n: draw(TOPICS[n - 1]) + draw(str(n + 210), 500),
        lambda n: draw("Harbour handbook" if n % 2 else "Ayr Harbour Trust") + draw(f"- {n} -", 300, 40),
        lambda n: draw(["i", "ii", "iii", "iv", "v", "vi"][n - 1], 300, 40),
        lambda n: draw("Ayr Harbour Trust\nDraft of 2 May", y=52),
        lambda n: draw(str(n), 300, 40) if n == 3 else draw("Handbook") + draw(str(n), 500),
    ],
    ids=["page n of m", "a changing title", "facing pages", "roman", "two lines", "a chapter's first page"],
)
def test_running_headers_and_footers_are_only_in_the_full_view(margins):
    pdf = assemble([margins(number) + body(topic) for number, topic in enumerate(TOPICS, 1)])
    main, full = read(pdf), read(pdf, view="full")
    assert main.text == read(assemble(map(body, TOPICS))).text
    assert (main.omits_text, full.omits_text) == (True, False)
    for short, whole in zip(without_marks(main.text), without_marks(full.text), strict=True):
        assert short in whole
        assert short != whole
    assert read(pdf, view="raw") == full


@pytest.mark.parametrize(
    "edge",
    [
        lambda n: draw(f"Invoice {1040 + n}"),
        lambda n: draw(f"Step {n}", font=BOLD),
        lambda n: draw("Results", size=20),
        lambda n: draw(f"Total {n * 17}", y=40),
        lambda n: draw("Example" if n in (3, 4) else TOPICS[-n]),
        lambda n: cells([["Port", "Depth", "Fee"], [TOPICS[-n], str(n * 3), str(n * 7)]], y=760, step=20),
    ],
    ids=["a serial number", "a numbered heading", "a slide's title", "a sum", "twice by chance", "a table's headings"],
)
def test_content_at_the_edge_of_a_page_stays(edge):
    pdf = assemble([edge(number) + body(topic) for number, topic in enumerate(TOPICS, 1)])
    assert read(pdf) == read(pdf, view="full")


def test_the_only_line_of_a_page_stays():
    assert without_marks(read(assemble([draw("Left blank")] * 4)).text) == ["Left blank"] * 4


@pytest.mark.parametrize(
    ("ending", "opening", "expected"),
    [
        ("an inter-", "national treaty.", ["an international", "treaty."]),
        ("well-known and well-", "known.", ["well-known and well-known.", ""]),
        ("the list -", "first item", ["the list -", "first item"]),
    ],
)
def test_a_word_broken_across_pages_is_whole_on_the_first(ending, opening, expected):
    pages = [draw(f"Title\n\n\n{ending}", y=700), draw(f"{opening}\n\n\nEnd", y=500)]
    text = read(assemble([page + draw(str(number), 300, 40) for number, page in enumerate(pages, 1)])).text
    first, second = without_marks(text)
    assert [first.removeprefix("Title").strip(), second.removesuffix("End").strip()] == expected


def test_a_footnote_does_not_hide_a_broken_word():
    first = draw("Ships must\nwait at the break-", y=700) + draw("See the chart.", y=100, size=8)
    assert without_marks(read(assemble([first, draw("water until dawn.")])).text) == [
        "Ships must\nwait at the breakwater\n\nSee the chart.",
        "until dawn.",
    ]


def random_page(chance, number):
    rows = [[chance.choice(TOPICS), str(chance.randint(1, 99)), str(chance.randint(1, 99))] for _ in range(4)]
    content = chance.choice(
        [
            "",
            draw("water is near.\nWait at the break-", y=700),
            cells([["Port", "Depth", "Fee"], *rows]),
            cells(rows),
            cells(rows[:1]),
            body(chance.choice(TOPICS)),
        ]
    )
    return draw("Handbook") * (chance.random() < 0.7) + content + draw(str(number), 300, 40) * (chance.random() < 0.8)


@pytest.mark.parametrize("seed", range(24))
def test_the_text_does_not_depend_on_how_the_reading_was_divided(seed):
    chance = random.Random(seed)
    pdf = assemble([random_page(chance, number) for number in range(1, 13)])
    options = {"view": chance.choice(["main", "full"]), "format": chance.choice(["markdown", "markdown", "text"])}
    whole, part = read(pdf, **options), None
    while part is None or part.resume_at:
        part = read(pdf, earlier=part, out_of_time=lambda: chance.random() < 0.6, **options)
        assert whole.text.startswith(part.text)
    assert part == whole
