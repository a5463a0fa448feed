import pytest

from internet_search.core.document import Source
from internet_search.errors import NeedsBrowserError, WallError
from internet_search.readers.html.walls import refuse_bot_wall
from tests.readers.html.pages import ARTICLE, STORY, URL, in_site, read
from tests.research.sites import ANSWER, QUESTION, page
from tests.standins import markup as engine_markup
from tests.standins.web import Answer, article, redirect

# Words that give nothing away, so that only the markup can.
WELSH = "<title>Arhoswch</title><p>Mae angen i ni wirio eich cysylltiad cyn i chi fynd ymlaen i'r dudalen.</p>"
KNOWN = [
    ("Akamai", """<meta http-equiv="refresh" content="5; URL='/fees?bm-verify=AAQ'">"""),
    ("Alibaba", '<script>location.href = "//shop.example/item/_____tmd_____/punish?x5secdata=1"</script>'),
    ("Amazon", '<form action="/errors/validateCaptcha"><input name="field-keywords"></form>'),
    ("Anubis", '<img src="/git/.within.website/x/cmd/anubis/static/img/reject.webp">'),
    ("AWS WAF", '<script>window.gokuProps = {"key": "AQID"}</script>'),
    ("Cloudflare", "<script>(function(){window._cf_chl_opt={cvId: '3'}})()</script>"),
    ("Cloudflare", '<H1 DATA-TRANSLATE="block_headline">Wedi eich rhwystro</H1>'),
    ("DataDome", '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
    ("DDoS-Guard", '<script src="/.well-known/ddos-guard/js-challenge/index.js"></script>'),
    ("Fastly", '<link href="/_fs-ch-1T1w/assets/styles.css" rel="stylesheet">'),
    ("go-away", '<script src="/.well-known/.git.example/git/go-away/cmd/go-away/challenge/script.mjs"></script>'),
    ("Google", '<base href="https://www.google.com/recaptcha/challengepage/">'),
    ("Imperva", '<iframe src="/_Incapsula_Resource?CWUDNSAI=23&xinfo=1"></iframe>'),
    ("Imperva", '<script src="/_Incapsula_Resource?SWJIYLWA=5074a7,719d34"></script>'),
    ("Imunify360", '<form id="wsidchk-form" hidden></form>'),
    ("Kasada", '<script src="/149e/2d20/ips.js?KP_UIDz=0a&x-kpsdk-im=b"></script>'),
    ("PerimeterX", "<div id=px-captcha></div>"),
    ("SiteGround", '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">'),
    ("Sucuri", "<script>var s={},sucuri_cloudproxy_js='',S='cj0i';</script>"),
    ("Yandex", '<form action="/checkcaptcha?key=1"></form>'),
]
UNKNOWN = [
    "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>",
    "<TITLE>\n ATTENTION  REQUIRED! | Shield</TITLE><h1>Quay</h1><h2>Sorry, you have been blocked</h2>"
    + f"<p>{STORY[1]}" * 3,
    "<title>Access Denied</title>You don't have permission to access this server. Reference #18.2f",
    "<title>Request Rejected</title>Please consult with your administrator.<br>Your support ID is: 1234567",
    "<title>News</title><h1>Please verify you are a human</h1>",
    f'<p>Our systems have detected unusual traffic from your network.<div class="g-recaptcha"></div>{STORY[1] * 3}',
    "<title>Making sure you're not a bot!</title><p>Calculating...",
    "<title>Hafen</title><p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>",
    "<title>港</title><p>访问过于频繁，请完成下方验证。</p>",
    "<title>Quay</title><h1>Please wait while we check if you are a Human</h1>",
    "<title>Quay</title><p>Your access to this service has been limited.</p>",
    "<script src=t.js></script><noscript>Please enable JavaScript to view the page content.</noscript>",
    f'{WELSH}<meta name="robots" content="noindex"><script src="/shield/challenge.js"></script>',
    f'{WELSH}<div class="cf-turnstile" data-sitekey="1"></div>',
    "<p>Подтвердите, что вы не робот</p>",
    f'{WELSH}<form method="post"><div class="h-captcha" data-sitekey="1"></div><button>Iawn</button></form>',
    f'{WELSH}<form><img src="/captcha.png"><input name="code"><input type="submit"></form>',
    f'{WELSH}<script>document.cookie = "pass=" + (41 * 7); location.reload()</script>',
    f"""{WELSH}<script>let nonce = 0; const difficulty = 4;
        crypto.subtle.digest("SHA-256", bytes(seed + nonce)).then(() => document.forms[0].submit())</script>""",
]
NOTICE = "<h1>Closed</h1><p>The harbour office is closed until Monday.</p>"
CONTACT_FORM = """<form><input type="email"><textarea></textarea><p>Please verify you are human.</p>
    <div class="g-recaptcha" data-sitekey="1"></div><button>Send</button></form>"""
HONEST = [
    '<title>How CAPTCHAs work</title><p>Sites say "Verify you are human" or "Checking your browser" to stop robots.',
    "<title>验证码是什么</title><p>网站常说「请完成安全验证」，以此挡住机器人。</p>",
    "<title>Access denied for user root</title><p>Grant the user rights on the database.",
    "<title>Access denied</title><p>Only the harbour master may see this page.",
    "<title>Just a moment</title><p>The tide stands still, the gull hangs in the air, and then it all goes on.",
    f"<title>Just a moment...</title><p>{' '.join(STORY)}",
    f"<title>Are you a robot?</title><h1>Are you a robot?</h1><p>Our robot quiz is back. {' '.join(STORY)}",
    "<title>CAPTCHA</title><p>A CAPTCHA is a test that tells people from bots.</p><script src=stats.js></script>",
    '<title>Contact</title><p>Write to us.</p><div class="g-recaptcha"></div>',
    f"<title>Contact</title><h1>Write to us</h1>{CONTACT_FORM}",
    '<title>Sign in</title><form>Password <input type="password"><div class="cf-turnstile"></div></form>',
    in_site(
        "<h1>Spotting walls</h1><pre>&lt;script id=anubis_challenge&gt; window._cf_chl_opt = {}</pre>"
        '<p>See <a href="https://a.example/.within.website/x/cmd/anubis/">the path</a> and <code>id=px-captcha</code>.'
    ),
    f'{NOTICE}<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>',
    f'{NOTICE}<script src="/_Incapsula_Resource?SWJIYLWA=719d34&ns=1"></script>',
    f'{NOTICE}<script src="https://a.token.awswaf.com/a/challenge.js"></script>',
    f'{NOTICE}<meta http-equiv="Content-Security-Policy" content="frame-src https://geo.captcha-delivery.com/">',
    f'{NOTICE}<button>CY</button><script>function set() {{ document.cookie = "l=cy"; location.reload() }}</script>',
    "<title>Security check</title><p>The firewall will be inspected on Monday.</p>",
    '<title>Weekly challenge</title><p>Row 5 km before Sunday.</p><script src="/challenge.js"></script>',
    "<title>Connection timed out</title><div id=cf-error-details>Error 522. Cloudflare Ray ID: 830aa4ef</div>",
]


@pytest.mark.parametrize(("name", "markup"), KNOWN)
def test_a_known_wall_is_told_by_its_markup_alone(name, markup):
    with pytest.raises(WallError, match=rf"bot wall \({name}"):
        read(f"{WELSH}<p>{STORY[1] * 9}</p>{markup}")


@pytest.mark.parametrize("markup", UNKNOWN)
def test_an_unknown_wall_is_told_by_its_signs(markup):
    with pytest.raises(WallError, match="bot wall"):
        read(markup)
    with pytest.raises(WallError, match="bot wall"):
        refuse_bot_wall(Source(URL, markup.encode("utf-16")))


@pytest.mark.parametrize("markup", HONEST)
def test_an_honest_page_is_read(markup):
    assert read(markup).text


@pytest.mark.parametrize(
    "script",
    [
        '<script src="https://www.google.com/recaptcha/api.js?render=1"></script>',
        '<script type="application/json">{"post": "It sets window._cf_chl_opt = {}"}</script>',
    ],
)
def test_an_application_is_no_wall(script):
    with pytest.raises(NeedsBrowserError):
        read(f'<title>Please wait...</title><div id="root"></div><script src="app.js"></script>{script}')


def test_a_consent_wall_is_named_and_a_page_about_consent_is_read(site, web):
    site.serve("/consent", Answer(ARTICLE * 9))
    assert "consent wall" in web.fetch_page(site.serve("/fees", redirect("/consent?continue=/fees"))).error
    assert STORY[0] in web.fetch_page(f"{site.url}/consent").text
    with pytest.raises(WallError, match="consent wall"):
        read(f'{WELSH}<form action="https://consent.youtube.com/save"><button>Iawn</button></form>')


@pytest.mark.parametrize("status", [200, 203, 403, 503])
def test_a_saved_wall_is_an_error_with_any_status_and_is_not_cached(corpus, site, web, status):
    walls = list((corpus / "sites" / "walls").iterdir())
    assert walls
    for wall in walls:
        url = site.serve(f"/{wall.stem}", Answer(wall.read_bytes(), status))
        for arguments in ({}, {"view": "full"}, {"view": "links"}, {"view": "raw"}, {"render": "always"}):
            refusal = web.fetch_page(url, **arguments)
            assert (refusal.error_type, refusal.text) == ("http_error", ""), wall.name
            assert "bot wall" in refusal.error
        site.serve(f"/{wall.stem}", article("Fees"))
        assert web.fetch_page(url).text.startswith("# Fees")


def test_research_cites_no_wall(site, engines, make_client):
    wall = site.serve("/wall", Answer(f"<p>{QUESTION} {ANSWER}</p><script id=anubis_challenge></script>"))
    honest = site.serve("/fees", page("Money", ANSWER))
    engines.script("searxng", engine_markup.searxng([(QUESTION, wall, ""), (QUESTION, honest, ANSWER)]))
    response = make_client(search_engines="searxng").research(QUESTION)
    assert [source.url for source in response.sources] == [honest]
    assert any("bot wall" in warning for warning in response.warnings)
