import inspect

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search import InternetSearch, ValidationError
from internet_search.config.page_arguments import PAGE_ARGUMENTS, PAGES_ARGUMENTS, page_request, page_requests
from internet_search.config.search_arguments import SEARCH_ARGUMENTS, search_request
from internet_search.core.regions import CODES, locale_of
from tests.standins.web import plain

ALL_ARGUMENTS = [*SEARCH_ARGUMENTS, *PAGE_ARGUMENTS, *PAGES_ARGUMENTS]


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("query", "  two\n words ", "two words"),
        ("query", 2024, "2024"),
        ("query", "null", "null"),
        ("max_results", " 7", 7),
        ("max_results", 7.0, 7),
        ("fetch_content", "True", True),
        ("merge", "false", False),
        ("search_type", "News ", "news"),
        ("time_filter", "WEEK", "w"),
        ("region", "br-br", "br-pt"),
        ("region", "pt-BR", "br-pt"),
        ("region", "en_US", "us-en"),
        ("region", "zh-CN", "cn-zh"),
        ("region", "en-GB", "uk-en"),
        ("region", "es-ca", "es-ca"),
        ("engines", "Bing, brave", ("bing", "brave")),
        ("engines", "bing", ("bing",)),
        ("engines", '["bing"]', ("bing",)),
        ("engines", """['bing', "brave"]""", ("bing", "brave")),
        ("engines", ["", "bing", " "], ("bing",)),
        ("time_filter", "None", None),
        ("query", "None", "None"),
        ("include_domains", ["Bücher.example."], ("xn--bcher-kva.example",)),
    ],
)
def test_input_as_clients_write_it(name, written, meant):
    assert getattr(search_request(**{"query": "q", name: written}), name) == meant


@pytest.mark.parametrize("nothing", [None, "", " ", "null"])
def test_an_unset_optional_argument_is_its_default(nothing):
    unset = {argument.name: nothing for argument in SEARCH_ARGUMENTS}
    assert search_request(**unset | {"query": "q"}) == search_request(query="q")
    assert page_request(url="u", find=nothing).selection.find == ("null" if nothing == "null" else None)


@pytest.mark.parametrize(
    ("name", "value", "accepted"),
    [
        ("query", " ", "1 to 500"),
        ("query", "x" * 501, "got 501 characters"),
        ("query", ["a"], "text"),
        ("max_results", 5.5, "1 to 50"),
        ("max_results", True, "1 to 50"),
        ("max_results", "nan", "1 to 50"),
        ("offset", 10**5000, "0 to 1000"),
        ("merge", "perhaps", "true or false"),
        ("search_type", "maps", "text, news, images, videos, papers, discussions"),
        ("region", "xx-yy", "br-pt"),
        ("engines", ["google"], "duckduckgo, searxng"),
        ("engines", 3, "a list"),
        ("include_domains", "example.com/docs", "host name"),
        ("exclude_domains", ["a.org"] * 101, "got 101 items"),
        ("limit", 5, "max_results"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_is_refused_by_name_with_the_accepted_values(name, value, accepted):
    with pytest.raises(ValidationError, match=f"{name}.*{accepted}"):
        search_request(**{"query": "q", name: value})


def test_query_find_and_outline_exclude_one_another():
    with pytest.raises(ValidationError, match='got find and view="outline"'):
        page_request(url="u", find="x", view="outline")


@pytest.mark.parametrize(
    "urls",
    ["http://a/x,y,http://b/", "http://a/x,y, http://b/", "http://a/x,y\nhttp://b/", '["http://a/x,y", "http://b/"]'],
)
def test_a_comma_inside_a_url_does_not_divide_a_list(urls):
    assert [request.target.url for request in page_requests(urls=urls)] == ["http://a/x,y", "http://b/"]


@given(
    st.sampled_from(ALL_ARGUMENTS),
    st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(), st.lists),
)
def test_any_value_is_refused_by_name_or_read_to_one_that_reads_as_itself(argument, value):
    try:
        clean = argument.read(value)
    except ValidationError as error:
        clean = error
    assert str(clean).startswith(argument.name) if isinstance(clean, ValidationError) else argument.read(clean) == clean


@pytest.mark.parametrize("code", CODES)
def test_a_regions_locale_tag_leads_to_the_same_locale(code):
    tag = locale_of(code).tag
    assert tag.lower() in CODES or locale_of(search_request(query="q", region=tag).region).tag == tag


@pytest.mark.parametrize(
    ("method", "arguments"),
    [("search", SEARCH_ARGUMENTS), ("fetch_page", PAGE_ARGUMENTS), ("fetch_pages", PAGES_ARGUMENTS)],
)
def test_the_methods_take_the_arguments_and_defaults_that_the_tools_do(method, arguments):
    _, first, *rest, timeout = inspect.signature(getattr(InternetSearch, method)).parameters.values()
    assert (first.name, timeout.name) == (arguments[0].name, "timeout")
    assert {each.name: each.default for each in rest} == {
        each.name: None if each.default in ((), {}) else each.default for each in arguments[1:]
    }
    assert {each.kind for each in rest} == {inspect.Parameter.KEYWORD_ONLY}


def test_numbers_and_lists_may_come_from_a_table(web, site):
    table = pandas.DataFrame({"url": [site.serve("/", plain("word " * 100))], "size": [100]})
    for urls in (table["url"], table["url"].unique(), dict.fromkeys(table["url"]).keys()):
        [page] = web.fetch_pages(urls, max_chars=table["size"].max())
        assert page.text == "word " * 20


def test_none_is_not_taken_for_a_default_that_is_something():
    with pytest.raises(ValidationError, match="safesearch must be"):
        search_request(query="q", safesearch="none")
