"""A busy server starts new calls one at a time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, repeat

import pytest
from mcp import Client

from internet_search.concurrency import limiter
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import CommandSettings, Settings
from internet_search.errors import RateLimitedError
from internet_search.server import pacer
from internet_search.server.service import Service
from tests.standins.web import eventually, plain

PATIENCE = 120
CONTENDED, FREE = 0.005, 0.00005


class Clock:
    """Stands in for the pacer's `time`. Each turn at the GIL takes the next of `waits`."""

    def __init__(self, waits):
        self._waits, self._now, self.turns = iter(waits), 0.0, 0

    def perf_counter(self):
        return self._now

    def sleep(self, seconds):
        self._now += next(self._waits)
        self.turns += 1


@pytest.mark.parametrize(
    ("waits", "turns"),
    [(repeat(FREE), 3), (chain([CONTENDED, FREE, FREE, CONTENDED], repeat(FREE)), 7), (repeat(CONTENDED), 30)],
)
def test_a_call_starts_once_the_gil_is_free_or_it_has_let_others_run_for_long_enough(monkeypatch, waits, turns):
    monkeypatch.setattr(pacer, "time", clock := Clock(waits))
    pacer.Pacer().wait_for_turn(Deadline(PATIENCE), 0)
    assert clock.turns == turns


def test_the_wait_in_the_line_and_the_wait_after_it_count_together():
    pacing = pacer.Pacer()
    pacing._line._durations[None].extend([40.0] * 16)
    with ThreadPoolExecutor(1) as threads, pacing._line.hold(Deadline(PATIENCE)):
        threads.submit(pacing.wait_for_turn, Deadline(PATIENCE), 0)
        assert eventually(lambda: pacing._line.waiting == 1, PATIENCE)
        with pytest.raises(RateLimitedError, match=r"about 80\.0 s"):
            pacing.wait_for_turn(Deadline(PATIENCE), 40)


def test_a_cancelled_call_leaves_the_line_without_being_refused():
    pacing, deadline = pacer.Pacer(), Deadline(PATIENCE)
    with ThreadPoolExecutor(1) as threads, pacing._line.hold(Deadline(PATIENCE)):
        waiting = threads.submit(pacing.wait_for_turn, deadline, 0)
        assert eventually(lambda: pacing._line.waiting == 1, PATIENCE)
        deadline.stop()
        assert (waiting.exception(PATIENCE), pacing._line.waiting) == (None, 0)


@pytest.fixture
def service(settings):
    timeouts = dict.fromkeys(["fetch_timeout", "search_timeout", "research_timeout"], PATIENCE)
    with closing(Service(Settings.load(settings | timeouts, {}), CommandSettings.load({}, {}))) as service:
        yield service


@pytest.mark.anyio
async def test_a_line_that_would_outlast_a_call_refuses_all_but_cache_hits(service, site, engines):
    line, cached = service._pacer._line, site.serve("/cached", plain("words"))
    service.client().fetch_page(cached)
    line._durations[None].extend([100.0] * 16)
    async with Client(service.server("test")) as client:
        with ThreadPoolExecutor(1) as threads, line.hold(Deadline(PATIENCE)):
            threads.submit(service._pacer.wait_for_turn, Deadline(PATIENCE), 0)
            assert eventually(lambda: line.waiting == 1, PATIENCE)
            calls = [("fetch_page", {"url": site.url + "/new"}), ("search_internet", {"query": "tea"})]
            refused = [(await client.call_tool(*call)).structured_content for call in calls]
            hit = (await client.call_tool("fetch_page", {"url": cached})).structured_content
    assert [(each["error_type"], each["retry_after"]) for each in refused] == [("rate_limited", 50)] * 2
    assert (hit["text"], site.requests_for("/new"), list(engines.seen)) == ("words", [], [])


@pytest.mark.anyio
@pytest.mark.parametrize("tool", ["fetch_page", "search_internet", "research"])
async def test_a_call_is_refused_once_it_has_waited_too_long(service, site, engines, monkeypatch, tool):
    monkeypatch.setattr(limiter, "_WAITING_SHARE", 0.001)
    arguments = {"fetch_page": {"url": site.url}, "search_internet": {"query": "tea"}, "research": {"question": "tea"}}
    async with Client(service.server("test")) as client:
        with service._pacer._line.hold(Deadline(PATIENCE)):
            result = (await client.call_tool(tool, arguments[tool])).structured_content
    assert (result["error_type"], list(site.seen), list(engines.seen)) == ("rate_limited", [], [])
