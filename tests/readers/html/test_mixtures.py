"""The rewrites move and replace nodes, so each must bear markup that was meant for another."""

import random

import pytest

from internet_search.core.text import printable
from tests.readers.html.pages import read

PIECES = [
    *(f'<div role="{role}" id="a">' for role in ("table", "row", "cell", "tablist", "tab", "tabpanel", "region")),
    *(f'<div class="{name}">' for name in ("note", "title", "footnote", "label", "code", "katex", "mfrac", "vlist")),
    *(f'<span class="{name}">' for name in ("descname", "sr-only", "fa-times", "math", "backrefs", "accent", "sqrt")),
    *(f"<{tag}>" for tag in ("table", "tr", "th", "td", "pre", "code", "sup", "sub", "ol reversed", "li", "dt", "dd")),
    *(f"<{tag}>" for tag in ("math", "mfenced", "mfrac linethickness=0", "mi", "h2 id=h", "blockquote", "button", "p")),
    *(f"</{tag}>" for tag in ("div", "div", "span", "table", "pre", "sup", "math", "a")),
    *('<a href="#a" role="tab">', '<a href="/b" id="b">', '<b data-math="x">', '<i data-cfemail="0061">', "<br>"),
    *(
        '<input type="checkbox">',
        '<iframe src="/f"></iframe>',
        '<td rowspan="2" id="c">',
        '<p style="white-space:pre">',
    ),
    *('<template id="B:1"></template>', '<div hidden id="S:1">', "<!--$?-->", "<!--/$-->", '<div data-callout="\x01">'),
    *["tide ", "2", "a\n b"] * 8,
]


@pytest.mark.parametrize(("view", "format"), [("full", "markdown"), ("full", "text"), ("links", "markdown")])
def test_any_mixture_is_written_with_its_anchors_inside_the_text(view, format):
    chance = random.Random(view + format)
    for _ in range(400):
        markup = "<body>" + "".join(chance.choices(PIECES, k=30))
        document = read(markup, view, format)
        assert document.text == printable(document.text), markup
        assert all(0 <= start < end <= len(document.text) for _, start, end in document.anchors), markup
