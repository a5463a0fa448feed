import asyncio
import base64
import html
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from internet_search import AsyncInternetSearch, InternetSearch, ValidationError
from internet_search.cli.main import main
from internet_search.config.headers import HEADERS
from internet_search.config.page_arguments import PAGE_TOOL_ARGUMENTS, PAGES_TOOL_ARGUMENTS
from internet_search.config.settings import Settings
from internet_search.core.urls import origin_of
from tests.standins.web import Answer, WebServer, article, endless, eventually, plain, redirect

TOKEN = "s3cr3t_*t0ken*/9+f&x=="
AUTH = {"Authorization": f"Bearer {TOKEN}"}
SECRET_PAGE = article("Salaries", ["The harbour master earns forty crowns."])


def behind_token(answer=SECRET_PAGE, otherwise=Answer("Sign in", 401)):  # noqa: B008
    return lambda seen: answer if seen.headers.get("authorization") == AUTH["Authorization"] else otherwise


def sent(server, name="authorization"):
    return [seen.headers.get(name) for seen in server.seen]


@pytest.fixture
def other():
    with WebServer() as server:
        yield server


@pytest.fixture(params=["argument", "setting"])
def fetch(request, make_client, site):
    """Fetches with the token for `site`, given in each of the two ways."""

    def run(url, settings=None, **arguments):
        if request.param == "setting":
            return make_client(fetch_headers={site.url: AUTH}, **settings or {}).fetch_page(url, **arguments)
        return make_client(**settings or {}).fetch_page(url, headers=AUTH, **arguments)

    return run


@pytest.mark.parametrize(
    "hop", [redirect, lambda url: Answer(f'<meta http-equiv="refresh" content="0;url={url}">')], ids=["302", "meta"]
)
def test_a_header_goes_to_its_own_origin_on_every_hop(fetch, site, other, hop):
    away = other.serve("/away", hop(site.serve("/back", behind_token())))
    site.serve("/second", hop(away))
    assert "forty crowns" in fetch(site.serve("/first", hop("/second"))).text
    assert sent(site) == [AUTH["Authorization"]] * 3
    assert sent(other) == [None]


def test_robots_txt_gets_the_header_but_not_where_it_redirects(fetch, site, other):
    site.serve("/robots.txt", behind_token(redirect(other.serve("/rules", plain("User-agent: *\nDisallow: /a")))))
    assert "robots.txt" in fetch(site.serve("/a", SECRET_PAGE), {"fetch_respect_robots": True}).error
    assert sent(other) == [None]


def test_robots_txt_read_without_the_header_does_not_speak_for_a_caller_with_it(make_client, site):
    site.serve("/robots.txt", behind_token(plain("User-agent: *\nDisallow: /")))
    web, url = make_client(fetch_respect_robots=True), site.serve("/a", article())
    assert web.fetch_page(url).error is None
    assert "robots.txt" in web.fetch_page(url, headers=AUTH).error


def test_the_callers_header_does_not_follow_to_an_origin_that_has_its_own(make_client, site, other):
    web = make_client(fetch_headers={site.url: {"X-Team": "a", "X-Key": "old"}, other.url: {"X-Team": "b"}})
    web.fetch_page(site.serve("/a", redirect(other.serve("/b", article()))), headers={"x-key": "new"})
    assert sent(site, "x-team") + sent(site, "x-key") == ["a", "new"]
    assert sent(other, "x-team") + sent(other, "x-key") == ["b", None]


def test_a_refusal_after_a_redirect_to_another_origin_says_that_it_got_no_headers(fetch, site, other):
    assert f"{other.url}, another origin" in fetch(site.serve("/a", redirect(other.serve("/b", behind_token())))).error
    assert "another origin" not in fetch(site.serve("/c", Answer("No", 401))).error


def test_given_cookies_join_those_that_the_site_sets(web, site):
    site.serve("/b", article())
    url = site.serve("/a", redirect("/b", **{"Set-Cookie": "turn=2"}))
    web.fetch_page(url, headers={"Cookie": "id=7; turn=1", "user-agent": "mine"})
    assert sent(site, "cookie") == ["id=7; turn=1", "id=7; turn=2"]
    assert sent(site, "user-agent") == ["mine", "mine"]


