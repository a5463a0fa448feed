"""Each failure in the contracts of the vendors' APIs, 360, and the APIs for papers and discussions."""

import json
import time
from dataclasses import replace

import pytest

from tests.standins import markup, vendors
from tests.standins.engines import MAIN_TYPES
from tests.standins.specialists import atom
from tests.standins.vendors import VENDOR_TEXT, event_stream, tool_result
from tests.standins.web import Answer, redirect


def refusal(status, headers=None, **fields):
    return Answer({"message": VENDOR_TEXT, "error": VENDOR_TEXT} | fields, status, headers=headers or {})


def github_limit(status):
    return lambda seen: refusal(status, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + 50})


IN_AN_HOUR = {"Retry-After": "3600"}
RPC_LIMIT = {"error": {"code": -32000, "message": VENDOR_TEXT}}
THROTTLED = {"error_id": 502, "error_name": "throttle_violation"}
OUTCOMES = {
    "keenable": [
        (refusal(400, code="missing_app_title"), "http_error", "400"),
        (refusal(429, IN_AN_HOUR), "rate_limited", "429"),
        (lambda seen: vendors.keenable_limit(), "rate_limited", "KEENABLE_API_KEY"),
        (refusal(401), "auth_error", "KEENABLE_API_KEY"),
        (refusal(403), "auth_error", "KEENABLE_API_KEY"),
        (refusal(402), "rate_limited", "credit"),
    ],
    "parallel": [
        (vendors.PARALLEL_LIMIT, "rate_limited", "quota"),
        (replace(vendors.PARALLEL_LIMIT, status=429), "rate_limited", "quota"),
        (event_stream(RPC_LIMIT), "rate_limited", "quota"),
        (tool_result(f"You've hit the free-tier rate limit. {VENDOR_TEXT}", isError=True), "rate_limited", "quota"),
        (tool_result(VENDOR_TEXT, isError=True), "http_error", "an error"),
        (tool_result(VENDOR_TEXT), "parse_error", "doctor"),
        (refusal(401, code=16), "auth_error", "PARALLEL_API_KEY"),
    ],
    "exa": [
        (vendors.EXA_LIMIT, "rate_limited", "quota"),
        (tool_result(f"You've hit Exa's free MCP rate limit. {VENDOR_TEXT}"), "rate_limited", "quota"),
        (event_stream(RPC_LIMIT, 429, IN_AN_HOUR), "rate_limited", "quota"),
        (event_stream(RPC_LIMIT), "rate_limited", "quota"),
        (tool_result(f"Search error (401): {VENDOR_TEXT}", isError=True), "auth_error", "EXA_API_KEY"),
        (tool_result(f"MCP error -32602: {VENDOR_TEXT}", isError=True), "http_error", "an error"),
        (tool_result(VENDOR_TEXT), "http_error", "a message"),
        (tool_result(f"{VENDOR_TEXT} at this URL: https://vendor.example/"), "parse_error", "doctor"),
        (Answer("error code: 1010", 403), "auth_error", "403"),
    ],
    "firecrawl": [
        (vendors.FIRECRAWL_CAP, "rate_limited", "quota"),
        (refusal(429, reason="requests", retry_after_seconds=500), "rate_limited", "quota"),
        (refusal(403, error=f"Your IP address looks suspicious. {VENDOR_TEXT}"), "rate_limited", "VPN"),
        (refusal(401), "auth_error", "FIRECRAWL_API_KEY"),
        (refusal(402), "rate_limited", "credit"),
        (refusal(200, success=False), "http_error", "an error"),
    ],
    "anysearch": [
        (vendors.ANYSEARCH_QUOTA, "rate_limited", "quota"),
        (replace(vendors.ANYSEARCH_QUOTA, status=200), "rate_limited", "quota"),
        (refusal(200, code=-1, data={"results": []}), "http_error", "an error"),
        (refusal(429, code=-1), "rate_limited", "429"),
        (refusal(401, code=-1), "auth_error", "ANYSEARCH_API_KEY"),
        (refusal(403, code=-1), "auth_error", "ANYSEARCH_API_KEY"),
    ],
    "so360": [
        (markup.SO360_CHALLENGE, "rate_limited", "CAPTCHA"),
        (Answer("<title>访问异常页面</title>"), "rate_limited", "CAPTCHA"),
        (Answer(""), "rate_limited", "outside China"),
    ],
    "openalex": [
        (refusal(429, IN_AN_HOUR | {"X-RateLimit-Remaining": "0"}), "rate_limited", "OPENALEX_API_KEY"),
        (refusal(429), "rate_limited", "429"),
    ],
    "arxiv": [
        (replace(atom([("Error", "https://arxiv.org/api/errors", VENDOR_TEXT)]), status=400), "http_error", "400"),
        (atom([("Error", "https://arxiv.org/api/errors", VENDOR_TEXT)]), "http_error", "an error"),
        (Answer("Rate exceeded.", 429), "rate_limited", "429"),
        (Answer("Rate exceeded."), "rate_limited", "Too many"),
    ],
    "stackexchange": [
        (refusal(400, error_id=400, error_message=VENDOR_TEXT), "http_error", "400"),
        (refusal(400, **THROTTLED, error_message="more requests available in 4021 seconds"), "rate_limited", "quota"),
        (refusal(503, **THROTTLED), "rate_limited", "Too many"),
        (Answer(f"<h1>Too Many Requests</h1>{VENDOR_TEXT}", 503), "rate_limited", "Too many"),
    ],
    "github": [
        (github_limit(403), "rate_limited", "this minute"),
        (github_limit(429), "rate_limited", "this minute"),
        (refusal(403, IN_AN_HOUR), "rate_limited", "403"),
        (refusal(422), "http_error", "422"),
        (refusal(401), "auth_error", "GITHUB_API_KEY"),
    ],
    "hackernews": [(refusal(429), "rate_limited", "429"), (refusal(400), "http_error", "400")],
}


