import json
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from internet_search.cache.sqlite import FILE_NAME
from internet_search.cli.clients import CLIENTS
from internet_search.cli.main import main
from tests.standins import markup
from tests.standins.processes import COMMAND, environment
from tests.standins.web import article, plain


def test_search_prints_results_or_json(run):
    readable = run("search", "green", "tea", "--max-results", "1", "--search-type", "Images", "--engines", "bing")
    assert readable.stdout.splitlines()[:3] == [
        "1. green tea, part 1",
        "   https://bing.example/1",
        "   https://bing.example/1.png · 700x444 · bing.example",
    ]
    response = json.loads(run("search", "tea", "--json", "--engines", "bing", "--engines", "brave", "--merge").stdout)
    assert (readable.exit_code, response["provider"]) == (0, "bing,brave")


def test_a_failure_exits_1(run, engines):
    engines.script("duckduckgo", markup.DUCKDUCKGO_CHALLENGE)
    failed = run("search", "tea", "--engines", "duckduckgo")
    assert (failed.exit_code, failed.stdout, "Try again in 120 s" in failed.stderr) == (1, "", True)
    assert "Warning: duckduckgo" in run("search", "tea").stderr
    assert json.loads(run("fetch", "nonsense", "--json").stdout)["error_type"] == "invalid_url"


@pytest.mark.parametrize(
    ("arguments", "changes", "words"),
    [
        (["search", "tea", "--max-results", "99"], {}, "max_results must be"),
        (["search", "tea"], {"cache_ttl": "soon"}, "INTERNET_SEARCH_CACHE_TTL must be"),
        (["serve"], {"log_level": "loud"}, "LOG_LEVEL must be"),
        (["serve"], {"log_file": "/"}, "LOG_FILE must be"),
        (["fetch", "http://a.test/", "http://b.test/", "--find", "x"], {}, "--find takes one URL"),
        (["fetch", "http://a.test/", "http://b.test/", "-o", "x"], {}, "--output takes one URL"),
        (["fetch", "http://a.test/", "--view", "image"], {}, "needs --output"),
        (["read", "/no/such/file"], {}, "a file that can be read"),
        (["read", "https://a.test/a.pdf"], {}, "internet-search fetch"),
        (["fetch", __file__], {}, "internet-search read"),
        (["research", "tea", "-H", "X-Token: abc"], {}, "give site"),
        (["config", "emacs"], {}, "claude-desktop"),
    ],
)
def test_bad_usage_exits_2_with_one_line(arguments, changes, words, run):
    result = run(*arguments, **changes)
    assert (result.exit_code, len(result.stderr.splitlines()), words in result.stderr) == (2, 1, True)


@pytest.mark.parametrize(("host", "words"), [("0.0.0.0", "MCP_AUTH_TOKEN"), ("127.0.0.1", "Cannot listen")])
def test_the_server_refuses_an_open_or_taken_address(host, words, settings, site):
    command = [*COMMAND, "serve", "--transport", "http", "--host", host, "--port", str(site.port)]
    done = subprocess.run(command, env=environment(settings), capture_output=True, text=True, timeout=60)
    assert (done.returncode, len(done.stderr.splitlines()), words in done.stderr) == (2, 1, True)


def test_fetch_prints_one_page_or_several(run, site):
    long, short = site.serve("/long", plain("word " * 100)), site.serve("/short", article("Short"))
    assert "--start-index 100" in run("fetch", long, "--max-chars", "100").stderr
    assert run("fetch", long, "--start-index", "490").stdout == "word word \n"
    assert f"==> {short} <==\n# Short" in run("fetch", long, short).stdout
    assert len(json.loads(run("fetch", long, short, "--json").stdout)["pages"]) == 2


def test_research_prints_passages_with_their_links(run, site):
    url = site.serve("/", article("Berths", ["The fuel berth dries at low water."]))
    readable = run("research", "which", "berth", "dries?", "--site", url)
    assert readable.stdout.startswith("1. Berths\n")
    assert all(words in readable.stdout for words in (url, "The fuel berth dries at low water."))
    assert json.loads(run("research", "berth", "--site", url, "--json").stdout)["pages_read"] == 1


def test_each_queries_option_is_one_search(run, engines, site):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain("words"))
    run("research", "Why?", "--queries", "tea, green", "--queries", "black tea", search_engines="brave")
    assert {seen.params["q"] for seen in engines.seen} == {"tea, green", "black tea"}


def test_read_takes_a_file_or_standard_input(run, tmp_path):
    (tmp_path / "page").write_text(article("Saved", ['See <a href="fees">the fees</a> before you moor.']).body)
    from_file = run("read", str(tmp_path / "page"), "--url", "https://quay.example/")
    assert "[the fees](https://quay.example/fees)" in from_file.stdout
    assert run("read", "-", "--max-chars", "ALL", stdin="word " * 9000).stdout.split() == ["word"] * 9000
    too_long = run("read", "-", stdin="word " * 9000, fetch_max_bytes=1000)
    assert (too_long.exit_code, "FETCH_MAX_BYTES" in too_long.stderr) == (1, True)


