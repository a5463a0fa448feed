import pytest

from internet_search.errors import NeedsBrowserError
from internet_search.readers.html.access import PAYWALL_WARNING, SIGN_IN_WARNING, is_sign_in_page
from internet_search.readers.html.page import open_page
from internet_search.readers.html.reader import NO_TEXT_WARNING
from internet_search.readers.html.shells import refuse_empty_shell
from internet_search.readers.html.structured import page_from_json_ld
from internet_search.readers.html.walls import refuse_walled_page
from tests.readers.html.pages import ARTICLE, STORY, URL, in_site, links, read
from tools.reading.samples import load_samples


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
    ],
)
def test_an_empty_shell_is_named(body):
    with pytest.raises(NeedsBrowserError, match="JavaScript"):
        read(f"<title>App</title><meta name=description content='An app'>{body}<script src=app.js></script>")


@pytest.mark.parametrize("text", ["OK", "Loading a van takes two people about an hour, or more in the rain."])
def test_a_tiny_page_with_a_script_is_no_shell(text):
    assert read(f"<p>{text}</p><script src=stats.js></script>").text == text


PASSWORD_FORM = "<form><label>Name <input name=u></label><label>Password <input type=password></label></form>"


@pytest.mark.parametrize(
    "markup",
    [
        PASSWORD_FORM,
        in_site(f"<h1>Anmelden</h1><div>{STORY[1]}</div><input type=PASSWORD>", head="<title>Hafen</title>"),
        "<title>Sign in to Harbour</title><form><label>Email <input type=email></label><button>Next</button></form>",
    ],
)
@pytest.mark.parametrize("view", ["main", "full", "links"])
def test_a_sign_in_page_is_named(markup, view):
    assert SIGN_IN_WARNING in read(markup, view).warnings


@pytest.mark.parametrize(
    "markup",
    [
        in_site(ARTICLE + PASSWORD_FORM),
        f"<header>{PASSWORD_FORM}</header><p>The harbour is closed today.</p>",
        f"<div hidden>{PASSWORD_FORM}</div><p>The harbour is closed today.</p>",
        f"<title>Log in with a key</title><form>Search</form><p>{' '.join(STORY)}</p>",
    ],
)
def test_a_page_that_only_offers_to_sign_in_is_not_named(markup):
    assert SIGN_IN_WARNING not in read(markup).warnings


def test_an_empty_page_says_so():
    document = read("")
    assert (document.text, document.warnings) == ("", (NO_TEXT_WARNING,))


@pytest.mark.parametrize(
    "sign",
    [
        '<div class="gate">SUBSCRIBE to\n continue reading.</div>',
        "<p>This post is for paid subscribers</p>",
        '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": "False"}</script>',
    ],
)
def test_a_paywall_gives_the_opening_and_a_warning(sign):
    document = read(in_site(ARTICLE + sign))
    assert STORY[0] in document.text
    assert document.warnings == (PAYWALL_WARNING,)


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


@pytest.mark.external
def test_no_page_of_the_benchmark_sets_is_taken_for_an_obstacle(corpus):
    for sample in load_samples(corpus):
        page = open_page(source := sample.source())
        refuse_walled_page(page, source)
        assert not is_sign_in_page(page), sample.name
        # A shell whose JSON-LD holds its content is read from that.
        if not page_from_json_ld(page):
            refuse_empty_shell(page)
