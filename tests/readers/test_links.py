import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.core.document import Document, Link, Source
from internet_search.readers.links import link_list
from internet_search.readers.reader import read


def links_of(text, name):
    return read(Source(f"https://q.example/d/{name}", text.encode(), "text/plain"), view="links", format="text")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ('See [the **guide**](guide.md "Its title").', ["[the guide](https://q.example/d/guide.md)"]),
        ("[a\nb](</my file>) [c](/my%20file)", ["[a b](https://q.example/my%20file)"]),
        ("[![Build](badge.svg)](/ci) ![A photo](photo.png)", ["[Build](https://q.example/ci)"]),
        ("[x](/Kelp_(plant))", ["[x](https://q.example/Kelp_%28plant%29)"]),
        ("[text][ref]\n\n[ref]: /r 'Title'\n[^1]: Note\n[sic]: some words", ["[ref](https://q.example/r)"]),
        ('<a class="b" href="/h?a=1&amp;b=2">Home</a>', ["[Home](https://q.example/h?a=1&b=2)"]),
        ("<https://a.example>, later [named](https://a.example)", ["[named](https://a.example)"]),
        ("`h[i](event)`\n```\nh[i](event)\ncurl https://a.example\n```", ["[https://a.example](https://a.example)"]),
        ("[top](#top) [mail](mailto:a@b.example) [run](javascript:go()) [bad](http://[x) []()", []),
    ],
)
def test_the_links_of_markdown(markdown, expected):
    assert links_of(markdown, "README.md").text == "\n".join(f"- {link}" for link in expected)


@pytest.mark.parametrize(
    "text",
    [
        "Read it (at https://a.example/x?a=1&b=2).",
        "User-agent: *\rSitemap: https://a.example/x?a=1&b=2\r",
        '{"url": "https:\\/\\/a.example\\/x?a=1\\u0026b=2"}',
        "<item><at>https://a.example/x?a=1&amp;b=2</at></item>",
        "f[0](x) # 'https://a.example/x?a=1&b=2',",
    ],
)
def test_other_text_gives_its_full_addresses(text):
    assert links_of(text, "file").text == "- [https://a.example/x?a=1&b=2](https://a.example/x?a=1&b=2)"


def test_a_file_without_links_says_so():
    assert links_of("Nothing here.", "file").warnings == ("This page has no links.",)


@given(st.text("a []()\\\n\r<>\u2028"), st.text("a ()\\\n<>\u2028"))
def test_a_link_is_always_one_line_that_can_be_parsed_back(text, path):
    line = link_list([Link(text, f"https://a.example/{path}")], "").text
    assert re.fullmatch(r"- \[(?:\\.|[^\[\]\\\n])+\]\(https://a\.example/[^\s()]*\)", line)


def test_links_are_data_with_the_words_around_them():
    html = """<nav><p>Go to <a href="/">Home</a> or anywhere else</p></nav>
        <p>The <a href="/fees">fees</a> rose, and the <a href="/old">fees</a> of old are gone.</p>
        <ul><li>Moorings<ul><li><a href="/north">North</a></li></ul></li></ul>
        <dl><dt><a href="/tide">tide</a></dt><dd>Prints the high water.</dd></dl>
        <table><tr><td><a href="/dredge">dredge</a></td><td>Deepens the channel</td></tr></table>"""
    document = read(Source("https://quay.example/a", html.encode()), view="links", format="markdown")
    assert [(link.text, link.context) for link in Document.from_bytes(document.to_bytes()).links] == [
        ("Home", ""),
        ("fees", "The fees rose, and the fees of old are gone."),
        ("fees", "The fees rose, and the fees of old are gone."),
        ("North", "Moorings North"),
        ("tide", "tide Prints the high water."),
        ("dredge", "dredge Deepens the channel"),
    ]
