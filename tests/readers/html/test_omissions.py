"""The main view says when it leaves much prose out, and `find` and `query` look in what it left out."""

import pytest

from tests.readers.html.pages import ARTICLE, STORY, in_site, links, read, read_believing
from tests.standins.web import Answer

LETTERS = [
    f"Letter {number} to the editor says that the causeway floods on every spring tide, and that visitors who park "
    "there in the morning should ask the miller when they must be back."
    for number in range(6)
]
COMMENTS = '<section class="comments"><h2>Comments</h2>{}</section>'.format(
    "".join(f'<div class="comment"><span class="date">1 May</span><p>{letter}</p></div>' for letter in LETTERS)
)
SIDEBAR = '<aside class="sidebar related">{}</aside>'.format("".join(f"<div>{letter}</div>" for letter in LETTERS))
LONG_ARTICLE = ARTICLE + "".join(f"<p>In part {n} we read this. {STORY[n % 4]}</p>" for n in range(8))


def beside_the_article(markup):
    return in_site(LONG_ARTICLE).replace("</main>", f"</main>{markup}")


@pytest.mark.parametrize("omitted", [COMMENTS, SIDEBAR], ids=["comments", "a sidebar"])
def test_a_long_run_of_omitted_prose_gets_a_warning(omitted):
    document = read_believing(beside_the_article(omitted), *STORY)
    (warning,) = document.warnings
    assert "causeway floods" not in document.text
    assert 'view="full"' in warning
    assert "Letter 0 to the editor" in warning
    assert read(beside_the_article(omitted), "full").warnings == ()


@pytest.mark.parametrize(
    "omitted",
    [
        f'<div class="author-bio"><p>{LETTERS[0]}</p></div>',
        f"<footer>{''.join(f'<p>{letter}</p>' for letter in LETTERS)}</footer>",
        f'<div class="related">{links(*LETTERS)}</div>',
        SIDEBAR.replace("be back.", "be..."),
    ],
    ids=["one paragraph", "a footer", "links", "teasers"],
)
def test_ordinary_clutter_gets_none(omitted):
    document = read_believing(beside_the_article(omitted), *STORY)
    assert "causeway floods" not in document.text
    assert document.warnings == ()


@pytest.mark.parametrize(
    "markup",
    [beside_the_article(COMMENTS), in_site(ARTICLE).replace("All rights reserved.", LETTERS[0])],
    ids=["comments", "a footer"],
)
@pytest.mark.parametrize("search", [{"find": "visitors who park"}, {"query": "letter editor"}], ids=["find", "query"])
def test_a_search_looks_in_what_was_left_out(site, web, markup, search):
    page = web.fetch_page(site.serve("/mill", Answer(markup.encode())), **search)
    assert page.matches == 0
    assert [each for each in page.warnings if 'view="full" has a match' in each and "causeway floods" in each]
    assert not [each for each in page.warnings if "not on the page" in each]
    assert len(site.seen) == 1


def test_text_that_is_nowhere_is_said_to_be_absent(site, web):
    page = web.fetch_page(site.serve("/mill", Answer(in_site(ARTICLE).encode())), find="zebra quartz")
    assert page.matches == 0
    assert [each for each in page.warnings if "not on the page" in each]
