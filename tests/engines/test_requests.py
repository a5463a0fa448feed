"""What each engine is sent. The stand-in fails a test whose request the real engine would refuse."""

import base64
import logging
import time

import pytest

from internet_search import ValidationError
from internet_search.config.engine_registry import DEFAULT_ORDERS, ENGINES
from internet_search.config.search_arguments import ENGINE_NAMES
from internet_search.core.agents import BROWSER_AGENT
from internet_search.core.regions import CODES
from internet_search.core.version import __version__
from tests.standins import markup
from tests.standins.engines import MAIN_TYPES
from tests.standins.web import Answer, redirect

FULL_ENGINES = ("duckduckgo", "bing", "searxng", "brave")
DEEP_ENGINES = ("wikipedia", "firecrawl", "openalex", "arxiv", "stackexchange", "github", "hackernews")
OWN_AGENT = f"internet-search/{__version__}"
PARALLEL_SETTINGS = {
    "max_results": 20,
    "location": "br",
    "source_policy": {"include_domains": ["a.org"], "after_date": "2026-02-25"},
}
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
    engines.script("bing", redirect("/bing/search?q=tea&form=QBRE"), engines.normal)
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


@pytest.mark.parametrize(
    ("engine", "search_type", "key", "expected"),
    [
        ("keenable", "text", "", {"site": "a.org", "published_after": "2026-02-25", "moderation": "strict"}),
        ("firecrawl", "news", "", {"includeDomains": ["a.org"], "tbs": "qdr:w", "country": "BR", "safe": True}),
        ("anysearch", "text", "", {"zone": "intl", "language": "pt"}),
        ("so360", "text", "", {"adv_t": "w", "q": "café site:a.org"}),
        ("exa", "news", "k", {"category": "news", "includeDomains": ["a.org"], "userLocation": "BR"}),
        ("exa", "text", "k", {"startPublishedDate": "2026-02-25T00:00:00+00:00", "moderation": True}),
        ("parallel", "text", "k", {"advanced_settings": PARALLEL_SETTINGS}),
        ("openalex", "papers", "", {"filter": "from_publication_date:2026-02-25"}),
        ("hackernews", "discussions", "", {"numericFilters": "created_at_i>1771977600"}),
    ],
)
def test_filters_are_translated_for_the_apis(engine, search_type, key, expected, engines, make_client, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_772_615_700.0)
    web = make_client(**{f"{engine}_api_key": key} if key else {})
    domain = "doi.org" if engine == "openalex" else "a.org"
    filters = {"region": "br-pt", "time_filter": "w", "safesearch": "strict", "include_domains": domain}
    web.search("café", engines=engine, search_type=search_type, **filters).raise_for_error()
    assert engines.seen[0].params.items() >= expected.items()


def test_openalex_is_not_asked_for_a_domain_that_it_never_links_to(web):
    with pytest.raises(ValidationError, match=r"links to doi\.org"):
        web.search("café", engines="openalex", search_type="papers", include_domains="a.org")


@pytest.mark.parametrize(
    ("engine", "search_type", "parameter", "text"),
    [
        ("arxiv", "papers", "search_query", "all:tea AND submittedDate:[202602250000 TO "),
        ("github", "discussions", "q", "created:>=2026-02-25"),
        ("stackexchange", "discussions", "fromdate", "1771977600"),
        ("bing", "videos", "qft", " filterui:videoage-lt10080"),
        ("duckduckgo", "videos", "f", "publishedAfter:w,,,"),
    ],
)
def test_the_time_filter_is_translated(engine, search_type, parameter, text, engines, web, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_772_615_700.0)
    web.search("tea", engines=engine, search_type=search_type, time_filter="w").raise_for_error()
    assert text in engines.seen[-1].params[parameter]


def test_a_time_filter_that_an_engine_lacks_is_enforced_on_the_results_with_a_date(engines, web):
    dates = {"old": "2020-01-01", "new": time.strftime("%Y-%m-%d"), "undated": None}
    entries = [{"title": name, "url": f"https://{name}.example/", "published_at": day} for name, day in dates.items()]
    engines.script("anysearch", Answer({"code": 0, "data": {"results": entries}}))
    response = web.search("tea", engines="anysearch", time_filter="m")
    assert [result.title for result in response.results] == ["new", "undated"]
    assert response.warnings == ["time_filter was not applied by anysearch to the results without a date."]


def test_an_engine_without_paging_is_asked_for_more_only_if_the_filters_leave_too_few(engines, web):
    engines.result_url = lambda engine, number: f"https://site{number % 5}.example/{number}"
    assert web.search("tea", engines="exa").count == 5
    assert web.search("coffee", engines="exa", include_domains="site1.example").count == 5
    assert [seen.params["params"]["arguments"]["numResults"] for seen in engines.seen] == [10, 10, 30]


@pytest.mark.parametrize("engine", [name for name, engine in ENGINES.items() if engine.takes_key and name != "brave"])
def test_a_key_is_sent_to_its_engine_and_is_neither_logged_nor_stored(engine, engines, make_client, caplog, tmp_path):
    caplog.set_level(logging.DEBUG, "internet_search")
    web = make_client(**{f"{engine}_api_key": "s3cret-key"})
    response = web.search("tea", engines=engine, search_type=MAIN_TYPES[engine])
    assert (response.count, "s3cret-key" in str(vars(engines.seen[0]))) == (5, True)
    stored = [path.read_bytes() for path in (tmp_path / "cache").iterdir()]
    assert "s3cret-key" not in str([response, stored, *map(vars, caplog.records)])


@pytest.mark.parametrize(
    ("changes", "for_browsers", "for_apis"),
    [
        ({}, BROWSER_AGENT, OWN_AGENT),
        ({"contact": "ops@tea.example"}, BROWSER_AGENT, f"{OWN_AGENT} (ops@tea.example)"),
        ({"user_agent": "Tea Chrome/1"}, "Tea Chrome/1", "Tea Chrome/1"),
        (
            {"user_agent": "Tea Chrome/1", "contact": "ops@tea.example"},
            "Tea Chrome/1",
            f"{OWN_AGENT} (ops@tea.example)",
        ),
    ],
)
def test_only_the_apis_are_told_the_contact_address(changes, for_browsers, for_apis, engines, make_client):
    web = make_client(**changes)
    for engine in ("duckduckgo", "bing", "so360", "wikipedia", "openalex", "keenable"):
        web.search("tea", engines=engine, search_type=MAIN_TYPES[engine])
    assert [seen.headers["user-agent"] for seen in engines.seen] == [for_browsers] * 3 + [for_apis] * 3
