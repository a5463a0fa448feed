import pytest

from internet_search.errors import NeedsBrowserError
from internet_search.readers.html.shells import STILL_LOADING_WARNING, UNFILLED_WARNING
from tests.readers.html.pages import ARTICLE, STORY, URL, in_site, links, read
from tests.research.sites import ANSWER, QUESTION, has_the_answer, page
from tests.standins.web import Answer

APP = "<script src=app.js></script>"
NOTICE = "We and our partners store small files on your device. They help us to count visits and to improve this site. "
BYLINE = "<h1>Tide mill turns again after forty years</h1><p>By Morag Campbell, harbour correspondent</p>"


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
        "<div>Loading…</div>",
        f'<nav>{links("Home", "Pricing", "About")}</nav><div id="app"></div><footer>© Example</footer>',
        f'<nav>{links("Guide", "API")}</nav><div data-app id="docs">Please wait...</div>',
        '<h1>Harbour API</h1><p>Every call that the harbour offers to boat owners.</p><div id="swagger-ui"></div>',
        '<redoc spec-url="api.json"></redoc><div class="footer">© The Harbour Office and all who sail from it</div>',
        "<noscript><strong>We're sorry but quay doesn't work properly without JavaScript enabled. Please enable it to "
        'continue.</strong></noscript><div id="app"></div>',
        '<div id="app"><h1>{{ berth.name }}</h1><p>{{ berth.description }}</p></div>',
        f"<header>{links('Home', 'Pricing')}</header><main><div class=spinner></div></main>",
        f'<div id="root"></div><div id="consent-box"><p>{NOTICE * 2}</p><button>Accept</button></div>',
        f'<section class="x9"><h2>Privacy</h2>{NOTICE * 8}<a href="#">Fine</a></section><div id="mount"></div>',
        f'<div id="__nuxt"></div><div class="gdpr">{NOTICE * 2}<a href="/privacy">More</a></div>',
        '<div id="root">正在加载，请稍候…</div>',
        '<div id="app"><p>Hetkinen, haemme tietoja</p></div>',
        '<div id="tudalen">Yn llwytho...</div>',
        '<div><div id="view">Subiri kidogo</div></div><script>document.getElementById("view").innerHTML = x</script>',
    ],
)
def test_an_empty_shell_is_named(body):
    with pytest.raises(NeedsBrowserError, match="JavaScript"):
        read(f"<title>App</title><meta name=description content='An app'>{body}<script src=app.js></script>")


@pytest.mark.parametrize("text", ["OK", "Loading a van takes two people about an hour, or more in the rain."])
def test_a_tiny_page_with_a_script_is_no_shell(text):
    assert read(f"<p>{text}</p><script src=stats.js></script>").text == text


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"><h1>Closed</h1><p>Until Monday.</p></div>',
        '<main id="content"><p>Closed until Monday.</p></main>',
        '<div id="notice">Closed until Monday.</div>',
        f'<div id="fb-root"></div><p>Closed until Monday. {STORY[0]}</p>',
        f'{ARTICLE}<p>Closed until Monday.</p><footer><div id="app"></div></footer>',
        '<body data-rendered><div id="root">Closed until Monday.</div>',
    ],
)
def test_a_short_page_with_a_script_is_no_shell(body):
    document = read(body + APP)
    assert "until monday" in document.text.lower()
    assert UNFILLED_WARNING not in document.warnings


@pytest.mark.parametrize(
    "body",
    [
        f'{BYLINE}<div id="body">Loading...</div><script id="__NEXT_DATA__" type="application/json">{{}}</script>',
        f'{BYLINE}<p id="t">Ladataan…</p><script>const box = document.querySelector("#t")</script>',
        f"{BYLINE}<div id=t></div><script>$('#t').load('/story')</script>",
        f'{BYLINE}<section aria-busy="true"></section>',
        f'{ARTICLE * 2}<h2>Opening hours</h2><div class="loader">Wczytywanie...</div>',
        f"{ARTICLE * 2}<table><thead><tr><th>Berth</th><th>Fee</th></tr></thead><tbody></tbody></table>",
    ],
)
@pytest.mark.parametrize("view", ["main", "full"])
def test_a_part_that_is_still_to_come_is_named(body, view):
    assert UNFILLED_WARNING in read(in_site(body + APP), view).warnings


def test_a_rendered_page_is_not_told_to_render():
    assert read(f"<body data-rendered>{ARTICLE}<div>Loading…</div>{APP}").warnings == (STILL_LOADING_WARNING,)


@pytest.mark.parametrize(
    "extra",
    [
        "<h2>And then</h2><p>To be continued...</p>",
        "<h2>Loading</h2><p>Loading bay 2 is closed.</p>",
        '<div class="likes"><span>Like</span><span class="loading">Loading...</span></div>',
        '<div id="advert"></div>',
    ],
)
def test_a_whole_page_is_not_said_to_lack_a_part(extra):
    assert read(in_site(ARTICLE * 2 + extra + APP)).warnings == ()


@pytest.mark.parametrize(
    ("content", "body", "target"),
    [
        ("0; URL='/new'", "", "https://harbour.example/new"),
        ("10;url=https://o.example/", "Moved.<script></script>", "https://o.example/"),
        ("900; url=/logout", ARTICLE, None),
        ("30", "Live scores", None),
        (f"0; url={URL}#top", "Same page", None),
    ],
)
def test_meta_refresh(content, body, target):
    assert read(f'<meta http-equiv="Refresh" content="{content}">{body}').redirect == target


@pytest.mark.parametrize(
    "markup",
    [
        '<script>location.replace("/moved/fees")</script>',
        "<script>// It moved.\nwindow.location.href = '../moved/fees';</script>",
        '<script>setTimeout(function () { document.location = "\\/moved\\/fees" }, 3000)</script>',
        "<script>const to = `/moved/fees`; window.onload = () => location.assign(to + location.hash)</script>",
        """<body onload="top.location='/moved/fees'">""",
    ],
)
def test_a_redirect_by_a_script(markup):
    assert read(f"{markup}Redirecting...").redirect == "https://harbour.example/moved/fees"
    assert read(f"{markup}{ARTICLE}").redirect is None


@pytest.mark.parametrize(
    "script",
    [
        'if (screen.width < 600) location = "/mobile"',
        'function leave() { location.href = "/out" }',
        'const leave = () => location.href = "/out"',
        'button.addEventListener("click", () => location.assign("/out"))',
        'setTimeout(() => location.replace("/logout"), 900000)',
        'location.href = "/item/" + id',
        'location.href = "javascript:void(0)"',
        'location.href = "#top"',
        'var location = "Oban"',
        '// location.href = "/old"',
    ],
)
def test_a_script_that_may_stay_is_not_followed(script):
    document = read(f"<p>Closed until Monday.</p><script>{script}</script>")
    assert (document.text, document.redirect) == ("Closed until Monday.", None)


@pytest.mark.parametrize("address", ['"/" + navigator.language', '"/manual/#/fees"'])
def test_a_redirect_that_only_a_script_can_make_is_left_to_the_browser(address):
    with pytest.raises(NeedsBrowserError):
        read(f"Un attimo...<script>location.replace({address})</script>")


def test_a_fetch_and_a_crawl_follow_a_redirect_by_a_script(site, web):
    moved = site.serve("/moved/fees", page("Money", ANSWER))
    start = site.serve("/", Answer('<body>Redirecting...<script>location.replace("/moved/fees")</script>'))
    assert web.fetch_page(start).final_url == moved
    assert has_the_answer(web.research(QUESTION, site=start))
