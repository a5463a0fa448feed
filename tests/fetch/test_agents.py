"""The name that a page is asked for under."""

import pytest

from tests.standins.web import Answer, plain

WALL = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>"


def only_for(name, otherwise):
    return lambda seen: plain("words") if name in seen.headers["user-agent"] else otherwise


def names(site):
    return [seen.headers["user-agent"].split("/")[0] for seen in site.seen]


def test_a_site_that_challenges_a_browsers_name_serves_ours(web, site):
    assert web.fetch_page(site.serve("/", only_for("internet-search", Answer(WALL)))).text == "words"
    assert names(site) == ["internet-search"]


@pytest.mark.parametrize("status", [403, 406])
def test_after_a_plain_refusal_a_browsers_name_is_tried_and_remembered(status, web, site):
    urls = [site.serve(path, only_for("Chrome", Answer(status=status))) for path in ("/a", "/b")]
    assert [web.fetch_page(url).text for url in urls] == ["words", "words"]
    assert names(site) == ["internet-search", "Mozilla", "Mozilla"]


@pytest.mark.parametrize("second", [Answer(status=403), Answer(WALL)])
def test_a_name_that_got_no_page_is_not_remembered(second, web, site):
    urls = [site.serve(path, Answer(status=403), second) for path in ("/a", "/b")]
    assert [web.fetch_page(url).status_code for url in urls] == [403, 403]
    assert names(site) == ["internet-search", "Mozilla"] * 2


def test_no_other_name_is_tried_at_a_wall(web, site):
    assert "bot wall" in web.fetch_page(site.serve("/", only_for("Chrome", Answer(WALL, 403)))).error
    assert names(site) == ["internet-search"]


def test_no_other_name_is_tried_at_wikimedia(web, site, dns):
    dns["de.wikipedia.org"] = ["127.0.0.1"]
    site.serve("/", only_for("Chrome", Answer(status=403)))
    assert web.fetch_page(f"http://de.wikipedia.org:{site.port}/").status_code == 403
    assert names(site) == ["internet-search"]


def test_an_agent_that_the_user_chose_is_never_replaced(make_client, site):
    url = site.serve("/", only_for("Chrome", Answer(status=403)))
    assert make_client(user_agent="Ferry/1").fetch_page(url).status_code == 403
    assert make_client().fetch_page(url, headers={"User-Agent": "Barge/1"}).status_code == 403
    assert names(site) == ["Ferry", "Barge"]


def test_a_site_that_wants_a_contact_gets_it_or_the_error_names_the_setting(make_client, site):
    url = site.serve("/", only_for("@", Answer(status=403)))
    assert "INTERNET_SEARCH_CONTACT" in make_client().fetch_page(url).error
    assert make_client(contact="desk@quay.example").fetch_page(url).text == "words"
