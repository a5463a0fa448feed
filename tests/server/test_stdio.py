"""The server as a process, over real pipes."""

import asyncio
import json
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import psutil
import pytest

from tests.main_jobs import do_the_main_jobs
from tests.standins import markup
from tests.standins.engines import BRAVE_KEY
from tests.standins.processes import StdioServer, environment, log_lines, stdio_client
from tests.standins.web import HANG, Answer, article, eventually, plain, redirect


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_any_text_survives_any_console_encoding_and_an_empty_path(encoding, settings, engines):
    with StdioServer(environment(settings) | {"PYTHONIOENCODING": encoding, "PATH": ""}) as server:
        assert server.call("search_internet", query="你好😅")["results"][0]["title"] == "你好😅, part 1"
        engines.script("tavily", markup.tavily([("half \ud83d", "https://a.example/\ud83d", "")]))
        assert server.call("search_internet", query="x", engines="tavily")["results"][0]["title"] == "half \ufffd"
        assert server.ask("no/such/method", {})["error"]["code"] == -32601
        output, log = server.communicate(timeout=20)
    line = json.loads(log.decode().splitlines()[0])
    assert (output, server.returncode, line["input"]) == (b"", 0, {"query": "你好😅"})
    expected = {"event": "tool_call", "status": "ok", "transport": "stdio", "tool": "search_internet"}
    assert line.items() >= expected.items()
    assert line.keys() >= {"ts", "request_id", "duration_ms"}
    top_url = "https://duckduckgo.example/1"
    assert line["output"] == {
        "provider": "duckduckgo",
        "result_count": 5,
        "top_url": top_url,
        "cached": False,
        "error_type": None,
    }


@pytest.mark.parametrize("line", [b'{"jsonrpc": "2.0", "id": 5, "method": ', b"hello", b"\xff\xfe{", b"[" * 5000])
def test_a_line_of_broken_json_gets_one_parse_error_and_a_blank_line_none(line, settings):
    with StdioServer(environment(settings)) as server:
        assert json.loads(server.stdout.readline())["id"] == 0
        server.stdin.write(b"\n \r\n" + line + b"\n")
        server.send("ping", {}, id=1)
        error, pong = (json.loads(server.stdout.readline()) for _ in range(2))
    assert (error["id"], error["error"]["code"], pong["id"]) == (None, -32700, 1)


