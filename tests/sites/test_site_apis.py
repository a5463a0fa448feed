"""What holds for every site: the cache, the views, the fall-back to the page, and secrets."""

import json
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.core.body import Body
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, ParseError
from internet_search.fetch.site_apis import sending
from internet_search.sites.github import GitHub
from internet_search.sites.hackernews import HackerNews
from internet_search.sites.stackexchange import StackExchange
from internet_search.sites.thread import Post, Thread
from internet_search.sites.writer import write_thread
from tests.standins.sites import STACK_KEY, TOKEN, answer, comment, issue, item, question
from tests.standins.web import HANG, RESET, Answer, endless, eventually

QUESTION = "http://stackoverflow.com/questions/1/why"
ISSUE = "http://github.com/acme/tool/issues/7"
STORY = "http://news.ycombinator.com/item?id=5"
THREADS = [("stackexchange", QUESTION), ("github", ISSUE), ("hackernews", STORY)]
PAGES = [
    *THREADS,
    ("github", "http://github.com/acme/tool"),
    ("github", "http://github.com/acme/tool/blob/main/src/tool.py"),
]
WALL = Answer(status=403, headers={"cf-mitigated": "challenge"})


@pytest.fixture
def an_hour_passes(monkeypatch):
    now = time.time
    return lambda: monkeypatch.setattr(time, "time", lambda: now() + 3600)


@pytest.mark.parametrize(("api", "url"), PAGES)
def test_every_view_format_and_client_is_served_from_the_cache(api, url, make_client, sites):
    first = make_client().fetch_page(url)
    asked = len(sites.seen)
    web = make_client()
    ways = [{}, {"view": "outline"}, {"format": "text"}, {"find": "nowhere"}, {"query": "tool"}, {"start_index": 9}]
    pages = [web.fetch_page(url, **way) for way in ways]
    assert [(page.error, page.cached) for page in pages] == [(None, True)] * len(ways)
    assert (first.cached, pages[0].text, len(sites.seen)) == (False, first.text, asked)


def test_paging_find_query_outline_and_section(web, sites):
    answers = [answer(n, f"<h2>Way {n}</h2><p>{'Filler words. ' * 30}</p>", -n) for n in range(30)]
    answers[20]["body"] = "<p>The marmalade must be refrigerated after opening.</p>"
    sites.questions["stackoverflow.com", 1] = (question(), answers)
    whole, windows, start = web.fetch_page(QUESTION, max_chars="all").text, [], 0
    while start is not None:
        page = web.fetch_page(QUESTION, max_chars=1000, start_index=start)
        windows.append(page.text)
        start = page.next_start_index
    assert "".join(windows) == whole
    assert web.fetch_page(QUESTION, find="MARMALADE").matches == 1
    assert "refrigerated" in web.fetch_page(QUESTION, query="keeping marmalade", max_chars=500).text
    assert "Answer by user20 (-20 votes)" in web.fetch_page(QUESTION, view="outline").text
    section = web.fetch_page(f"{QUESTION}#answer-20", view="section").text.strip()
    assert section.startswith("## Answer by user20")
    assert section.endswith("after opening.")


def test_refresh_renews_both_formats(web, sites):
    web.fetch_page(STORY, format="text")
    sites.items[5]["title"] = "A better title"
    assert web.fetch_page(STORY).title == "Show HN: Tool"
    assert web.fetch_page(STORY, refresh=True).title == web.fetch_page(STORY, format="text").title == "A better title"
    assert len(sites.seen) == 2


def test_identical_calls_share_their_requests(make_client, sites, caplog):
    caplog.set_level(logging.DEBUG, "internet_search")
    web, all_have_joined = make_client(cache_ttl=0), threading.Event()
    sites.script("hackernews", lambda seen: all_have_joined.wait(30) and sites.normal(seen))
    with ThreadPoolExecutor(4) as callers:
        pages = [callers.submit(web.fetch_page, STORY, timeout=60) for _ in range(4)]
        eventually(lambda: sum("joined" in getattr(record, "decision", "") for record in caplog.records) == 3)
        all_have_joined.set()
    assert ({page.result().title for page in pages}, len(sites.seen)) == ({"Show HN: Tool"}, 1)


