"""Asking the next engine when one is silent, probing it later, and sharing identical searches."""

import threading
from dataclasses import replace

import pytest

from tests.search.ordering import asked_in_order, in_background, once
from tests.standins import markup
from tests.standins.web import HANG, RESET, Answer, eventually

HEDGE = 0.05


def overtaking(engines, silent_engine, requests=1):
    """An answer that comes a whole hedging time after the silent engine was asked."""
    return once(
        lambda: len(engines.asked(silent_engine)) >= requests, lambda seen: replace(engines.normal(seen), delay=HEDGE)
    )


def probes_have_ended():
    return eventually(lambda: "internet-search-probe" not in [thread.name for thread in threading.enumerate()], 60)


def test_a_silent_engine_is_overtaken_cancelled_and_then_not_waited_for(engines, make_client):
    engines.script("duckduckgo", HANG)
    engines.script("searxng", overtaking(engines, "duckduckgo"))
    response = make_client(hedge_after=HEDGE).search("tea", engines="duckduckgo,searxng")
    assert (response.provider, response.engines_tried) == ("searxng", ["duckduckgo", "searxng"])
    assert "duckduckgo: It gave no answer" in response.warnings[0]
    assert engines.asked("duckduckgo")[0].hung_up.wait(30)
    assert make_client().search("coffee").engines_tried == ["searxng"]


def test_the_slow_engine_still_wins_if_the_other_fails(engines, make_client, logged):
    engines.script("duckduckgo", once(lambda: logged("engine_suspended"), engines.normal))
    engines.script("bing", markup.BING_CHALLENGE)
    assert make_client(hedge_after=HEDGE).search("tea", engines="duckduckgo,bing").provider == "duckduckgo"


def test_wikipedia_is_asked_before_the_deadline_but_never_beats_a_slow_engine(engines, make_client, monkeypatch):
    monkeypatch.setattr("internet_search.search.scheduler._LAST_RESORT_SHARE", 0.999)
    web = make_client(hedge_after=HEDGE, search_engines="duckduckgo,wikipedia")
    engines.script("duckduckgo", overtaking(engines, "wikipedia"))
    assert web.search("tea").provider == "duckduckgo"
    engines.script("duckduckgo", once(lambda: len(engines.asked("wikipedia")) == 2, Answer(status=404)))
    assert web.search("coffee").provider == "wikipedia"


def test_probing_an_unreachable_engine_does_not_hold_up_the_search(engines, make_client, clock, gate):
    web = make_client(max_retries=0)
    engines.script("duckduckgo", RESET, once(gate.is_set, engines.normal))
    web.search("tea")
    clock.skip(31)

    during = [web.search(query) for query in ("coffee", "cocoa")]
    gate.set()

    assert [response.engines_tried for response in during] == [["searxng"]] * 2
    assert probes_have_ended()
    assert len(engines.asked("duckduckgo")) == 2
    assert web.search("milk").provider == "duckduckgo"


def test_a_probe_that_is_cut_short_leaves_the_next_search_to_probe_another_engine(engines, make_client, clock, logged):
    for name in ("duckduckgo", "searxng"):
        engines.script(name, RESET, HANG)
    make_client(max_retries=0).search("tea")
    clock.skip(300)
    for query in ("coffee", "cocoa", "milk"):
        with make_client() as short_lived:
            assert short_lived.search(query).provider == "brave"
        assert probes_have_ended()
        clock.skip(60)
    assert [record.engine for record in logged("engine_probed")] == ["duckduckgo", "searxng"]


@pytest.mark.parametrize("query", ["garden birds", "花园里的鸟"])
def test_where_most_engines_hang_only_the_first_search_waits_for_them(query, engines, make_client):
    for name in ("duckduckgo", "bing", "tavily", "keenable", "parallel", "exa", "firecrawl", "so360", "wikipedia"):
        engines.script(name, HANG)
    ahead = ["duckduckgo", "bing"] + ["tavily", "keenable", "parallel", "exa", "firecrawl"] * query.isascii()
    all_were_asked = once(lambda: all(map(engines.asked, ahead)), engines.normal)
    engines.script("anysearch", lambda seen: replace(all_were_asked(seen), delay=HEDGE))
    keyless = {"searxng_url": "", "brave_api_key": ""}
    first = make_client(**keyless, hedge_after=HEDGE).search(query)
    assert (first.provider, first.engines_tried[: len(ahead)]) == ("anysearch", ahead)
    assert make_client(**keyless).search(f"{query} 2").engines_tried == ["anysearch"]


def test_an_engine_that_was_only_slow_comes_before_those_that_never_answered(engines, make_client):
    engines.script("duckduckgo", RESET)
    make_client(max_retries=0).search("tea", engines="duckduckgo,anysearch")
    engines.script("anysearch", HANG, engines.normal)
    engines.script("so360", overtaking(engines, "anysearch", requests=2))
    overtaken = make_client(hedge_after=HEDGE).search("绿茶", engines="anysearch,so360")
    assert "anysearch: It gave no answer" in overtaken.warnings[0]
    assert make_client().search("coffee", engines="duckduckgo,anysearch").engines_tried == ["anysearch"]


def test_a_demoted_engine_is_still_asked_when_no_other_is_left(engines, make_client):
    web = make_client(search_engines="duckduckgo,bing", max_retries=0)
    engines.script("duckduckgo", RESET, engines.normal)
    engines.script("bing", engines.normal, markup.BING_CHALLENGE)
    assert [web.search(query).provider for query in ("tea", "coffee")] == ["bing", "duckduckgo"]
    assert asked_in_order(engines) == ["duckduckgo", "bing", "bing", "duckduckgo"]


def test_64_identical_searches_make_one_request(engines, make_client, logged):
    def all_have_joined():
        return sum(record.decision == "joined an identical call" for record in logged("cache")) == 63

    engines.script("duckduckgo", once(all_have_joined, engines.normal))
    searches = in_background(make_client(cache_ttl=0).search, *["tea"] * 64)
    assert ({search.result().count for search in searches}, len(engines.seen)) == ({5}, 1)


def test_a_caller_who_joins_a_search_outlives_the_deadline_of_the_first(engines, web, gate):
    engines.script("bing", once(gate.is_set, engines.normal))
    (first,) = in_background(lambda query: web.search(query, engines="bing", timeout=0.5), "tea")
    first.add_done_callback(lambda _: gate.set())
    eventually(lambda: engines.seen or first.done())
    assert (web.search("tea", engines="bing").count, first.result().error_type) == (5, "timeout")


def test_a_caller_who_joins_a_search_keeps_a_shorter_deadline(engines, web, gate):
    engines.script("bing", once(gate.is_set, engines.normal))
    (first,) = in_background(lambda query: web.search(query, engines="bing"), "tea")
    assert eventually(lambda: engines.seen)
    assert web.search("tea", engines="bing", timeout=0.1).error_type == "timeout"
    gate.set()
    assert (first.result().count, len(engines.seen)) == (5, 1)
