import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.readers.headings import markdown_headings
from tests.readers.html.pages import URL, read, written


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<h2>One <b>two</b><br>three</h2><p>a\n  b<p>c", "## One two three\n\na b\n\nc"),
        ("a<br>b<br> <br>c<hr>d", "a\nb\n\nc\n\nd"),
        (
            "<b>bold </b><i>it <em>al</em></i> <del>old</del> <q>said</q><b> </b><i>,</i>",
            '**bold** *it al* ~~old~~ "said" ,',
        ),
        ("<b>to</b><b>gether</b>", "**together**"),
        ("<p>\u200d</p><p>👩\u200d🚀</p>", "👩\u200d🚀"),
        ("<b><p>x</p><p>y</p></b>", "x\n\ny"),
        ("10<sup>3</sup> 1<sup>st</sup> H<sub>2</sub>O<sup><a href=#n>4</a></sup>", "10^3 1st H₂O[4]"),
        ("<span>Price</span><span>$5</span> <span>W</span><span>ord</span>", "Price $5 Word"),
        ("run<code> a_b*c </code>or<code> </code><kbd>`</kbd>", "run `a_b*c` or `` ` ``"),
        ("<blockquote><p>a</p><blockquote>b</blockquote></blockquote>", "> a\n>\n> > b"),
        ("<ul><li>a<ul><li>b</ul><li><p>c<p>d<li></ul>", "- a\n  - b\n- c\n\n  d"),
        ("<ol start=9><li>a</li><ol><li>b</ol><li>c<li value=20>d</ol>", "9. a\n   1. b\n10. c\n20. d"),
        ("<ol><li>run<pre>if a:\n  b</pre></ol>", "1. run\n\n   ```\n   if a:\n     b\n   ```"),
        ("<ul><li><h3>Post</h3><p>text</ul>", "### Post\n\ntext"),
        ("<ul>loose<!-- c --><li>a</ul>", "- loose\n- a"),
        ("snake_case, 2 * 3, a < b, [1], C:\\dir", "snake_case, 2 * 3, a < b, [1], C:\\dir"),
        ("*a* _b_ `c` &lt;div> [d](e)", "\\*a\\* \\_b\\_ \\`c\\` \\<div> [d\\](e)"),
        ("<p># a<p>1. b<p>- c<br>> d", "\\# a\n\n1\\. b\n\n\\- c\n\\> d"),
        ("so&shy;ft\u200b \x1b[0m\U000e0041\u202e", "soft [0m"),
    ],
)
def test_prose(markup, markdown):
    assert written(markup) == markdown


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ('<a href="b.html">x</a>', "[x](https://harbour.example/news/b.html)"),
        ('<a href=" ../a b ">x</a>', "[x](https://harbour.example/a%20b)"),
        ('<base href="//cdn.example/d/"><a href="e?f=1&utm_source=g">x</a>', "[x](https://cdn.example/d/e?f=1)"),
        ('<base href="javascript:0"><a href="/e">x</a>', "[x](https://harbour.example/e)"),
        ('<a href="HTTP://o.example/a_(b)">[x</a>', "[\\[x](http://o.example/a_(b))"),
        ('<a href="/a)">x</a>', "[x](https://harbour.example/a%29)"),
        ('<a href="https://o.example/">https://o.example/</a>', "https://o.example/"),
        ('<a href="javascript:go()">x</a> <a href="http://[">y</a> <a href="//[">z</a>', "x [y](http://[) z"),
        (f'<a href="#top">x</a> <a href="{URL}#end">y</a> <a href="/{"a" * 2000}">z</a>', "x y z"),
        ('<h2>Use<a class="headerlink" href="#use">¶</a></h2>', "## Use"),
        ('<a href="/c"><img src=i alt=I><h3>Card</h3><p>text</p></a>', "### [Card](https://harbour.example/c)\n\ntext"),
        ('<code><a href="/t">Type</a></code>', "[Type](https://harbour.example/t)"),
        ('<img alt="A mill" src="data:image/gif," data-src="/m.jpg">' * 2, "![A mill](https://harbour.example/m.jpg)"),
        ('a<img src=/b.jpg><img alt=c src=/c width=1><img alt=d src="data:image/png,AA"><img alt=🙂 src=/e>', "a🙂"),
    ],
)
def test_links_and_pictures(markup, markdown):
    assert written(markup) == markdown


@pytest.mark.parametrize(
    ("rows", "markdown"),
    [
        (
            "<caption>Fares</caption><tr><th>a<th>b<tr><td>1|2<td><p>x<p>y",
            "Fares\n\n| a | b |\n|---|---|\n| 1\\|2 | x; y |",
        ),
        ("<tr><td>Mass<td>3<tr><td>Size<td>4", "|  |  |\n|---|---|\n| Mass | 3 |\n| Size | 4 |"),
        ("<tr><th>a<th><th>b<tr><td><td><td><tr><td>1<td><td>2", "| a | b |\n|---|---|\n| 1 | 2 |"),
        (
            "<tr><th colspan=2>a<th>b<tr><td rowspan=2>1<td>2<td rowspan=2>3<tr><td>4",
            "| a |  | b |\n|---|---|---|\n| 1 | 2 | 3 |\n| 1 | 4 | 3 |",
        ),
        ("<tr><th>a<th>b<tr><td><img alt=Yes src=y><td><ul><li>c<li>d</ul>", "| a | b |\n|---|---|\n| Yes | c; d |"),
        ("<tr><td><h1>Title</h1><td>text<tr><td>a<td>b", "# Title\n\ntext\n\na\n\nb"),
        ("<tr><td>one<tr><td>column", "one\n\ncolumn"),
        (f"<tr><td>menu<td>{'x' * 700}<tr><td>a<td>b", f"menu\n\n{'x' * 700}\n\na\n\nb"),
    ],
)
def test_tables(rows, markdown):
    assert written(f"<table>{rows}</table>") == markdown


def test_plain_text_has_no_marks():
    markup = (
        "<h1>A *title*</h1><p><b>b</b> <a href=/l>l</a> <code>c</code><img alt=i src=/i><ul><li>x</ul><pre> p</pre>"
        "<blockquote>q</blockquote><table><tr><th>1<th>2<tr><td>3<td>4</table>"
    )
    assert written(markup, "text") == "A *title*\n\nb l c\n\n- x\n\n p\n\nq\n\n1\t2\n3\t4"


@pytest.mark.parametrize(("format", "line"), [("markdown", "### Use `x`"), ("text", "Use x")])
def test_headings_point_at_their_lines(format, line):
    document = read("<h1>Guide</h1><p>Use x</p><pre># comment</pre><h3>Use <code>x</code></h3>end", "full", format)
    assert [heading[:2] for heading in document.headings] == [(1, "Guide"), (3, "Use x")]
    assert document.text[document.headings[1].start :] == f"{line}\n\nend"


@given(st.text("ab #*_`~-=+>1.[]()\\", max_size=20))
def test_prose_never_turns_into_a_heading_or_a_fence(text):
    markdown = written(f"<p>a<br>{text}</p><p>{text}</p><h2>End</h2>")
    assert [heading.title for heading in markdown_headings(markdown)] == ["End"]


def test_the_example_in_the_manual_is_true():
    manual = (Path(__file__).parents[3] / "docs" / "reading.md").read_text(encoding="utf-8")
    markup, markdown = re.findall(r"```(?:html|markdown)\n(.*?)\n```", manual, re.DOTALL)
    assert read(markup).text == markdown
