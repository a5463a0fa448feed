"""Everything around the browser, with a stand-in whose "scripts" are Python functions that call the real gateway."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest

from internet_search.config.settings import Settings
from internet_search.fetch import rendering
from internet_search.net.browser import browser, executable, gateway, settling
from internet_search.net.browser.gateway import BrowserRequest
from internet_search.net.browser.settling import PageState, Settling, Verdict
from tests.browser.pages import AUTH, HTML, TEXT, shell
from tests.standins.web import Answer, article, eventually, plain, redirect

TOKEN = AUTH["Authorization"]


class FakeTab:
    def __init__(self, chromium, gateway):
        self.chromium, self.gateway = chromium, gateway

    def load(self, url, **_):
        self.url, self.document = url, self.ask(url, "document")
        self.chromium.tabs.append(self)
        self.text = self.chromium.script(self)

    def ask(self, url, kind="fetch", **details):
        return self.gateway.answer(BrowserRequest(url, kind, **details))

    def state(self):
        return PageState(self.chromium.fingerprint(), is_loading=False, has_timers=False)

    def html(self, max_chars):
        return (shell().body if self.text is None else HTML.replace(TEXT, f"{TEXT} {self.text}"))[:max_chars]

    def close(self):
        pass


class FakeChromium:
    description = "Fake 1.0"

    def __init__(self):
        self.tabs, self.launches, self.is_usable = [], 0, False
        self.script, self.fingerprint = lambda tab: tab.url, lambda: 0

    def launch(self, *_):
        self.launches += 1
        self.is_usable = True
        return self

    def wait_until_ready(self, deadline):
        pass

    def new_tab(self, gateway, deadline):
        return FakeTab(self, gateway)

    def stop(self):
        self.is_usable = False


@pytest.fixture
def chromium(monkeypatch):
    fake = FakeChromium()
    monkeypatch.setattr(browser, "_launch", fake.launch)
    monkeypatch.setattr(browser, "find_executable", lambda setting: None)
    monkeypatch.setattr(settling, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(settling, "_POLL_SECONDS", 0.001)
    return fake


@pytest.fixture
def run(chromium, web, site):
    """Runs a script in a page, and gives the page with what the script returned."""

    def run(script, url=None, client=web, **arguments):
        results = []
        chromium.script = lambda tab: results.append(script(tab)) or "done"
        return client.fetch_page(url or site.serve("/", shell()), **arguments), results[0]

    return run


def test_only_an_empty_shell_is_rendered_unless_the_caller_says_otherwise(chromium, web, site):
    static, app, text = site.serve("/a", article()), site.serve("/b", shell()), site.serve("/c", plain("Words"))
    assert TEXT not in web.fetch_page(static).text
    assert web.fetch_page(text, render="always").text == "Words"
    assert 'JavaScript. Use render="auto"' in web.fetch_page(app, render="never").error
    assert not chromium.launches
    assert TEXT in web.fetch_page(app).text
    assert len(site.requests_for("/b")) == 2
    assert TEXT in web.fetch_page(static, render="always").text
    assert TEXT not in web.fetch_page(static).text
    assert "JavaScript" in web.fetch_page(app, render="never").error
    assert chromium.launches == 1


def test_the_raw_view_is_the_source_unless_rendering_is_asked_for(chromium, web, site):
    url = site.serve("/", shell())
    web.fetch_page(url)
    assert web.fetch_page(url, view="raw").text.startswith("<!doctype html><title>App")
    assert web.fetch_page(url, view="raw", render="always").text.startswith("<html><body><article>")


def test_one_rendering_serves_every_view_and_client_until_a_refresh(chromium, make_client, site):
    url, turns = site.serve("/", shell()), count(1)
    chromium.script = lambda tab: f"Turn {next(turns)}."
    assert not make_client().fetch_page(url).cached
    web = make_client()
    assert web.fetch_page(url).cached
    assert "Turn 1." in web.fetch_page(url, view="full", format="text").text
    assert "Turn 2." in web.fetch_page(url, refresh=True).text
    assert "Turn 2." in web.fetch_page(url, view="full", format="text").text


def test_a_refresh_of_the_served_page_renews_its_rendering_too(chromium, web, site):
    url, turns = site.serve("/", article()), count(1)
    chromium.script = lambda tab: f"Turn {next(turns)}."
    assert "Turn 1." in web.fetch_page(url, render="always").text
    web.fetch_page(url, refresh=True)
    assert "Turn 2." in web.fetch_page(url, render="always").text


def test_each_fragment_is_rendered_and_cached_apart(chromium, web, site):
    site.serve("/", Answer(shell().body, delay=0.1))
    urls = [f"{site.url}/{fragment}" for fragment in ("", "#/a", "#b", "#c")]
    for is_cached in (False, True):
        for url, page in zip(urls, web.fetch_pages(urls, format="text"), strict=True):
            assert page.text.endswith(url)
            assert page.cached == is_cached


def test_a_redirect_keeps_the_route_or_gives_its_own(chromium, web, site):
    app = site.serve("/app/", shell())
    assert web.fetch_page(site.serve("/a", redirect("/app/")) + "#/x").final_url == app + "#/x"
    assert web.fetch_page(site.serve("/b", redirect("/app/#/y")) + "#/x").final_url == app + "#/y"


def test_a_crawl_gets_the_links_of_the_same_rendering(chromium, web, site):
    chromium.script = lambda tab: '<a href="/next">The ferry timetable</a>' if tab.url.endswith("/") else "Ferry times."
    site.serve("/next", shell())
    web.research("When does the ferry leave?", site=site.serve("/", shell()))
    assert [tab.url for tab in chromium.tabs] == [site.url + "/", site.url + "/next"]


@pytest.mark.parametrize("way", ["headers", "password"])
def test_what_a_shell_loads_for_one_caller_is_not_served_to_another(chromium, web, site, tmp_path, way):
    site.serve("/data", lambda seen: plain("Salaries" if "authorization" in seen.headers else "Anonymous"))
    chromium.script = lambda tab: tab.ask(site.url + "/data").body.decode()
    url = site.serve("/", shell())
    signed_in = {"url": url, "headers": AUTH} if way == "headers" else {"url": url.replace("//", "//ann:hunter22@")}
    assert "Salaries" in web.fetch_page(**signed_in).text
    assert "Anonymous" in web.fetch_page(url).text
    assert "Salaries" in web.fetch_page(**signed_in, view="full").text
    assert len(chromium.tabs) == 2
    assert not any(b"Salaries" in path.read_bytes() for path in (tmp_path / "cache").iterdir())


def test_a_token_that_a_script_shows_is_masked(chromium, web, site):
    chromium.script = lambda tab: TOKEN
    for view in ("main", "full"):
        page = web.fetch_page(site.serve("/", shell()), headers=AUTH, view=view)
        assert "t0ken" not in json.dumps(page.to_dict())
        assert ["Asterisks" in warning for warning in page.warnings] == [True]


def test_a_page_reaches_its_own_origin_and_public_ones_only(run, web, site, other, public):
    assert web.fetch_page(other.serve("/data", plain("Private"))).text == "Private"
    other.seen.clear()
    urls = [
        site.serve("/data", plain("Own")),
        public.serve("/data", plain("Public")),
        other.url + "/data",
        site.serve("/bounce", redirect(other.url + "/data")),
        public.serve("/bounce", redirect(other.url + "/data")),
        "file:///private.txt",
    ]
    page, replies = run(lambda tab: [tab.ask(url, kind) for url in urls for kind in ("fetch", "script")])
    assert [reply and reply.body for reply in replies] == [b"Own"] * 2 + [b"Public"] * 2 + [None] * 8
    assert not other.seen
    assert page.warnings == [
        "Text may be missing. 8 of the page's requests failed, the first to 127.0.0.1: "
        "A page may not reach a private address of another origin."
    ]


def test_a_public_page_cannot_turn_its_name_into_a_private_address(run, web, public, dns):
    dns["app.example"] = ["127.0.0.2"]
    public.serve("/", shell(Connection="close"))
    url = f"http://app.example:{public.port}/"

    def script(tab):
        dns["app.example"] = ["127.0.0.1"]
        return tab.ask(url + "data") or tab.gateway.failures[0][1].error_type

    assert run(script, url)[1] == "invalid_url"
    dns["app.example"] = ["127.0.0.2"]
    assert run(script, url + "#/from-the-cached-shell")[1] == "invalid_url"


def test_fake_dns_addresses_stay_open_to_other_origins():
    assert rendering.public_part_of(["10.0.0.0/8", "wiki", "198.18.0.0/15"]) == ("198.18.0.0/15",)


def test_headers_go_only_from_a_page_to_its_own_origin(run, make_client, site, public):
    web = make_client(fetch_headers={site.url: AUTH, public.url: AUTH})
    own, foreign = site.serve("/data", plain("a")), public.serve("/data", plain("b"))
    set_by_script = {"x-csrf": "1", "cookie": "id=7"}

    def script(tab):
        tab.ask(own)
        tab.ask(foreign)
        tab.ask(site.serve("/bounce", redirect(foreign)), headers=set_by_script)
        return tab.ask(own, headers={"origin": "null"})

    assert run(script, client=web)[1] is None
    assert [seen.headers.get("authorization") for seen in site.seen] == [TOKEN] * 3
    assert site.seen[-1].headers.items() >= set_by_script.items()
    assert [seen.headers.keys() & {"authorization", *set_by_script} for seen in public.seen] == [set(), set()]


def test_a_page_that_moves_to_another_origin_loses_its_rights(run, site, public):
    target = public.serve("/new", article())

    def script(tab):
        stub = tab.ask(site.serve("/old", redirect(target)), "document")
        return stub, tab.ask(target, "document"), tab.ask(site.serve("/data", plain("Own")))

    _, (stub, document, data) = run(script, headers=AUTH)
    assert (stub.body, stub.headers["refresh"]) == (b"", f"0; url={target}")
    assert b"An article" in document.body
    assert len(public.seen) == 1
    assert data is None


def test_a_navigation_obeys_robots_txt_and_never_opens_a_file(run, make_client, site, other):
    site.serve("/robots.txt", plain("User-agent: *\nDisallow: /closed"))
    urls = [site.serve("/closed", article()), other.url, site.serve("/a.csv", Answer("a,b", content_type="text/csv"))]
    web = make_client(fetch_respect_robots=True)
    assert run(lambda tab: [tab.ask(url, "document") for url in urls], client=web)[1] == [None] * 3
    assert not site.requests_for("/closed")
    assert not other.seen


@pytest.mark.parametrize(
    "details",
    [
        *({"kind": kind} for kind in ("image", "font", "media", "ping", "eventsource", "websocket", "other")),
        {"method": "DELETE"},
        {"is_from_page": False},
    ],
    ids=str,
)
def test_what_adds_no_text_is_not_sent(run, site, details):
    page, reply = run(lambda tab: tab.ask(site.url + "/a", **details))
    assert (reply, page.warnings, len(site.seen)) == (None, [], 1)


def test_a_post_and_cookies_pass_through(run, site):
    url = site.serve("/a", lambda seen: Answer(seen.body, headers={"Set-Cookie": "id=7; HttpOnly; Path=/"}))
    _, reply = run(lambda tab: tab.ask(url, method="POST", body=b"\xff{}"))
    assert reply.body == b"\xff{}"
    assert reply.cookies == [
        {"name": "id", "value": "7", "domain": "127.0.0.1", "path": "/", "secure": False, "httpOnly": True}
    ]


def test_requests_are_capped_with_their_redirects(run, site, monkeypatch):
    monkeypatch.setattr(gateway, "MAX_REQUESTS", 5)
    url = site.serve("/a", redirect(site.serve("/b", plain("b"))))
    page, replies = run(lambda tab: [bool(tab.ask(url)) for _ in range(4)])
    assert replies == [True, True, False, False]
    assert len(site.seen) == 6
    assert "may make 5 requests" in page.warnings[0]


def test_bytes_are_capped_for_the_page_and_for_each_reply(run, make_client, site, monkeypatch):
    monkeypatch.setattr(gateway, "MAX_BYTES", 10_000)
    small, large = site.serve("/a", plain("a" * 2500)), site.serve("/b", plain("b" * 4000))
    web = make_client(fetch_max_bytes=3000)
    _, replies = run(lambda tab: [bool(tab.ask(url)) for url in (large, small, small, small, small)], client=web)
    assert replies == [False, True, True, False, False]
    assert len(site.requests_for("/a")) == 3


def test_scripts_are_cached_between_pages_and_data_is_not(run, site):
    site.serve("/app.js", plain("1"))
    site.serve("/data", plain("2"))

    def script(tab):
        tab.ask(site.url + "/app.js", "script", headers={"referer": tab.url})
        tab.ask(site.url + "/data")

    for path in ("/one", "/two"):
        run(script, site.serve(path, shell()))
    assert [seen.path for seen in site.seen] == ["/one", "/app.js", "/data", "/two", "/data"]


@pytest.mark.parametrize(
    ("body", "sent", "given"),
    [
        ("é".encode(), "text/html", "text/html; charset=utf-8"),
        (b"\xe9", "text/html", "text/html"),
        (b"\xe9", "text/html; charset=latin-1", "text/html; charset=latin-1"),
        (b"", "application/octet-stream", "text/html; charset=utf-8"),
    ],
)
def test_the_browser_is_told_a_documents_type_and_encoding(run, site, body, sent, given):
    url = site.serve("/", Answer(shell().body.encode() + b"<!--%b-->" % body, content_type=sent))
    assert run(lambda tab: tab.document.headers["content-type"], url)[1] == given


def test_a_page_whose_data_failed_is_kept_for_paging_only(chromium, web, site):
    site.serve("/data", Answer("Down", 503))
    chromium.script = lambda tab: tab.ask(site.url + "/data").status
    url = site.serve("/", shell())
    assert "HTTP 503" in web.fetch_page(url).warnings[0]
    assert web.fetch_page(url, start_index=10).cached
    web.fetch_page(url)
    assert len(chromium.tabs) == 2


def test_a_page_that_never_settles_is_given_as_it_is_or_times_out(chromium, web, site, monkeypatch):
    monkeypatch.setattr(rendering, "_LONGEST_WAIT_SECONDS", 0.05)
    chromium.fingerprint = count().__next__
    page = web.fetch_page(site.serve("/", shell()))
    assert TEXT in page.text
    assert "still loading or changing" in page.warnings[0]
    chromium.script = lambda tab: None
    assert "did not show this page in time" in web.fetch_page(site.url).error


def test_a_page_that_stays_empty_says_why(chromium, web, site, other, monkeypatch):
    monkeypatch.setattr(settling, "_EMPTY_PAGE_SECONDS", 0.01)
    chromium.script = lambda tab: tab.ask(other.url, "script")
    page = web.fetch_page(site.serve("/", shell()))
    assert page.error_type == "unsupported_content"
    assert "no text in a browser either. 1 of the page's requests failed" in page.error


def test_a_huge_rendering_is_cut_with_a_warning(chromium, make_client, site):
    chromium.script = lambda tab: "word " * 1000
    assert "cut at 2000" in make_client(fetch_max_bytes=2000).fetch_page(site.serve("/", shell())).warnings[0]


def test_a_bot_wall_never_gets_to_the_browser(chromium, web, site):
    url = site.serve("/", Answer("<title>Just a moment...</title><script></script>"))
    for view in ("main", "raw"):
        assert "bot wall" in web.fetch_page(url, render="always", view=view).error
    assert not chromium.launches


def test_the_browser_exits_when_idle_or_closed_and_starts_again_on_need(chromium, web, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(browser, "IDLE_SECONDS", 0)
        web.fetch_page(site.serve("/a", shell()))
    assert eventually(lambda: not chromium.is_usable)
    web.fetch_page(site.serve("/b", shell()))
    assert (chromium.launches, chromium.is_usable) == (2, True)
    web.close()
    assert not chromium.is_usable


def test_without_a_browser_the_message_says_what_to_do(make_client, site, monkeypatch):
    url = site.serve("/", shell())
    assert "switched off by INTERNET_SEARCH_BROWSER" in make_client().fetch_page(url).error
    assert "/no/such, which is not a program" in make_client(browser="/no/such").fetch_page(url).error
    monkeypatch.setitem(sys.modules, "playwright", None)
    page = make_client(browser="chromium").fetch_page(url)
    assert page.error_type == "unsupported_content"
    assert "needs JavaScript" in page.error
    assert "pip install playwright" in page.error


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("BrowserType.launch: Executable doesn't exist at /a", "playwright install chromium"),
        ("Browser logs:\nChromium sandboxing failed!", "BROWSER_SANDBOX=false"),
        ("It broke\nCall log: flags", "did not start (It broke)"),
    ],
)
def test_a_failure_to_start_is_explained(message, advice):
    assert advice in str(executable.launch_failure(message))


def test_the_check_tells_an_absent_browser_from_a_broken_or_working_one(request):
    assert browser.check_browser(Settings(browser="off")).state == "absent"
    assert browser.check_browser(Settings(browser="/no/such")).state == "broken"
    chromium = request.getfixturevalue("chromium")
    assert browser.check_browser(Settings()) == ("working", "Fake 1.0")
    assert not chromium.is_usable


def test_an_ordinary_page_imports_nothing_of_the_browser(site):
    program = f"""
