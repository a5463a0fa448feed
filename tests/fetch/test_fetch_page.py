import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from internet_search.excerpts.passages import PassageFinder
from tests.readers.pdfs import make_pdf
from tests.standins.deadlines import ended_after
from tests.standins.web import HANG, Answer, article, endless, eventually, plain, redirect

PARAGRAPHS = [
    f"Paragraph {number} goes on about rivers, hills and the weather of the valley." for number in range(1300)
]
FACT = "The lighthouse keeper was called Ingeborg Salvesen."
WALL = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>"


def test_a_page_comes_as_markdown_with_its_details_and_absolute_links(site, web):
    site.serve(
        "/docs/page",
        article("Rivers", [*PARAGRAPHS[:5], 'Read <a href="more">more</a> about the rivers of this valley.']),
    )
    page = web.fetch_page(site.serve("/old", redirect("docs/page")))
    assert (page.url, page.final_url, page.title) == (f"{site.url}/old", f"{site.url}/docs/page", "Rivers")
    assert (page.status_code, page.content_type, page.truncated, page.next_start_index) == (
        200,
        "text/html",
        False,
        None,
    )
    assert page.text.startswith("# Rivers")
    assert f"[more]({site.url}/docs/more)" in page.text
    assert "](" not in web.fetch_page(page.url, format="text").text
    assert web.fetch_page(page.url, view="raw").text.startswith("<html>")
    assert len(site.seen) == 2


def test_a_meta_refresh_is_followed_but_not_for_ever(site, web):
    site.serve("/there", plain("arrived"))
    page = web.fetch_page(site.serve("/", Answer('<meta http-equiv="refresh" content="0;url=/there">')))
    assert (page.text, page.final_url) == ("arrived", f"{site.url}/there")
    onward = site.serve("/on", lambda seen: Answer(f'<meta http-equiv="refresh" content="0;url=/on?{len(site.seen)}">'))
    assert web.fetch_page(onward).error_type == "http_error"


def test_a_redirect_in_raw_utf8_is_followed(site, web):
    site.serve("/caf%C3%A9", plain("arrived"))
    assert web.fetch_page(site.serve("/", redirect("/café".encode().decode("latin-1")))).text == "arrived"


@pytest.mark.parametrize("charset", ["shift_jis", '"EUC-JP"', "utf-16"])
def test_the_headers_charset_reaches_the_reader_from_the_cache_too(charset, site, web):
    url = site.serve("/", Answer("日本語".encode(charset.strip('"')), content_type=f"Text/Plain; Charset={charset}"))
    assert [web.fetch_page(url, view=view).text for view in ("main", "raw")] == ["日本語"] * 2


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=st.text(st.sampled_from("ab é語😅\n"), min_size=1, max_size=1500).map("x{}x".format),
    size=st.integers(100, 400),
)
def test_windows_join_to_the_whole_text_with_one_download(text, size, site, web):
    path = f"/{len(site.seen)}"
    url, windows, start = site.serve(path, plain(text)), [], 0
    while start is not None:
        page = web.fetch_page(url, max_chars=size, start_index=start)
        windows.append(page.text)
        start = page.next_start_index
    assert ("".join(windows), page.total_chars) == (text, len(text))
    assert max(map(len, windows)) <= size
    assert [seen.path for seen in site.seen].count(path) == 1


def test_a_fact_far_down_comes_in_one_call(site, web):
    url = site.serve("/", article("Valley", [*PARAGRAPHS[:1200], FACT, *PARAGRAPHS[1200:]]))
    assert FACT in web.fetch_page(url, query="who kept the lighthouse?", max_chars=500).text
    found = web.fetch_page(url, find="ingeborg  SALVESEN")
    assert (FACT in found.text, found.matches, found.cached) == (True, 1, True)
    assert "start_index=0" in web.fetch_page(url, view="outline").text


def test_refresh_skips_the_cache_and_renews_it(site, web):
    url = site.serve("/", plain("old"), plain("new"))
    assert [web.fetch_page(url, refresh=refresh).text for refresh in (False, False, True, False)] == [
        "old",
        "old",
        "new",
        "new",
    ]


def test_a_long_pdf_is_read_as_far_as_it_is_needed(site, web):
    pdf = make_pdf([f"Page {number} says a few words." for number in range(1000)])
    url = site.serve("/", Answer(pdf, content_type="application/octet-stream"))
    first = web.fetch_page(url, max_chars=400)
    assert (first.total_chars, first.truncated, len(str(first.to_dict())) < 3000) == (None, True, True)
    last = web.fetch_page(url, find="Page 999 says", timeout=60)
    assert (last.matches, last.total_chars > 20_000, len(site.seen)) == (1, True, 1)


def test_a_binary_file_is_refused_without_downloading_it(site, web):
    head = b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n\x89PNG\r\n\x1a\n"
    page = web.fetch_page(site.serve("/", endless(head, bytes(8192))))
    assert (page.error_type, page.content_type, page.status_code) == ("unsupported_content", "image/png", 200)
    assert site.seen[0].hung_up.wait(60)