@pytest.mark.parametrize("failure", [Answer(status=500), Answer("<html>Log in"), Answer({}), Answer([]), RESET])
@pytest.mark.parametrize(("api", "url"), THREADS)
def test_a_failing_api_gives_the_page_itself_with_a_warning(api, url, failure, web, sites):
    sites.script(api, failure, sites.normal)
    first, again = web.fetch_page(url), web.fetch_page(url)
    assert first.title == again.title == "The page itself"
    assert first.warnings == again.warnings
    assert first.warnings[0].startswith("This is the page itself, because")
    assert again.cached
    assert web.fetch_page(url, refresh=True).title != "The page itself"


@pytest.mark.parametrize("stall", [HANG, endless(b"HTTP/1.1 200 OK\r\n\r\n", b" ")])
def test_a_stalled_api_leaves_time_for_the_page_and_is_then_left_alone(stall, web, sites, monkeypatch):
    monkeypatch.setattr(sending, "_SILENT_SECONDS", 0)
    monkeypatch.setattr("internet_search.fetch.site_apis.pages._API_SHARE", 0.02)
    sites.script("github", stall)
    assert web.fetch_page(ISSUE, timeout=50).title == web.fetch_page(f"{ISSUE}1").title == "The page itself"
    assert len(sites.asked("github")) == 1


def test_when_both_fail_the_error_gives_both_causes(web, sites):
    sites.script("stackexchange", Answer(status=503))
    sites.page = WALL
    page = web.fetch_page(QUESTION)
    assert (page.error_type, page.status_code) == ("http_error", 403)
    assert "bot wall" in page.error
    assert "the Stack Exchange API failed. It answered HTTP 503." in page.error


def test_when_both_fail_an_expired_copy_serves_unless_the_thread_is_gone(web, sites, an_hour_passes):
    text = web.fetch_page(STORY).text
    an_hour_passes()
    sites.page = WALL
    sites.script("hackernews", Answer(status=503), Answer(status=503), Answer(status=404))
    stale = web.fetch_page(STORY)
    assert stale.text == text
    assert stale.warnings[0].startswith("This is a stale copy from 60 minutes ago")
    assert web.fetch_page(STORY, refresh=True).error
    assert web.fetch_page(STORY).error


def test_a_refresh_that_gets_the_page_itself_replaces_the_older_thread(web, sites):
    web.fetch_page(STORY)
    sites.script("hackernews", Answer(status=503))
    assert web.fetch_page(STORY, refresh=True).title == web.fetch_page(STORY).title == "The page itself"


def test_the_setting_switches_the_apis_off_even_with_a_shared_cache(make_client, sites):
    on, off = make_client(), make_client(site_apis="false")
    titles = [web.fetch_page(STORY).title for web in (off, on, off)]
    assert titles == ["The page itself", "Show HN: Tool", "The page itself"]
    assert len(sites.asked("hackernews")) == 1


@pytest.mark.parametrize("way", [{"view": "full"}, {"view": "raw"}, {"view": "links"}])
def test_other_views_read_the_page_itself(way, web, sites):
    assert not web.fetch_page(ISSUE, **way).error
    assert (len(sites.pages_asked()), sites.asked("github")) == (1, [])


def test_a_page_with_headers_is_downloaded_with_them(make_client, sites):
    make_client().fetch_page(ISSUE, headers={"Cookie": "a=1"})
    make_client(fetch_headers={"http://github.com": {"Cookie": "a=2"}}).fetch_page(ISSUE)
    assert [(seen.target, seen.headers["cookie"]) for seen in sites.seen] == [(ISSUE, "a=1"), (ISSUE, "a=2")]


@pytest.mark.parametrize(
    "url",
    [
        "stackoverflow.com/questions/tagged/python",
        "stackoverflow.com/questions/1/why/11/more",
        "stackoverflow.com:8080/questions/1",
        "chat.stackoverflow.com/questions/1",
        "notstackoverflow.com/questions/1",
        "stackoverflow.com.example/questions/1",
        "name:password@github.com/acme/tool/issues/7",
        "github.com/acme",
        "github.com/topics/python",
        "github.com/acme/tool/issues",
        "github.com/acme/tool/pull/7/files",
        "github.com/acme/tool?tab=MIT-1-ov-file",
        "github.com/acme/../issues/7",
        "github.com/acme/tool/blob/main/%2e%2e/../x",
        "gist.github.com/acme/0123",
        "news.ycombinator.com/user?id=5",
        "news.ycombinator.com/item?id=5/../6",
    ],
)
def test_other_addresses_are_downloaded(url, web, sites):
    page = web.fetch_page(f"http://{url}")
    assert (page.title, page.warnings, len(sites.seen)) == ("The page itself", [], 1)


