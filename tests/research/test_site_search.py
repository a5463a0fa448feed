"""A proxy on loopback stands in for the way to a public site: it connects to loopback whatever the host."""

import pytest

from internet_search import ValidationError
from tests.research.sites import ANSWER, QUESTION, dull_pages, has_the_answer, page
from tests.standins import markup
from tests.standins.proxies import Proxy
from tests.standins.web import Answer, redirect


@pytest.fixture
def docs(site, engines, dns, monkeypatch):
    """The URL of a site whose answer is on a page that only the engine knows."""
    url = f"http://docs.example.com:{site.port}/guide/"
    site.serve("/guide/", page("Manual", links=dull_pages(site, 20, "/guide/")))
    site.serve("/guide/orphan", page("Money", ANSWER))
    results = [(QUESTION, url + place, ANSWER) for place in ("../blog/refunds", "orphan")]
    engines.script("searxng", markup.searxng(results), markup.searxng([]))
    with Proxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://{proxy.address}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield url


@pytest.fixture
def settings(settings):
    return settings | {"search_engines": "searxng", "max_retries": 0}


def test_a_public_site_is_searched_as_well(docs, web, engines, site):
    assert has_the_answer(web.research(QUESTION, site=docs, max_pages=6))
    assert engines.asked("searxng")[0].params["q"] == f"{QUESTION} site:docs.example.com/guide"
    assert not site.requests_for("/blog")


def test_the_results_are_awaited_when_no_link_is_left(docs, web, site):
    site.serve("/guide/", page("Manual"))
    assert has_the_answer(web.research(QUESTION, site=docs))


def test_a_failed_search_leaves_the_links(docs, web, engines):
    engines.script("searxng", Answer(status=500))
    response = web.research(QUESTION, site=docs, max_pages=6)
    assert (response.pages_read, response.error) == (6, None)
    assert any("search of the site failed" in warning for warning in response.warnings)


@pytest.mark.parametrize("reason", ["headers", "password", "token", "named as private", "private address"])
def test_no_engine_hears_of_a_site_that_is_not_open_to_all(make_client, engines, dns, site, docs, reason):
    changes = {
        "headers": {"fetch_headers": {f"http://docs.example.com:{site.port}": {"X-Token": "abcdefgh"}}},
        "named as private": {"fetch_allow_private": "docs.example.com"},
    }
    urls = {"password": docs.replace("//", "//me:secret@"), "token": f"{docs}?api_key=abcdefgh"}
    if reason == "private address":
        dns["docs.example.com"] = ["127.0.0.1"]
    response = make_client(**changes.get(reason, {})).research(QUESTION, site=urls.get(reason, docs), max_pages=6)
    assert response.pages_read == 6
    assert not engines.seen


def test_a_calls_headers_go_with_every_request_to_the_site_and_no_engine_hears_of_it(docs, web, engines, site):
    site.serve("/guide/", page("Manual", links=[("Refunds", "orphan")]))
    assert has_the_answer(web.research(QUESTION, site=docs, headers={"X-Token": "abcdefgh"}))
    assert {seen.headers.get("x-token") for seen in site.seen} == {"abcdefgh"}
    assert not engines.seen
    site.seen.clear()
    web.research(QUESTION, site=docs)
    assert [seen.headers.get("x-token") for seen in site.requests_for("/guide/orphan")] == [None]


def test_a_calls_headers_do_not_follow_a_link_to_the_same_host_under_www(docs, web, site):
    site.serve("/guide/", page("Manual", links=[("Refunds", docs.replace("//", "//www.") + "orphan")]))
    assert has_the_answer(web.research(QUESTION, site=docs, headers={"X-Token": "abcdefgh"}))
    assert not [seen for seen in site.seen if seen.headers["host"].startswith("www.") and "x-token" in seen.headers]


def test_headers_need_a_site_and_a_model_cannot_give_them(web):
    with pytest.raises(ValidationError, match="give site"):
        web.research(QUESTION, headers="X-Token: abcdefgh")
    assert "Unknown argument headers" in web.call_tool("research", {"question": QUESTION, "headers": {}})["error"]


def test_no_engine_hears_of_a_private_site_behind_a_redirect(docs, make_client, engines, site):
    private = f"http://www.docs.example.com:{site.port}"
    front = page("Manual", links=[("Refunds", "orphan")])
    site.serve("/guide/", lambda seen: front if "x-token" in seen.headers else redirect(f"{private}/guide/"))
    assert has_the_answer(make_client(fetch_headers={private: {"X-Token": "abcdefgh"}}).research(QUESTION, site=docs))
    assert not engines.seen


def test_a_site_stays_private_when_its_front_page_was_cached_without_the_token(docs, web, engines):
    web.research("Anything else?", site=docs, max_pages=2)
    engines.seen.clear()
    for _ in range(2):
        web.research(QUESTION, site=docs, max_pages=2, headers={"X-Token": "abcdefgh"})
    assert not engines.seen
