"""Limits on what runs at once: what is refused, what must not be, and who waits for whom."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.core.urls import site_of
from internet_search.work import jobs
from tests.readers.pdfs import make_pdf
from tests.standins.web import HANG, Answer, article, eventually, plain, redirect

PATIENCE = 120


def test_redirects_from_many_hosts_keep_to_the_limit_of_the_host_they_reach(make_client, site, dns):
    hosts = [f"{name}.test" for name in "abcdef"]
    dns |= {host: ["127.0.0.1"] for host in hosts}
    release = threading.Event()
    for host in hosts:
        site.serve(f"/from/{host}", redirect(site.serve(f"/to/{host}", lambda _: release.wait() and plain("words"))))
    web = make_client(max_per_host=2, fetch_timeout=PATIENCE)
    with ThreadPoolExecutor() as threads:
        pages = threads.submit(web.fetch_pages, [f"http://{host}:{site.port}/from/{host}" for host in hosts])
        queued = eventually(lambda: len(site.seen) >= 8 and web._parts.fetcher._downloader.hops.slots.waiting == 4, 30)
        at_once = len(site.requests_for("/to/"))
        release.set()
    assert (queued, at_once, [page.text for page in pages.result()]) == (True, 2, ["words"] * 6)


def test_fifty_threads_with_default_settings_get_all_their_pages(make_client, site):
    web = make_client(fetch_timeout=PATIENCE)
    urls = [site.serve(f"/{number}", article(f"Page {number}")) for number in range(150)]
    with ThreadPoolExecutor(50) as threads:
        assert [page.title for page in threads.map(web.fetch_page, urls)] == [f"Page {number}" for number in range(150)]


def test_a_call_that_the_backlog_would_outlast_is_refused_before_any_download(make_client, site):
    web = make_client(max_per_host=1, fetch_timeout=PATIENCE)
    slots = web._parts.fetcher._downloader.hops.slots
    cached = site.serve("/cached", plain("words"))
    web.fetch_page(cached)
    with ThreadPoolExecutor(4) as threads:
        for number in range(4):
            threads.submit(web.fetch_page, site.serve(f"/stalled/{number}", HANG))
        assert eventually(lambda: slots.waiting == 3, PATIENCE)
        slots._durations[site_of(site.url)].extend([10.0] * 16)
        refused, hit = (web.fetch_page(url, timeout=20) for url in (site.url + "/new", cached))
        threads.shutdown(wait=False)
        web.close()
    assert (refused.error_type, refused.retry_after, site.requests_for("/new")) == ("rate_limited", 15, [])
    assert hit.text == "words"


def test_a_few_stalls_do_not_make_the_wait_look_long():
    slots = Slots(2)
    slots._durations[None].extend([0.1] * 14 + [30.0] * 2)
    with slots.hold(Deadline(PATIENCE)):
        assert slots.expected_wait(also_coming=10) == pytest.approx(0.5)


@pytest.fixture
def one_page_a_call(monkeypatch):
    """Reads PDFs in the thread, where a call with less than `PATIENCE` has time for a single page."""
    monkeypatch.setattr("sys.frozen", True, raising=False)
    real_do, entered, release = jobs.do, [], threading.Event()

    def do(job):
        entered.append(job)
        release.wait()
        if job.fields["seconds"] < PATIENCE:
            job.fields["seconds"] = 0
        return real_do(job)

    monkeypatch.setattr(jobs, "do", do)
    yield entered, release
    release.set()


def long_pdf(site):
    pages = [f"Berth {word} is free." for word in ("one", "two", "three", "four", "five", "six", "seven", "eight")]
    return site.serve("/", Answer(make_pdf(pages), content_type="application/pdf"))


def test_a_pdf_behind_a_signed_url_goes_on_where_time_ran_out(one_page_a_call, web, site):
    one_page_a_call[1].set()
    url = long_pdf(site) + "?X-Amz-Signature=0123456789abcdef"
    first, second = (web.fetch_page(url, timeout=60) for _ in range(2))
    assert "Ask again" in first.warnings[-1]
    assert second.text.startswith(first.text)
    assert len(second.text) > len(first.text)


def test_a_patient_caller_who_joins_a_hasty_one_gets_the_whole_text(one_page_a_call, web, site, caplog):
    caplog.set_level("DEBUG", "internet_search")
    (entered, release), url = one_page_a_call, long_pdf(site)
    with ThreadPoolExecutor() as threads:
        hasty = threads.submit(web.fetch_page, url, timeout=60)
        assert eventually(lambda: entered, 60)
        patient = threads.submit(web.fetch_page, url, timeout=10 * PATIENCE)
        assert eventually(lambda: any("joined" in getattr(record, "decision", "") for record in caplog.records), 60)
        release.set()
    assert (hasty.result().truncated, patient.result().truncated, len(site.seen)) == (True, False, 1)
    assert "eight" in patient.result().text


def test_large_downloads_that_stall_do_not_hold_up_another_page(make_client, site):
    web, sent = make_client(fetch_timeout=PATIENCE), threading.Semaphore(0)

    def stall(peer):
        peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n" + b"x" * 18_000_000)
        sent.release()
        peer.recv(1)

    with ThreadPoolExecutor() as threads:
        stalled = [threads.submit(web.fetch_page, site.serve(path, Answer(raw=stall))) for path in ("/a", "/b")]
        assert all(sent.acquire(timeout=PATIENCE) for _ in stalled)
        page = web.fetch_page(site.serve("/other", plain("word " * 400_000)))
        assert not any(call.done() for call in stalled)
        web.close()
    assert page.total_chars > 1_900_000
