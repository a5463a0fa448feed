"""Which engines get a query, and in what order."""

import subprocess
import sys

import pytest

from internet_search import ValidationError
from internet_search.config.search_arguments import ENGINE_NAMES
from tests.search.ordering import asked_in_order
from tests.standins import markup
from tests.standins.web import Answer

VENDORS = ["keenable", "parallel", "exa", "firecrawl"]
ENGLISH = ["duckduckgo", "searxng", "brave", "bing", "tavily", *VENDORS, "anysearch", "wikipedia"]
CHINESE = ["duckduckgo", "searxng", "brave", "bing", "anysearch", "so360", "tavily", *VENDORS, "wikipedia"]
RELEASED = ["duckduckgo", "searxng", "brave", "bing", "tavily", "wikipedia"]


@pytest.fixture
def failing(engines):
    for name in ENGINE_NAMES:
        engines.script(name, Answer(status=404))
    return engines


@pytest.mark.parametrize(
    ("query", "arguments", "order"),
    [
        ("tea", {}, ENGLISH),
        ("绿茶 tea", {}, CHINESE),
        ("tea", {"region": "cn-zh"}, CHINESE),
        ("绿茶", {"region": "tw-tzh"}, ENGLISH),
        ("東京の天気", {}, ENGLISH),
        ("韓國 날씨", {}, ENGLISH),
        ("绿茶", {"search_type": "news"}, ["searxng", "brave", "bing", "duckduckgo", "tavily", "firecrawl", "exa"]),
        ("tea", {"search_type": "images"}, ["searxng", "brave", "bing", "duckduckgo", "firecrawl"]),
        ("tea", {"search_type": "videos"}, ["searxng", "brave", "bing", "duckduckgo"]),
        ("tea", {"search_type": "papers"}, ["openalex", "arxiv"]),
    ],
)
def test_the_default_orders(query, arguments, order, failing, web):
    assert web.search(query, **arguments).engines_tried == asked_in_order(failing) == order


def test_a_program_that_names_its_engines_sends_no_query_to_another(failing, make_client):
    by_setting, by_argument = make_client(search_engines=RELEASED), make_client()
    for query in ("tea", "绿茶"):
        for arguments in ({}, {"search_type": "news"}, {"search_type": "images"}, {"merge": True}):
            by_setting.search(query, **arguments)
            by_argument.search(query, engines=RELEASED, **arguments)
    assert set(asked_in_order(failing)) == set(RELEASED)


def test_for_the_other_types_the_setting_restricts_the_default_order(failing, make_client):
    web = make_client(search_engines="duckduckgo,bing,arxiv")
    assert web.search("tea", search_type="videos").engines_tried == ["bing", "duckduckgo"]
    assert web.search("tea", search_type="papers").engines_tried == ["arxiv"]
    with pytest.raises(ValidationError, match="Add any of: stackexchange, github, hackernews"):
        web.search("tea", search_type="discussions")


def test_a_search_for_arxivs_papers_spends_nothing_of_openalexs_quota(engines, web):
    engines.result_url = lambda engine, number: f"https://arxiv.org/abs/{number}"
    response = web.search("tea site:arxiv.org", search_type="papers")
    assert (response.count, asked_in_order(engines)) == (5, ["arxiv"])


def test_the_settings_engines_for_other_types_cause_no_warning(make_client):
    web = make_client(search_engines="arxiv,bing")
    assert web.search("tea").warnings == []
    assert web.search("tea", engines="arxiv,bing").warnings == [
        "arxiv was skipped: it does not serve search_type text."
    ]


def test_when_two_indexes_find_nothing_only_wikipedia_is_still_asked(engines, make_client):
    engines.depth = 0
    response = make_client(searxng_url="", brave_api_key="").search("xqzv")
    assert (response.count, response.error) == (0, None)
    assert asked_in_order(engines) == ["duckduckgo", "bing", "tavily", "wikipedia"]


def test_a_block_does_not_count_as_finding_nothing(engines, make_client):
    engines.depth = 0
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    engines.script("bing", markup.BING_CHALLENGE)
    response = make_client(searxng_url="", brave_api_key="").search("xqzv")
    assert response.engines_tried == ["duckduckgo", "bing", "tavily", "keenable", "wikipedia"]


def test_an_order_that_the_user_gives_is_kept_whole(engines, make_client):
    engines.depth = 0
    assert make_client(search_engines=ENGLISH).search("xqzv").engines_tried == ENGLISH


def test_near_misses_are_announced_when_an_earlier_engine_found_nothing(engines, web):
    engines.script("bing", markup.bing_web([]))
    assert web.search("tea", engines="bing,keenable").warnings == [
        "bing found nothing. keenable matches by meaning, so its results may be near misses."
    ]
    assert web.search("tea", engines="bing,brave").warnings == web.search("tea", engines="keenable").warnings == []


def test_no_engine_is_imported_at_start_up():
    script = (
        "import sys, internet_search, internet_search.cli.main, internet_search.server.service;"
        "internet_search.InternetSearch(cache_location='memory').stats(); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "internet_search.search.searcher" in modules
    assert not {"curl_cffi", *(f"internet_search.engines.{name}" for name in ENGINE_NAMES)} & set(modules)
