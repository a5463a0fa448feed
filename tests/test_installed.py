"""The product as users install it, driven by clients that are not ours. Needs the package registries."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.standins.processes import COMMAND, environment, http_server, stdio_client
from tests.standins.web import Answer

pytestmark = pytest.mark.installed

ROOT = Path(__file__).parents[1]
SCENARIOS = ["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"]
OLD_CLIENT = """
import asyncio, sys
from mcp import ClientSession
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamablehttp_client

async def main():
    for transport in (streamablehttp_client(sys.argv[1] + "/mcp"), sse_client(sys.argv[1] + "/sse")):
        async with transport as streams, ClientSession(*streams[:2]) as session:
            await session.initialize()
            print((await session.call_tool("search_internet", {"query": "tea"})).structuredContent["count"])

asyncio.run(main())
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, *requirements):
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", *requirements)
    return folder / "bin"


def npm_install(folder, package):
    run("npm", "install", "--prefix", folder, "--no-audit", "--no-fund", package)
    return folder / "node_modules" / ".bin"


@pytest.mark.anyio
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_installation_searches_and_reads_over_stdio(
    source, tmp_path, settings, engines, site, saved, corpus, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    scripts = install(tmp_path / "venv", requirement)
    command = [scripts / "mcp-duckduckgo-search"]
    if source == "git":
        entry = json.loads(run(scripts / "internet-search", "config", "cursor"))["mcpServers"]["internet-search"]
        command = [entry["command"], *entry["args"]]
    engines.script("duckduckgo", saved("duckduckgo/html_uddg_links.html"))
    with gzip.open(corpus / "pages" / "zyte.jsonl.gz") as lines:
        record = json.loads(next(lines))
    url = site.serve("/", Answer(gzip.decompress((corpus / "pages" / "zyte" / f"{record['id']}.html.gz").read_bytes())))

    async with stdio_client(environment(settings), command) as client:
        found = (await client.call_tool("search_internet", {"query": "rust programming"})).structured_content
        page = (await client.call_tool("fetch_page", {"url": url, "format": "text"})).structured_content

    assert found["results"][0]["url"] == "https://rust-lang.org/"
    assert " ".join(record["text"].split()) in " ".join(page["text"].split())


def test_the_inspector_lists_and_calls_the_tools(tmp_path, settings):
    inspector = npm_install(tmp_path, "@modelcontextprotocol/inspector") / "mcp-inspector"
    server = {"command": COMMAND[0], "args": [*COMMAND[1:], "serve"], "env": environment(settings)}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"ours": server}}))
    command = [inspector, "--cli", "--config", tmp_path / "mcp.json", "--server", "ours", "--method"]
    assert len(json.loads(run(*command, "tools/list"))["tools"]) == 3
    called = run(*command, "tools/call", "--tool-name", "search_internet", "--tool-arg", "query=tea", "max_results=2")
    assert json.loads(called)["structuredContent"]["count"] == 2


def test_a_client_from_mcp_1_works_over_both_endpoints(tmp_path, settings):
    # That release imports a private name which later versions of pydantic lack.
    python = install(tmp_path / "venv", "mcp==1.12.4", "pydantic<2.12") / "python"
    with http_server(settings, tmp_path / "log") as server:
        assert run(python, "-c", OLD_CLIENT, server.url, env=environment({})).split() == ["5", "5"]


def test_conformance(tmp_path, settings, monkeypatch):
    if not shutil.which("node") or int(run("node", "-p", "parseInt(process.versions.node)")) < 22:
        run("micromamba", "create", "--yes", "--prefix", tmp_path / "node", "--channel", "conda-forge", "nodejs=22")
        monkeypatch.setenv("PATH", str(tmp_path / "node" / "bin"), prepend=os.pathsep)
    suite = npm_install(tmp_path, "@modelcontextprotocol/conformance@0.1.16") / "conformance"
    with http_server(settings, tmp_path / "log") as server:
        for scenario in SCENARIOS:
            assert " 0 failed" in run(
                suite, "server", "--url", f"{server.url}/mcp", "--scenario", scenario, cwd=tmp_path
            )
