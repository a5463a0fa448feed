"""Hedging, shared health, pacing, shared flights and merging, through real sockets."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.standins import markup
from tests.standins.web import HANG, Answer, eventually


def at_once(call, values):
    with ThreadPoolExecutor(len(values)) as pool:
        return list(pool.map(call, values))


def slowly(engines, seconds):
    return lambda seen: replace(engines.normal(seen), delay=seconds)


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds):
        earlier = time.time
        monkeypatch.setattr(time, "time", lambda: earlier() + seconds)

    return skip


def test_a_silent_engine_is_overtaken_cancelled_and_then_not_waited_for(engines, make_client, skip_ahead):
    web = make_client(hedge_after=0.4, search_engines="duckduckgo,searxng")
    engines.script("duckduckgo", HANG, engines.normal)
    response = web.search("tea")
    assert (response.provider, response.engines_tried) == ("searxng", ["duckduckgo", "searxng"])
    assert "duckduckgo: It gave no answer" in response.warnings[0]
    assert engines.seen[0].hung_up.wait(5)
    assert web.search("coffee").engines_tried == ["searxng"]
    skip_ahead(31)
    assert web.search("cocoa").provider == "searxng"
    assert eventually(lambda: web.search(f"milk {time.time()}").provider == "duckduckgo")


def test_the_slow_engine_still_wins_if_the_other_fails(engines, make_client):
    engines.script("duckduckgo", slowly(engines, 0.4))
    engines.script("bing", markup.BING_CHALLENGE)
    assert make_client(hedge_after=0.05).search("tea", engines="duckduckgo,bing").provider == "duckduckgo"


def test_wikipedia_never_beats_an_engine_that_is_merely_slow(engines, make_client):
    web = make_client(hedge_after=0.05, search_engines="duckduckgo,wikipedia")
    engines.script("duckduckgo", slowly(engines, 0.5), HANG)
    assert web.search("tea").provider == "duckduckgo"
    assert web.search("coffee", timeout=2).provider == "wikipedia"


def test_a_blocked_engine_rests_for_every_client_and_longer_each_time(engines, make_client, skip_ahead):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    assert make_client().search("tea", engines="duckduckgo").retry_after == 120
    other = make_client(cache_ttl=0)
    resting = other.search("coffee", engines="duckduckgo")
    assert (resting.error_type, resting.engines_tried, len(engines.seen)) == ("rate_limited", [], 1)
    assert 100 < resting.retry_after <= 120
    assert "duckduckgo: Suspended" in other.search("coffee").warnings[0]
    skip_ahead(121)
    assert other.search("tea", engines="duckduckgo").retry_after == 240


def test_a_rested_engine_is_probed_by_one_request(engines, web, skip_ahead):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE, slowly(engines, 1))
    web.search("tea")
    skip_ahead(121)
    providers = [response.provider for response in at_once(web.search, ["a", "b", "c", "d"])]
    assert sorted(providers) == ["duckduckgo", "searxng", "searxng", "searxng"]
    engines.script("duckduckgo", engines.normal)
    assert web.search("e").provider == "duckduckgo"


def test_blocked_images_leave_text_searches_alone(engines, web):
    engines.script("duckduckgo", Answer(status=403), engines.normal)
    assert web.search("tea", engines="duckduckgo", search_type="images").error_type == "rate_limited"
    assert web.search("tea", engines="duckduckgo").count == 5


def test_a_burst_is_spread_over_time_across_clients(engines, make_client):
    clients = [make_client(brave_rate=10, search_engines="brave") for _ in range(2)]
    started = time.monotonic()
    responses = at_once(lambda number: clients[number % 2].search(f"tea {number}"), range(5))
    assert [response.count for response in responses] == [5] * 5
    assert all(seen.at - started >= 0.1 * turn for turn, seen in enumerate(engines.seen))


def test_five_at_once_succeed_where_brave_allows_one_a_second(engines, make_client):
    def limited(seen):
        headers = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Reset": "1, 183945"}
        if any(later.at - earlier.at < 1 for earlier, later in list(pairwise(engines.seen))[-1:]):
            return markup.brave_error(429, "RATE_LIMITED", headers)
        return replace(engines.normal(seen), headers=headers)

    engines.script("brave", limited)
    web = make_client(brave_rate="", search_engines="brave", hedge_after=1.5)
    assert [response.count for response in at_once(web.search, list("abcde"))] == [5] * 5


def test_braves_rate_is_learned_from_its_headers(engines, make_client):
    engines.script("brave", lambda seen: replace(engines.normal(seen), headers={"X-RateLimit-Limit": "50, 0"}))
    web = make_client(brave_rate="", search_engines="brave,bing", hedge_after=0.5)
    assert [web.search(query).provider for query in "abc"] == ["brave"] * 3


def test_a_long_wait_goes_to_the_next_engine_or_back_to_the_caller(engines, make_client):
    web = make_client(duckduckgo_rate=0.01, hedge_after=5)
    assert [web.search(query).provider for query in "ab"] == ["duckduckgo", "searxng"]
    refused = web.search("c", engines="duckduckgo")
    assert (refused.error_type, len(engines.asked("duckduckgo"))) == ("rate_limited", 1)
    assert refused.retry_after > 90


def test_searches_waiting_their_turn_do_not_ask_an_engine_that_has_just_blocked(engines, make_client):
    engines.script("duckduckgo", replace(markup.DUCKDUCKGO_CHALLENGE, delay=0.2))
    responses = at_once(make_client(duckduckgo_rate=1).search, ["a", "b"])
    assert ([response.provider for response in responses], len(engines.asked("duckduckgo"))) == (["searxng"] * 2, 1)


def test_64_identical_searches_make_one_request(engines, make_client):
    engines.script("duckduckgo", slowly(engines, 1))
    responses = at_once(make_client(cache_ttl=0).search, ["tea"] * 64)
    assert ({response.count for response in responses}, len(engines.seen)) == ({5}, 1)


@pytest.mark.parametrize(("timeouts", "errors"), [((0.5, 10), ["timeout", None]), ((2, 0.2), ["timeout", "timeout"])])
def test_callers_who_share_a_flight_keep_their_own_deadlines(timeouts, errors, engines, web):
    engines.script("bing", HANG, engines.normal)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(web.search, "tea", engines="bing", timeout=timeouts[0])
        eventually(lambda: engines.seen)
        second = web.search("tea", engines="bing", timeout=timeouts[1])
    assert [first.result().error_type, second.error_type] == errors


def test_merge_fuses_the_engines_that_answer_in_time(engines, make_client):
    def rows(*urls):
        return [("tea", url, "") for url in urls]

    engines.script("duckduckgo", markup.duckduckgo_html(rows("https://d.example/", "https://both.example/a")))
    engines.script("bing", markup.bing_web(rows("https://d.example/")))
    engines.script("brave", markup.brave(rows("https://b.example/", "http://www.both.example/a/?utm_medium=x")))
    engines.script("searxng", HANG)
    engines.script("tavily", Answer(status=401))
    web = make_client(hedge_after=1, search_engines="duckduckgo,searxng,brave,bing,tavily,wikipedia")
    response = web.search("tea", merge=True)
    assert [result.url for result in response.results] == [
        "https://both.example/a",
        "https://d.example/",
        "https://b.example/",
    ]
    assert response.provider == "duckduckgo,brave,bing"
    assert [warning.split()[0] for warning in response.warnings] == ["searxng:", "tavily:", "bing"]
    assert web.search("tea", merge=True, offset=1).results == response.results[1:]
    assert not engines.asked("wikipedia")
