"""Each engine's rate limit. The wall clock is stopped, so a request that waits is sent only when a test moves it."""

import asyncio
from dataclasses import replace

import pytest

from internet_search import AsyncInternetSearch
from tests.search.ordering import in_background, once
from tests.standins import markup
from tests.standins.web import Answer, eventually


@pytest.fixture(autouse=True)
def _stopped_clock(clock):
    clock.stop()


def test_a_burst_from_two_clients_gets_one_slot_at_a_time(engines, make_client, clock):
    moments = []
    engines.script("brave", lambda seen: moments.append(clock()) or engines.normal(seen))
    clients = [make_client(brave_rate=20, search_engines="brave") for _ in range(2)]
    searches = in_background(lambda number: clients[number % 2].search(f"tea {number}"), *range(5))
    for sent in range(1, 6):
        assert eventually(lambda sent=sent: len(moments) >= sent, 30)
        clock.skip(0.06)
    assert ([search.result().count for search in searches], len(set(moments))) == ([5] * 5, 5)


@pytest.mark.anyio
async def test_ten_cancelled_searches_delay_nobody_at_one_request_a_second(engines, settings, clock, logged):
    async with AsyncInternetSearch(**settings | {"bing_rate": 1, "search_engines": "bing"}) as web:
        await web.search("first")
        waiting = [asyncio.create_task(web.search(f"tea {number}")) for number in range(10)]
        assert await asyncio.to_thread(eventually, lambda: len(logged("rate_limit_wait")) == 10, 30)
        for search in waiting:
            search.cancel()
        await asyncio.wait(waiting)
        clock.skip(1.2)
        assert (await web.search("next")).count == 5
    assert [seen.params["q"] for seen in engines.seen] == ["first", "next"]


def test_a_long_wait_goes_to_the_next_engine_or_back_to_the_caller(engines, make_client):
    web = make_client(duckduckgo_rate=0.01, searxng_rate=0)
    assert [web.search(query).provider for query in "ab"] == ["duckduckgo", "searxng"]
    refused = web.search("c", engines="duckduckgo")
    assert (refused.error_type, len(engines.asked("duckduckgo"))) == ("rate_limited", 1)
    assert refused.retry_after == pytest.approx(110, abs=1)


def test_a_wait_longer_than_the_hedging_time_starts_the_next_engine_at_once(engines, make_client, logged):
    web = make_client(duckduckgo_rate=0.025)
    assert [web.search(query).provider for query in "ab"] == ["duckduckgo", "searxng"]
    assert [(record.engine, record.wait_s) for record in logged("rate_limit_wait")] == [("duckduckgo", 44)]
    assert not logged("engine_demoted")


def test_a_search_that_waits_for_a_slot_does_not_ask_an_engine_that_has_just_blocked(engines, web, clock, logged):
    def block(seen):
        clock.skip(0.001)
        return markup.DUCKDUCKGO_CHALLENGE

    engines.script("duckduckgo", once(lambda: logged("rate_limit_wait"), block))
    (first,) = in_background(lambda query: web.search(query, engines="duckduckgo"), "tea")
    assert eventually(lambda: engines.seen, 30)
    (second,) = in_background(web.search, "coffee")
    assert first.result().error_type == "rate_limited"
    clock.skip(1)
    assert (second.result().provider, len(engines.asked("duckduckgo"))) == ("searxng", 1)


@pytest.mark.parametrize(("limit", "waits"), [("1, 2000", [1.0]), ("50, 0", [])])
def test_braves_rate_is_learned_from_its_headers(limit, waits, engines, make_client, clock, logged):
    engines.script("brave", lambda seen: replace(engines.normal(seen), headers={"X-RateLimit-Limit": limit}))
    web = make_client(brave_rate="", search_engines="brave")
    web.search("tea")
    clock.skip(0.1)
    (second,) = in_background(web.search, "coffee")
    assert eventually(lambda: second.done() or logged("rate_limit_wait"), 30)
    clock.skip(2)
    assert (second.result().count, [record.wait_s for record in logged("rate_limit_wait")]) == (5, waits)


@pytest.mark.parametrize(
    ("changes", "answered"),
    [({}, 10), ({"contact": "ops@tea.example"}, 12), ({"user_agent": "tea-bot/1"}, 12), ({"wikipedia_rate": 3}, 12)],
)
def test_wikipedia_is_asked_ten_times_a_minute_without_a_contact(changes, answered, engines, make_client, clock):
    web = make_client(**{"wikipedia_rate": ""} | changes, search_engines="wikipedia", search_timeout=30)
    for number in range(12):
        web.search(f"tea {number}")
        clock.skip(1)
    assert len(engines.seen) == answered


@pytest.mark.parametrize(
    ("engine", "search_type", "headers", "fields", "least"),
    [
        ("stackexchange", "discussions", {}, {"backoff": 100}, 100),
        ("stackexchange", "discussions", {}, {"quota_remaining": 0}, 3600),
        ("openalex", "papers", {"X-RateLimit-Remaining": "0"}, {}, 3600),
        ("github", "discussions", {"X-RateLimit-Remaining": "0"}, {}, 60),
    ],
)
def test_a_good_reply_that_asks_for_a_pause_gets_it(engine, search_type, headers, fields, least, engines, web, clock):
    clock.skip(-clock() % 86400 + 1)
    engines.script(engine, lambda seen: Answer(engines.normal(seen).body | fields, headers=headers))
    first, second = (web.search(query, engines=engine, search_type=search_type) for query in ("tea", "coffee"))
    assert (first.count, second.error_type, len(engines.seen)) == (5, "rate_limited", 1)
    assert second.retry_after >= least
