"""Many pages at once: a script loses none to our own queues, and a model is told when it did."""

import asyncio
import errno
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from internet_search import AsyncInternetSearch
from internet_search.core.urls import site_of
from tests.standins.deadlines import ended_after
from tests.standins.web import HANG, Answer, WebServer, eventually, plain, redirect

PATIENCE = 120


@pytest.fixture
def queued(make_client, site):
    """Runs a call whose pages wait for their host's only slot for longer than FETCH_TIMEOUT."""
    release = threading.Event()

    def run(call, web=None):
        web = web or make_client(max_per_host=1, max_queue=0, fetch_timeout=1.5)
        web.fetch_page(site.serve("/warm", plain("words")), timeout=PATIENCE)
        holder = site.serve("/holder", lambda _: release.wait(PATIENCE) and plain("words"))
        with ThreadPoolExecutor(1) as threads:
            threads.submit(web.fetch_page, holder, timeout=PATIENCE)
            assert eventually(lambda: site.requests_for("/holder"))
            threading.Timer(2, release.set).start()
            return call(web)

    return run


def test_a_scripts_pages_lose_no_time_in_the_queue_and_are_never_refused(queued, site):
    urls = [site.serve(f"/{number}", plain(f"page {number}")) for number in range(25)]
    urls += urls[:3]

    def both_ways(web):
        with ThreadPoolExecutor(len(urls)) as threads:
            from_threads = threads.map(web.fetch_page, urls)
            return web.fetch_pages(f"{url}?batch" for url in urls), list(from_threads)

    for pages in queued(both_ways):
        assert [page.error or page.text for page in pages] == [f"page {number % 25}" for number in range(28)]


def test_a_models_page_that_got_no_turn_says_so_and_does_not_blame_the_site(queued, make_client, site):
    url, web = site.serve("/", plain("words")), make_client(max_per_host=1, fetch_timeout=0.5)
    [page] = queued(lambda web: web.call_tool("fetch_pages", {"urls": [url]}), web)["pages"]
    assert (page["error_type"], "waiting for a turn" in page["error"]) == ("timeout", True)


def test_each_page_of_a_script_still_has_its_own_time_limit(make_client, site):
    urls = [site.serve(f"/{number}", HANG) for number in range(3)]
    pages = make_client(max_per_host=1, fetch_timeout=0.3).fetch_pages(urls)
    assert {page.error for page in pages} == {
        "No answer within 0.3 s. Try again later, or raise INTERNET_SEARCH_FETCH_TIMEOUT."
    }


def test_a_timeout_bounds_the_whole_batch(make_client, site):
    urls = [site.serve(f"/{number}", HANG) for number in range(30)]
    pages = make_client(fetch_timeout=PATIENCE).fetch_pages(urls, timeout=0.5)
    assert {page.error_type for page in pages} == {"timeout"}
    assert "before this page got its turn" in pages[-1].error


def test_a_model_is_not_told_to_allow_more_time_and_keeps_its_ten_urls(make_client, site):
    web, url = make_client(fetch_timeout=0.3), site.serve("/", HANG)
    assert web.call_tool("fetch_page", {"url": url})["error"] == "No answer within 0.3 s. Try again later."
    assert "1 to 10" in web.call_tool("fetch_pages", {"urls": [url] * 11})["error"]


def test_a_slow_host_delays_only_its_own_pages_of_a_batch(make_client, site):
    with WebServer() as quick, ended_after(pages=50):
        urls = [site.serve(f"/{number}", HANG) for number in range(200)]
        urls += [quick.serve(f"/{number}", plain("words")) for number in range(50)]
        pages = make_client(fetch_timeout=PATIENCE).fetch_pages(urls)
    assert {page.text for page in pages[200:]} == {"words"}
    assert len(site.seen) <= 6


def test_a_backlog_at_one_host_gets_no_page_of_another_refused(make_client, site):
    web = make_client(fetch_timeout=20)
    slots = web._parts.fetcher._downloader.hops.slots
    with ThreadPoolExecutor(40) as threads, WebServer() as first, WebServer() as second:
        for number in range(40):
            threads.submit(web.fetch_page, site.serve(f"/{number}", HANG), timeout=PATIENCE)
        assert eventually(lambda: slots.waiting == 34)
        for host in (None, site_of(site.url)):
            slots._durations[host].extend([30.0] * 16)
        urls = [site.url + "/new", first.serve("/", plain("first")), second.serve("/", plain("second"))]
        pages = web.call_tool("fetch_pages", {"urls": urls})["pages"]
        web.close()
    assert [page["text"] or page["error_type"] for page in pages] == ["rate_limited", "first", "second"]