@pytest.mark.parametrize(
    ("answer", "error_type", "words", "requests"),
    [
        (Answer(status=404), "http_error", "404 (Not Found)", 1),
        (Answer(status=403), "http_error", "403", 2),
        (Answer(status=503), "http_error", "503", 3),
        (Answer(status=429), "rate_limited", "429", 1),
        (Answer(WALL), "http_error", "bot wall", 1),
        (Answer(WALL, 503), "http_error", "bot wall", 1),
        (Answer(status=202, headers={"x-amzn-waf-action": "challenge"}), "http_error", "bot wall", 1),
        (Answer(status=429, headers={"cf-mitigated": "challenge"}), "http_error", "bot wall", 1),
    ],
)
def test_a_page_that_cannot_be_read_says_why_and_is_not_cached(answer, error_type, words, requests, site, web):
    url = site.serve("/", *[answer] * requests, plain("better"))
    page = web.fetch_page(url)
    assert (page.error_type, page.status_code, page.text) == (error_type, answer.status, "")
    assert words in page.error
    assert web.fetch_page(url).text == "better"


@pytest.mark.parametrize(
    "url",
    [
        "example.com",
        "ftp://a.test/",
        "http://",
        "http://a b/",
        "http://a\\@b/",
        "http://a:99999/",
        "http://[",
        "http://a/" + "x" * 9000,
    ],
)
def test_a_malformed_url_comes_back_as_invalid_url(url, dns, web):
    assert web.fetch_page(url).error_type == "invalid_url"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*"/:@[]\\%.#? \t\x00é語\ud83d-", "http://", "HTTPS://", "host", "xn--", "%2e"]), min_size=1
    )
)
def test_no_url_is_a_fault_of_ours(dns, web, parts):
    assert web.fetch_page("http://" + "".join(parts) + "x").error_type in ("invalid_url", "network_error")


def test_pages_are_read_in_parallel_in_order_and_fail_alone(site, web):
    together = threading.Barrier(3, timeout=60)
    urls = [site.serve(f"/{name}", lambda seen: (together.wait(), plain(seen.path))[1]) for name in "abc"]
    with ended_after(pages=5):
        pages = web.fetch_pages([site.serve("/hang", HANG), *urls, "nonsense", urls[0]], timeout=100)
    assert [page.text or page.error_type for page in pages] == ["timeout", "/a", "/b", "/c", "invalid_url", "/a"]


def test_a_search_reads_its_first_five_results(site, engines, make_client):
    engines.result_url = lambda engine, number: f"{site.url}/{number}"
    site.serve("/1", plain("\n\n".join([*PARAGRAPHS, FACT])))
    site.serve("/2", HANG)
    site.serve("/4", plain("short"))
    with ended_after(pages=4):
        response = make_client(fetch_timeout=100).search(
            "lighthouse keeper", fetch_content=True, content_chars=300, max_results=6
        )
    long, slow, missing, short, _, unread = response.results
    assert (FACT in long.content, len(long.content) <= 300, long.content_truncated) == (True, True, True)
    assert (slow.content, "cancelled" in slow.content_error, "404" in missing.content_error) == (None, True, True)
    assert short.to_dict().items() >= {"content": "short", "content_truncated": False, "content_error": None}.items()
    assert (unread.content, "content" in unread.to_dict(), response.error) == (None, False, None)


def test_many_searches_that_read_pages_finish_on_a_pool_of_one(site, engines, make_client):
    engines.result_url = lambda engine, number: site.serve(f"/{number}", plain("words"))
    web = make_client(max_workers=1, cache_ttl=0, search_engines="brave", fetch_timeout=60)
    with ThreadPoolExecutor(20) as pool:
        responses = pool.map(lambda number: web.search(f"tea {number}", fetch_content=True), range(20))
    assert {result.content for response in responses for result in response.results} == {"words"}


def test_one_slow_site_takes_neither_every_worker_nor_the_whole_queue(site, engines, make_client):
    web = make_client(max_workers=4, max_per_host=2, max_queue=3)
    engines.script("quick", plain("quick"))
    cached = site.serve("/cached", plain("cached"))
    web.fetch_page(cached)
    with ThreadPoolExecutor(6) as pool:
        calls = [
            pool.submit(web.fetch_page, f"{site.serve('/slow', HANG)}?{number}", timeout=100) for number in range(6)
        ]
        (refused,) = eventually(lambda: [call.result() for call in calls if call.done()])
        assert (refused.error_type, refused.retry_after, "MAX_QUEUE" in refused.error) == ("rate_limited", 1, True)
        assert (web.fetch_page(cached).text, web.fetch_page(f"{engines.url}/quick").text) == ("cached", "quick")
        assert len(site.requests_for("/slow")) == 2
        web.close()
    assert all(seen.hung_up.wait(60) for seen in site.requests_for("/slow"))


