import pytest

from tests.standins import markup

URLS = [
    "https://example.com/docs/a",
    "https://a.example.com/",
    "https://notexample.com/",
    "https://example.com.evil.test/",
    "https://bücher.test/x",
]


@pytest.mark.parametrize(
    ("query", "arguments", "kept"),
    [
        ("tea", {"exclude_domains": ["example.com"]}, [2, 3, 4]),
        ("tea", {"include_domains": "HTTPS://Example.com/"}, [0, 1]),
        ("tea", {"include_domains": ["xn--bcher-kva.test", "*.notexample.com"]}, [2, 4]),
        ("tea", {"include_domains": "example.com", "exclude_domains": "a.example.com"}, [0]),
        ("site:example.com tea", {}, [0, 1]),
        ("tea SITE:https://example.com/docs", {}, [0]),
        ("tea -site:example.com -site:.test", {}, [2]),
        ("tea (site:notexample.com OR site:bücher.test)", {}, [2, 4]),
        ("tea site:example.com", {"include_domains": "a.example.com"}, [1]),
        ("tea website:example.com", {}, [0, 1, 2, 3, 4]),
        ("tea site: example.com", {}, [0, 1]),
        ("World Heritage Site: Petra tea", {}, [0, 1, 2, 3, 4]),
        ("tea site: St. Ives", {}, [0, 1, 2, 3, 4]),
        ("tea NOT site:example.com", {}, [2, 3, 4]),
        ("tea -site:example.com,notexample.com", {}, [3, 4]),
    ],
)
@pytest.mark.parametrize("search_type", ["text", "news", "images"])
def test_filters_are_enforced_whatever_the_engine_returns(query, arguments, kept, search_type, engines, web):
    engines.script("searxng", markup.searxng([("tea", url, "") for url in URLS]))
    response = web.search(query, engines="searxng", search_type=search_type, **arguments)
    assert [result.url for result in response.results] == [URLS[index] for index in kept]


def test_filters_are_passed_to_engines_in_their_own_terms(engines, web):
    engines.depth = 0
    web.search(
        "tea -site:c.org", engines="bing,tavily,wikipedia", include_domains="a.org,b.org", exclude_domains="d.org"
    )
    assert engines.asked("bing")[0].params["q"] == "tea -site:c.org (site:a.org OR site:b.org) -site:d.org"
    expected = {"query": "tea", "include_domains": ["a.org", "b.org"], "exclude_domains": ["d.org", "c.org"]}
    assert engines.asked("tavily")[0].params.items() >= expected.items()
    assert not engines.asked("wikipedia")


def test_further_pages_fill_max_results_and_the_offset_counts_what_is_kept(engines, web):
    engines.result_url = lambda engine, number: f"https://site{number % 10}.example/{number}"
    response = web.search("tea", engines="brave", include_domains="site3.example", offset=2, max_results=3)
    assert [result.url.rpartition("/")[2] for result in response.results] == ["23", "33", "43"]


def test_an_engine_that_ignores_the_filter_gives_nothing_and_is_soon_left(engines, web):
    response = web.search("site:github.com search", engines="bing")
    assert (response.count, len(engines.seen)) == (0, 3)
    assert "domain filters" in response.warnings[0]


def test_the_walk_stops_at_the_page_cap_and_says_so(engines, web):
    engines.result_url = lambda engine, number: f"https://site{number % 20}.example/{number}"
    response = web.search("tea", engines="bing", include_domains="site3.example", max_results=50)
    assert (response.count, len(engines.seen), response.warnings) == (5, 10, ["bing was read only to its page 10."])


def test_a_backslash_cannot_disguise_a_host(engines, web):
    engines.script("searxng", markup.searxng([("tea", "https://other.test\\@example.com/", "")]))
    assert web.search("tea", engines="searxng", include_domains="example.com").count == 0


FILES = {
    "https://quay.example/Fees.PDF?v=2#page=3": "pdf",
    "https://quay.example/fees": "html",
    "https://arxiv.example/pdf/1706.03762v7": "pdf",
    "https://quay.example/pdf/about.html": "html",
    "https://quay.example/get.php?file=fees.pdf": "pdf",
    "https://quay.example/how-to-open-a-pdf": "html",
    "https://quay.example/fees.docx": "doc",
}


@pytest.mark.parametrize(
    ("operators", "kinds"),
    [
        ("filetype:pdf", {"pdf"}),
        ("FileType:.PDF", {"pdf"}),
        ("(filetype:doc OR filetype:pdf)", {"doc", "pdf"}),
        ("-filetype:pdf", {"doc", "html"}),
        ("filetype:xls", set()),
    ],
)
def test_a_file_type_is_enforced(operators, kinds, engines, web):
    engines.depth, engines.result_url = len(FILES), lambda engine, number: list(FILES)[number - 1]
    response = web.search(f"harbour fees {operators}", engines="duckduckgo", max_results=10)
    assert [result.url for result in response.results] == [url for url, kind in FILES.items() if kind in kinds]
    assert response.warnings == ["Results of duckduckgo were left out because their URLs do not fit filetype:."]


def test_a_file_type_that_is_not_enforced_is_named(web):
    response = web.search("harbour fees filetype:pdf", search_type="papers")
    assert (response.count, response.warnings) == (5, ["filetype: is enforced only in text searches."])
