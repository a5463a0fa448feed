"""The stand-in for Bing serves decoys to a web search that has no session."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.standins import markup
from tests.standins.web import HANG, RESET, Answer, eventually, redirect


def titles(web, *queries):
    return [result.title for query in queries for result in web.search(query, engines="bing", max_results=1).results]


def test_clients_that_share_a_cache_ask_for_the_home_page_once_in_half_an_hour(engines, make_client, clock):
    assert titles(make_client(), "tea", "milk") == ["tea, part 1", "milk, part 1"]
    clock.skip(1700)
    assert (titles(make_client(), "coffee"), len(engines.home_visits)) == (["coffee, part 1"], 1)
    clock.skip(200)
    engines.bing_sessions.clear()
    assert (titles(make_client(), "cocoa"), len(engines.home_visits)) == (["cocoa, part 1"], 2)


def test_searches_at_once_wait_for_one_session(engines, make_client):
    engines.bing_home = [lambda seen: replace(engines.open_bing_session(seen), delay=0.3)]
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(titles, [make_client(), make_client()] * 3, (f"tea {n}" for n in range(6))))
    assert (all(found), len(engines.home_visits)) == (True, 1)


def test_later_pages_have_the_session_and_other_search_types_need_none(engines, web):
    assert web.search("tea", engines="bing", search_type="news").count == 5
    assert not engines.home_visits
    assert web.search("tea", engines="bing", max_results=25).count == 25


def test_the_session_survives_redirects_that_set_cookies_of_their_own(engines, web):
    engines.bing_home = [redirect("/bing/?cn=1", **{"Set-Cookie": "hop=1; Path=/"}), engines.open_bing_session]
    engines.script("bing", redirect("/bing/search?q=tea&form=QBRE", **{"Set-Cookie": "hop=2; Path=/"}), engines.normal)
    assert titles(web, "tea") == ["tea, part 1"]
    assert engines.seen[-1].headers["cookie"] == "hop=2; MUID=visitor2"


def test_the_session_takes_no_language_from_the_search_that_opens_it(engines, web):
    web.search("茶", engines="bing", region="cn-zh")
    assert engines.home_visits[0].headers["accept-language"].startswith("en")


@pytest.mark.parametrize("failure", [Answer(status=503), Answer(status=403), RESET, HANG])
def test_the_search_is_tried_although_the_home_page_fails(failure, engines, make_client):
    engines.bing_home = [failure]
    engines.script("bing", markup.bing_web(engines.results("bing", "green tea")))
    assert len(titles(make_client(search_timeout=3), "green tea", "tea")) == 2
    assert len(engines.home_visits) == 1


def test_without_a_session_the_decoy_is_refused_and_the_home_page_is_asked_for_again_later(engines, web, clock):
    engines.bing_home = [Answer(status=503), engines.open_bing_session]
    assert "unrelated" in web.search("tea", engines="bing").error
    clock.skip(130)
    assert titles(web, "tea") == ["tea, part 1"]


def test_after_an_outage_the_first_search_gets_a_session(engines, make_client):
    engines.bing_home = [RESET, engines.open_bing_session]
    engines.script("bing", RESET, engines.normal)
    assert titles(make_client(max_retries=0), "tea", "milk") == ["milk, part 1"]


def test_a_session_that_comes_too_late_for_its_search_serves_the_next(engines, make_client, gate):
    engines.bing_home = [lambda seen: gate.wait(60) and engines.open_bing_session(seen)]
    web = make_client(hedge_after=0.05)
    assert web.search("tea", engines=["bing", "tavily"]).provider == "tavily"
    assert eventually(lambda: engines.home_visits)
    gate.set()
    assert (titles(make_client(), "milk"), len(engines.home_visits)) == (["milk, part 1"], 1)
