"""The section and links views of HTML pages."""

import pytest

from tests.readers.html.pages import STORY, URL, in_site, read
from tests.standins.web import Answer

MANUAL = f"""<h1>Harbour manual</h1><p>{STORY[0]}</p>
<section id="fees"><span id="tariff"></span><h2>Fees</h2><p>{STORY[1]}</p>
  <h3 id="café">Night</h3><p>{STORY[2]}</p>
  <dl><dt id="quay.moor">moor()</dt><dt><a name="tie"></a>tie()</dt><dd><p>Ties up a boat.</p><p>Returns its berth.</dd>
  <dt>leave()</dt><dd>Casts off.</dd></dl></section>
<a name="old"></a><h2>Rules</h2><ol><li>Slow down.<li id="horn">Sound the horn.<ul><li>Twice in fog.</ul><li>Wave.</ol>
<blockquote><p id="motto">{STORY[3]}</p><p>So they say.</p></blockquote>
<div class="markdown-heading"><h2>Depths</h2><a id="user-content-depths" href="#depths"></a></div>
<table id="all"><tr><th>Port<th>Depth<tr id="ayr"><td>Ayr<td>8<tr><td><a id="oban"></a>Oban<td>9</table>
<h2><span class="mw-headline" id="Tools">Tools</span></h2><p id="rope"><b>Rope</b></p><p>Keep it dry.</p>
<pre>knot ::= <b id="token-knot">hitch</b></pre><h2>End</h2><p>That is all.</p>"""


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize(
    ("fragment", "opening", "ending"),
    [
        ("fees", "Fees", "Casts off."),
        ("tariff", "Fees", "Casts off."),
        ("caf%C3%A9", "Night", "Casts off."),
        ("quay.moor", "moor()", "Returns its berth."),
        ("tie", "tie()", "Returns its berth."),
        ("old", "Rules", "So they say."),
        ("horn", "2. Sound the horn.", "Twice in fog."),
        ("motto", STORY[3], STORY[3]),
        ("depths", "Depths", "9"),
        ("all", "Port", "9"),
        ("ayr", "Ayr", "8"),
        ("oban", "Oban", "9"),
        ("Tools", "Tools", "hitch"),
        ("rope", "Rope", "hitch"),
        ("token-knot", "knot", "hitch"),
    ],
)
def test_a_fragment_gives_its_section(fragment, opening, ending, format, site, web):
    page = web.fetch_page(site.serve("/", Answer(MANUAL)) + f"#{fragment}", view="section", format=format)
    text = page.text.strip("#>|*` \n")
    assert (text[: len(opening)], text[-len(ending) :], list(page.warnings)) == (opening, ending, [])


def test_a_fragment_beyond_the_window_says_where_it_starts(site, web):
    url = site.serve("/", Answer(MANUAL))
    start = web.fetch_page(url).text.index("## Rules")
    assert f"start_index={start}" in web.fetch_page(f"{url}#old", max_chars=200).warnings[0]


def test_what_the_main_view_leaves_out_has_no_anchor():
    markup = in_site(MANUAL).replace('<div class="site-footer">', '<div class="site-footer" id="foot">')
    names = [{anchor.name for anchor in read(markup, view).anchors} for view in ("main", "full")]
    assert ("fees" in names[0], "foot" in names[0], "foot" in names[1]) == (True, False, True)


def test_a_heading_in_a_quotation_has_its_section():
    document = read("<blockquote><h2 id=a>Tip</h2><p>Moor early.</blockquote><h2>End</h2>", "full")
    [(_, start, end)] = document.anchors
    assert document.text[start:end].strip() == "> ## Tip\n>\n> Moor early."


def test_a_row_that_needs_several_lines_is_one_section():
    document = read("<table><tr><th>Name<th>Use<tr id=r><td>moor<td><pre>a\nb</pre><tr><td>tie<td>c</table>", "full")
    [(_, start, end)] = document.anchors
    assert document.text[start:end] == "**Name:** moor\n\n**Use:**\n\n```\na\nb\n```"


def test_the_links_view_lists_each_link_once(site, web):
    markup = f"""<title>Quay</title><base href="/docs/">
    <nav><a href="/">Home</a><ul style="display:none"><li><a href="fees#night">Night fees</a></ul></nav>
    <p>{STORY[0]} <a href="#top">Top</a> <a href="{site.url}/page#end">End</a> <a href="mailto:a@quay.example">Mail</a>
    <a href="/">Again</a> <a href="chart"><img alt="Chart" src="c.png"></a> <a href="rss" aria-label="Feed"></a>
    </p><a href="card"><h3>Tides</h3><p>Twice <b>a</b> day</p></a><pre><a href="moor">moor</a>()</pre>
    <a href="trap" hidden>Trap</a><iframe src="map" title="Map"></iframe>"""
    url = site.serve("/page", Answer(markup))
    page = web.fetch_page(url, view="links")
    assert (page.title, list(page.warnings)) == ("Quay", [])
    assert page.text.replace(site.url, "").split("\n") == [
        *("- [Home](/)", "- [Night fees](/docs/fees#night)", "- [Chart](/docs/chart)", "- [Feed](/docs/rss)"),
        *("- [Tides Twice a day](/docs/card)", "- [moor](/docs/moor)", "- [Map](/docs/map)"),
    ]
    assert web.fetch_page(url, view="links", query="tides").text.startswith("- [Tides")


def test_a_route_of_an_application_is_a_link():
    markup = '<h2><a href="#/fees?id=night">Night</a></h2><a href="#!/guide">Guide</a> <a href="#/">Top</a>'
    link = f"[Guide]({URL}#!/guide)"
    assert read(markup, "full").text == f"## Night\n\n{link} Top"
    assert link in read(markup, "links").text


def test_the_links_of_a_frameset_are_its_frames():
    assert read('<frameset><frame name="Menu" src="/m">', "links").text == "- [Menu](https://harbour.example/m)"
