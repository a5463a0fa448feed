"""The byte cap, the deadline, and what is never sent."""

import gc
import gzip
import tracemalloc

import pytest

from internet_search.readers.html.limits import CUT_WARNING, MAX_BYTES
from tests.standins.deadlines import fetch_until_asked
from tests.standins.processes import free_port
from tests.standins.web import HANG, RESET, Answer, endless, plain, redirect

TEXT_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"


@pytest.mark.parametrize(
    "answer",
    [
        HANG,
        endless(b"HTTP/1.1 200 OK\r\nX-Slow: "),
        endless(TEXT_HEAD + b"\r\n"),
        endless(TEXT_HEAD + b"Content-Length: 9999\r\n\r\n"),
    ],
    ids=["silence", "headers", "open body", "sized body"],
)
@pytest.mark.parametrize("reused", [False, True])
def test_the_deadline_stops_a_drip_and_nothing_of_it_is_cached(answer, reused, site, web):
    if reused:
        web.fetch_page(site.serve("/first", plain("first")))
    url = site.serve("/", answer, plain("whole"))
    assert fetch_until_asked(web, url, site).error_type == "timeout"
    assert site.seen[-1].hung_up.wait(60)
    assert web.fetch_page(url).text == "whole"


@pytest.mark.parametrize("status", [200, 302, 500])
def test_a_gzip_bomb_is_never_inflated(status, site, make_client):
    bomb = gzip.compress(gzip.compress(b"a " * 500_000) * 300)
    headers = {"Content-Encoding": "gzip, gzip", "Location": site.serve("/next", plain("a a"))}
    url = site.serve("/", Answer(bomb, status, "text/plain", headers))
    web = make_client(fetch_max_bytes=1_000_000)
    tracemalloc.start()
    page = web.fetch_page(url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert page.total_chars == {200: 1_000_000, 302: 3, 500: None}[status]
    assert peak < 30_000_000


@pytest.mark.parametrize(("size", "warnings"), [(1000, 0), (1001, 1)])
def test_a_body_cut_by_the_cap_says_so_from_the_cache_too(size, warnings, site, make_client):
    url, web = site.serve("/", plain("x" * size)), make_client(fetch_max_bytes=1000)
    for page in (web.fetch_page(url), web.fetch_page(url), web.fetch_page(url, view="raw")):
        assert (page.total_chars, sum("FETCH_MAX_BYTES" in warning for warning in page.warnings)) == (1000, warnings)


def test_a_failed_call_frees_its_body_without_waiting_for_a_collection(site, make_client):
    refresh = f'<meta http-equiv="refresh" content="0; url={site.serve("/broken", RESET)}"><!--'
    url, web = site.serve("/", Answer(refresh + "x" * 900_000)), make_client(max_retries=0)
    web.fetch_page(url)
    gc.disable()
    tracemalloc.start()
    failures = {web.fetch_page(url).error_type for _ in range(20)}
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    gc.enable()
    assert failures == {"network_error"}
    assert held < 5_000_000


def test_an_oversized_engine_reply_is_that_engines_failure(engines, web):
    engines.script("bing", endless(TEXT_HEAD + b"\r\n", b"x" * 100_000, 0))
    assert web.search("tea", engines="bing").error_type == "parse_error"


@pytest.mark.parametrize(
    ("answer", "error_type"),
    [
        (RESET, "network_error"),
        (Answer(raw=lambda peer: peer.sendall(b"\x00not http\r\n\r\n")), "network_error"),
        (Answer(raw=lambda peer: peer.sendall(TEXT_HEAD + b"Content-Length: 99\r\n\r\ncut")), "network_error"),
        (Answer("not gzip", headers={"Content-Encoding": "gzip"}), "parse_error"),
        (redirect("http://[broken"), "invalid_url"),
        (redirect("file:///etc/passwd"), "invalid_url"),
        (redirect("/"), "http_error"),
        (Answer(status=302), "http_error"),
    ],
)
def test_a_broken_server_gives_a_plain_error(answer, error_type, site, web):
    page = web.fetch_page(site.serve("/", answer))
    assert (page.error_type, page.text) == (error_type, "")


def test_a_closed_port_an_unknown_name_and_a_wrong_scheme_are_named(site, dns, web):
    assert "refused" in web.fetch_page(f"http://127.0.0.1:{free_port()}/").error
    assert "could not be resolved" in web.fetch_page("http://nowhere.test/").error
    assert "TLS" in web.fetch_page(f"https://127.0.0.1:{site.port}/").error


def test_netrc_is_not_read(site, make_client, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    make_client().fetch_page(site.serve("/", redirect(site.serve("/next", plain("x")))))
    assert [seen.headers.get("authorization") for seen in site.seen] == [None, None]


def test_a_cookie_lasts_for_its_own_chain_of_redirects_only(site, web):
    echo = site.serve("/echo", lambda seen: plain(seen.headers.get("cookie", "none")))
    gate = site.serve("/gate", redirect("/echo", **{"Set-Cookie": "visit=1"}))
    assert [web.fetch_page(gate).text, web.fetch_page(echo).text, web.fetch_page(gate, view="raw").text] == [
        "visit=1",
        "none",
        "visit=1",
    ]


def test_credentials_in_a_url_go_to_its_own_origin_only(site, engines, web):
    engines.script("elsewhere", plain("there"))
    url = site.serve("/", redirect(site.serve("/next", redirect(f"{engines.url}/elsewhere"))))
    page = web.fetch_page(url.replace("//", "//me:hunter2@"))
    assert ["authorization" in seen.headers for seen in [*site.seen, *engines.seen]] == [True, True, False]
    assert (page.text, "hunter2" in str(page)) == ("there", False)


def test_endless_html_is_downloaded_only_as_far_as_it_is_read(site, web):
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Words</p><!--" + b"x" * (MAX_BYTES + 200_000)
    page = web.fetch_page(site.serve("/", endless(head)))
    assert (page.text, page.warnings) == ("Words", [CUT_WARNING])


def test_html_that_was_downloaded_only_in_part_is_not_reused_for_the_raw_view(site, web):
    source = "<p>Words</p><!--" + "x" * (MAX_BYTES + 200_000)
    # With a secret in the URL the text is not stored, so the body would be, however large.
    url = site.serve("/", Answer(source)) + "?token=secret"
    assert web.fetch_page(url).text == "Words"
    assert web.fetch_page(url, view="raw").total_chars == len(source)
