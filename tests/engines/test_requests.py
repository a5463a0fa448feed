"""What each engine is sent. The stand-in fails a test whose request the real engine would refuse."""

import base64
import time

import pytest

from internet_search.config.engine_registry import DEFAULT_ORDERS
from internet_search.config.search_arguments import ENGINE_NAMES
from internet_search.core.regions import CODES
from tests.standins import markup
from tests.standins.engines import MAIN_TYPES
from tests.standins.web import Answer, redirect

FULL_ENGINES = ("duckduckgo", "bing", "searxng", "brave")
DEEP_ENGINES = ("wikipedia", "firecrawl", "openalex", "arxiv", "stackexchange", "github", "hackernews")
WALKS = [(engine, kind) for engine in FULL_ENGINES for kind in ("text", "news", "images", "videos")]


@pytest.mark.parametrize(
    ("engine", "search_type", "expected"),
    [
        ("duckduckgo", "text", {"kl": "br-pt", "df": "w", "kp": "1", "b": ""}),
        ("duckduckgo", "news", {"l": "br-pt", "df": "w", "p": "1", "noamp": "1"}),
        ("duckduckgo", "images", {"l": "br-pt", "f": "time:Week,,,,,", "p": "1", "ct": "BR"}),
        ("bing", "text", {"setlang": "pt", "cc": "br", "filters": 'ex1:"ez2"', "adlt": "strict"}),
        ("bing", "news", {"mkt": "pt-BR", "qft": 'interval="8"', "first": "1"}),
        ("bing", "images", {"mkt": "pt-BR", "qft": "filterui:age-lt10080", "adlt": "strict"}),
        ("searxng", "news", {"language": "pt-BR", "time_range": "week", "safesearch": "2", "categories": "news"}),
        ("brave", "text", {"country": "BR", "search_lang": "pt-br", "freshness": "pw", "safesearch": "strict"}),
        ("tavily", "news", {"topic": "news", "time_range": "week"}),
    ],
)
def test_filters_are_translated(engine, search_type, expected, engines, web):
    web.search("café", engines=engine, search_type=search_type, region="br-br", time_filter="week", safesearch="strict")
    assert engines.asked(engine)[-1].params.items() >= expected.items()


@pytest.mark.parametrize(
    ("engine", "arguments", "name"),
    [
        ("duckduckgo", {"search_type": "videos", "time_filter": "y"}, "time_filter"),
        ("keenable", {"region": "de-de"}, "region"),
        ("keenable", {"safesearch": "strict", "query": "https://tea.example/"}, "safesearch"),
        ("parallel", {"time_filter": "d"}, "time_filter"),
        ("exa", {"region": "de-de"}, "region"),
        ("anysearch", {"safesearch": "strict"}, "safesearch"),
        ("so360", {"region": "de-de"}, "region"),
        ("arxiv", {"search_type": "papers", "region": "de-de"}, "region"),
        ("brave", {"search_type": "images", "time_filter": "d"}, "time_filter"),
        ("brave", {"region": "cz-cs"}, "region"),
        ("tavily", {"safesearch": "strict"}, "safesearch"),
        ("wikipedia", {"time_filter": "d"}, "time_filter"),
    ],
)
def test_a_filter_that_an_engine_lacks_is_named(engine, arguments, name, web):
    assert f"{name} was not applied by {engine}." in web.search(**{"query": "tea"} | arguments, engines=engine).warnings