@pytest.mark.anyio
async def test_more_async_calls_than_the_queue_holds_all_arrive(settings, site):
    urls = [site.serve(f"/{number}", plain("words")) for number in range(40)]
    async with AsyncInternetSearch(**settings, max_workers=2, max_queue=1) as web:
        assert {page.text for page in await asyncio.gather(*map(web.fetch_page, urls))} == {"words"}


def test_four_windows_of_one_page_share_one_download(make_client, site):
    url, web = site.serve("/", replace(plain("word " * 200), delay=0.5)), make_client(cache_ttl=0)
    with ThreadPoolExecutor(4) as threads:
        windows = threads.map(lambda start: web.fetch_page(url, start_index=start, max_chars=100), range(0, 400, 100))
        assert [window.text for window in windows] == ["word " * 20] * 4
    assert len(site.seen) == 1


def test_if_no_thread_can_be_started_that_is_the_error_and_nothing_runs_later(web, site, monkeypatch):
    start, url = threading.Thread.start, site.serve("/", plain("words"))

    def start_unless_ours(thread):
        if "internet-search" in thread.name:
            raise RuntimeError("can't start new thread")
        start(thread)

    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", start_unless_ours)
        responses = [web.fetch_page(url), web.search("tea"), web.research("tea"), web.read(rb"{\rtf1 Words}")]
    assert ["no room for another thread" in response.error for response in responses] == [True] * 4
    assert web.fetch_page(site.serve("/next", plain("words"))).text == "words"
    assert [seen.path for seen in site.seen] == ["/next"]


def test_a_full_temporary_folder_is_named_and_the_site_is_not_asked_again(web, site, monkeypatch):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", no_space)
    page = web.fetch_page(site.serve("/", plain("word " * 300_000)))
    assert ("temporary folder (No space left" in page.error, len(site.seen)) == (True, 1)


@pytest.mark.parametrize("header", ["0; url=/moved/fees", "5;URL='moved/fees'", "0, /moved/fees"])
def test_a_refresh_header_is_followed_from_the_cache_too(header, web, site):
    fees = site.serve("/moved/fees", plain("31 pounds"))
    url = site.serve("/", redirect(site.serve("/old", Answer("", headers={"Refresh": header}))))
    pages = [web.fetch_page(url), web.fetch_page(url), web.fetch_page(url, format="text")]
    assert {(page.text, page.final_url) for page in pages} == {("31 pounds", fees)}
    assert len(site.seen) == 3


def test_a_slow_refresh_header_on_a_page_with_content_is_not_followed(web, site):
    page = replace(plain("word " * 200), headers={"Refresh": "900; url=/logout"})
    assert web.fetch_page(site.serve("/", page)).text.startswith("word")


def test_a_page_that_never_comes_does_not_cost_the_pages_that_must_be_shortened(make_client, site):
    words = "".join(f"The fee of berth {number} is paid by the night.\n\n" for number in range(1500))
    web, urls = (
        make_client(mcp_max_result_bytes=5000, fetch_timeout=2),
        [site.serve(f"/{n}", plain(words)) for n in "ab"],
    )
    web.fetch_pages(urls, query="berth fee", timeout=PATIENCE)
    *good, late = web.call_tool("fetch_pages", {"urls": [*urls, site.serve("/late", HANG)], "query": "berth fee"})[
        "pages"
    ]
    assert [(page["error"], "shortened" in page["warnings"][-1]) for page in good] == [(None, True)] * 2
    assert late["error_type"] == "timeout"


def test_a_page_that_queued_for_long_is_still_retried(queued, site):
    url = site.serve("/", Answer(status=503), plain("words"))
    assert queued(lambda web: web.fetch_page(url)).text == "words"


def test_a_cancelled_batch_of_cached_pages_stops(web, site):
    url = site.serve("/", plain("words"))
    web.fetch_page(url)
    with ended_after(pages=1):
        assert sum(not page.error for page in web.fetch_pages([url] * 100)) <= 10


@pytest.mark.anyio
async def test_async_calls_for_a_slow_host_leave_threads_for_other_hosts(settings, site):
    async with AsyncInternetSearch(**settings, max_workers=12, max_queue=0, fetch_timeout=PATIENCE) as web:
        slow = [asyncio.create_task(web.fetch_page(site.serve(f"/{number}", HANG))) for number in range(40)]
        await asyncio.sleep(0)
        with WebServer() as quick:
            assert (await asyncio.wait_for(web.fetch_page(quick.serve("/", plain("words"))), 60)).text == "words"
        for task in slow:
            task.cancel()
