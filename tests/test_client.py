import asyncio
import dataclasses
import json
import subprocess
import sys
import threading
from datetime import datetime

import pytest

import internet_search
from internet_search import AsyncInternetSearch, InternetSearchError, ValidationError
from internet_search.concurrency.bridge import Bridge
from internet_search.concurrency.calls import Call
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import Settings
from tests.standins import markup
from tests.standins.processes import environment
from tests.standins.web import HANG, RESET, Answer, eventually, plain

SEARCH_KEYS = (
    "query results count error error_type timestamp truncated search_type region time_filter safesearch offset cached "
    "provider engines_tried warnings retry_after"
)


def test_a_response_has_the_same_keys_on_success_and_failure_and_echoes_what_was_understood(engines, web):
    engines.script("bing", engines.normal, markup.BING_CHALLENGE)
    good, bad = (web.search(query, engines="bing", region="br-br", time_filter="week") for query in ("tea", "coffee"))
    assert list(good.to_dict()) == list(bad.to_dict()) == SEARCH_KEYS.split()
    assert (good.region, good.time_filter, datetime.fromisoformat(good.timestamp).tzinfo is None) == (
        "br-pt",
        "w",
        False,
    )
    assert (
        good.results[0].title
        == good["results"][0]["title"]
        == json.loads(json.dumps(good.to_dict()))["results"][0]["title"]
    )
    with pytest.raises(KeyError):
        good["to_dict"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        good.count = 0
    with pytest.raises(InternetSearchError, match="CAPTCHA") as caught:
        bad.raise_for_error()
    assert (caught.value.error_type, caught.value.retry_after) == ("rate_limited", 120)


def test_bad_arguments_raise_a_value_error(web):
    with pytest.raises(ValueError, match="timeout"):
        web.fetch_page("http://127.0.0.1/", timeout=-1)


def test_stats(engines, site, web):
    engines.script("duckduckgo", Answer(status=404))
    web.search("tea"), web.search("tea"), web.fetch_page(site.serve("/", plain("x"))), web.fetch_page("nonsense")
    stats = web.stats()
    figures = stats.pop("engines")
    assert stats == {"searches": 2, "fetches": 2, "cache_hit_rate": 0.25, "error_rate": 0.25}
    assert {name: (each["requests"], each["errors"]) for name, each in figures.items()} == {
        "duckduckgo": (1, 1),
        "searxng": (1, 0),
    }
    assert 0 < figures["searxng"]["p50_ms"] <= figures["searxng"]["p95_ms"]


@pytest.mark.parametrize(
    "part", ["search.scheduler.EngineScheduler.run", "engines.bing.Bing.pages", "fetch.pipeline.Pipeline.load"]
)
def test_a_fault_of_ours_is_logged_and_comes_back_as_unknown(part, site, web, monkeypatch, caplog):
    monkeypatch.setattr(f"internet_search.{part}", lambda *_, **__: {}["private detail"])
    response = web.fetch_page(site.url) if "fetch" in part else web.search("tea", engines="bing")
    assert (response.error_type, "private detail" in response.error) == ("unknown", False)
    assert "KeyError" in caplog.text


def test_closing_ends_its_threads_and_refuses_further_calls(site, make_client):
    before = set(threading.enumerate())
    with make_client() as web:
        web.search("tea"), web.fetch_page(site.url)
    assert eventually(
        lambda: not [each for each in set(threading.enumerate()) - before if "internet-search" in each.name]
    )
    with pytest.raises(ValidationError, match="closed"):
        web.search("tea")


def test_the_old_name_works_and_warns(settings):
    with pytest.deprecated_call(), internet_search.DuckDuckGoSearch(**settings) as web:
        assert web.search("tea").count == 5


def test_every_public_name_exists_and_no_other_is_invented():
    assert all(hasattr(internet_search, name) for name in internet_search.__all__)
    assert not hasattr(internet_search, "Search")


def test_a_plain_script_needs_no_close_no_mcp_and_leaves_logging_alone(settings):
    script = (
        "import logging, sys, internet_search\n"
        "print(internet_search.InternetSearch().search('tea').count, 'mcp' in sys.modules, logging.root.handlers)"
    )
    assert run_script(script, settings) == ("5 False []\n", "")


def run_script(script, settings):
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment(settings), capture_output=True, text=True, timeout=120
    )
    return done.stdout, done.stderr


def test_a_script_that_never_closes_its_client_does_not_wait_for_a_background_probe(settings, engines):
    engines.script("duckduckgo", RESET, HANG)
    script = """
import time
from internet_search import InternetSearch

web = InternetSearch(search_timeout=3600, max_retries=0)
web.search("tea")
time.time = lambda now=time.time: now() + 31
print(web.search("coffee").engines_tried)
"""
    assert run_script(script, settings) == ("['searxng']\n", "")


@pytest.mark.anyio
async def test_the_async_client_has_the_same_methods_and_cancelling_stops_the_work(settings, site, web):
    url = site.serve("/", plain("words"))
    async with AsyncInternetSearch(**settings) as client:
        found, page, pages = await asyncio.gather(
            client.search("tea"), client.fetch_page(url), client.fetch_pages([url])
        )
        assert (found.results, page.text, pages[0].text) == (web.search("tea").results, "words", "words")
        assert (await client.stats())["fetches"] == 2
        call = asyncio.create_task(client.fetch_page(site.serve("/hang", HANG), timeout=60))
        (seen,) = await asyncio.to_thread(eventually, lambda: site.requests_for("/hang"))
        call.cancel()
        assert await asyncio.to_thread(seen.hung_up.wait, 60)


@pytest.mark.anyio
async def test_the_wait_for_a_thread_counts_against_the_deadline_but_making_the_client_does_not(site, make_client):
    url, bridge, web = site.serve("/", plain("words")), Bridge(Settings()), make_client()
    fetch, search = Call(), Call()
    await asyncio.sleep(0.5)
    assert (await bridge.run(lambda: web.fetch_page(url, timeout=0.5), fetch)).error_type == "timeout"
    assert (await bridge.run(lambda: web.search("tea", timeout=0.5), search)).error_type == "timeout"
    assert not site.seen
    long_ago = Call(cancellation=Deadline(float("inf"), since=fetch.cancellation.began_at - 60))
    assert (await bridge.run(lambda: make_client().fetch_page(url), long_ago)).text == "words"
    bridge.close()
