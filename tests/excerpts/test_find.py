import re

import pytest
from hypothesis import given

from internet_search.core.document import Document
from internet_search.excerpts.find import find
from tests.excerpts.documents import FILLER, buried, document, documents, entries, sizes, sought


def find_in(page, needle, start_index=0, max_chars=2000):
    return find(page, needle, start_index=start_index, max_chars=max_chars)


@pytest.mark.parametrize(
    ("written", "needle"),
    [
        ("Rate Limit", "rATE   limit"),
        ("rate\n> limit", "rate limit"),
        ("rate\u00a0limit", "rate limit"),
        ("max\\_retries", "max_retries"),
        ("max_retries", "max\\_retries"),
        ("the **hard** `limit`", "the hard limit"),
        ("see [the manual](https://example.org/m) first", "the manual first"),
        ("f(a, b)", "f( a,b )"),
        ("a.*b", "a.*b"),
        ("Straße", "STRASSE"),
        ("İzmir", "izmir"),
        ("cafe\u0301", "café"),
        ("don’t", "don't"),
        ("ＡＰＩ 密钥", "api密钥"),
        ("كَتَبَ", "كتب"),
    ],
)
def test_text_is_found_as_it_reads(written, needle):
    excerpt = find_in(buried(f"Before {written} after."), needle)
    assert excerpt.matches == 1
    assert f"Before {written} after." in excerpt.text


@pytest.mark.parametrize(("written", "needle"), [("music at", "cat"), ("axxb", "a.*b"), ("1 2", "12"), ("x", "\u200b")])
def test_what_is_not_there_is_not_found(written, needle):
    excerpt = find_in(buried(written), needle)
    assert (excerpt.text, excerpt.matches, excerpt.truncated) == ("", 0, False)
    assert "not on the page" in excerpt.warnings[0]


def test_link_targets_count_only_for_an_address_or_when_nothing_else_matches():
    page = buried("[otter](https://example.org/otter) and [more](https://example.org/stoat)")
    assert [find_in(page, needle).matches for needle in ("otter", "example.org/", "stoat")] == [1, 2, 1]


def test_a_match_names_its_section():
    page = document(f"# Zoo\n\n{FILLER}## Mammals\n\n### Small\n\nAn otter.")
    assert (
        find_in(page, "otter").text
        == f"[Mammals > Small | start_index={page.text.index('### ')}]\n### Small\n\nAn otter."
    )


@pytest.mark.parametrize("max_chars", [100, 700, 50_000])
def test_continuing_shows_every_match_and_always_gives_the_total(max_chars):
    page = document("".join(f"{'ßİ words ' * (number % 7 * 20)}otter{number:02} " for number in range(40)))
    seen, start = set(), 0
    while start is not None:
        excerpt = find_in(page, "otter", start, max_chars)
        assert excerpt.matches == 40
        seen.update(re.findall(r"otter\d\d", excerpt.text))
        start = excerpt.next_start_index
    assert len(seen) == 40


def test_a_start_after_every_match_says_so():
    page = buried("otter")
    assert "lies before" in find_in(page, "otter", len(page.text) - 5).warnings[0]
    assert "past the end" in find_in(page, "otter", len(page.text)).warnings[0]


def test_a_partly_read_document_continues_at_its_end():
    assert find_in(document("stoat", resume_at=1), "otter").next_start_index == 5


def test_a_match_longer_than_the_reply_is_cut():
    needle = "otter " * 40
    assert 50 < len(find_in(buried(needle), needle, max_chars=100).text) <= 100


@given(documents, sought, sizes)
def test_matches_fit_and_their_positions_are_true(page, needle, max_chars):
    excerpt = find_in(page, needle, max_chars=max_chars)
    assert len(excerpt.text) <= max_chars
    assert bool(excerpt.text) == bool(excerpt.matches)
    assert excerpt.next_start_index != 0
    assert all(page.text.startswith(text, start) for start, text in entries(excerpt))


@pytest.mark.parametrize(
    ("unit", "needle"),
    [("0,", "0," * 249 + "1"), ("0" * 499 + " ", "0" * 500), ("[a](/b) ", "a " * 249 + "c"), ("*", "*" * 499 + "x")],
    ids=["zeros", "broken number", "links", "marks"],
)
def test_a_long_needle_that_nearly_matches_everywhere_is_found_once(unit, needle):
    """A search that compares the needle afresh at each position needs minutes for these."""
    page = Document(unit * (1_000_000 // len(unit)) + f"\n. {needle} .")
    assert find_in(page, needle).matches == 1


@pytest.mark.parametrize(("spaces", "matches"), [(200, 1), (201, 0)])
def test_words_far_apart_are_not_a_phrase(spaces, matches):
    assert find_in(buried(f"rate{' ' * spaces}limit"), "rate limit").matches == matches
