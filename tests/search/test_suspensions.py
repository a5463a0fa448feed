"""Blocks and spent quotas suspend an engine, and what a vendor says about its limit goes nowhere."""

import subprocess

import pytest

from tests.search.ordering import asked_in_order, in_background, once
from tests.standins import markup, vendors
from tests.standins.processes import COMMAND, environment
from tests.standins.web import Answer, eventually

DAY = 86400


def test_a_blocked_engine_is_suspended_for_every_client_and_longer_each_time(engines, make_client, clock):
    clock.stop()
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    assert make_client().search("tea", engines="duckduckgo").retry_after == 120
    other = make_client(cache_ttl=0)
    refused = other.search("coffee", engines="duckduckgo")
    assert (refused.error_type, refused.retry_after, refused.engines_tried) == ("rate_limited", 120, [])
    assert "duckduckgo: Suspended" in other.search("coffee").warnings[0]
    clock.skip(121)
    assert other.search("tea", engines="duckduckgo").retry_after == 240
    assert asked_in_order(engines) == ["duckduckgo", "searxng", "duckduckgo"]


def test_after_a_suspension_one_search_probes_the_engine(engines, web, clock, gate):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE, once(gate.is_set, engines.normal))
    web.search("tea")
    clock.skip(121)
    searches = in_background(web.search, *"abcd")
    assert eventually(lambda: sum(search.done() for search in searches) == 3, 30)
    gate.set()
    assert sorted(search.result().provider for search in searches) == ["duckduckgo", "searxng", "searxng", "searxng"]
    assert web.search("e").provider == "duckduckgo"


def test_a_probe_that_could_not_be_sent_is_left_to_the_next_search(engines, make_client, clock):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE, engines.normal)
    make_client().search("tea")
    clock.skip(121)
    assert make_client(duckduckgo_rate=0.001).search("coffee").provider == "searxng"
    assert make_client().search("cocoa").provider == "duckduckgo"


def test_blocked_images_leave_text_searches_alone(engines, web):
    engines.script("duckduckgo", Answer(status=403), engines.normal)
    assert web.search("tea", engines="duckduckgo", search_type="images").error_type == "rate_limited"
    assert web.search("tea", engines="duckduckgo").count == 5


def test_a_quota_spent_on_news_is_spent_for_text_too(engines, web):
    engines.script("firecrawl", vendors.FIRECRAWL_CAP)
    web.search("tea", engines="firecrawl", search_type="news")
    assert (web.search("tea", engines="firecrawl").error_type, len(engines.seen)) == ("rate_limited", 1)


@pytest.mark.parametrize(
    ("engine", "limit", "seconds"),
    [
        ("tavily", vendors.tavily_cap(1800, "hourly"), 1800),
        ("tavily", vendors.tavily_cap(40_000), 40_000),
        ("tavily", vendors.tavily_cap(20 * DAY, "monthly"), 20 * DAY),
        ("keenable", lambda seen: vendors.keenable_limit(900), 900),
        ("parallel", vendors.PARALLEL_LIMIT, 300),
        ("exa", vendors.EXA_LIMIT, DAY - 60),
        ("firecrawl", vendors.FIRECRAWL_CAP, DAY - 60),
        ("anysearch", vendors.ANYSEARCH_QUOTA, DAY - 60),
        ("so360", markup.SO360_CHALLENGE, 1800),
    ],
)
def test_a_limit_suspends_its_engine_until_it_resets_and_its_text_goes_nowhere(
    engine, limit, seconds, engines, make_client, clock, logged, caplog, tmp_path
):
    clock.stop()
    clock.skip(-clock() % DAY + 60)
    engines.script(engine, limit, engines.normal)

    limited = make_client().search("tea", engines=engine)
    clock.skip(seconds - 5)
    meanwhile = make_client().search("tea", engines=[engine, "bing"])
    clock.skip(10)
    afterwards = make_client().search("coffee", engines=[engine, "bing"])

    assert (limited.error_type, limited.count, limited.retry_after) == (
        "rate_limited",
        0,
        pytest.approx(seconds, abs=2),
    )
    assert (asked_in_order(engines), afterwards.provider) == ([engine, "bing", engine], engine)
    assert logged("engine_suspended")
    assert vendors.VENDOR_TEXT not in str([limited, meanwhile, *map(vars, caplog.records)])
    stored = b"".join(path.read_bytes() for path in (tmp_path / "cache").iterdir())
    assert b"coffee" in stored
    assert vendors.VENDOR_TEXT.encode() not in stored


def test_a_spent_quota_is_known_to_another_process(engines, web, settings):
    engines.script("tavily", vendors.tavily_cap(3600))
    web.search("tea", engines="tavily")
    command = [*COMMAND, "search", "coffee", "--engines", "tavily,bing"]
    other = subprocess.run(command, env=environment(settings), capture_output=True, text=True, check=True)
    assert ("tavily: Suspended" in other.stderr, asked_in_order(engines)) == (True, ["tavily", "bing"])


def test_a_key_lifts_the_suspension_of_keyless_use(engines, make_client):
    engines.script("exa", vendors.EXA_LIMIT, engines.normal)
    assert "INTERNET_SEARCH_EXA_API_KEY" in make_client().search("tea", engines="exa").error
    assert make_client(exa_api_key="exa-key-1").search("tea", engines="exa").count == 5