@pytest.mark.parametrize(
    ("engine", "answer", "error_type", "words"), [(engine, *row) for engine, rows in OUTCOMES.items() for row in rows]
)
def test_a_failure_is_named_in_our_own_words_and_not_retried(engine, answer, error_type, words, engines, web):
    engines.script(engine, answer)
    response = web.search("tea", engines=engine, search_type=MAIN_TYPES[engine])
    assert (response.error_type, response.count, len(engines.seen)) == (error_type, 0, 1)
    assert words in response.error
    assert VENDOR_TEXT not in str(response)


@pytest.mark.parametrize("engine", ["exa", "parallel", "stackexchange"])
def test_a_refused_key_is_named(engine, engines, make_client):
    status = 400 if engine == "stackexchange" else 401
    engines.script(engine, refusal(status, error_message="`key` doesn't match a known application"))
    response = make_client(**{f"{engine}_api_key": "k-1"}).search("tea", engines=engine, search_type=MAIN_TYPES[engine])
    assert (response.error_type, f"{engine.upper()}_API_KEY" in response.error) == ("auth_error", True)


def test_exas_limit_of_requests_a_second_is_waited_out(engines, web):
    engines.script("exa", event_stream(RPC_LIMIT, 429, {"Retry-After": "0.01"}), engines.normal)
    assert web.search("tea", engines="exa").count == 5


def test_exa_and_parallel_may_answer_in_either_framing(engines, web):
    engines.script("parallel", lambda seen: event_stream(engines.normal(seen).body))
    engines.script("exa", lambda seen: Answer(json.loads(engines.normal(seen).body.partition("data:")[2])))
    assert [web.search("tea", engines=engine).count for engine in ("parallel", "exa")] == [5, 5]


def test_keenable_is_asked_again_without_a_field_that_it_does_not_know(engines, web):
    engines.script("keenable", refusal(400, param="disable_cards"), refusal(400, param="moderation"), engines.normal)
    response = web.search("tea", engines="keenable", safesearch="strict")
    assert (response.count, response.warnings) == (5, ["safesearch was not applied by keenable."])
    assert set(engines.seen[-1].params) == {"query", "max_results"}


def test_the_page_that_360_also_uses_as_a_block_does_not_prove_that_nothing_exists(engines, web):
    engines.script("so360", redirect("/so360/noresult?q=tea"))
    engines.script("bing", markup.BING_CHALLENGE)
    assert "also uses to block" in web.search("茶", engines="so360").warnings[0]
    assert "so360: It may have blocked" in web.search("绿茶", engines="so360,bing").error


def test_360_gets_its_cookie_back(engines, web):
    engines.script("so360", redirect("/so360/s?q=tea&pn=1", **{"Set-Cookie": "QiHooGUID=a1; Path=/"}), engines.normal)
    assert [web.search(query, engines="so360").count for query in ("tea", "coffee")] == [5, 5]
    assert [seen.headers.get("cookie") for seen in engines.seen] == [None, "QiHooGUID=a1", "QiHooGUID=a1"]


def test_a_searxng_infobox_is_a_result_when_there_is_no_other(engines, web):
    url = "https://quay.example/wiki/Ayr_harbour"
    infobox = {"infobox": "Ayr harbour", "id": url, "content": "Ayr harbour is a port on the firth.", "urls": []}
    engines.script("searxng", Answer({"results": [], "infoboxes": [infobox]}))
    (result,) = web.search("Ayr harbour", engines="searxng").results
    assert (result.title, result.url, result.snippet) == ("Ayr harbour", url, infobox["content"])


def test_an_empty_later_page_of_searxng_is_the_end_although_one_of_its_engines_is_suspended(engines, web):
    engines.script("searxng", engines.normal, Answer({"results": [], "unresponsive_engines": [["qwant", "Suspended"]]}))
    response = web.search("tea", engines="searxng", max_results=50)
    assert (response.count, response.warnings) == (15, [])


def test_a_reply_far_larger_than_any_page_of_results_is_refused(engines, web):
    engines.script("keenable", Answer(b" " * 3_100_000))
    assert "far too large" in web.search("tea", engines="keenable").error


def test_bings_filler_beside_no_results_is_nothing_found(engines, web):
    filler = markup.bing_web(engines.results("bing", "pension funds")).body
    engines.script("bing", Answer(filler.replace("<li", '<li class="b_no">There are no results</li><li', 1)))
    response = web.search("xqzzy harbour", engines="bing")
    assert (response.count, response.error) == (0, None)


def test_arxivs_406_is_a_rate_limit(engines, web):
    engines.script("arxiv", Answer(status=406))
    errors = [web.search(query, engines="arxiv", search_type="papers").error_type for query in ("tea", "milk")]
    assert (errors, len(engines.seen)) == (["rate_limited"] * 2, 1)


@pytest.mark.parametrize("title", ["Attention is all you need", '"BERT: Pre-training of Deep Transformers"'])
def test_a_title_finds_its_own_paper_on_arxiv(title, engines, web):
    engines.arxiv_titles = ("attention is all you need", "bert pre-training of deep transformers")
    response = web.search(title, engines="arxiv", search_type="papers", time_filter="y")
    assert [result.url for result in response.results] == ["https://arxiv.org/abs/1"]
