"""Health, rate limits and fusion, with the clock passed in."""

from hypothesis import given
from hypothesis import strategies as st

from internet_search.engines.hits import Hit
from internet_search.errors import ChallengeError, NetworkError, RateLimitedError
from internet_search.search.fusion import fuse
from internet_search.search.health import Health
from internet_search.search.rate_limit import Rate, RateState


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


def test_a_block_suspends_an_engine_and_other_trouble_demotes_it():
    blocked = Health().after_failure(ChallengeError("x"), 0, 1)
    slow = Health().after_failure(NetworkError("x"), 0, 1)
    assert (blocked.is_suspended(100), blocked.needs_probe(100)) == (True, False)
    assert (slow.is_suspended(20), slow.failures, slow.unreachable) == (False, 1, True)
    assert blocked.needs_probe(121)
    assert blocked.while_probed(121, 15).is_suspended(130)


def test_requests_that_left_before_a_failure_neither_add_to_it_nor_clear_it():
    blocked = Health().after_failure(ChallengeError("x"), asked_at=10, now=11)
    assert blocked.after_failure(ChallengeError("x"), asked_at=10.5, now=12) == blocked
    assert blocked.after_failure(NetworkError("x"), asked_at=10.5, now=12) == blocked
    assert blocked.after_success(asked_at=10.5) == blocked
    assert blocked.after_success(asked_at=200) == Health(answered_at=200)


@given(st.lists(st.floats(0, 5), min_size=2, max_size=30), st.floats(0.1, 50))
def test_slots_are_never_closer_than_the_rate_allows(gaps, per_second):
    rate, state, now, last = Rate(per_second), RateState(), 1000.0, 0.0
    for gap in gaps:
        now += gap
        slot = state.next_slot(rate, now)
        assert slot - last >= 1 / per_second
        assert slot == now or slot - last < 1.2 / per_second
        state, last = state.after_request(rate, slot), slot


@given(st.lists(st.floats(0, 10), min_size=11, max_size=40))
def test_a_limit_by_the_minute_allows_a_burst_and_no_more(gaps):
    rate, state, now, slots = Rate(0, per_minute=10), RateState(), 1000.0, []
    for number, gap in enumerate(gaps):
        now += gap
        slots.append(state.next_slot(rate, now))
        assert slots[-1] == now if number < 10 else slots[-1] - slots[-11] >= 60
        state = state.after_request(rate, slots[-1])


def test_a_pause_applies_even_without_a_rate():
    assert RateState(sent_at=[100]).next_slot(Rate(0), 100) == 100
    assert RateState(paused_until=107).next_slot(Rate(0), 100) == 107


def test_agreement_outranks_a_first_place_unless_it_comes_from_one_index():
    a, b, c = (Hit(name, f"https://{name}.example/") for name in "abc")
    assert fuse([("one", [a, c]), ("two", [b, c])], "text") == [c, a, b]
    assert fuse([("one", [a, c]), ("one", [b, c])], "text") == [a, b, c]
