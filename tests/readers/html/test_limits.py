import contextlib
import random
import re

import pytest

from internet_search.core.document import Source
from internet_search.core.text import printable
from internet_search.errors import InternetSearchError
from internet_search.readers.html.limits import CUT_WARNING, MAX_BYTES, MAX_ELEMENTS, within_limits
from internet_search.readers.html.reader import read_html
from tests.readers.html.pages import ARTICLE, URL, in_site, read
from tools.reading.extremes import PAGES

SPLINTERS = [
    *(
        "<table>",
        "<td rowspan=9 colspan=²>",
        "<pre>",
        "<code>",
        "<noscript>",
        "<math>",
        "<svg>",
        "<ol start=x>",
        "<li>",
    ),
    *("<a href='//['>", "<base href='http://['>", "<h2>", "<div hidden id='S:1'>", "<template id='B:1'>", "<br>"),
    *("<template shadowrootmode=open>", "<meta http-equiv=refresh content='0;url=//['>", "<blockquote>", "<frameset>"),
    *(
        '<script type="application/ld+json">{"@type":"Product","name":"\\ud800","description":"\\u0001"}</script>',
        "<b>",
    ),
    *("<img alt='a\x01' src=x width=²>", "<sup>", "<!--", "\x00", "\x01", "\x02", "&#xD800;", "</body>", "<plaintext>"),
]


@pytest.mark.parametrize(
    "tag", ["<div>", "<b>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<noscript><div>", "<h1><i>"]
)
def test_deep_nesting_loses_no_text(tag):
    document = read(f"{tag}word " * 10_000)
    assert document.text.count("word") == 10_000
    assert len(document.text) < 400_000


def test_megabytes_of_paragraphs_come_back_whole():
    document = read("<nav>Menu</nav>" + PAGES["5 MB of paragraphs"](3))
    assert (document.text.count("The tide"), document.text[:2], document.warnings) == (15_000, "0 ", ())


def test_a_huge_table_comes_back_whole():
    document = read(PAGES["200,000 cells"](10))
    assert (document.text.count("12.5"), document.warnings) == (200_000, ())


def test_spans_cannot_multiply_a_table():
    assert len(read("<table><tr><th>a<th>b" + "<tr><td colspan=999 rowspan=999>x" * 2000).text) < 50_000


@pytest.mark.parametrize(
    ("unit", "count"), [("é" * 1000, MAX_BYTES // 2000), ("<wbr>", MAX_ELEMENTS)], ids=["bytes", "tags"]
)
def test_past_a_limit_the_page_is_cut_with_a_warning(unit, count):
    document = read_html(Source(URL, f"<p>Starts{unit * count}End".encode()), view="main", format="text")
    assert document.text.strip("é") == "Starts"
    assert document.warnings == (CUT_WARNING,)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("unit", ["a</p>", "a</P >", "a</br>", "a</3>"])
def test_end_tags_that_make_nodes_count_as_elements(unit, encoding):
    source = Source(URL, (unit * (MAX_ELEMENTS + 5000)).encode(encoding))
    assert within_limits(source).body.count(b"a") == MAX_ELEMENTS + 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_end_tags_that_close_an_element_are_not_counted(encoding):
    source = Source(URL, ("<p><b>a</b></p>" * (MAX_ELEMENTS // 2)).encode(encoding))
    assert within_limits(source) is source


def mangled(chance):
    pieces = re.split("(?=<)", in_site(ARTICLE))
    for _ in range(chance.randrange(30)):
        at = chance.randrange(len(pieces))
        pieces[at : at + chance.randrange(3)] = [chance.choice(chance.choice((SPLINTERS, pieces)))]
    body = bytearray("".join(pieces).encode())
    for _ in range(chance.randrange(5)):
        body[chance.randrange(len(body))] = chance.randrange(256)
    return bytes(body[: chance.choice((None, chance.randrange(len(body))))])


@pytest.mark.parametrize(("view", "format"), [("main", "markdown"), ("main", "text"), ("full", "markdown")])
def test_mangled_pages_raise_only_our_errors(view, format):
    chance, documents = random.Random(view + format), []
    for _ in range(200):
        with contextlib.suppress(InternetSearchError):
            documents.append(read_html(Source(URL, mangled(chance), charset="utf-8"), view=view, format=format))
    assert len(documents) > 150
    for document in documents:
        assert document.text == printable(document.text)
        assert all(heading.start < len(document.text) for heading in document.headings)