@pytest.mark.parametrize("view", ["main", "raw", "outline"])
def test_a_page_read_with_a_header_is_not_served_without_it(fetch, web, site, view):
    url = site.serve("/a", redirect(site.serve("/b", behind_token())))
    assert "Salaries" in fetch(url, view=view).text
    for address in (url, site.url + "/b"):
        assert web.fetch_page(address, view=view).status_code == 401
        assert web.fetch_page(address, view=view, headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_one_client_caches_each_callers_page_apart(web, site):
    url = site.serve("/a", behind_token(otherwise=article("Welcome")))
    pages = [web.fetch_page(url, headers=headers) for headers in (None, AUTH, None, AUTH)]
    assert [page.title for page in pages] == ["Welcome", "Salaries"] * 2
    assert [page.cached for page in pages] == [False, False, True, True]


def test_no_stale_copy_crosses_between_callers(web, site):
    private, public = site.serve("/a", behind_token()), site.serve("/b", article())
    assert web.fetch_page(private, headers=AUTH).text
    assert web.fetch_page(public).text
    site.serve("/a", Answer("Down", 503))
    site.serve("/b", Answer("Down", 503))
    assert web.fetch_page(private).status_code == 503
    assert web.fetch_page(public, headers=AUTH).status_code == 503


def test_a_fetch_with_a_header_is_not_joined_by_one_without(web, site):
    release = threading.Event()
    url = site.serve("/a", lambda seen: release.wait(10) and behind_token()(seen))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(web.fetch_page, url, headers=AUTH)
        assert eventually(lambda: site.seen)
        second = pool.submit(web.fetch_page, url)
        assert eventually(lambda: len(site.seen) == 2)
        release.set()
    assert (first.result().status_code, second.result().status_code) == (200, 401)


ECHOES = {
    "page": article(html.escape(TOKEN), [f"You sent {html.escape(TOKEN)}."]),
    "json": Answer(json.dumps({"t0": TOKEN}).replace("/", r"\/"), content_type="application/json"),
    "utf-16": Answer(f"You sent {TOKEN}".encode("utf-16"), content_type="text/plain; charset=utf-16"),
    "etag": Answer("Hello", content_type="text/plain", headers={"ETag": TOKEN}),
    "redirect": redirect(f"/end?got={quote(TOKEN, safe='')}"),
    "redirect to an error": redirect(f"/missing/{quote(TOKEN)}"),
    "malformed redirect": redirect(f"ftp://{quote(TOKEN, safe='')}"),
}


@pytest.mark.parametrize("echo", ECHOES)
def test_a_value_that_the_site_repeats_reaches_no_response_log_or_cache(fetch, site, tmp_path, caplog, echo):
    caplog.set_level(logging.DEBUG)
    site.serve("/end", article())
    page = fetch(site.serve("/a", ECHOES[echo]))
    assert (page.error is None) == (echo not in ("redirect to an error", "malformed redirect"))
    assert any("Asterisks" in warning for warning in page.warnings) == (echo in ("page", "json", "utf-16"))
    assert caplog.records
    assert "t0ken" not in json.dumps(page.to_dict()) + repr([vars(record) for record in caplog.records])
    stored = b"".join(path.read_bytes() for path in (tmp_path / "cache").iterdir())
    assert stored
    assert b"t0ken" not in stored.replace(b"\0", b"")


def test_nothing_of_a_private_page_is_written_to_the_shared_cache(fetch, site, tmp_path):
    assert "crowns" in fetch(site.serve("/a", behind_token())).text
    assert not any(b"crowns" in path.read_bytes() for path in (tmp_path / "cache").iterdir())


def test_find_cannot_spell_out_a_token(fetch, site):
    assert fetch(site.serve("/a", ECHOES["page"]), find="s3cr3t").matches == 0


def test_only_secret_values_are_masked(web, site):
    headers = {
        "Accept-Language": "de-CH-1996",
        "X-Team": "engineering",
        "X-Gate": "7f3a9c01",
        "Cookie": "theme=dark; session=abcdef",
        "Authorization": "Basic " + base64.b64encode(b"ann:opensesame").decode(),
    }
    url = site.serve("/a", plain("de-CH-1996 engineering dark ann 7f3a9c01 abcdef opensesame"))
    assert web.fetch_page(url, headers=headers).text == "de-CH-1996 engineering dark ann ******** ****** **********"


def test_a_batch_takes_headers_for_one_origin_only(web, site, other):
    urls = [site.serve("/a", behind_token()), site.serve("/b", behind_token())]
    assert [page.title for page in web.fetch_pages(urls, headers=AUTH)] == ["Salaries"] * 2
    with pytest.raises(ValidationError, match="one origin only"):
        web.fetch_pages([*urls, other.url], headers=AUTH)
    assert not other.seen


@pytest.mark.usefixtures("restored_logging")
def test_the_async_client_and_the_command_send_headers(settings, site):
    url = site.serve("/a", behind_token())

    async def read():
        async with AsyncInternetSearch(**settings) as web:
            return await web.fetch_page(url, headers=AUTH)

    assert asyncio.run(read()).title == "Salaries"
    env = {"INTERNET_SEARCH_FETCH_ALLOW_PRIVATE": "127.0.0.1", "INTERNET_SEARCH_CACHE_LOCATION": "memory"}
    arguments = ["fetch", url, "--header", f"Authorization: Bearer {TOKEN}", "--header", "X-List: a, b"]
    assert "forty crowns" in CliRunner().invoke(main, arguments, env=env).output
    assert sent(site, "x-list")[-1] == "a, b"


def test_a_model_cannot_pass_headers():
    assert "headers" not in [argument.name for argument in (*PAGE_TOOL_ARGUMENTS, *PAGES_TOOL_ARGUMENTS)]


@pytest.mark.parametrize("given", [{" X-Key ": 12}, '{"x-key": "12"}', "X-KEY:12", ["X-Key: 12 "], [("x-key", "12")]])
def test_headers_are_read_as_people_write_them(given):
    assert dict(HEADERS.parse(given)) == {"x-key": "12"}


@pytest.mark.parametrize(
    "given",
    [
        "t0ken",
        {"Bearer t0ken": "x"},
        {"X": "t0ken\r\nHost: a"},
        {"X": "t0kené"},
        {"X": ["t0ken"]},
        {"X": " "},
        {"Host": "t0ken"},
        ["X: t0ken", "x: other"],
        '{"X": "t0ken"',
        "[" * 100_000,
        {f"x{n}": "t0ken" for n in range(51)},
        b"X: t0ken",
    ],
    ids=lambda given: repr(given)[:30],
)
def test_a_bad_header_is_refused_without_being_quoted(web, site, given):
    with pytest.raises(ValidationError, match="headers must be") as refusal:
        web.fetch_page(site.url, headers=given)
    assert "t0ken" not in str(refusal.value)


@pytest.mark.parametrize(
    "given",
    [
        "X: t0ken",
        {"wiki.example": {"X": "t0ken"}},
        {"https://wiki.example/t0ken": {"X": "1"}},
        {"https://*.example": {"X": "t0ken"}},
        {"https://a.example": {"X": "t0ken"}, "https://A.example:443/": {"X": "1"}},
    ],
)
def test_a_bad_setting_is_refused_without_being_quoted(given):
    with pytest.raises(ValidationError, match="fetch_headers must be") as refusal:
        InternetSearch(fetch_headers=given)
    assert "t0ken" not in str(refusal.value)


def test_the_setting_is_read_from_the_environment_and_hidden_in_reprs():
    settings = Settings.load({}, {"INTERNET_SEARCH_FETCH_HEADERS": json.dumps({"HTTPS://Wiki.example:443/": AUTH})})
    assert settings.fetch_headers.for_url("https://wiki.example/a?b") == {"authorization": AUTH["Authorization"]}
    assert Settings.load(vars(settings), {}) == settings
    assert "t0ken" not in repr(settings)


@pytest.mark.parametrize(
    "url",
    [
        "http://wiki.example/",
        "https://wiki.example:8443/",
        "https://a.wiki.example/",
        "https://wiki.example.other.example/",
        "https://wiki.example@other.example/",
        "https://other.example\\@wiki.example/",
        "https://wiki.example:port/",
    ],
)
def test_a_url_that_only_resembles_an_origin_is_not_of_it(url):
    assert origin_of(url) != "https://wiki.example"


LONG_TOKEN = "tk" + "9f8e7d6c5b" * 3 + "+a/b=c1x"
CUTS = {
    "summary": lambda words: Answer(
        f"<rss><channel><item><title>News</title><description>{words}</description></item></channel></rss>",
        content_type="application/rss+xml",
    ),
    "title": lambda words: article(words),
    "link": lambda words: article(paragraphs=[f'<a href="/next">{words}</a>']),
    "error": lambda words: Answer(words, 400, "text/plain"),
}


@pytest.mark.parametrize("place", CUTS)
def test_a_token_that_a_cut_would_halve_is_masked(web, site, place):
    for length in range(170, 500, 23):
        url = site.serve(f"/{length}", CUTS[place](f"{'x' * length} {LONG_TOKEN} and more"))
        page = web.fetch_page(url, headers={"X-Key": LONG_TOKEN}, view="links" if place == "link" else "main")
        assert "xxxx" in str(page)
        assert LONG_TOKEN[:4] not in str(page)


def test_a_token_that_the_byte_limit_halves_is_masked(make_client, site):
    url = site.serve("/", plain(f"You sent {LONG_TOKEN}"))
    assert make_client(fetch_max_bytes=40).fetch_page(url, headers={"X-Key": LONG_TOKEN}).text == "You sent " + "*" * 31


@pytest.mark.parametrize("secret", ["password", "parameter", "parameter on the way"])
def test_a_page_behind_any_secret_is_cached_in_this_process_alone(secret, web, make_client, site, tmp_path):
    url = site.serve("/a", SECRET_PAGE)
    url = {
        "password": url.replace("//", "//ann:opensesame@"),
        "parameter": f"{url}?token=opensesame",
        "parameter on the way": site.serve("/b", redirect(site.serve("/c", redirect(url)) + "?sig=opensesame")),
    }[secret]
    assert [web.fetch_page(url).cached for _ in range(2)] == [False, True]
    assert not any(b"crowns" in path.read_bytes() for path in (tmp_path / "cache").iterdir())
    assert not make_client().fetch_page(url).cached


def test_a_crawl_follows_links_that_hold_a_headers_value_and_shows_it_nowhere(web, site):
    links = '<a href="pay">Salaries</a> <a href="gone">Harbour master</a>'
    site.serve("/acme-corp/docs/pay", SECRET_PAGE)
    front = site.serve("/acme-corp/docs/", article("Manual", [links]))
    response = web.research("What does the harbour master earn?", site=front, headers={"X-Tenant": "acme-corp"})
    assert "forty crowns" in str(response)
    assert "acme-corp" not in str(response)


@pytest.mark.parametrize("way", ["never answers", "under www"])
def test_a_link_that_holds_the_token_is_masked_wherever_it_leads(way, make_client, site, dns):
    dns |= {"wiki.example": ["127.0.0.1"], "www.wiki.example": ["127.0.0.1"]}
    token, host = "Zk9Qw3Rt7Yp2Lm5X", f"wiki.example:{site.port}"
    site.serve(f"/{token}/pay", SECRET_PAGE if way == "under www" else endless(b"HTTP/1.1 200 OK\r\n\r\n"))
    link = f"http://{'www.' * (way == 'under www')}{host}/{token}/pay"
    site.serve("/", article("Manual", [f'<a href="{link}">Salaries</a>']))
    web = make_client(fetch_timeout=60 if way == "under www" else 2)
    response = str(web.research("What are the salaries?", site=f"http://{host}/", headers={"X-Key": token}))
    assert ("/pay" in response, token in response) == (True, False)


@pytest.mark.parametrize("echo", ["Zk9Qw3<b>Rt7Yp2</b>Lm5X", "zk9qw3rt7yp2lm5x", "<code>Zk9Q</code>w3Rt7Yp2Lm5X"])
def test_a_token_is_masked_in_another_case_and_with_marks_in_it(web, site, echo):
    url = site.serve("/", article(paragraphs=[f"Your key is {echo} today."]))
    assert "yp2" not in web.fetch_page(url, headers={"X-Key": "Zk9Qw3Rt7Yp2Lm5X"}).text.lower()


def test_a_password_in_the_url_is_masked_like_a_header(web, site):
    url = site.serve("/", lambda seen: plain(f"{seen.headers['authorization']} open/sesame"))
    assert web.fetch_page(url.replace("//", "//ann:open%2Fsesame@")).text == f"Basic {'*' * 20} {'*' * 11}"
