"""Moving from engine to engine, retrying, and what is said when nothing works."""

import time
from email.utils import formatdate

import pytest

from internet_search import ValidationError
from tests.search.ordering import asked_in_order, once
from tests.standins import markup
from tests.standins.web import HANG, RESET, Answer

DOWN = Answer(status=503)
NOTHING = markup.duckduckgo_html([])


def test_a_healthy_first_engine_means_one_request(engines, web):
    response = web.search("tea")
    assert (response.provider, response.engines_tried, response.warnings) == ("duckduckgo", ["duckduckgo"], [])
    assert len(engines.seen) == 1


@pytest.mark.parametrize("answer", [markup.DUCKDUCKGO_CHALLENGE, Answer(status=404), Answer("?"), RESET, DOWN])
def test_a_failure_is_named_and_the_next_engine_answers(answer, engines, web):
    engines.script("duckduckgo", answer)
    response = web.search("tea", engines="duckduckgo,bing")
    assert (response.provider, response.count, response.engines_tried) == ("bing", 5, ["duckduckgo", "bing"])
    assert response.warnings[0].startswith("duckduckgo: ")


def test_nothing_found_moves_on_and_stands_if_nobody_does_better(engines, web):
    engines.script("duckduckgo", NOTHING)
    assert web.search("tea", engines="duckduckgo,bing").provider == "bing"
    engines.script("bing", markup.BING_CHALLENGE)
    response = web.search("coffee", engines="duckduckgo,bing")
    assert (response.error, response.count) == (None, 0)
    assert not web.search("coffee", engines="duckduckgo,bing").cached


def test_one_shared_cause_is_reported_as_itself_and_mixed_causes_are_not(engines, web):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    engines.script("bing", markup.BING_CHALLENGE)
    engines.script("searxng", Answer("?"))
    blocked = web.search("tea", engines="duckduckgo,bing")
    assert (blocked.error_type, 60 < blocked.retry_after <= 120) == ("rate_limited", True)
    assert web.search("tea", engines="duckduckgo,searxng").error_type == "all_backends_failed"


@pytest.mark.parametrize("trouble", [DOWN, RESET])
def test_a_transient_failure_is_retried_with_growing_waits(trouble, engines, make_client):
    engines.script("bing", trouble, trouble, engines.normal)
    response = make_client(backoff_base=0.1).search("tea", engines="bing")
    first, second, third = (seen.at for seen in engines.seen)
    assert (response.count, response.warnings) == (5, [])
    assert second - first >= 0.1
    assert third - second >= 0.2


def test_retries_are_counted(engines, make_client):
    engines.script("bing", DOWN)
    assert make_client(max_retries=3).search("tea", engines="bing").error_type == "http_error"
    assert len(engines.seen) == 4


def test_retry_after_is_honoured(engines, web):
    engines.script("bing", Answer(status=429, headers={"Retry-After": "0.3"}), engines.normal)
    assert web.search("tea", engines="bing").count == 5
    assert engines.seen[1].at - engines.seen[0].at >= 0.3


@pytest.mark.parametrize("value", [lambda: "600", lambda: formatdate(time.time() + 600, usegmt=True)])
def test_a_wait_beyond_the_deadline_is_passed_to_the_caller(value, engines, web):
    engines.script("bing", Answer(status=429, headers={"Retry-After": value()}))
    response = web.search("tea", engines="bing")
    assert (response.error_type, len(engines.seen)) == ("rate_limited", 1)
    assert 500 < response.retry_after <= 600


def test_no_back_off_delays_an_engine_not_yet_tried(engines, make_client):
    engines.script("duckduckgo", DOWN)
    assert make_client(backoff_base=40).search("tea", engines="duckduckgo,bing").provider == "bing"
    assert asked_in_order(engines) == ["duckduckgo", "bing"]


def test_a_retry_still_wins_if_the_next_engine_fails(engines, web):
    engines.script("duckduckgo", DOWN, once(lambda: engines.asked("bing"), engines.normal))
    engines.script("bing", Answer("?"))
    assert web.search("tea", engines="duckduckgo,bing").provider == "duckduckgo"


def test_the_deadline_ends_a_search_and_its_request(engines, web):
    engines.script("bing", HANG)
    assert web.search("tea", engines="bing", timeout=0.3).error_type == "timeout"
    assert all(seen.hung_up.wait(30) for seen in engines.seen)


def test_first_pages_are_kept_when_a_later_one_fails(engines, web):
    engines.script("duckduckgo", engines.normal, markup.DUCKDUCKGO_CHALLENGE)
    response = web.search("tea", engines="duckduckgo", max_results=20)
    assert (response.count, response.error) == (10, None)
    assert "Only the first pages" in response.warnings[-1]


def test_an_offset_skips_engines_that_cannot_reach_it(web):
    assert web.search("tea", engines="tavily,brave", offset=150).results[0].title == "tea, part 151"
    with pytest.raises(ValidationError, match="offset must be at most 99"):
        web.search("tea", engines="tavily,bing", offset=150)


def test_engines_that_cannot_serve_are_named(make_client):
    with pytest.raises(ValidationError, match="brave needs BRAVE_API_KEY; tavily does not serve search_type images"):
        make_client(brave_api_key="").search("tea", engines="brave,tavily", search_type="images")


def test_wikipedia_is_the_last_resort_and_is_not_cached(engines, web):
    engines.script("duckduckgo", NOTHING, engines.normal)
    response = web.search("tea", engines="duckduckgo,wikipedia")
    assert (response.provider, response.count) == ("wikipedia", 5)
    assert "Wikipedia" in response.warnings[0]
    assert web.search("tea", engines="duckduckgo,wikipedia").provider == "duckduckgo"


def test_a_block_is_not_shown_as_empty_because_wikipedia_found_nothing(engines, web):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    engines.script("wikipedia", markup.wikipedia([]))
    assert web.search("tea", engines="duckduckgo,wikipedia").error_type == "rate_limited"


def test_a_stale_answer_comes_before_wikipedia_but_not_before_nothing_found(engines, make_client):
    web = make_client(cache_ttl=0.05, search_engines="duckduckgo,wikipedia", max_retries=0)
    fresh = web.search("tea")
    time.sleep(0.06)
    engines.script("duckduckgo", DOWN, NOTHING)
    stale = web.search("tea")
    assert (stale.results, stale.cached, stale.error) == (fresh.results, True, None)
    assert "stale answer from" in stale.warnings[0]
    assert [warning.partition(":")[0] for warning in stale.warnings[1:]] == ["duckduckgo"]
    assert web.search("tea").provider == "wikipedia"


def test_an_answer_older_than_a_day_is_not_used(engines, web, clock):
    web.search("tea", engines="bing")
    engines.script("bing", Answer("?"))
    clock.skip(5 * 3600)
    assert "5 hours ago" in web.search("tea", engines="bing").warnings[0]
    clock.skip(20 * 3600)
    assert web.search("tea", engines="bing").error_type == "parse_error"


def test_an_engine_that_repeats_itself_has_not_said_that_there_is_nothing_more(engines, web):
    engines.script("bing", markup.bing_web(engines.results("bing", "tea")))
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    short = web.search("tea", engines="bing", max_results=20)
    assert (short.count, short.warnings) == (
        10,
        ["bing began to repeat itself after 10 results, so there may be more."],
    )
    assert "bing: It repeated" in web.search("tea", engines="duckduckgo,bing", offset=10).error
