"""When a page comes from the cache, when it is revalidated, and when a stale copy may stand in for it."""

import gzip
import time
from base64 import b64encode

import pytest

from internet_search.work import jobs
from internet_search.work.processes.messages import Message
from tests.standins.web import RESET, Answer, article, plain, redirect

EXPIRED = 0.05


def text(words, **headers):
    return Answer(words, content_type="text/plain", headers={name.replace("_", "-"): v for name, v in headers.items()})


def stored_bytes(settings):
    return b"".join(file.read_bytes() for file in settings["cache_location"].iterdir())


@pytest.fixture
def forgetful(make_client):
    """Fetches with a client whose earlier pages have all expired."""
    web = make_client(cache_ttl=EXPIRED)

    def fetch(url, **arguments):
        time.sleep(2 * EXPIRED)
        return web.fetch_page(url, **arguments)

    return fetch


@pytest.mark.parametrize("padding", ["", f"<!--{' ' * 4_100_000}-->"], ids=["small", "too large to keep"])
def test_a_refresh_through_a_redirect_renews_every_view_by_either_url(padding, make_client, site):
    web = make_client(fetch_timeout=120)
    old, new = (Answer(article(title).body + padding) for title in ("Old", "New"))
    url = site.serve("/page", old)
    moved = site.serve("/moved", redirect(url))
    ways = [(address, way) for address in (url, moved) for way in ({}, {"view": "full"}, {"format": "text"})]
    assert {web.fetch_page(address, **way).title for address, way in ways} == {"Old"}
    site.serve("/page", new)
    web.fetch_page(moved, refresh=True)
    assert {web.fetch_page(address, **way).title for address, way in ways} == {"New"}


def test_a_no_store_page_is_reused_only_for_paging_and_never_written(web, site, settings):
    url = site.serve("/", text("first " * 50, Cache_Control="No-Store"), text("second"))
    opening = web.fetch_page(url, max_chars=100)
    rest = web.fetch_page(url, start_index=opening.next_start_index)
    assert (opening.text + rest.text).split() == ["first"] * 50
    assert b"first first" not in stored_bytes(settings)
    assert web.fetch_page(url).text == "second"


@pytest.mark.parametrize(
    ("validator", "condition"),
    [({"ETag": '"v1"'}, "if-none-match"), ({"Last_Modified": "Wed, 01 Jan 2025 00:00:00 GMT"}, "if-modified-since")],
)
def test_an_expired_page_is_revalidated(validator, condition, forgetful, site):
    url = site.serve("/", text("first", **validator), Answer(status=304), text("second"))
    assert [(page.text, page.cached) for page in map(forgetful, [url] * 3)] == [
        ("first", False),
        ("first", True),
        ("second", False),
    ]
    assert [site.seen[1].headers[condition]] == list(validator.values())


def test_a_site_cannot_change_how_long_a_page_is_kept(web, forgetful, site):
    brief = site.serve("/brief", text("first", Cache_Control="max-age=0"), text("second"))
    lasting = site.serve("/lasting", text("first", Cache_Control="max-age=99999"), text("second"))
    assert [web.fetch_page(brief, view=view).text for view in ("main", "raw")] == ["first", "first"]
    assert [forgetful(lasting).text for _ in range(2)] == ["first", "second"]


@pytest.mark.parametrize("failure", [Answer(status=503), Answer(status=429), RESET])
def test_a_stale_copy_stands_in_for_a_site_that_is_down_but_never_for_a_refresh(failure, forgetful, site):
    url = site.serve("/", plain("first"), failure)
    forgetful(url)
    stale = forgetful(url)
    assert (stale.text, stale.cached, "stale copy" in stale.warnings[0]) == ("first", True, True)
    assert forgetful(url, refresh=True).error


def test_a_page_that_is_gone_gets_no_stale_copy(forgetful, site):
    url = site.serve("/", plain("first"), Answer(status=404))
    assert [forgetful(url).status_code for _ in range(2)] == [200, 404]


@pytest.mark.parametrize("parameter", ["sort_key=surname", "monkey=capuchin", "keyword=harbour"])
def test_a_parameter_that_only_resembles_a_secret_is_cached(parameter, make_client, site):
    url = site.serve("/", plain(parameter)) + f"?{parameter}"
    assert [make_client().fetch_page(url).cached for _ in range(2)] == [False, True]


def test_a_nested_token_or_an_echoed_password_reaches_neither_the_log_nor_the_cache(web, site, settings, caplog):
    caplog.set_level("DEBUG", "internet_search")
    url = site.serve("/", lambda seen: plain(f"{seen.target} {seen.headers.get('authorization')}"))
    encoded = b64encode(b"me:hunter2-password").decode()
    assert "hunter2" in web.fetch_page(f"{url}?next=%2Fa%3Ftoken%3Dhunter2-token").text
    assert "Basic ***" in web.fetch_page(url.replace("//", "//me:hunter2-password@")).text
    traces = str([vars(record) for record in caplog.records]).encode() + stored_bytes(settings)
    assert (b"hop" in traces, b"hunter2" in traces, encoded.encode() in traces) == (True, False, False)


def test_half_a_gzip_body_comes_with_a_warning_and_is_not_reused(web, site):
    packed = gzip.compress(" ".join(map(str, range(9000))).encode())
    url = site.serve("/", text(packed[: len(packed) // 2], Content_Encoding="gzip"), text("whole"))
    assert "stops early" in web.fetch_page(url).warnings[0]
    assert web.fetch_page(url).text == "whole"


@pytest.mark.parametrize("way", ["same client", "no cache", "another process", "read in between"])
def test_paging_across_a_change_warns(way, make_client, site):
    url = site.serve("/", plain("old " * 100), plain("a new opening. " + "old " * 100))
    web = make_client(cache_ttl=0 if way == "no cache" else EXPIRED)
    first = web.fetch_page(url, max_chars=100)
    time.sleep(2 * EXPIRED)
    if way == "read in between":
        web.fetch_page(url, find="opening")
    web = make_client(cache_ttl=EXPIRED) if way == "another process" else web
    assert "has changed" in web.fetch_page(url, start_index=first.next_start_index).warnings[0]
    assert web.fetch_page(url, start_index=200).warnings == []


def test_paging_does_not_warn_of_a_change_outside_the_text(forgetful, site):
    pages = [Answer(article(paragraphs=["Words of a page. " * 30]).body + f"<!-- {nonce} -->") for nonce in "ab"]
    url = site.serve("/", *pages)
    assert forgetful(url, start_index=forgetful(url, max_chars=100).next_start_index).warnings == []
    assert len(site.seen) == 2


def test_a_text_that_the_deadline_cut_short_serves_its_later_windows(web, site, monkeypatch):
    do, readings = jobs.do, []

    def out_of_time(job):
        readings.append(job)
        return Message({"ran_out_of_time": True}, do(job).parts)

    monkeypatch.setattr(jobs, "do", out_of_time)
    url = site.serve("/", plain("word " * 100))
    first, second = (web.fetch_page(url, max_chars=100, start_index=start) for start in (0, 100))
    assert (second.cached, second.total_chars, len(readings)) == (True, first.total_chars, 1)
    web.fetch_page(url)
    assert len(readings) == 2