def test_output_takes_the_text_or_the_picture_and_a_failure_leaves_the_file_alone(run, site, tmp_path):
    picture, saved = tmp_path / "picture.png", tmp_path / "saved"
    Image.new("RGB", (30, 20)).save(picture)
    assert run("read", str(picture), "--view", "Image", "-o", str(saved), fetch_timeout=120).stdout == ""
    with Image.open(saved) as image:
        assert image.size == (30, 20)
    run("fetch", site.serve("/", plain("你好")), "--output", str(saved))
    assert run("fetch", site.url + "/missing", "--output", str(saved)).exit_code == 1
    assert saved.read_text(encoding="utf-8") == "你好"


@pytest.mark.parametrize(("options", "size"), [([], 50_000), (["--max-chars", "100"], 100)])
def test_a_file_gets_the_whole_text_unless_less_is_asked_for(options, size, run, site, tmp_path):
    run("fetch", site.serve("/", plain("word " * 10_000)), "--output", str(tmp_path / "saved"), *options)
    assert (tmp_path / "saved").stat().st_size == size


@pytest.mark.parametrize("client", [*CLIENTS, "VS Code", "Gemini"])
def test_config_gives_a_block_with_an_absolute_command(client, run):
    block = (tomllib.loads if client == "codex" else json.loads)(run("config", client).stdout)
    keys = {
        "codex": "mcp_servers",
        "vscode": "servers",
        "VS Code": "servers",
        "zed": "context_servers",
        "opencode": "mcp",
    }
    server = block[keys.get(client, "mcpServers")]["internet-search"]
    program, *arguments = server["command"] if client == "opencode" else [server["command"], *server["args"]]
    assert (Path(program).is_absolute(), Path(program).exists(), arguments[-1]) == (True, True, "serve")
    assert not server.get("env")


@pytest.mark.parametrize(("client", "parse"), [("cursor", json.loads), ("codex", tomllib.loads)])
def test_config_prints_only_ascii_whatever_the_path(client, parse, run, tmp_path, monkeypatch):
    python = str(tmp_path / "José 李𠮷" / "python")
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(tmp_path))
    monkeypatch.setattr("sys.executable", python)
    printed = run("config", client).stdout
    (servers,) = parse(printed).values()
    assert (printed.isascii(), servers["internet-search"]["command"]) == (True, python)


def test_config_writes_a_new_file_and_replaces_none(run, tmp_path):
    path = tmp_path / ".vscode" / "mcp.json"
    written, refused = run("config", "vscode", "--output", str(path)), run("config", "zed", "--output", str(path))
    assert (written.exit_code, written.stdout, refused.exit_code, "add the block" in refused.stderr) == (0, "", 2, True)
    assert path.read_text(encoding="utf-8") == run("config", "vscode").stdout


def test_config_names_the_file_of_windsurf_under_both_its_names(run):
    place = run("config", "windsurf").stderr.replace("\\", "/")
    assert ("windsurf/mcp_config.json" in place, "devin/mcp_config.json" in place) == (True, True)


def test_a_query_reaches_the_engine_as_it_was_typed(settings, engines, tmp_path):
    (tmp_path / "salaries.csv").touch()
    words = ["*.csv", "%PRIVATE%", "$PRIVATE", "~"]
    env = environment(settings) | {"PRIVATE": "secret"}
    subprocess.run([*COMMAND, "search", *words, "--engines", "brave"], env=env, cwd=tmp_path, capture_output=True)
    assert engines.seen[0].params["q"] == " ".join(words)


def test_a_files_name_may_begin_with_the_home_folder(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~root").write_text("words", encoding="utf-8")
    run("read", "~root", "--output", "~/copy")
    assert run("read", "~/copy").stdout == "words\n"


@pytest.mark.parametrize("name", ["", "research", "search", "fetch", "read", "serve", "config"])
def test_the_examples_in_the_help_are_valid_commands(name, run):
    examples = re.findall(r"internet-search ([a-z].*)", run(*name.split(), "--help").stdout)
    assert examples
    for command, *arguments in map(shlex.split, examples):
        main.commands[command].make_context(command, arguments)


def test_cache_stats_and_clear(run, site, tmp_path):
    run("fetch", site.serve("/", plain("words")))
    assert "2 entries" in run("cache", "stats").stdout
    assert run("cache", "clear").exit_code == 0
    assert json.loads(run("cache", "stats", "--json").stdout)["entries"] == 0
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 999)
    assert run("cache", "clear", cache_location=tmp_path).exit_code == 0
    (tmp_path / "file").touch()
    assert [run("cache", verb, cache_location=tmp_path / "file").exit_code for verb in ("stats", "clear")] == [1, 1]


def test_a_value_after_a_flag_is_refused_rather_than_searched_for(run, engines):
    result = run("search", "tea", "--merge", "False")
    assert (result.exit_code, "--merge takes no value" in result.stderr, list(engines.seen)) == (2, True, [])
