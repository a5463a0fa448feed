"""Real local proxies and a test CA. Names that the stubbed resolver does not know are the proxy's to resolve."""

import base64
import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import trustme
import truststore

from internet_search.net import certificates
from tests.standins.deadlines import fetch_until_asked
from tests.standins.engines import Engines
from tests.standins.processes import free_port
from tests.standins.proxies import Proxy
from tests.standins.web import endless, plain, redirect


@pytest.fixture
def proxy(dns):
    with Proxy() as server:
        yield server


@pytest.fixture
def company(tmp_path):
    """An HTTPS server for pages and engines, with its CA's file as `ca_file`."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "secure.test").configure_cert(context)
    with Engines(tls=context) as server:
        server.ca_file = str(tmp_path / "ca.pem")
        authority.cert_pem.write_to_path(server.ca_file)
        server.script("page", plain("over TLS"))
        server.script("drip", endless(b"HTTP/1.1 200 OK\r\nX-Slow: "))
        yield server


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_company_ca_is_trusted_when_it_is_named(variable, company, make_client, monkeypatch):
    web = make_client(**company.settings(), search_engines="bing")
    for refused in (web.fetch_page(f"{company.url}/page"), web.search("tea")):
        assert (refused.error_type, variable in refused.error) == ("network_error", True)
    monkeypatch.setenv(variable, company.ca_file)
    assert (web.fetch_page(f"{company.url}/page").text, web.search("tea").count) == ("over TLS", 5)
    monkeypatch.setenv(variable, "/no/such/file")
    assert variable in web.fetch_page(f"{company.url}/page", refresh=True).error


def test_the_systems_certificates_are_trusted_unless_a_variable_names_others(
    company, make_client, tmp_path, monkeypatch
):
    monkeypatch.setattr(certificates, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda self: self.load_verify_locations(company.ca_file))
    web = make_client(**company.settings(), search_engines="bing")
    assert (web.fetch_page(f"{company.url}/page").text, web.search("tea").count) == ("over TLS", 5)
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "other.pem"))
    assert "certificate" in web.fetch_page(f"{company.url}/page", refresh=True).error


@pytest.mark.skipif(sys.platform == "win32", reason="truststore would ask Windows, where it is not used")
def test_where_the_system_checks_certificates_a_silent_host_holds_up_no_other(company, web, monkeypatch):
    class KnowsTheCompany(truststore.SSLContext):
        def __init__(self, protocol):
            super().__init__(protocol)
            self.load_verify_locations(company.ca_file)

    monkeypatch.setattr(certificates, "sys", SimpleNamespace(platform="darwin"))
    assert "certificate" in web.fetch_page(f"{company.url}/page").error
    monkeypatch.setattr(truststore, "SSLContext", KnowsTheCompany)
    with ThreadPoolExecutor(1) as thread, socket.create_server(("127.0.0.1", 0)) as silent:
        thread.submit(web.fetch_page, f"https://127.0.0.1:{silent.getsockname()[1]}/", timeout=120)
        with silent.accept()[0] as peer:
            assert peer.recv(1)
            assert web.fetch_page(f"{company.url}/page").text == "over TLS"
            web.close()


def test_the_certificate_must_name_the_host(company, dns, web, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", company.ca_file)
    dns["other.test"] = ["127.0.0.1"]
    assert "certificate" in web.fetch_page(f"https://other.test:{company.port}/page").error


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [
        ("HTTPS_PROXY", "http://"),
        ("https_proxy", ""),
        ("ALL_PROXY", "socks5h://"),
        ("all_proxy", "SOCKS://"),
        ("ALL_PROXY", "socks5://"),
    ],
)
def test_a_proxy_carries_searches_and_pages_under_the_deadline(
    variable, scheme, proxy, company, dns, make_client, monkeypatch
):
    monkeypatch.setenv(variable, scheme + proxy.address)
    monkeypatch.setenv("SSL_CERT_FILE", company.ca_file)
    resolves_here = scheme == "socks5://"
    dns.update({"secure.test": ["127.0.0.1"]} if resolves_here else {})
    base = f"https://secure.test:{company.port}"
    web = make_client(bing_url=f"{base}/bing")
    assert (web.search("tea", engines="bing").count, web.fetch_page(f"{base}/page").text) == (5, "over TLS")
    assert fetch_until_asked(web, f"{base}/drip", company).error_type == "timeout"
    assert company.seen[-1].hung_up.wait(60)
    assert set(proxy.targets) == {"127.0.0.1" if resolves_here else "secure.test"}


def test_no_proxy_is_honoured_on_every_hop(proxy, site, dns, make_client, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://me:pw@{proxy.address}")
    monkeypatch.setenv("NO_PROXY", "direct.test")
    dns["direct.test"] = ["127.0.0.1"]
    site.serve("/", redirect(f"http://direct.test:{site.port}/next"))
    site.serve("/next", plain("arrived"))
    assert make_client().fetch_page(f"http://far.test:{site.port}/").text == "arrived"
    assert proxy.targets == ["far.test"]
    assert base64.b64encode(b"me:pw") in proxy.heads[0]
    assert "proxy-authorization" not in site.seen[-1].headers


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.1.", "localhost", "inner.test", "intranet", "db.internal"])
@pytest.mark.parametrize("scheme", ["http", "socks5h"])
def test_the_guard_holds_through_a_proxy(host, scheme, proxy, site, dns, make_client, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
    dns["inner.test"] = ["127.0.0.1"]
    site.serve("/", redirect(f"http://{host}:{site.port}/secret"))
    page = make_client(fetch_allow_private="").fetch_page(f"http://far.test:{site.port}/")
    assert (page.error_type, proxy.targets) == ("invalid_url", ["far.test"])


@pytest.mark.parametrize(
    "url",
    ["http://me:hunter2@127.0.0.1:{}", "socks5://me:hunter2@127.0.0.1:{}", "ftp://me:hunter2@x", "http://me:hunter2@"],
)
def test_a_proxy_that_does_not_work_is_named_without_its_password(url, dns, make_client, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", url.format(free_port()))
    page = make_client().fetch_page("http://far.test/")
    assert (page.error_type, "ALL_PROXY" in page.error, "hunter2" in page.error) == ("network_error", True, False)
    assert "the system's proxy settings" in page.error
