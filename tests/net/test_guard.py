"""The address guard. Addresses are judged without a socket, or come from a stubbed resolver and are never dialled."""

import socket

import pytest

from internet_search.errors import InvalidURLError
from internet_search.net.guard import Guard
from tests.standins.offline.sitecustomize import trespasses
from tests.standins.web import Answer, plain, redirect

NOT_PUBLIC = (
    "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.192 192.168.0.1 198.18.0.1 224.0.0.1 "
    "168.63.129.16 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:100.64.0.1 64:ff9b::7f00:1 "
    "2002:7f00:1:: fc00::1 fe80::1%eth0 fec0::1 ff02::1"
)


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public_are_refused_even_beside_a_public_one(address):
    with pytest.raises(InvalidURLError, match="INTERNET_SEARCH_FETCH_ALLOW_PRIVATE"):
        Guard().check("host.example", ["93.184.216.34", address])


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:4700::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
def test_public_addresses_pass(address):
    assert Guard().check("host.example", [address]) is None


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_written(host, site, make_client):
    page = make_client(fetch_allow_private="").fetch_page(f"http://{host}:{site.port}/")
    assert (page.error_type, list(site.seen)) == ("invalid_url", [])


@pytest.mark.parametrize("way", [redirect, lambda url: Answer(f'<meta http-equiv="refresh" content="0; url={url}">')])
def test_every_hop_is_checked(way, site, dns, make_client):
    dns.update({"allowed.test": ["127.0.0.1"], "inner.test": ["127.0.0.1"]})
    site.serve("/", way(f"http://inner.test:{site.port}/secret"))
    page = make_client(fetch_allow_private="Allowed.test").fetch_page(f"http://allowed.test:{site.port}/")
    assert (page.error_type, [seen.path for seen in site.seen]) == ("invalid_url", ["/"])


def test_the_address_that_was_checked_is_the_one_connected_to(site, dns, make_client):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    dns["rebinding.test"] = lambda: next(answers)
    site.serve("/", plain("first answer"))
    assert make_client().fetch_page(f"http://rebinding.test:{site.port}/").text == "first answer"


def test_the_next_address_is_tried_when_one_is_dead(site, dns, make_client):
    dns["two.test"] = ["127.0.0.2", "127.0.0.1"]
    site.serve("/", plain("second address"))
    assert (
        make_client(fetch_allow_private="127.0.0.0/8").fetch_page(f"http://two.test:{site.port}/").text
        == "second address"
    )


@pytest.mark.parametrize(
    ("answers", "ranges"),
    [
        (["198.18.0.7"], "198.18.0.0/15"),
        (["2001:2::7"], "2001:2::/48"),
        (["fdfe:dcba:9876::7", "198.19.0.7"], "198.18.0.0/15,fdfe:dcba:9876::/48"),
    ],
)
def test_fake_dns_is_named_with_its_remedy_which_leaves_loopback_refused(answers, ranges, dns, make_client):
    dns["news.test"] = dns["example.com"] = answers
    setting = f"INTERNET_SEARCH_FETCH_ALLOW_PRIVATE={ranges},wiki."
    assert make_client(fetch_allow_private="wiki").fetch_page("http://news.test/").error.endswith(setting)
    assert Guard(("wiki",)).fake_dns_advice().endswith(setting)
    mended = Guard(make_client(fetch_allow_private=ranges)._settings.fetch_allow_private)
    mended.check("news.test", answers)
    assert mended.fake_dns_advice() is None
    with pytest.raises(InvalidURLError):
        mended.check("localhost", ["127.0.0.1"])


@pytest.mark.parametrize("table", [{}, {"example.com": ["93.184.216.34"]}])
def test_an_ordinary_resolver_needs_no_advice(table, dns):
    dns.update(table)
    assert Guard().fake_dns_advice() is None


def test_the_cache_is_no_way_round_the_guard(site, engines, make_client):
    url = site.serve("/", plain("private"))
    assert make_client().fetch_page(url).text == "private"
    strict = make_client(fetch_allow_private="")
    strict.search("tea", engines="bing")
    assert {strict.fetch_page(each).error_type for each in (url, engines.url + engines.seen[0].target)} == {
        "invalid_url"
    }


def test_the_tests_own_fence_stops_a_lookup():
    # The flag keeps the name from any resolver, should the check fail.
    with pytest.raises(RuntimeError, match="tried to reach"):
        socket.getaddrinfo("beyond.test", 80, flags=socket.AI_NUMERICHOST)
    assert trespasses.pop() == "beyond.test"


@pytest.mark.parametrize("method", ["connect", "connect_ex"])
def test_the_tests_own_fence_stops_a_connection(method):
    # A closed socket sends nothing, should the check fail.
    closed = socket.socket()
    closed.close()
    with pytest.raises(RuntimeError, match="tried to reach"):
        getattr(closed, method)(("192.0.2.1", 80))
    assert trespasses.pop() == "192.0.2.1"


def test_the_guard_and_the_request_encode_a_host_alike(make_client, site, dns):
    dns["xn--strae-oqa.example"] = ["127.0.0.1"]
    url = site.serve("/", plain("words")).replace("127.0.0.1", "straße.example")
    assert make_client(fetch_allow_private="Straße.example").fetch_page(url).text == "words"
    assert make_client(fetch_allow_private="strasse.example").fetch_page(url).error_type == "invalid_url"


def test_the_guard_holds_if_urllib3_stops_calling_the_private_hook(make_client, site, dns, monkeypatch):
    monkeypatch.delattr("internet_search.net.connections._Watched._new_conn")
    dns["inside.test"] = ["127.0.0.1"]
    page = make_client(fetch_allow_private="").fetch_page(f"http://inside.test:{site.port}/")
    assert (page.error_type, list(site.seen)) == ("invalid_url", [])
