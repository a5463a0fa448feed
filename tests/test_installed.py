"""The product as users install it, driven by clients that are not ours. Needs the package registries."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.manual import ROOT, examples
from tests.readers.pdfs import make_pdf
from tests.standins.processes import COMMAND, environment, http_server, stdio_client
from tests.standins.web import Answer

pytestmark = pytest.mark.installed

INSTALL_LINES = next(each.code for each in examples("README.md") if "pipx" in each.code).splitlines()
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


async def try_everything(command, settings, engines, site, saved, corpus):
    """Searches, reads a real page and a PDF, and researches, through the SDK's client."""
    engines.script("duckduckgo", saved("duckduckgo/html_uddg_links.html"), engines.normal)
    with gzip.open(corpus / "pages" / "zyte.jsonl.gz") as lines:
        record = json.loads(next(lines))
    url = site.serve("/", Answer(gzip.decompress((corpus / "pages" / "zyte" / f"{record['id']}.html.gz").read_bytes())))
    pdf = site.serve("/pdf", Answer(make_pdf(["The fuel berth dries at low water."])))
    engines.result_url = lambda engine, number: f"{pdf}?{number}"
    calls = [
        ("search_internet", {"query": "rust programming"}),
        ("fetch_page", {"url": url, "format": "text", "max_chars": 50_000}),
        ("research", {"question": "Which berth dries?", "max_pages": 2}),
    ]
    async with stdio_client(environment(settings | {"fetch_timeout": 100}), command) as client:
        found, page, answer = [(await client.call_tool(*call)).structured_content for call in calls]
    assert found["results"][0]["url"] == "https://rust-lang.org/"
    assert " ".join(record["text"].split()) in " ".join(page["text"].split())
    assert "dries at low water" in answer["sources"][0]["passages"][0]["text"]


def has_the_extras(python):
    script = "import sys, importlib.util; print(*(bool(importlib.util.find_spec(name)) for name in sys.argv[1:]))"
    (answer,) = set(run(python, "-c", script, "playwright", "onnxruntime", "curl_cffi", "redis").split())
    return answer == "True"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.anyio
@pytest.mark.parametrize("extras", ["", "[all]"])
async def test_an_installation_from_a_wheel(
    extras, wheel, tmp_path, monkeypatch, settings, engines, site, saved, corpus
):
    monkeypatch.chdir(tmp_path)
    scripts = install(tmp_path / "venv", f"{wheel}{extras}")
    assert has_the_extras(scripts / "python") == bool(extras)
    await try_everything([scripts / "mcp-duckduckgo-search"], settings, engines, site, saved, corpus)


@pytest.mark.anyio
@pytest.mark.parametrize("line", INSTALL_LINES)
async def test_each_install_line_of_the_readme(line, tmp_path, monkeypatch, settings, engines, site, saved, corpus):
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    path = os.pathsep.join(map(str, [tmp_path / "venv" / "bin", Path(sys.executable).parent, os.environ["PATH"]]))
    homes = {name: str(tmp_path / "pipx") for name in ("PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR")}
    # The pip that comes with Python 3.11.7 refuses a git URL that has no host.
    repository = ROOT.as_uri().replace("file://", "file://localhost", 1)
    env = os.environ | homes | {"REPO": repository, "PATH": path, "UV_PYTHON": sys.executable}
    run("bash", "-c", line, env=env)
    program = {
        "pip": tmp_path / "venv" / "bin" / "internet-search",
        "pipx": tmp_path / "pipx" / "internet-search",
        "uvx": line.removesuffix(" --version"),
    }[line.split()[0]]
    entry = json.loads(run("bash", "-c", f"{program} config cursor", env=env))["mcpServers"]["internet-search"]
    assert has_the_extras(Path(entry["command"]).with_name("python")) == ("[all]" in line)
    await try_everything([entry["command"], *entry["args"]], settings, engines, site, saved, corpus)


def test_make_search_sets_itself_up_in_a_fresh_clone(tmp_path, settings):
    run("git", "clone", ROOT, tmp_path / "clone")
    ours = {name: value for name, value in environment(settings).items() if name.startswith("INTERNET_SEARCH_")}
    printed = run("make", "search", "Q=green $tea", cwd=tmp_path / "clone", env=os.environ | ours)
    assert "1. green $tea, part 1" in printed


def test_the_inspector_lists_and_calls_the_tools(tmp_path, settings):
    inspector = npm_install(tmp_path, "@modelcontextprotocol/inspector") / "mcp-inspector"
    server = {"command": COMMAND[0], "args": [*COMMAND[1:], "serve"], "env": environment(settings)}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"ours": server}}))
    command = [inspector, "--cli", "--config", tmp_path / "mcp.json", "--server", "ours", "--method"]
    assert len(json.loads(run(*command, "tools/list"))["tools"]) == 4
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
