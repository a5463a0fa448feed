import weakref

import pytest

from internet_search.config.research_arguments import research_request
from internet_search.core.document import Document
from internet_search.core.markdown import Span
from internet_search.research.pages import Page
from internet_search.research.quoting import QuotedPage, without_links
from tests.research.sites import ANSWER, QUESTION, filler, texts
from tests.standins.web import Answer


def research(web, site, body, content_type="text/html", **arguments):
    return web.research(QUESTION, site=site.serve("/", Answer(body, content_type=content_type)), **arguments)


def test_a_passage_links_to_its_section(web, site):
    sections = "".join(f'<h2 id="{name}">On {name}</h2><p>{filler(name)}</p>' for name in "abc")
    body = f'<main id="all"><h1>Help</h1>{sections}<h2 id="geld zurück">Money</h2><p>{ANSWER}</p></main>'
    [passage] = [each for each in research(web, site, body).sources[0].passages if ANSWER in each.text]
    assert (passage.section, passage.link) == ("Money", f"{site.url}/#geld%20zur%C3%BCck")
    assert ANSWER in web.fetch_page(passage.link, view="section").text


def test_a_row_comes_with_its_tables_header(web, site):
    rows = "".join(f"| Thing {number} | {number} | none |\n" for number in range(200))
    table = f"| Service | Days | Fee |\n|---|---|---|\n{rows}| Refunds of parcels | 11 | none |\n"
    found = texts(research(web, site, table, "text/markdown", max_chars=700))
    assert found[0].startswith("| Service | Days | Fee |")
    assert "| Refunds of parcels | 11 |" in found[-1]


def test_code_keeps_what_looks_like_a_link(web, site):
    code = "```\nrefunds[parcels](./delayed)\n```"
    assert code in texts(research(web, site, f"See [refunds](https://example.com/):\n\n{code}", "text/markdown"))[0]


def test_the_best_passage_is_shortened_if_it_must_be(web, site):
    text = "Refunds of parcels " + "and so on " * 57
    [found] = texts(research(web, site, text, "text/plain", max_chars=500))
    assert text.startswith(found)
    assert 400 < len(found) <= 500


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("See [the docs](https://a.example/b_(c)) now", "See the docs now"),
        ("[![Logo](https://a.example/l.png)](https://a.example/)", "Logo"),
        ("[a[0] and \\]](/x) [1] b[2](c)", "a[0] and \\] [1] b[2](c)"),
        ("`[a](https://a.example/)` and [`b`](#b)", "`[a](https://a.example/)` and `b`"),
        ("the end of a label](https://a.example/).", "the end of a label."),
    ],
)
def test_links_become_their_text(markdown, words):
    assert without_links(markdown) == words


@pytest.mark.parametrize(
    ("given", "understood"),
    [
        ({"site": " docs.example.com/3/ "}, {"site": "https://docs.example.com/3/", "max_pages": 40}),
        ({"site": "HTTP://example.com"}, {"site": "http://example.com/"}),
        ({"max_pages": "3", "max_chars": "900"}, {"max_pages": 3, "max_chars": 900, "queries": ("Why?",)}),
        ({"queries": "one, two three\nfour\nfour"}, {"queries": ("one, two three", "four"), "max_pages": 8}),
        ({"queries": '["one", "two"]'}, {"queries": ("one", "two")}),
    ],
)
def test_arguments_are_read_as_people_write_them(given, understood):
    request = research_request(question="Why?", **given)
    assert {name: getattr(request, name) for name in understood} == understood


def test_a_sentence_that_introduces_an_example_comes_with_it(web, site):
    introduction = f"{filler('a')} {filler('b')} To see how long refunds of parcels are delayed, run this:"
    example = "```sh\n" + "depot --show 7\n" * 40 + "```"
    text = "\n\n".join([*map(filler, "cdefghijklmnop"), introduction, example, *map(filler, "qrstuvwxyz")])
    assert any(
        f"run this:\n\n{example}" in each for each in texts(research(web, site, text, "text/markdown", max_chars=1000))
    )


def test_a_heading_alone_is_no_passage(web, site):
    text = f"# Refunds of parcels\n\n## Other matters\n\n{filler('a')}\n\n## Money\n\n{ANSWER}"
    found = texts(research(web, site, text, "text/markdown"))
    assert ANSWER in found[-1]
    assert "# Refunds of parcels" not in found


def test_a_quoted_page_is_freed_without_a_collection():
    quoted = QuotedPage(Page("https://quay.example/", Document("High tide is at noon.")))
    assert quoted.source([Span(0, 9)]).passages[0].text == "High tide"
    page = weakref.ref(quoted.page)
    del quoted
    assert page() is None
