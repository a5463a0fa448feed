"""Making a snippet from a page of Markdown, and reading dates and durations."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.core.dates import displayed_date
from internet_search.engines.hits import duration_seconds
from internet_search.engines.snippets import html_snippet, markdown_snippet

MENU = "".join(f"* [Section {number}](/s/{number})\n" for number in range(80))
FILLER = "The office sells charts and postcards to every visitor. " * 20


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("## A **bold** and _light_ [link](https://a.example/x_(y)) ![logo](a.png)", "A bold and light link"),
        ("Use `a * b * c` or snake_case_name, 2 * 3 * 4", "Use a * b * c or snake_case_name, 2 * 3 * 4"),
        ("```python\n# not a heading\nrows[0](x)\n```", "# not a heading rows[0](x)"),
        ("```\nflat(depth)\n...\n`depth` is **optional**", "flat(depth) depth is optional"),
        ("```md\nThe **`flat()`** method", "The flat() method"),
        ("| Port | Height |\n|---|---|\n| Ayr | 3 m |", "Port | Height Ayr | 3 m"),
        (f"A &#{'9' * 5000}; number", "A number"),
        ("A <b>Vec<T></b> &amp; more<!-- hidden --> 1\\. done", "A Vec<T> & more 1. done"),
    ],
)
def test_markdown_becomes_plain_text(markdown, plain):
    assert markdown_snippet(markdown, "tea") == plain


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("how much does a mooring cost?", "Moorings cost twelve pounds a night for boats under ten metres."),
        ("泊位价格", "十米以下船只的泊位价格是每晚一百二十元。"),
    ],
)
def test_the_part_that_fits_the_query_is_chosen(query, answer):
    snippet = markdown_snippet(f"{MENU}* [Moorings](/m)\n\n{FILLER}\n\n{answer} {FILLER}", query)
    assert (snippet.startswith(answer), len(snippet) <= 500) == (True, True)


def test_without_a_match_the_first_prose_is_chosen_and_not_the_menu():
    assert markdown_snippet(f"{MENU}\n{FILLER}", "zebra").startswith("The office sells")


@given(st.lists(st.sampled_from([*"`*_[]()<>!#|\n\0 .", "```", "&#0;", "<!--", "tea", "x" * 300]), max_size=40))
def test_any_text_gives_one_line_within_the_limit(pieces):
    for make in (markdown_snippet, html_snippet):
        snippet = make("".join(pieces), "tea")
        assert (len(snippet) <= 500, "\n" in snippet) == (True, False)


@pytest.mark.parametrize(
    ("label", "date"),
    [
        ("2 weeks ago", "2026-02-18T00:00:00+00:00"),
        ("3 hours ago", "2026-03-04T06:15:00+00:00"),
        ("3天前 - ", "2026-03-01T00:00:00+00:00"),
        ("Sept. 9, 2025", "2025-09-09T00:00:00+00:00"),
        ("2026年2月30日", None),
        ("il y a 2 jours", None),
    ],
)
def test_dates_for_people(label, date):
    assert displayed_date(label, now=1_772_615_700) == date


def test_durations():
    assert list(map(duration_seconds, ["4:01:40", " 0:59", 754.0, "", "LIVE", None])) == [14500, 59, 754, *[None] * 3]
