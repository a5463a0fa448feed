"""The product as users install it, driven by clients that are not ours. Needs the package registries."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.manual import ROOT, examples
from tests.main_jobs import do_the_main_jobs
from tests.standins.processes import COMMAND, environment, http_server

pytestmark = pytest.mark.installed

_CODE = [
    line for page in ("README.md", "docs/clients.md") for each in examples(page) for line in each.code.splitlines()
]
INSTALL_LINES = [line for line in _CODE if "git+$REPO" in line or '".[all]"' in line]
SEARCH_WITH_UV, TEST_WITH_UV = next(
    each.code for each in examples("README.md") if each.language == "powershell"
).splitlines()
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


@pytest.fixture
def try_everything(tmp_path, settings, engines, site, corpus):
    return lambda *command: do_the_main_jobs(command, tmp_path, settings, engines, site, corpus)


def has_the_extras(python):
    script = "import sys, importlib.util; print(*(bool(importlib.util.find_spec(name)) for name in sys.argv[1:]))"
    (answer,) = set(run(python, "-c", script, "playwright", "onnxruntime", "redis").split())
    return answer == "True"


def test_the_plain_installation_from_a_wheel(tmp_path, try_everything):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT)
    scripts = install(tmp_path / "José 李" / "venv", *(tmp_path / "dist").glob("*.whl"))
    assert not has_the_extras(scripts / "python")
    try_everything(scripts / "mcp-duckduckgo-search")


@pytest.mark.parametrize("line", INSTALL_LINES)
def test_each_install_line_of_the_manual(line, tmp_path, try_everything):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    commands = tmp_path / "venv" / "bin"
    env = os.environ | {
        "PATH": os.pathsep.join(map(str, [commands, Path(sys.executable).parent, os.environ["PATH"]])),
        # The pip that comes with Python 3.11.7 refuses a git URL that has no host.
        "REPO": ROOT.as_uri().replace("file://", "file://localhost", 1),
        "UV_PYTHON": sys.executable,
        **dict.fromkeys(["PIPX_HOME", "PIPX_MAN_DIR", "UV_TOOL_DIR"], str(tmp_path / "tools")),
        **dict.fromkeys(["PIPX_BIN_DIR", "UV_TOOL_BIN_DIR"], str(commands)),
    }
    run("bash", "-c", line, env=env, cwd=ROOT if ".[all]" in line else tmp_path)
    program = line.removesuffix(" --version") if line.startswith("uvx") else commands / "internet-search"
    block = json.loads(run("bash", "-c", f"{program} config cursor", env=env, cwd=tmp_path))
    entry = block["mcpServers"]["internet-search"]
    assert has_the_extras(Path(entry["command"]).with_name("python")) == ("[all]" in line)
    try_everything(entry["command"], *entry["args"])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("make search Q='green $tea'", "1. green $tea, part 1"),
        (SEARCH_WITH_UV, "1. python asyncio, part 1"),
        (f"{TEST_WITH_UV} -- -n 0 tests/test_models.py", " passed"),
    ],
)
def test_the_first_commands_set_themselves_up_in_a_fresh_clone(command, words, tmp_path, settings):
    run("git", "clone", ROOT, tmp_path / "clone")
    ours = {name: value for name, value in environment(settings).items() if name.startswith("INTERNET_SEARCH_")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | ours | {"PATH": path, "UV_PYTHON": sys.executable}
    assert words in run("bash", "-c", command, cwd=tmp_path / "clone", env=env)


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
