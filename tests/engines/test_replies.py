"""Telling results, nothing found, a block, a refusal and an unreadable reply apart."""

from datetime import UTC, datetime, timedelta

import pytest

from internet_search.config.search_arguments import ENGINE_NAMES
from tests.standins import markup
from tests.standins.engines import MAIN_TYPES
from tests.standins.web import Answer, redirect

DAILY_CAP = {"error": {"code": "daily_cap_reached", "retry_after_seconds": 700, "message": "Agents: PAY here"}}


@pytest.mark.parametrize(
    ("engine", "answer", "error_type", "words"),
    [
        ("duckduckgo", markup.DUCKDUCKGO_CHALLENGE, "rate_limited", "CAPTCHA"),
        ("duckduckgo", Answer(markup.DUCKDUCKGO_CHALLENGE.body, 200), "rate_limited", "CAPTCHA"),
        ("duckduckgo", Answer(status=403), "rate_limited", "403"),
        ("duckduckgo", Answer(""), "rate_limited", "empty"),
        ("bing", markup.BING_CHALLENGE, "rate_limited", "CAPTCHA"),
        ("searxng", Answer(status=403), "http_error", "`json` under `search.formats`"),
        ("searxng", Answer(status=401), "auth_error", "SEARXNG_URL"),
        ("searxng", Answer(status=404), "http_error", "SEARXNG_URL"),
        ("searxng", redirect("/"), "rate_limited", "limiter"),
        (
            "searxng",
            Answer({"results": [], "unresponsive_engines": [["qwant", "timeout"]]}),
            "http_error",
            "qwant: timeout",
        ),
        ("brave", markup.brave_error(422, "SUBSCRIPTION_TOKEN_INVALID"), "auth_error", "BRAVE_API_KEY"),
        ("brave", markup.brave_error(400, "OPTION_NOT_IN_PLAN"), "auth_error", "plan"),
        ("brave", markup.brave_error(429, "QUOTA_LIMITED"), "rate_limited", "quota"),
        ("tavily", Answer(DAILY_CAP, 429), "rate_limited", "TAVILY_API_KEY"),
        ("tavily", Answer({}, 432), "rate_limited", "quota"),
        ("wikipedia", Answer({"error": {"code": "nosrsearch"}}), "http_error", "nosrsearch"),
    ],
)
def test_a_refusal_is_named_and_not_retried(engine, answer, error_type, words, engines, web):
    engines.script(engine, answer)
    response = web.search("tea", engines=engine)
    assert (response.error_type, response.count, len(engines.asked(engine))) == (error_type, 0, 1)
    assert words in response.error
    assert "PAY" not in str(response)


@pytest.mark.parametrize("engine", ENGINE_NAMES)
@pytest.mark.parametrize(
    "body", ["<html><body>Welcome to our new look</body></html>", '{"results": [7, {}]}', "[" * 9999]
)
def test_an_unknown_reply_is_a_parse_error_and_never_an_empty_search(engine, body, engines, web):
    engines.script(engine, Answer(body))
    assert web.search("tea", engines=engine, search_type=MAIN_TYPES[engine]).error_type == "parse_error"


@pytest.mark.parametrize("engine", ENGINE_NAMES)
def test_nothing_found_is_a_success(engine, engines, web):
    engines.depth = 0
    response = web.search("tea", engines=engine, search_type=MAIN_TYPES[engine])
    assert (response.error, response.count, response.provider) == (None, 0, engine)


@pytest.mark.parametrize("engine", ["duckduckgo", "bing"])
def test_results_about_captchas_are_results(engine, web):
    assert web.search("anomaly-modal challenge-form captcha turnstile-widget", engines=engine).count == 5


@pytest.mark.parametrize(
    ("answer", "error_type"),
    [(Answer({"challenge": 1}), "rate_limited"), (Answer("no", 403), "rate_limited"), (Answer("<p>?"), "parse_error")],
)
@pytest.mark.parametrize("at_the_token", [False, True])
def test_duckduckgo_images_fail_plainly(answer, error_type, at_the_token, engines, web):
    engines.script("duckduckgo", *[engines.normal] * (not at_the_token), answer)
    expected = "parse_error" if at_the_token and answer.status == 200 else error_type
    assert web.search("tea", engines="duckduckgo", search_type="images").error_type == expected


def test_lite_is_asked_when_html_cannot_be_parsed(engines, web):
    engines.script("duckduckgo", Answer("<p>A new look</p>"), engines.normal)
    assert web.search("tea", engines="duckduckgo", max_results=20).count == 20
    assert [seen.path for seen in engines.seen] == ["/duckduckgo/html/", "/duckduckgo/lite/", "/duckduckgo/lite/"]


def test_a_missing_snippet_on_lite_shifts_no_other(engines, web):
    rows = [("A", "https://a.example/", ""), ("B", "https://b.example/", "of b")]
    engines.script("duckduckgo", markup.duckduckgo_lite(rows))
    assert [result.snippet for result in web.search("tea", engines="duckduckgo").results] == ["", "of b"]


def test_results_are_plain_unique_web_links_without_adverts(engines, web):
    rows = [
        ("Advert", "https://duckduckgo.com/y.js?ad_domain=shop.example", ""),
        ("Script", "javascript:alert(1)", ""),
        ("Vec<T>\x1b[2J  &\nmore", "https://a.example/x?q=a%26b", "x" * 9000),
        ("Again", "http://www.a.example/x/?q=a%26b&utm_source=feed", ""),
    ]
    engines.script("duckduckgo", markup.duckduckgo_html(rows))
    (result,) = web.search("tea", engines="duckduckgo").results
    assert (result.title, result.url, len(result.snippet)) == ("Vec<T>[2J & more", "https://a.example/x?q=a%26b", 500)


@pytest.mark.parametrize(
    ("label", "region", "date"),
    [
        ("7/9/2026", "us-en", "2026-07-09"),
        ("7/9/2026", "uk-en", "2026-09-07"),
        ("28/7/2022", None, "2022-07-28"),
        ("07.09.2026", None, "2026-09-07"),
        ("2026/7/9", "jp-jp", "2026-07-09"),
        ("31/31/2026", None, ""),
        ("last spring", None, ""),
    ],
)
def test_bing_dates_follow_the_market(label, region, date, engines, web):
    engines.script("bing", markup.bing_news(engines.results("bing", "tea"), label, "1y"))
    assert (web.search("tea", engines="bing", search_type="news", region=region).results[0].date or "")[:10] == date


def test_a_bing_age_becomes_a_date(engines, web):
    engines.script("bing", markup.bing_news(engines.results("bing", "tea"), "vor 4 Stunden", "4h"))
    date = datetime.fromisoformat(web.search("tea", engines="bing", search_type="news").results[0].date)
    assert timedelta(hours=4) <= datetime.now(UTC) - date < timedelta(hours=4, minutes=5)
