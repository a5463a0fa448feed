"""Fusing the results of several engines, with `merge` and for discussions."""

from dataclasses import replace

from tests.search.ordering import asked_in_order, once
from tests.standins import markup, vendors
from tests.standins.web import HANG, Answer

ASKED_BY_DEFAULT = ["bing", "brave", "duckduckgo", "searxng", "tavily"]


def rows(*urls):
    return [("tea", url, "") for url in urls]


def test_results_are_fused_and_failures_are_named(engines, make_client):
    engines.script("duckduckgo", markup.duckduckgo_html(rows("https://d.example/", "https://both.example/a")))
    engines.script("bing", markup.bing_web(rows("https://d.example/")))
    engines.script("brave", markup.brave(rows("https://b.example/", "http://www.both.example/a/?utm_medium=x")))
    engines.script("tavily", Answer(status=401))
    web = make_client(search_engines="duckduckgo,brave,bing,tavily,wikipedia")
    response = web.search("tea", merge=True)
    urls = [result.url for result in response.results]
    assert urls == ["https://both.example/a", "https://d.example/", "https://b.example/"]
    assert response.provider == "duckduckgo,brave,bing"
    assert [warning.split()[0] for warning in response.warnings] == ["tavily:", "bing"]
    assert not engines.asked("wikipedia")


def test_the_offset_applies_to_the_fused_ranking(web):
    whole = web.search("tea", merge=True, max_results=8)
    assert web.search("tea", merge=True, offset=3).results == whole.results[3:]


def test_a_silent_engine_is_left_out_after_the_hedging_time(engines, make_client):
    engines.script("searxng", HANG)
    engines.script(
        "bing", once(lambda: engines.asked("searxng"), lambda seen: replace(engines.normal(seen), delay=0.05))
    )
    response = make_client(hedge_after=0.05).search("tea", engines="searxng,bing", merge=True)
    assert (response.provider, response.count) == ("bing", 5)
    assert response.warnings[0].startswith("searxng: It gave no answer")


def test_engines_with_small_quotas_are_left_out(engines, web):
    web.search("tea", merge=True)
    assert sorted(asked_in_order(engines)) == ASKED_BY_DEFAULT


def test_one_of_them_joins_in_place_of_an_engine_that_fails_or_is_suspended(engines, web):
    engines.script("tavily", vendors.tavily_cap(3600))
    providers = [web.search(query, merge=True).provider for query in ("tea", "coffee")]
    assert providers == ["duckduckgo,searxng,brave,bing,keenable"] * 2
    assert (len(engines.asked("tavily")), len(engines.seen)) == (1, 11)


def test_they_all_join_if_they_are_named(web):
    assert web.search("tea", merge=True, engines="bing,exa,parallel").provider == "bing,exa,parallel"


def test_discussions_are_always_fused(web):
    response = web.search("tea", search_type="discussions", max_results=4)
    assert [result.source for result in response.results] == [
        "Stack Overflow",
        "GitHub",
        "Hacker News",
        "Stack Overflow",
    ]
    assert (response.provider, response.warnings) == ("stackexchange,github,hackernews", [])
