"""What 1.1.0 (commit 47ea346) released keeps working.

That commit wrote `surface.json` and the cache of layout 2 in `records/`, and 1.0.0 wrote the cache of layout 1. Never
edit those files. The surface may grow, so each test asks only that everything recorded is still there.
"""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

from tests.released import surface
from tests.standins import markup
from tests.standins.processes import COMMAND, environment
from tests.standins.web import article, plain

FOLDER = Path(__file__).parent / "records"
BARE_SETTINGS = {
    "SEARCH_ENGINES": "no-such-engine",
    "SEARXNG_URL": "no url",
    "BRAVE_API_KEY": "two words",
    "TAVILY_API_KEY": "two words",
    "FETCH_TIMEOUT": "soon",
    "CACHE_TTL": "long",
    "CACHE_MAX_SIZE": "many",
    "LOG_LEVEL": "loud",
    "LOG_FILE": f"{__file__}/log",
}
COMMAND_SETTINGS = {"MCP_TOOLS": "no_such_tool", "MCP_AUTH_TOKEN": "two words", "MCP_ALLOWED_HOSTS": "a/b"}


def released(part):
    return json.loads((FOLDER / "surface.json").read_text(encoding="utf-8"))[part]


def losses(then, now, place=""):
    """Where `now` lacks or has changed something that `then` had."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            loss
            for key in then
            for loss in (losses(then[key], now[key], f"{place}/{key}") if key in now else [f"{place}/{key}"])
        ]
    if isinstance(then, list) and isinstance(now, list):
        return [f"{place}/{item}" for item in then if item not in now]
    return [] if then == now else [place]


@pytest.fixture
def url(site, engines):
    address = site.serve("/", article())
    engines.result_url = lambda engine, number: f"{address}?{number}"
    return address


def test_a_removed_or_changed_part_is_noticed_and_an_added_one_is_not():
    then = {"a": {"b": 1, "c": ["x", "y"]}, "d": 2}
    assert losses(then, {"a": {"b": 2, "c": ["y", "z"]}, "e": 2}) == ["/a/b", "/a/c/x", "/d"]


def test_names_and_signatures():
    now = surface.names()
    assert losses(released("names"), now) == []
    newly_required = [
        (name, method, parameter)
        for name, then in released("names").items()
        for method, signature in then.get("methods", {}).items()
        for parameter, rules in now[name]["methods"][method]["parameters"].items()
        if rules["default"] == "required" and parameter not in signature["parameters"]
    ]
    assert newly_required == []


def test_settings():
    assert losses(released("settings"), surface.settings()) == []


@pytest.mark.parametrize(
    ("variable", "bad_value"),
    [*BARE_SETTINGS.items(), *((f"INTERNET_SEARCH_{name}", value) for name, value in COMMAND_SETTINGS.items())],
)
def test_variables_that_are_no_keywords_are_still_read(variable, bad_value):
    command = [*COMMAND, "config", "cursor"]
    done = subprocess.run(command, env=environment({}) | {variable: bad_value}, capture_output=True, text=True)
    assert (done.returncode, variable in done.stderr) == (2, True)


def test_commands_and_flags(settings):
    assert losses(released("commands"), surface.commands()) == []
    assert losses(released("printed"), surface.printed_keys(settings)) == []


def test_tools(settings, url):
    """`fetch_page` gave up its output schema, so that a picture can come without structured content."""
    assert losses(released("tools"), surface.tools(settings, url)) == ["/fetch_page/output"]


def test_response_keys(web, url):
    now = {name: surface.shape(response.to_dict()) for name, response in surface.responses(web, url).items()}
    assert losses(released("responses"), now) == []
    assert losses(released("stats"), surface.shape(web.stats())) == []


@pytest.mark.parametrize("name", ["cache-1.sqlite", "cache-2.sqlite"])
def test_an_old_cache_causes_no_error_and_no_wrong_answer(name, site, dns, make_client, tmp_path, monkeypatch):
    """The file holds "old words" for this page and an answer for this search. A proxy keeps their addresses fixed."""
    (tmp_path / name).write_bytes(gzip.decompress((FOLDER / f"{name}.gz").read_bytes()))
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.serve("/page", plain("new words"))
    site.serve("/search", markup.searxng([("Tea, new", "https://tea.example/new", "All about tea.")]))
    web = make_client(cache_location=tmp_path, cache_ttl=1, searxng_url="http://searxng.example")
    page, found = web.fetch_page("http://site.example/page"), web.search("tea", engines="searxng", max_results=1)
    assert (page.text, page.cached, found.results[0].title, found.cached) == ("new words", False, "Tea, new", False)
