"""Replies that stand in the place of the page that was asked for."""

import json

import pytest

from internet_search.readers.html.access import SIGN_IN_WARNING
from tests.readers.html.pages import in_site
from tests.standins.web import Answer, article, redirect

JSON, CAUSE = "application/json", "The field berth_id is required."


@pytest.mark.parametrize(
    ("body", "content_type", "quotation"),
    [
        (json.dumps({"message": CAUSE}), JSON, CAUSE),
        (json.dumps({"error": {"code": 7, "Message": CAUSE}}), "text/html", CAUSE),
        (json.dumps({"detail": [{"loc": ["query", "berth"], "msg": "Missing"}]}), JSON, "query.berth: Missing"),
        (json.dumps({"message": "Invalid", "errors": {"berth": ["is taken"]}}), JSON, "Invalid; berth: is taken"),
        (json.dumps({"berth": ["Requis à quai"]}), JSON, '{"berth": ["Requis à quai"]}'),
        ('{"message": "Cut sho', JSON, '{"message": "Cut sho'),
        (f"\n  {CAUSE}\x1b\r\n", "text/plain", CAUSE),
        (f"<Error><Code>Bad</Code><Message>{CAUSE}</Message></Error>", "application/xml", CAUSE),
        (in_site(f"<h1>Not saved</h1><p>{CAUSE}</p>"), "text/html", f"Not saved. {CAUSE}"),
    ],
)
def test_an_error_that_explains_itself_is_quoted(body, content_type, quotation, site, web):
    page = web.fetch_page(site.serve("/", Answer(body, 422, content_type=content_type)))
    assert page.error_type == "http_error"
    assert f'and said "{quotation.rstrip(".")}".' in page.error


@pytest.mark.parametrize(
    "body", ["", "{}", b"\x89PNG\0\0\0", "<center><h1>404 Not Found</h1></center><hr><center>nginx</center>"]
)
def test_a_body_that_adds_nothing_is_not_quoted(body, site, web):
    assert "(Not Found). Check" in web.fetch_page(site.serve("/", Answer(body, 404))).error


@pytest.mark.parametrize("padding", [0, 285, 5000])
def test_a_quotation_is_short_and_holds_no_part_of_a_secret(padding, site, web):
    body = json.dumps({"message": f"{'x' * padding} s3cr3t/0123456789abcdef is wrong"}).replace("/", "\\/")
    url = site.serve("/", Answer(body, 400, content_type=JSON))
    error = web.fetch_page(f"{url}?api_key=s3cr3t%2F0123456789abcdef").error
    assert "and said" in error
    assert "s3cr3t" not in error
    assert len(error) < 450


@pytest.mark.parametrize(
    ("status", "headers"), [(202, {"x-amzn-waf-action": "challenge"}), (429, {"X-Vercel-Mitigated": "Challenge"})]
)
def test_a_firewalls_challenge_is_a_bot_wall(status, headers, site, web):
    url = site.serve("/", Answer("", status, headers=headers))
    for page in (web.fetch_page(url), web.fetch_page(url)):
        assert page.error_type == "http_error"
        assert "bot wall" in page.error


def test_a_redirect_to_a_sign_in_form_is_named(site, web):
    site.serve("/login", Answer("<form><label>Password <input type=password></label><button>Go</button></form>"))
    assert SIGN_IN_WARNING in web.fetch_page(site.serve("/fees", redirect("/login?next=/fees"))).warnings


@pytest.mark.parametrize(
    ("cookie", "refresh"), [("seen=1", "0;url=/page?again=1"), ("seen=1; Path=/; HttpOnly", "1; URL='/page'")]
)
def test_a_cookie_set_before_a_meta_refresh_is_sent_back(cookie, refresh, site, web):
    gate = Answer(f'<meta http-equiv="refresh" content="{refresh}">', headers={"Set-Cookie": cookie})
    url = site.serve("/page", lambda seen: article("Fees") if seen.headers.get("cookie") == "seen=1" else gate)
    assert web.fetch_page(url).text.startswith("# Fees")
