"""The tools, through the SDK's client."""

import json
import re

import jsonschema
import pytest
from mcp import MCPError

from internet_search.config.settings import TOOL_NAMES
from tests.standins import markup
from tests.standins.web import Answer, plain

pytestmark = pytest.mark.anyio


async def test_four_tools_are_listed_in_few_characters_and_the_others_can_be_called(connect):
    async with connect() as client:
        tools = (await client.list_tools()).tools
        assert not (await client.call_tool("web_search", {"query": "tea"})).is_error
        with pytest.raises(MCPError) as caught:
            await client.call_tool("search", {})
    listing = [{"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in tools]
    assert [tool.name for tool in tools] == ["search_internet", "fetch_page", "fetch_pages", "research"]
    assert len(json.dumps(listing, separators=(",", ":"))) <= 4800
    assert caught.value.code == -32602


async def test_schemas_are_flat_and_descriptions_warn_of_untrusted_text(connect):
    async with connect(mcp_tools=TOOL_NAMES) as client:
        tools = (await client.list_tools()).tools
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, True)
        assert "untrusted" in tool.description
        for schema in tool.input_schema["properties"].values():
            assert isinstance(schema["type"], str)
            assert not re.search(r'"(\$\w+|anyOf|format|exclusive\w+)":', json.dumps(schema))


async def test_values_that_the_listing_mentions_are_accepted(connect):
    async with connect() as client:
        properties = (await client.list_tools()).tools[0].input_schema["properties"]
        mentioned = [(name, value) for name, schema in properties.items() for value in schema.get("enum", [])]
        mentioned += [("region", code) for code in re.findall(r"\w\w-\w\w", properties["region"]["description"])]
        mentioned += [("time_filter", word) for word in ("day", "week", "month", "year")]
        for name, value in mentioned:
            assert not (await client.call_tool("search_internet", {"query": "tea", name: value})).is_error


async def test_searching_and_reading(call, site):
    found = await call("search_internet", query=2024, max_results="2", region="null", engines='["bing"]', offset=None)
    assert (found["query"], found["count"], found["provider"]) == ("2024", 2, "bing")
    url = site.serve("/", plain("你好😅"))
    assert (await call("fetch_page", url=url, max_chars=500.0))["text"] == "你好😅"
    assert [page["error_type"] for page in (await call("fetch_pages", urls=f"{url},{url}x"))["pages"]] == [
        None,
        "http_error",
    ]


async def test_research(call, site, engines):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain(f"Berth {number} dries at low water."))
    found = await call("research", question="Which berth dries?", queries="berth\nlow water", max_pages="2")
    assert (found["pages_read"], "dries at low water" in found["sources"][0]["passages"][0]["text"]) == (2, True)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("research", {"question": "Why?", "max_chars": 5}, "500 to 30000"),
        ("search_internet", {}, "query is required"),
        ("search_internet", {"query": "tea", "timeout": 5}, "Unknown argument timeout"),
        ("search_internet", {"query": "tea", "engines": "bing", "offset": 500}, "at most 99"),
        ("fetch_page", {"url": "http://a.test/", "query": "a", "find": "b"}, "only one of"),
        ("fetch_page", {"url": {"href": 1}}, "url must be"),
        ("fetch_pages", {"urls": ["http://a.test/"] * 11}, "1 to 10"),
        ("web_search", {"query": "tea", "max_results": 11}, "1 to 10"),
        ("fetch_url", {"url": "http://a.test/", "timeout_ms": 5}, "1000 to 30000"),
    ],
)
async def test_bad_input_is_a_result_that_says_what_to_fix(name, arguments, words, call):
    result = await call(name, **arguments)
    assert (result["error_type"], result.get("code", -32602)) == ("validation_error", -32602)
    assert words in result["error"]


async def test_the_three_older_names(call, site, engines):
    with pytest.deprecated_call():
        assert "deprecated" in (await call("search_duckduckgo", query="tea"))["warnings"][0]
    assert list(await call("web_search", query="tea")) == [
        "query",
        "provider",
        "engines_tried",
        "result_count",
        "results",
    ]
    url = site.serve("/", plain("words"))
    expected = {
        "url": url,
        "final_url": url,
        "status": 200,
        "content_type": "text/plain",
        "text": "words",
        "truncated": False,
    }
    assert await call("fetch_url", url=url) == expected
    engines.script("bing", markup.BING_CHALLENGE)
    failures = [
        await call("web_search", query="x", engines="bing"),
        await call("fetch_url", url=site.serve("/no", Answer(status=404))),
    ]
    assert [(each["error_type"], each["code"]) for each in failures] == [
        ("rate_limited", -32000),
        ("http_error", -32000),
    ]


async def test_the_instructions_say_to_start_with_research_and_name_only_listed_tools(connect):
    async with connect() as client:
        assert "Use research first" in client.instructions
    async with connect(mcp_tools="fetch_page") as client:
        assert ("fetch_page" in client.instructions, "research" in client.instructions) == (True, False)
