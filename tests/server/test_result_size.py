"""`MCP_MAX_RESULT_BYTES`."""

import random

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from internet_search.core.compact_json import json_bytes
from tests.standins.web import plain


def chinese(seed, length=20_000):
    letters = random.Random(seed)
    return "".join(letters.choice("港口船只潮汐泊位灯塔航道。\n") for _ in range(length)).strip()


@pytest.mark.anyio
async def test_ten_chinese_pages_fit_and_each_goes_on_where_it_stopped(connect, settings, site, web):
    urls = [site.serve(f"/{number}", plain(chinese(number))) for number in range(10)]
    settings["mcp_max_result_bytes"] = "70000"
    async with connect() as client:
        result = await client.call_tool("fetch_pages", {"urls": urls, "max_chars": 8000})
        assert 60_000 < len(result.content[0].text.encode()) <= 70_000
        for url, page in zip(urls, result.structured_content["pages"], strict=True):
            rest = await client.call_tool("fetch_page", {"url": url, "start_index": page["next_start_index"]})
            assert len(page["text"]) > 2000
            assert web.fetch_page(url, max_chars="all").text.startswith(page["text"] + rest.structured_content["text"])


def test_a_short_page_stays_whole_and_leaves_its_room_to_a_long_one(make_client, site):
    urls = [site.serve("/short", plain("word " * 100 + "end")), site.serve("/long", plain(chinese(1)))]
    web = make_client(mcp_max_result_bytes=10_000, cache_ttl=0)
    short, long = web.call_tool("fetch_pages", {"urls": urls, "max_chars": 9000})["pages"]
    assert (short["truncated"], short["warnings"]) == (False, [])
    assert json_bytes(long["text"]) > 7500
    assert "shortened" in long["warnings"][0]
    assert len(site.seen) == 2


def test_the_limit_leaves_the_ordinary_methods_alone(make_client, site):
    page = make_client(mcp_max_result_bytes=5000).fetch_page(site.serve("/", plain(chinese(1))))
    assert len(page.text) > 7000


def test_a_search_shortens_its_pages_before_it_drops_results(make_client, engines, site):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain(chinese(number)))
    web = make_client(mcp_max_result_bytes=5000)
    read = web.call_tool("search_internet", {"query": "港口", "fetch_content": True})
    assert [bool(result["content"]) for result in read["results"]] == [True] * 5
    many = web.call_tool("search_internet", {"query": "港口" * 30, "max_results": 20})
    assert 1 < many["count"] == len(many["results"]) < 20
    assert "left out" in many["warnings"][-1]
    assert max(json_bytes(read), json_bytes(many)) <= 5000


def test_a_result_that_cannot_fit_is_an_error_that_names_the_setting(make_client, site):
    urls = [site.serve(f"/{number}{'x' * 900}", plain("words")) for number in range(10)]
    result = make_client(mcp_max_result_bytes=5000).call_tool("fetch_pages", {"urls": urls})
    assert "MCP_MAX_RESULT_BYTES" in result["error"]


@hypothesis_settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    pieces=st.lists(st.sampled_from(["tide ", '"\\"\n', "港", "😅", "tide 港口\n\n"]), min_size=1, max_size=4),
    way=st.sampled_from([{}, {"query": "tide"}, {"find": "tide"}, {"start_index": 333}]),
)
def test_any_text_in_any_view_fits(pieces, way, make_client, site):
    url = site.serve("/", plain("".join(piece * 2000 for piece in pieces)))
    with make_client(mcp_max_result_bytes=5000, cache_ttl=0) as web:
        result = web.call_tool("fetch_page", {"url": url, "max_chars": 50_000} | way)
    assert result["error"] is None
    assert json_bytes(result) <= 5000


def test_research_drops_its_last_passages(make_client, engines, site):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain(chinese(number)))
    result = make_client(mcp_max_result_bytes=5000).call_tool("research", {"question": "港口", "max_chars": 9000})
    assert all(source["passages"] for source in result["sources"])
    assert 2000 < json_bytes(result) <= 5000
    assert "left out" in result["warnings"][-1]


@pytest.mark.anyio
@pytest.mark.parametrize(("setting", "is_limited"), [({}, True), ({"mcp_max_result_bytes": "0"}, False)])
async def test_by_default_the_server_keeps_to_what_clients_pass_on_whole(setting, is_limited, connect, settings, site):
    words = "".join(f"Tide table {number}. " for number in range(900)).strip()
    urls = [site.serve(f"/{number}", plain(words)) for number in range(10)]
    settings |= setting
    async with connect() as client:
        result = await client.call_tool("fetch_pages", {"urls": urls})
        page = result.structured_content["pages"][-1]
        arguments = {"url": urls[-1], "start_index": page["next_start_index"], "max_chars": 20_000}
        rest = (await client.call_tool("fetch_page", arguments)).structured_content
    assert (len(result.content[0].text.encode()) <= 38_000) == is_limited
    assert page["text"] + rest["text"] == words


def test_by_default_call_tool_has_no_limit(web, site):
    result = web.call_tool("fetch_page", {"url": site.serve("/", plain(chinese(1))), "max_chars": 50_000})
    assert not result["truncated"]
