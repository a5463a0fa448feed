"""Archived copies, and the offer of one for a page that is gone."""

import json

import pytest

from tests.standins.web import Answer, article

FEES = "http://quay.example/a/fees?y=1"
ARCHIVE = "http://web.archive.org/web"
WALL = Answer(
    '<title>Just a moment...</title><script src="/cdn-cgi/challenge-platform/h/g/orchestrate/chl_page"></script>'
)


@pytest.mark.parametrize(
    "path",
    [
        f"20200304050607/{FEES}",
        f"2021id_/{FEES}",
        FEES,
        "2/quay.example/a/fees?y=1",
        f"202003/{FEES.replace('//', '/')}",
    ],
)
def test_a_copy_is_read_as_the_original_page(path, web):
    page = web.fetch_page(f"{ARCHIVE}/{path}")
    assert (page.title, "[More](http://quay.example/a/b)" in page.text) == ("Fees", True)
    assert page.final_url == f"https://web.archive.org/web/20200304050607/{FEES}"
    assert page.warnings == [f"This is an archived copy of {FEES} from 2020-03-04."]


def test_every_view_comes_from_one_download_and_the_live_page_is_untouched(web, sites):
    url = f"{ARCHIVE}/20200304050607/{FEES}"
    first, again, raw = web.fetch_page(url), web.fetch_page(url), web.fetch_page(url, view="raw")
    assert (again.cached, again.warnings, again.final_url) == (True, first.warnings, first.final_url)
    assert (raw.text.startswith("<html>"), len(sites.seen)) == (True, 1)
    assert web.fetch_page(FEES).title == "The page itself"


@pytest.mark.parametrize("bad", [Answer("Gone", 404), Answer("Slow down", 429), WALL])
def test_an_archived_error_or_wall_gives_way_to_an_earlier_copy(bad, web, sites):
    sites.copies[FEES]["20240101000000"] = bad
    assert "2020-03-04" in web.fetch_page(f"{ARCHIVE}/{FEES}").warnings[0]


@pytest.mark.parametrize(("bad", "cause"), [(Answer("Gone", 404), "HTTP 404"), (WALL, "a bot wall")])
def test_an_archived_error_or_wall_is_never_content(bad, cause, web, sites):
    sites.copies[FEES] = {"20240101000000": bad}
    page = web.fetch_page(f"{ARCHIVE}/{FEES}")
    assert (page.text, page.error_type, f"2024-01-01 is {cause}" in page.error) == ("", "http_error", True)


def test_an_archived_page_that_redirects_leads_to_another_copy_and_not_to_the_site(web, sites):
    moved = Answer('<meta http-equiv="refresh" content="0; url=/a/fees?y=1">')
    sites.copies["http://quay.example/old"] = {"20200101000000": moved}
    assert (web.fetch_page(f"{ARCHIVE}/2020/http://quay.example/old").title, sites.pages_asked()) == ("Fees", [])


def test_a_limit_pauses_the_archive(web, sites):
    sites.script("wayback", Answer(status=429))
    pages = [web.fetch_page(f"{ARCHIVE}/{year}/{FEES}") for year in (2020, 2021)]
    assert ([page.error_type for page in pages], len(sites.seen)) == (["rate_limited"] * 2, 1)


def test_a_private_url_does_not_reach_the_archive(make_client, sites):
    web = make_client(fetch_headers={"http://wiki.example": {"X-Token": "secret"}})
    for url in (f"{FEES}&token=secret", "http://me:secret@quay.example/", "http://wiki.example/plans", "db.internal/"):
        assert web.fetch_page(f"{ARCHIVE}/2020/{url}").error_type == "invalid_url"
    assert not sites.seen


@pytest.mark.parametrize(
    ("names", "outcome"),
    [
        (["nearest_capture"], "https://www.fws.gov/birds/ from 2017-11-24"),
        (["archived_redirect"], "https://www.epa.gov/sites/production/files/signpost/cc.html from 2017-11-24"),
        (["archived_429", "cdx_rows"], "https://www.nasa.gov/ from 2017-11-24"),
        (["archived_429", "cdx_excluded_403"], "may have excluded it"),
        (["excluded_200"], "may have excluded it"),
        (["not_archived_404"], "has no copy"),
    ],
)
def test_saved_replies(names, outcome, corpus, web, sites):
    """The bodies were saved only in part, so a good copy gets one of ours."""
    replies = [each for name in names for each in json.loads((corpus / f"sites/wayback/{name}.json").read_bytes())]
    answers = [Answer(each["body_part"], each["status"], None, each["headers"]) for each in replies]
    good = Answer(article().body, headers={"Memento-Datetime": "Fri, 24 Nov 2017 15:13:15 GMT"})
    sites.script("wayback", *(answers[:1] if names == ["nearest_capture"] else answers), good)
    page = web.fetch_page(replies[0]["url"].replace("https", "http", 1))
    assert outcome in (page.error or page.warnings[0])


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_offers_an_address_that_works_and_asks_nobody(status, web, sites):
    sites.page = Answer(status=status)
    error = web.fetch_page(FEES).error
    assert not sites.asked("wayback")
    assert web.fetch_page(error.split()[-1]).title == "Fees"


def test_a_host_that_no_longer_exists_offers_it_too(web):
    assert web.fetch_page("https://gone.example/a b").error.endswith("235959/https://gone.example/a%20b")


def test_a_private_page_or_another_failure_offers_nothing(make_client, sites):
    sites.page, web = Answer(status=404), make_client(fetch_allow_private="127.0.0.1,wiki.example", max_retries=0)
    urls = (f"{FEES}&token=abc", "http://me:pw@quay.example/", "http://wiki.example/", "https://intranet/")
    pages = [*map(web.fetch_page, urls), web.fetch_page(FEES, headers={"X-Token": "secret"})]
    sites.page = Answer(status=500)
    assert ["archive" in page.error for page in (*pages, web.fetch_page(FEES))] == [False] * 6


def test_the_archive_hears_of_no_host_at_a_private_address(make_client, sites, site, dns):
    dns["wiki.example"] = ["127.0.0.1"]
    sites.page, web = Answer(status=404), make_client(fetch_allow_private="127.0.0.0/8")
    for url in (f"{site.url}/gone", "http://wiki.example/gone"):
        page = web.fetch_page(url)
        assert (page.status_code, "archive" in page.error) == (404, False)
        assert web.fetch_page(f"{ARCHIVE}/2020/{url}").error_type == "invalid_url"
    assert not sites.asked("wayback")
