"""`tool_definitions` and `call_tool`, for programs that use an LLM SDK without MCP."""

import base64
import io
import json
import subprocess
import sys

import pytest
from mcp import Client
from PIL import Image

from internet_search import AsyncInternetSearch, ValidationError, tool_definitions
from internet_search.config.settings import CommandSettings, Settings
from internet_search.server.service import Service
from tests.standins.processes import environment
from tests.standins.web import Answer, plain


@pytest.mark.anyio
async def test_the_definitions_and_results_are_those_of_the_server(settings, site):
    settings["cache_ttl"] = 0
    arguments = {"url": site.serve("/", plain("words")), "max_chars": "500"}
    service = Service(Settings.load(settings, {}), CommandSettings())
    async with Client(service.server("test")) as client, AsyncInternetSearch(**settings) as web:
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
        served = (await client.call_tool("fetch_page", arguments)).structured_content
        assert await web.call_tool("fetch_page", arguments) == served
        assert await web.call_tool("fetch_page", json.dumps(arguments)) == served
    service.close()
    assert tool_definitions("mcp") == listed
    assert [tool["function"]["parameters"] for tool in tool_definitions(" OpenAI")] == [
        tool["inputSchema"] for tool in listed
    ]
    assert [list(tool.values()) for tool in tool_definitions("anthropic")] == [
        [tool["name"], tool["description"], tool["inputSchema"]] for tool in listed
    ]


def test_an_unknown_format_is_refused_and_a_changed_definition_harms_no_other():
    with pytest.raises(ValidationError, match="openai, anthropic, mcp"):
        tool_definitions("gemini")
    tool_definitions("anthropic")[0]["input_schema"]["properties"].clear()
    assert tool_definitions("anthropic")[0]["input_schema"]["properties"]


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("browse", {}, "Unknown tool browse. Use: search_internet, fetch_page"),
        (None, {}, "Unknown tool"),
        ("read", {"source": "/etc/passwd"}, "Unknown tool read"),
        ("fetch_page", '{"url": "http://a.test/"', "not valid JSON"),
        ("fetch_page", "[" * 100_000, "not valid JSON"),
        ("fetch_page", '["http://a.test/"]', "must be a JSON object"),
        ("fetch_page", "", "url is required"),
        ("fetch_page", None, "url is required"),
        ("fetch_page", {1: 2}, "Unknown argument 1"),
        ("fetch_page", {"url": "http://a.test/", "max_chars": "all"}, "max_chars must be"),
        ("fetch_page", {"url": "http://a.test/", "headers": {"X": "y"}}, "Unknown argument headers"),
        ("search_internet", b'{"query": "tea", "max_results": "many"}', "max_results must be"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_comes_back_as_an_error_that_says_what_to_correct(name, arguments, words, web):
    result = web.call_tool(name, arguments)
    assert result["error_type"] == "validation_error"
    assert words in json.loads(json.dumps(result))["error"]


def test_a_local_file_is_out_of_reach(web, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    for url in ((tmp_path / "notes.txt").as_uri(), str(tmp_path / "notes.txt")):
        assert web.call_tool("fetch_page", {"url": url})["error_type"] == "invalid_url"


def test_a_picture_comes_as_base64(make_client, site):
    saved = io.BytesIO()
    Image.new("RGB", (30, 20)).save(saved, "PNG")
    arguments = {"url": site.serve("/", Answer(saved.getvalue())), "view": "image"}
    result = make_client(fetch_timeout=100).call_tool("fetch_page", arguments)
    assert Image.open(io.BytesIO(base64.b64decode(result["image"]))).size == (30, 20)


def test_the_mcp_package_is_not_imported(settings):
    script = """
import sys
from internet_search import InternetSearch, tool_definitions
tool_definitions("mcp")
print(InternetSearch().call_tool("search_internet", {"query": "tea"})["count"], {"mcp", "mcp_types"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], env=environment(settings), text=True) == "5 set()\n"


@pytest.mark.parametrize("tool", ["search_internet", "web_search"])
def test_a_model_chooses_only_among_the_operators_engines(tool, make_client, engines):
    web = make_client(search_engines="searxng,bing")
    refused = web.call_tool(tool, {"query": "tea", "engines": ["bing", "Tavily"]})
    assert (refused["error_type"], list(engines.seen)) == ("validation_error", [])
    assert "only searxng, bing" in refused["error"]
    assert web.call_tool(tool, {"query": "tea", "engines": "bing"})["provider"] == "bing"
    assert web.search("tea", engines="tavily").provider == "tavily"