def test_what_a_library_writes_to_stdout_goes_to_stderr():
    script = (
        "import asyncio, os; from internet_search.server.stdio import _Stdout; "
        "stdout = _Stdout(); os.write(1, b'stray'); asyncio.run(stdout.write('é' * 500_000))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (done.stdout.decode(), done.stderr) == ("é" * 500_000, b"stray")


def test_calls_go_on_while_nobody_reads_the_log(settings, site):
    url = site.serve("/", plain("words"))
    with StdioServer(environment(settings | {"log_level": "debug"})) as server:
        # Together these lines are several times what a pipe holds.
        texts = {server.call("fetch_page", url=f"{url}#{'x' * 400}")["text"] for _ in range(300)}
        server.stdin.close()
        assert (texts, server.wait(30)) == ({"words"}, 0)


def test_the_server_stops_reading_while_the_client_does_and_loses_no_answer(settings):
    # The padding makes few calls fill a pipe, in both directions.
    ids, sent = [f"{number:01000}" for number in range(1500)], []

    def call():
        for each in ids:
            server.send("ping", {}, id=each)
            sent.append(each)

    with StdioServer(environment(settings)) as server:
        server.stdout.readline()
        calling = threading.Thread(target=call)
        calling.start()
        sent_before = -1
        while len(sent) > sent_before:
            sent_before = len(sent)
            calling.join(1)
        answered = [json.loads(server.stdout.readline())["id"] for _ in ids]
        calling.join()
    assert sent_before < 1000
    assert sorted(answered) == ids


def test_the_installed_command_does_the_main_jobs(tmp_path, settings, engines, site, corpus):
    command = [Path(sysconfig.get_path("scripts"), "internet-search"), "serve"]
    do_the_main_jobs(command, tmp_path, settings, engines, site, corpus)


def test_the_first_html_page_needs_no_second_message(settings, site):
    with StdioServer(environment(settings | {"fetch_timeout": 60})) as server:
        assert "Plain words" in server.call("fetch_page", url=site.serve("/", article()))["text"]


def test_the_steps_of_a_call_are_logged_under_its_request_id(settings, site, tmp_path):
    url = site.serve("/", redirect(site.serve("/busy", Answer(status=503), plain("words"))))
    with StdioServer(environment(settings | {"log_level": "debug", "log_file": tmp_path / "log"})) as server:
        server.call("fetch_page", url=url)
        server.communicate(timeout=30)
    lines = log_lines(tmp_path / "log")
    assert {line["request_id"] for line in lines} == {lines[-1]["request_id"]}
    steps = [line["event"] for line in lines]
    assert [step for step in steps if step != "cache"] == ["hop", "hop", "retry", "hop", "hop", "tool_call"]
    assert (steps[0], lines[0]["decision"]) == ("cache", "miss")


def test_two_servers_share_a_new_cache_and_open_no_port(settings):
    with StdioServer(environment(settings)) as one, StdioServer(environment(settings)) as two:
        assert [server.call("search_internet", query="tea")["cached"] for server in (one, two)] == [False, True]
        connections = [each for server in (one, two) for each in psutil.Process(server.pid).net_connections()]
        assert psutil.CONN_LISTEN not in {each.status for each in connections}


def test_cancelling_a_call_or_closing_stdin_stops_its_work(settings, site):
    fetch = {"name": "fetch_page", "arguments": {"url": site.serve("/", HANG)}}
    with StdioServer(environment(settings | {"fetch_timeout": 100})) as server:
        server.send("tools/call", fetch, id=7)
        assert eventually(lambda: site.seen, 30)
        server.send("notifications/cancelled", {"requestId": 7})
        assert site.seen[0].hung_up.wait(60)
        server.send("tools/call", fetch, id=8)
        assert eventually(lambda: len(site.seen) == 2)
        log = server.communicate(timeout=10)[1]
    assert server.returncode == 0
    assert [json.loads(line)["status"] for line in log.splitlines()] == ["cancelled"] * 2


@pytest.mark.anyio
async def test_progress_is_reported_and_no_secret_is_logged(settings, engines, site, tmp_path):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain("words"))
    searxng = engines.url.replace("//", "//me:hunter2@") + "/searxng"
    log_file, steps = tmp_path / "logs" / "server.log", []

    async def on_progress(done, total, message):
        steps.append((done, total))

    async with stdio_client(
        environment(settings | {"log_file": log_file, "log_level": "Debug", "searxng_url": searxng})
    ) as client:
        await client.call_tool(
            "search_internet", {"query": "tea", "fetch_content": True, "merge": True}, progress_callback=on_progress
        )
        await client.call_tool("fetch_pages", {"urls": [site.url.replace("//", "//me:hunter2@") + "/1?token=hunter2"]})
        await client.call_tool("search_duckduckgo", {"query": "tea"})
        await client.call_tool("search_internet", {"query": "tea", "api_key": "hunter2"})
        await asyncio.sleep(0.05)
    assert steps == [(done, 5) for done in range(1, 6)]
    lines = [line for line in log_lines(log_file) if line["level"] != "DEBUG"]
    assert [line.get("tool") for line in lines] == [
        "search_internet",
        "fetch_pages",
        None,
        "search_duckduckgo",
        "search_internet",
    ]
    assert "DeprecationWarning" in lines[2]["event"]
    assert not [secret for secret in ("hunter2", BRAVE_KEY) if secret in log_file.read_text(encoding="utf-8")]