@pytest.mark.parametrize(
    ("changes", "agent"),
    [({}, "internet-search/"), ({"contact": "ops@example.com"}, "(ops@example.com)"), ({"user_agent": "Ours"}, "Ours")],
)
def test_the_apis_are_told_who_asks(changes, agent, make_client, sites):
    make_client(**changes).fetch_pages([url for _, url in THREADS])
    assert [agent in seen.headers["user-agent"] for seen in sites.seen] == [True] * 5


def test_keys_reach_no_log_result_or_cache_even_if_the_api_repeats_them(make_client, sites, caplog, tmp_path):
    for logger in ("internet_search", "urllib3"):
        caplog.set_level(logging.DEBUG, logger)
    web = make_client(github_api_key=TOKEN, stackexchange_api_key=STACK_KEY)
    sites.questions["stackoverflow.com", 1] = (question(body=STACK_KEY), [])
    sites.repositories["acme/tool"].issues[7] = (issue(body=TOKEN), [], [])
    pages = web.fetch_pages([QUESTION, ISSUE])
    for failure in (RESET, Answer({"error_message": STACK_KEY, "message": TOKEN}, 400)):
        sites.script("stackexchange", failure)
        sites.script("github", failure)
        pages += [web.fetch_page(url, refresh=True) for url in (f"{QUESTION}/11", f"{ISSUE}1")]
    stored = b"".join(file.read_bytes() for file in (tmp_path / "cache").iterdir()).decode("latin-1")
    assert "Crash on start" in stored
    assert "secret" not in f"{pages}{[vars(record) for record in caplog.records]}{stored}"
    assert not any("secret" in f"{seen.target}{seen.headers}" for seen in sites.pages_asked())


def test_an_ordinary_page_imports_no_site(site):
    url = site.serve("/page", Answer("Plain words.", content_type="text/plain"))
    script = (
        "import sys, internet_search\n"
        "web = internet_search.InternetSearch(cache_location='memory', fetch_allow_private='127.0.0.1')\n"
        f"print(web.fetch_page({url!r}).text, [name for name in sys.modules if 'internet_search.sites' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Plain words. []\n"


_ANY_JSON = st.sampled_from([None, True, -1, 10**30, 1.5, "", "x\ud800\x1b\n#", [], [None], {}, {"a": []}])
_FIELDS = question() | answer(1, "a") | issue(pull_request={}) | comment(1, "a", path="p", diff_hunk="d") | item(1, "a")
_FIELDS |= {"title": "t", "private": False, "full_name": "a/b", "license": {}, "labels": [], "reactions": {}}


@given(
    st.sampled_from([(StackExchange, "/a/1"), (GitHub, "/a/b"), (GitHub, "/a/b/pull/1"), (HackerNews, "/item?id=1")]),
    st.dictionaries(st.sampled_from(sorted(_FIELDS)), _ANY_JSON, max_size=8),
)
def test_fields_of_any_type_give_a_document_or_one_of_our_errors(page, changes):
    site, path = page
    post = _FIELDS | changes

    def ask(request):
        body = [post] if "/comments" in request.url else {"items": [post]} if site is StackExchange else post
        return Reply(request.url, 200, Body(json.dumps(body).encode()))

    with suppress(ParseError, HTTPError):
        thread = site("agent").route(urlsplit(f"https://site.example{path}")).read(ask)
        text = write_thread(Thread.from_bytes(thread.to_bytes()), "markdown").text
        assert "Source: " in text
        assert "\x1b" not in text.encode().decode()


_LINES = st.sampled_from(["# One", "## Two", "###### Six", "- # Listed", "Title", "===", "```", "", "<!--", "-->"])


@given(st.lists(st.lists(_LINES).map("\n".join), min_size=2, max_size=4), st.sampled_from(["markdown", "text"]))
def test_headings_keep_their_places_and_stay_below_their_posts(bodies, format):
    posts = tuple(Post(heading=f"Post {n}", body=body) for n, body in enumerate(bodies))
    document = write_thread(Thread(url="https://site.example/", title="Thread", posts=posts, credit=""), format)
    assert [each.title for each in document.headings if each.level <= 2] == ["Thread", *(p.heading for p in posts)]
    for heading in document.headings:
        assert document.text[heading.start - 1] == "\n" or heading.start == 0
        assert document.text[heading.start :].partition("\n")[0].endswith(heading.title)
