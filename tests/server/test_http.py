import asyncio
import signal
import sys
from dataclasses import replace

import pytest
import requests
from mcp import Client
from mcp.client.sse import sse_client
from prometheus_client.parser import text_string_to_metric_families

from tests.standins.processes import http_server, log_lines
from tests.standins.web import eventually, plain

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture
def log_file(tmp_path):
    return tmp_path / "server.log"


@pytest.mark.anyio
async def test_both_endpoints_serve_the_tools(settings, log_file):
    with http_server(settings, log_file) as server:
        async with Client(f"{server.url}/mcp") as modern, Client(sse_client(f"{server.url}/sse")) as legacy:
            for client in (modern, legacy):
                await client.list_tools()
                assert (await client.call_tool("search_internet", {"query": "tea"})).structured_content["count"] == 5
            families = text_string_to_metric_families(requests.get(f"{server.url}/metrics").text)
            totals = {
                family.name: sum(sample.value for sample in family.samples if "created" not in sample.name)
                for family in families
            }
            assert (totals["internet_search_tool_calls"], totals["internet_search_engine_requests"]) == (2, 1)
        assert await asyncio.to_thread(eventually, lambda: len(log_lines(log_file)) >= 3)
    assert [line.get("transport") for line in log_lines(log_file)][:3] == [None, "http", "sse"]


@pytest.mark.anyio
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM that a process can handle")
async def test_sigterm_lets_the_calls_of_both_endpoints_finish(settings, site, log_file):
    slow = site.serve("/", replace(plain("worth the wait"), delay=1.5))
    with http_server(settings, log_file) as server:
        async with Client(f"{server.url}/mcp") as modern, Client(sse_client(f"{server.url}/sse")) as legacy:
            for client in (modern, legacy):
                await client.list_tools()
            calls = asyncio.gather(
                *(client.call_tool("fetch_page", {"url": f"{slow}?{id(client)}"}) for client in (modern, legacy))
            )
            await asyncio.to_thread(eventually, lambda: len(site.seen) == 2)
            server.send_signal(signal.SIGTERM)
            assert [result.structured_content["text"] for result in await calls] == ["worth the wait"] * 2
            assert await asyncio.to_thread(server.wait, 10) == 0
    assert {line["level"] for line in log_lines(log_file)} == {"INFO"}


def test_host_origin_and_token_guard_every_route_but_healthz(settings, log_file):
    access = {"mcp_auth_token": "s3cret", "mcp_allowed_hosts": "search.example, other.example:8443"}
    with http_server(settings | access, log_file) as server:

        def status(path, **headers):
            headers = {"Accept": "application/json, text/event-stream", "Authorization": "Bearer s3cret"} | headers
            method = "POST" if path in ("/mcp", "/messages") else "GET"
            with requests.request(method, server.url + path, headers=headers, json=PING, stream=True) as reply:
                return reply.status_code

        for path, allowed in {"/mcp": 200, "/sse": 200, "/messages": 400, "/metrics": 200, "/other": 404}.items():
            assert [status(path, Authorization=value) for value in (None, "Bearer s3cre", "s3cret", "Bearer é")] == [
                401
            ] * 4
            assert (status(path, Host="evil.example"), status(path, Origin="http://evil.example")) == (421, 403)
            assert status(path, Host="search.example", Origin="https://search.example") == allowed
        assert [status("/mcp", Host=host) for host in ("search.example:80", "other.example:8443", "other.example")] == [
            200,
            200,
            421,
        ]
        assert status("/healthz", Authorization=None) == 200
    assert "s3cret" not in log_file.read_text(encoding="utf-8")