def test_a_year_on_bing_is_a_range_of_days(engines, web):
    web.search("tea", engines="bing", time_filter="y")
    today = int(time.time() // 86400)
    assert engines.asked("bing")[0].params["filters"] == f'ex1:"ez5_{today - 365}_{today}"'


@pytest.mark.parametrize(
    ("engine", "search_type"), [("bing", "text"), ("bing", "news"), ("searxng", "text"), ("brave", "text")]
)
def test_every_region_is_accepted(engine, search_type, engines, web):
    engines.depth = 1
    assert all(
        web.search("tea", engines=engine, search_type=search_type, region=code, max_results=1).count for code in CODES
    )


@pytest.mark.parametrize("engine", FULL_ENGINES)
def test_no_region_forces_no_country_or_language(engine, engines, web):
    assert web.search("北京天气", engines=engine).count == 5
    seen = engines.asked(engine)[0]
    sent = {seen.params.get(name) for name in ("kl", "cc", "mkt", "setlang", "language", "country", "search_lang")}
    assert sent <= {None, "wt-wt", "all", "ALL"}
    assert seen.headers["accept-language"] == "*"


@pytest.mark.parametrize(
    ("engine", "search_type"), [*WALKS, *((engine, MAIN_TYPES[engine]) for engine in DEEP_ENGINES)]
)
def test_offset_and_max_results_count_results_on_every_engine(engine, search_type, web):
    response = web.search("tea", engines=engine, search_type=search_type, offset=37, max_results=50)
    assert [result.title for result in response.results] == [f"tea, part {number}" for number in range(38, 88)]
    assert [result.rank for result in response.results] == list(range(38, 88))


@pytest.mark.parametrize(
    ("engine", "search_type"),
    [("so360", "text"), *((engine, kind) for kind, order in DEFAULT_ORDERS.items() for engine in order)],
)
def test_an_engine_that_runs_out_gives_what_it_has(engine, search_type, engines, web):
    engines.depth = 7
    response = web.search("tea", engines=engine, search_type=search_type, max_results=50)
    assert (response.count, response.truncated, response.error) == (7, False, None)


@pytest.mark.parametrize("engine", ["duckduckgo", "searxng"])
@pytest.mark.parametrize("query", ["css !important", "!g cats", ":fr cheese", "!!g <3 you"])
def test_commands_in_a_query_are_searched_as_text(engine, query, engines, web):
    assert web.search(query, engines=engine).count == 5
    assert engines.asked(engine)[0].params["q"].replace("'", "") == query


@pytest.mark.parametrize("ending", ["/some/path", "/some/path/", "/some/path/search"])
def test_searxng_keeps_its_path_and_sends_its_password_as_a_header(ending, engines, make_client):
    url = engines.url.replace("//", "//me:p%40ss@") + "/searxng" + ending
    assert make_client(searxng_url=url).search("tea", engines="searxng").count == 5
    (seen,) = engines.asked("searxng")
    assert seen.path == "/searxng/some/path/search"
    assert seen.headers["authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()


@pytest.mark.parametrize("engine", ENGINE_NAMES)
def test_no_engine_follows_a_redirect_to_another_host(engine, engines, site, web):
    engines.script(engine, redirect(site.serve("/", Answer())))
    assert web.search("tea", engines=engine, search_type=MAIN_TYPES[engine]).error_type == "http_error"
    assert not site.seen


def test_bing_follows_a_redirect_among_its_own_hosts(engines, web):
    engines.script("bing", redirect("/bing/search?q=tea"), engines.normal)
    assert web.search("tea", engines="bing").count == 5


def test_brave_is_asked_again_without_a_locale_that_it_refuses(engines, web):
    engines.script(
        "brave", markup.brave_error(422, "VALIDATION", errors=[{"loc": ["query", "country"]}]), engines.normal
    )
    response = web.search("tea", engines="brave", region="de-de")
    assert response.count == 5
    assert "country" not in engines.asked("brave")[1].params
    assert "not applied" in response.warnings[0]


@pytest.mark.parametrize(("engine", "query"), [("brave", "word " * 51), ("duckduckgo", "x" * 500)])
def test_a_query_too_long_for_an_engine_skips_it(engine, query, web):
    response = web.search(query, engines=[engine, "searxng"])
    assert (response.provider, response.engines_tried) == ("searxng", ["searxng"])
    assert f"{engine} was skipped" in response.warnings[0]


def test_tavily_sends_a_key_if_there_is_one(engines, make_client):
    make_client(tavily_api_key="tvly-1").search("tea", engines="tavily")
    assert engines.asked("tavily")[0].headers["authorization"] == "Bearer tvly-1"


@pytest.mark.parametrize(
    ("query", "region", "language"),
    [
        ("tea", None, "en"),
        ("tea", "no-no", "no"),
        ("tea", "jp-jp", "ja"),
        ("北京 weather", None, "zh"),
        ("東京の天気", None, "ja"),
        ("погода", None, "ru"),
        ("Київ", None, "uk"),
        ("thời tiết", None, "vi"),
        ("value of π", None, "en"),
    ],
)
def test_wikipedia_is_searched_in_the_language_of_the_region_or_the_script(query, region, language, web):
    response = web.search(query, engines="wikipedia", region=region)
    assert response.results[0].url.startswith(f"https://{language}.wikipedia.org/wiki/")
    assert "Wikipedia" in response.warnings[0]
