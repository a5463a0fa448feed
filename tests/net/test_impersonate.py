"""The adapter that makes a browser's TLS handshake, against a local TLS server and local proxies."""

import asyncio
import gzip
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme

from internet_search import AsyncInternetSearch
from internet_search.net import adapter
from internet_search.net.curl import CurlPool
from tests.standins import markup
from tests.standins.engines import Engines
from tests.standins.processes import free_port
from tests.standins.proxies import Proxy
from tests.standins.web import RESET, Answer, endless, eventually, redirect

DRIP = endless(b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n")


class RecordingEngines(Engines):
    """Keeps the cipher suites of each connection's ClientHello."""

    def __init__(self, context):
        self.hellos, self.ended, self._context = [], [], context
        super().__init__()
        self.url = f"https://secure.test:{self.port}"

    def finish_request(self, request, client_address):
        hello = request.recv(4096, socket.MSG_PEEK)
        # The list follows the headers, the random bytes and the session id.
        start = 44 + hello[43]
        suites = hello[start + 2 : start + 2 + int.from_bytes(hello[start : start + 2])]
        self.hellos.append([suites[place : place + 2].hex() for place in range(0, len(suites), 2)])
        with self._context.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, client_address)
        self.ended.append(client_address)


@pytest.fixture
def engines(dns, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("secure.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    dns["secure.test"] = ["127.0.0.1"]
    with RecordingEngines(context) as server:
        yield server
    assert not server.refusals


def has_grease(suites):
    """Chrome starts its list with a reserved value (RFC 8701), and OpenSSL does not."""
    return suites[0][1] == suites[0][3] == "a"


def test_only_the_scraped_engines_see_a_browsers_handshake(engines, web):
    assert [web.search("tea", engines=name).count for name in ("duckduckgo", "bing", "so360", "tavily")] == [5] * 4
    assert list(map(has_grease, engines.hellos)) == [True, False]
    assert engines.hellos[0][1:] != engines.hellos[1]


def test_searches_from_any_thread_keep_one_connection(engines, web):
    for number in range(5):
        with ThreadPoolExecutor(1) as thread:
            assert thread.submit(web.search, f"tea {number}", engines="bing").result().count == 5
    assert len(engines.hellos) == 1


def test_searches_at_once_get_their_own_answers_also_after_a_transfer_was_stopped(engines, web):
    engines.script("duckduckgo", DRIP, engines.normal)
    assert web.search("tea", engines="duckduckgo", timeout=1).error_type == "timeout"
    queries = [f"tea {number}" for number in range(12)]
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda query: web.search(query, engines="duckduckgo"), queries)
    assert [each.results[0].title for each in answers] == [f"{query}, part 1" for query in queries]


def test_closing_the_client_closes_its_connections(engines, web):
    assert (web.search("tea", engines="bing").count, engines.ended) == (5, [])
    web.close()
    assert eventually(lambda: engines.ended, 30)


def test_a_reply_with_a_trailer_is_read(engines, web):
    body = markup.bing_web(engines.results("bing", "tea")).body.encode()
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTrailer: Server-Timing\r\n\r\n"
    reply = head + b"%x\r\n%s\r\n0\r\nServer-Timing: total;dur=5\r\n\r\n" % (len(body), body)
    engines.script("bing", Answer(raw=lambda peer: peer.sendall(reply)))
    assert web.search("tea", engines="bing").count == 5


def test_the_browsers_name_follows_the_handshake_unless_the_operator_chose_one(engines, make_client, monkeypatch):
    monkeypatch.setattr(CurlPool, "browser", "chrome146")
    make_client().search("tea", engines="bing")
    make_client(user_agent="Mine Chrome/99").search("coffee", engines="bing")
    ours, chosen = (seen.headers["user-agent"] for seen in engines.seen)
    assert ("Chrome/146.0.0.0 Safari" in ours, chosen) == (True, "Mine Chrome/99")


def test_the_ca_file_may_have_any_name(engines, web, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str((tmp_path / "ca.pem").rename(tmp_path / "José 李.pem")))
    assert (web.search("tea", engines="bing").count, list(map(has_grease, engines.hellos))) == (5, [True])


def test_a_ca_that_only_the_system_knows_is_trusted_through_plain_requests(engines, web, tmp_path, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    monkeypatch.setattr(adapter, "tls_context", lambda named: ssl.create_default_context(cafile=tmp_path / "ca.pem"))
    assert [web.search(query, engines="bing").count for query in ("tea", "coffee")] == [5, 5]
    assert list(map(has_grease, engines.hellos)) == [True, False]


def test_forms_cookies_compression_and_the_cache_work_as_over_plain_requests(engines, web):
    def compressed(seen):
        return Answer(gzip.compress(engines.normal(seen).body.encode()), headers={"Content-Encoding": "gzip"})

    engines.script("duckduckgo", compressed)
    engines.script("so360", redirect("/so360/s?q=tea&pn=1", **{"Set-Cookie": "id=a1; Path=/"}), engines.normal)
    assert web.search("thé & café", engines="duckduckgo").results[0].title == "thé & café, part 1"
    assert (web.search("thé & café", engines="duckduckgo", offset=5).count, len(engines.seen)) == (5, 1)
    assert (web.search("tea", engines="so360").count, engines.seen[-1].headers["cookie"]) == (5, "id=a1")


def test_a_captcha_suspends_the_engine(engines, web):
    engines.script("bing", markup.BING_CHALLENGE)
    assert [web.search(query, engines="bing").error_type for query in "ab"] == ["rate_limited"] * 2
    assert len(engines.seen) == 1


@pytest.mark.parametrize(
    "answer",
    [
        endless(b"HTTP/1.1 200 OK\r\n\r\n", b"x" * 100_000, pause=0),
        Answer(gzip.compress(b" " * 4_000_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "compressed"],
)
def test_the_byte_cap_holds(answer, engines, web):
    engines.script("bing", answer)
    assert "far too large" in web.search("tea", engines="bing").error


def test_the_deadline_ends_the_transfer(engines, web):
    engines.script("bing", DRIP)
    assert web.search("tea", engines="bing", timeout=0.5).error_type == "timeout"
    assert all(seen.hung_up.wait(30) for seen in engines.seen)


@pytest.mark.anyio
async def test_cancelling_ends_the_transfer(engines, settings):
    engines.script("bing", DRIP)
    async with AsyncInternetSearch(**settings) as web:
        search = asyncio.create_task(web.search("tea", engines="bing", timeout=120))
        assert await asyncio.to_thread(eventually, lambda: engines.seen, 30)
        search.cancel()
        assert await asyncio.to_thread(engines.seen[0].hung_up.wait, 30)


def test_the_certificate_is_checked(engines, dns, make_client, monkeypatch):
    dns["other.test"] = ["127.0.0.1"]
    wrong_name = make_client(bing_url=f"https://other.test:{engines.port}/bing").search("tea", engines="bing")
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    unknown_authority = make_client().search("tea", engines="bing")
    assert ["was not accepted" in each.error for each in (wrong_name, unknown_authority)] == [True, True]
    assert not engines.seen


@pytest.mark.parametrize("scheme", ["http", "socks5h", "socks5"])
def test_the_proxy_is_used_unless_no_proxy_names_the_host(scheme, engines, make_client, monkeypatch):
    with Proxy() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://{proxy.address}")
        assert make_client().search("tea", engines="bing").count == 5
        monkeypatch.setenv("NO_PROXY", "secure.test")
        assert make_client().search("coffee", engines="bing").count == 5
    assert proxy.targets == ["127.0.0.1" if scheme == "socks5" else "secure.test"]
    assert list(map(has_grease, engines.hellos)) == [True, True]


def test_failures_get_the_usual_messages(engines, make_client, monkeypatch):
    def error(**changes):
        return make_client(**changes, max_retries=0, cache_location="memory").search("tea", engines="bing").error

    engines.script("bing", RESET)
    assert "broke off" in error()
    assert "could not be resolved" in error(bing_url="https://unknown.test")
    assert "refused the connection" in error(bing_url=f"https://127.0.0.1:{free_port()}")
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:hunter2@127.0.0.1:{free_port()}")
    assert ("HTTPS_PROXY" in error(), "hunter2" in error()) == (True, False)
