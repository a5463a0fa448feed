from itertools import count

import pytest

from internet_search.excerpts import watch
from internet_search.excerpts.passages import PassageFinder
from tests.excerpts.documents import FILLER, buried, document

QUESTION = "What does a night on the pontoon cost?"


def test_a_page_of_much_lower_promise_comes_after_a_weaker_match():
    old = document("# Pontoon cost per night\n\nA night on the pontoon costs 12 pounds.", title="Pontoon cost")
    pages = [old, buried("The fee for the pontoon is 31 pounds a night.")]
    for promises, first in [([-2, 0], 0), ([-20, 0], 1)]:
        assert PassageFinder().across(pages, QUESTION, promises=promises).ranking.pieces[0].document == first


@pytest.fixture
def clock(monkeypatch):
    """Each look at the CPU's clock finds it a hundredth of a second later."""
    ticks = count()
    monkeypatch.setattr(watch.time, "thread_time", lambda: next(ticks) / 100)
    return ticks


@pytest.mark.parametrize("copies", [100, 400])
def test_out_of_time_only_the_beginning_is_searched_and_nothing_is_called_missing(clock, copies):
    page = document(f"The pontoon costs 31 pounds.\n\n{FILLER * copies}It has QUIC.")
    excerpt = PassageFinder().best(page, "pontoon QUIC HTTP3", max_chars=200, seconds_left=lambda: 0)
    assert "31 pounds" in excerpt.text
    found = PassageFinder().across([page] * 3, "pontoon QUIC HTTP3", seconds_left=lambda: 0)
    assert found.ranking.pieces
    assert not any(found.doubts)
    for warnings in (excerpt.warnings, found.ranking.warnings):
        assert [warning.startswith("Time ran out, so only the beginning") for warning in warnings] == [True]
    assert next(clock) < 100


def test_out_of_time_a_little_text_is_still_searched_whole():
    assert PassageFinder().best(buried("The pontoon."), QUESTION, max_chars=200, seconds_left=lambda: 0).warnings == ()