import sys, internet_search
web = internet_search.InternetSearch(fetch_allow_private="127.0.0.1", cache_location="memory")
assert web.fetch_page({site.serve("/", article())!r}).text
print([name for name in sys.modules if name.startswith(("playwright", "internet_search.net.browser"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("busy_with", "outcome"),
    [
        ({}, (0.25, Verdict.SETTLED)),
        ({"last_request_at": 1}, (1.25, Verdict.SETTLED)),
        ({"has_timers": True}, (2, Verdict.SETTLED)),
        ({"pending": 1}, (6, Verdict.STALLED)),
        ({"last_request_at": 5.9}, (6, Verdict.STALLED)),
        ({"is_loading": True}, None),
    ],
)
def test_how_long_unchanged_text_is_waited_for(busy_with, outcome):
    given = {"is_loading": False, "has_timers": False, "pending": 0, "last_request_at": 0} | busy_with
    state, watch = PageState(7, given["is_loading"], given["has_timers"]), Settling(0)
    moments = [step / 4 for step in range(40)]
    verdicts = ((now, watch.judge(state, given["pending"], given["last_request_at"], now)) for now in moments)
    assert next((each for each in verdicts if each[1] is not Verdict.BUSY), None) == outcome


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        (lambda now: {"numbers": min(now, 2)}, (2.75, Verdict.SETTLED)),
        (lambda now: {"numbers": now // 1, "has_timers": True}, (2.75, Verdict.SETTLED)),
        (lambda now: {"numbers": now}, (6, Verdict.STALLED)),
        (lambda now: {"is_scrolling": now < 7}, (7, Verdict.SETTLED)),
    ],
    ids=["count", "seconds", "endless count", "scrolling"],
)
def test_how_long_numbers_and_scrolling_are_waited_for(changes, outcome):
    watch, at_rest = Settling(0), PageState(7, is_loading=False, has_timers=False)
    moments = [step / 4 for step in range(40)]
    verdicts = ((now, watch.judge(replace(at_rest, **changes(now)), 0, 0, now)) for now in moments)
    assert next(each for each in verdicts if each[1] is not Verdict.BUSY) == outcome


def test_the_wait_for_an_empty_page_starts_when_its_slow_data_arrives():
    state, watch = PageState(7, is_loading=False, has_timers=False), Settling(0)
    for pending, last_request_at, now in [(1, 0, 0), (1, 0, 7), (0, 8, 8.5)]:
        watch.judge(state, pending, last_request_at, now)
    assert watch.quiet_for == 0.5
