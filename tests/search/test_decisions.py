"""Health, pacing and fusion, with the clock passed in."""

from hypothesis import given
from hypothesis import strategies as st

from internet_search.engines.hits import Hit
from internet_search.errors import ChallengeError, NetworkError, RateLimitedError
from internet_search.search.fusion import fuse
from internet_search.search.health import Health
from internet_search.search.pacing import Pace


def pauses(error, count):
    health, now, found = Health(), 0.0, []
    for _ in range(count):
        health = health.after_failure(error, asked_at=now, now=now)
        found.append(health.until - now)
        now = health.until
    return found


def test_pauses_double_up_to_a_limit():
    assert pauses(ChallengeError("x"), 7) == [120, 240, 480, 960, 1920, 3600, 3600]
    assert pauses(RateLimitedError("x"), 3) == [30, 60, 120]
    assert pauses(RateLimitedError("x", retry_after=5000), 2) == [5000, 5000]
    assert pauses(NetworkError("x"), 7) == [30, 60, 120, 240, 480, 600, 600]


def test_a_block_rests_an_engine_and_other_trouble_demotes_it():
    blocked = Health().after_failure(ChallengeError("x"), 0, 1)
    slow = Health().after_failure(NetworkError("x"), 0, 1)
    assert (blocked.is_resting(100), blocked.is_demoted(100), blocked.needs_probe(100)) == (True, False, False)
    assert (slow.is_resting(20), slow.is_demoted(20)) == (False, True)
    assert blocked.needs_probe(121)
    assert blocked.while_probed(121, 15).is_resting(130)


def test_requests_that_left_before_a_failure_neither_add_to_it_nor_clear_it():
    blocked = Health().after_failure(ChallengeError("x"), asked_at=10, now=11)
    assert blocked.after_failure(ChallengeError("x"), asked_at=10.5, now=12) == blocked
    assert blocked.after_failure(NetworkError("x"), asked_at=10.5, now=12) == blocked
    assert blocked.after_success(asked_at=10.5) == blocked
    assert blocked.after_success(asked_at=200) == Health()


@given(st.lists(st.floats(0, 5), min_size=2, max_size=30), st.floats(0.1, 50))
def test_turns_are_never_closer_than_the_rate_allows(gaps, rate):
    pace, now = Pace(), 1000.0
    for gap in gaps:
        now += gap
        turn = now + pace.wait(rate, now)
        assert turn - pace.last_turn >= 1 / rate
        assert turn == now or turn - pace.last_turn < 1.2 / rate
        pace = pace.with_turn_at(turn)


def test_a_hold_applies_even_without_a_rate():
    assert (Pace(last_turn=100).wait(0, 100), Pace().held(107).held(103).wait(0, 100)) == (0, 7)


def test_agreement_outranks_a_first_place_unless_it_comes_from_one_index():
    a, b, c = (Hit(name, f"https://{name}.example/") for name in "abc")
    assert fuse([("one", [a, c]), ("two", [b, c])], "text") == [c, a, b]
    assert fuse([("one", [a, c]), ("one", [b, c])], "text") == [a, b, c]