def test_a_full_queue_refuses_searches_and_queueing_counts_against_the_deadline(engines, make_client):
    web = make_client(max_workers=1, max_queue=1, search_engines="bing")
    engines.script("bing", HANG)
    with ThreadPoolExecutor(3) as pool:
        pool.submit(web.search, "first", timeout=100)
        assert eventually(lambda: engines.seen)
        assert web.search("queued briefly", timeout=0.2).error_type == "timeout"
        pool.submit(web.search, "queued", timeout=100)
        assert eventually(lambda: web._parts.fetcher.limiter._admitted.total() == 2)
        refused = web.search("one too many")
        assert (refused.error_type, refused.retry_after, len(engines.seen)) == ("rate_limited", 1, 1)
        web.close()


def test_identical_fetches_share_one_download(site, make_client):
    url = site.serve("/", replace(plain("once"), delay=0.5))
    with ThreadPoolExecutor(16) as pool:
        assert {page.text for page in pool.map(make_client(cache_ttl=0).fetch_page, [url] * 16)} == {"once"}
    assert len(site.seen) == 1


def test_robots_txt_is_obeyed_on_request_on_every_hop_and_read_once(site, make_client):
    site.serve("/robots.txt", plain("User-agent: *\nDisallow: /private\n\nUser-agent: otherbot\nDisallow: /"))
    urls = [
        site.serve("/open", plain("open")),
        site.serve("/private", plain("private")),
        site.serve("/via", redirect("/private")),
    ]
    assert [page.text for page in make_client().fetch_pages(urls)] == ["open", "private", "private"]
    pages = make_client(fetch_respect_robots="yes").fetch_pages([*urls, "nonsense"])
    assert [page.text or page.error_type for page in pages] == ["open", "http_error", "http_error", "invalid_url"]
    assert ("robots.txt" in pages[1].error, len(site.requests_for("/robots.txt"))) == (True, 1)
    assert "robots.txt" in make_client(fetch_respect_robots=True).fetch_page(f"{site.url}/x/../private").error


@pytest.mark.parametrize(("status", "error_type"), [(404, None), (503, "http_error")])
def test_a_missing_robots_txt_allows_and_a_failing_one_does_not(status, error_type, site, make_client):
    site.serve("/robots.txt", Answer("Disallow: /", status))
    assert make_client(fetch_respect_robots=True).fetch_page(site.serve("/", plain("x"))).error_type == error_type


def test_a_slow_page_does_not_use_up_the_time_for_searching_the_others(site, web):
    urls = [site.serve("/slow", HANG), site.serve("/long", plain("\n\n".join([*PARAGRAPHS, FACT]))), ""]
    with ended_after(pages=2):
        slow, long, empty = web.fetch_pages(urls, query="lighthouse keeper", timeout=100)
    assert (slow.error_type, FACT in long.text, empty.error_type) == ("timeout", True, "invalid_url")


def test_one_callers_fragment_does_not_reach_another(site, web):
    url = site.serve("/a", plain("words"))
    assert [web.fetch_page(url + fragment).final_url for fragment in ("#mine", "#yours", "")] == [url] * 3


def test_searches_of_long_pages_take_turns_and_wait_no_longer_than_their_deadline(site, web, monkeypatch):
    url = site.serve("/", plain("\n\n".join([*PARAGRAPHS, FACT])))
    web.fetch_page(url)
    begun, may_end = [], threading.Event()
    monkeypatch.setattr(PassageFinder, "_ranker", lambda *_: begun.append(1) or (may_end.wait(30) and None))
    with ThreadPoolExecutor(2) as pool:
        for _ in range(2):
            pool.submit(web.fetch_page, url, query="lighthouse", timeout=30)
        assert eventually(lambda: len(begun) == 2)
        third, window = web.fetch_page(url, query="keeper", timeout=0.2), web.fetch_page(url)
        may_end.set()
    assert (third.error_type, len(begun), window.error) == ("timeout", 2, None)


def test_a_search_passes_on_the_warnings_of_the_pages_that_it_reads(web, engines, site):
    engines.result_url = lambda engine, number: f"{site.url}/{number}"
    for number, words in [(3, "Tea is grown here. "), (4, "Boats moor here. "), (5, "Ships dock here. ")]:
        site.serve(f"/{number}", plain(words * 50))
    response = web.search("tea", offset=2, max_results=3, fetch_content=True, content_chars=100)
    [warning] = response.warnings
    assert warning.startswith("The content of result 4, 5: Nothing on this page matches the query")


@pytest.mark.parametrize(("status", "advice"), [(401, "FETCH_HEADERS"), (404, "Check the URL"), (503, "again later")])
def test_the_advice_fits_the_status(status, advice, web, site):
    assert advice in web.fetch_page(site.serve("/", Answer(status=status))).error
