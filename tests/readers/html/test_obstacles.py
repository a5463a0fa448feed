import pytest

from internet_search.readers.html.access import PAYWALL_WARNING, SIGN_IN_WARNING, is_sign_in_page
from internet_search.readers.html.page import open_page
from internet_search.readers.html.reader import NO_TEXT_WARNING
from internet_search.readers.html.redirects import redirect_of
from internet_search.readers.html.shells import refuse_empty_shell
from internet_search.readers.html.structured import page_from_json_ld
from internet_search.readers.html.walls import refuse_walled_page
from tests.readers.html.pages import ARTICLE, STORY, in_site, read
from tools.reading.samples import load_samples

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


@pytest.mark.external
def test_no_page_of_the_benchmark_sets_is_taken_for_an_obstacle(corpus):
    for sample in load_samples(corpus):
        page = open_page(source := sample.source())
        refuse_walled_page(page, source)
        assert not is_sign_in_page(page), sample.name
        # A shell whose JSON-LD holds its content is read from that.
        if not page_from_json_ld(page):
            refuse_empty_shell(page, source)
            assert page.refresh or not redirect_of(page, source), sample.name
