"""The name that a page is asked for under."""

from tests.standins.web import Answer, plain


def refuses_browsers(seen):
    return Answer(status=403) if "Chrome" in seen.headers["user-agent"] else plain("words")


def names(site):
    return [seen.headers["user-agent"].split("/")[0] for seen in site.seen]


def test_a_refused_browser_name_is_followed_by_our_own_which_is_then_remembered(web, site):
    assert [web.fetch_page(site.serve(path, refuses_browsers)).text for path in ("/a", "/b")] == ["words", "words"]
    assert names(site) == ["Mozilla", "internet-search", "internet-search"]


def test_a_site_that_refuses_both_names_is_asked_as_a_browser_again(web, site):
    assert [web.fetch_page(site.serve(path, Answer(status=403))).status_code for path in ("/a", "/b")] == [403, 403]
    assert names(site) == ["Mozilla", "internet-search"] * 2


def test_an_agent_that_the_user_chose_is_never_replaced(make_client, site):
    assert make_client(user_agent="Chrome/1").fetch_page(site.serve("/", refuses_browsers)).status_code == 403
    assert names(site) == ["Chrome"]
