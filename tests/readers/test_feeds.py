import json
import random

import pytest

from internet_search.core.document import Source
from internet_search.errors import InternetSearchError
from internet_search.readers.feeds.reader import MAX_ENTRIES, SUMMARY_CHARS
from internet_search.readers.reader import read

RSS = """<?xml version="1.0"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Harbour notes</title><description/>
<item><title><![CDATA[Tides & Vec<T>]]></title><link>/tides</link><dc:creator>Ines</dc:creator>
<pubDate>Tue, 03 Mar 2026 08:00:00 GMT</pubDate><description><![CDATA[<p>High at <b>noon</b>.</p>]]></description>
<content:encoded><![CDATA[<p>See <a href="chart">the chart</a>.</p><script>track()</script>]]></content:encoded></item>
<item><title>Café prices</title><link>https://example.org/cafe</link><description>Up by 2 €.</description></item>
</channel></rss>"""
LISTED = """# Harbour notes

## Tides & Vec\\<T>

2026-03-03T08:00:00+00:00 | Ines | https://example.org/tides

High at noon.

## Café prices

https://example.org/cafe

Up by 2 €."""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title><updated>2026-01-02T03:04:05Z</updated>
<entry><title type="html">v2 &amp;amp; after</title><link rel="alternate" href="https://example.org/v2"/>
<updated>2026-01-02</updated><author><name>Ola</name></author><summary>Faster if a&lt;b</summary></entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
<channel><title>Papers</title></channel><item><title>On kelp</title><link>https://example.org/k</link></item>
</rdf:RDF>"""


def read_feed(xml, view="main", format="markdown", media_type="application/xml"):
    body = xml if isinstance(xml, bytes) else xml.encode()
    return read(Source("https://example.org/feed", body, media_type), view=view, format=format)


def rss(items):
    return f'<rss version="2.0"><channel><title>T</title>{items}</channel></rss>'


@pytest.mark.parametrize("media_type", ["application/rss+xml", "text/xml", "text/html", "text/plain", ""])
def test_rss_is_a_list_of_entries_however_it_is_labelled(media_type):
    assert read_feed(RSS, media_type=media_type).text == LISTED


@pytest.mark.parametrize(
    "variant",
    [
        RSS.replace('rss version="2.0"', "rss version='0.91'"),
        "\n\n" + RSS,
        RSS.replace("\n", "\r\n"),
        RSS.removesuffix("</item>\n</channel></rss>"),
        RSS.replace("<channel>", "<channel><category>this & that&nbsp;\x02</category>"),
        RSS.encode("utf-16"),
        RSS.encode("utf-8-sig"),
        RSS.replace('"1.0"?', '"1.0" encoding="ISO-8859-15"?').encode("iso-8859-15"),
    ],
    ids=["old version", "blank lines", "crlf", "cut", "ill-formed", "utf-16", "bom", "declared encoding"],
)
def test_an_untidy_feed_reads_like_a_tidy_one(variant):
    assert read_feed(variant).text == LISTED


def test_atom():
    document = read_feed(ATOM, format="text")
    assert document.text == "Releases\n\nv2 & after\n\n2026-01-02 | Ola | https://example.org/v2\n\nFaster if a<b"
    assert (document.title, document.published) == ("Releases", "2026-01-02T03:04:05+00:00")


@pytest.mark.parametrize(
    "xml",
    [
        RDF,
        RDF.replace(
            "</channel><item>",
            '<items><rdf:Seq><rdf:li rdf:resource="https://example.org/k"/></rdf:Seq></items></channel>'
            '<item rdf:about="https://example.org/k">',
        ),
        """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://purl.org/rss/1.0/"
        xmlns:d="http://purl.org/dc/elements/1.1/"><s:channel><s:title>Papers</s:title><s:items><r:Seq>
        <r:li resource="https://example.org/k"></r:li></r:Seq></s:items></s:channel>
        <s:image><s:title>Logo</s:title></s:image>
        <s:item rdf:about='https://example.org/k'><d:title>On kelp</d:title></s:item></r:RDF>""",
        RDF.replace("http://purl.org/rss/1.0/", "http://my.netscape.com/rdf/simple/0.9/"),
        """<feed version="0.3" xmlns="http://purl.org/atom/ns#"><title>Papers</title><entry>
        <title mode="base64">T24ga2VscA==</title><link rel="service.edit" href="/edit"/>
        <link rel="alternate" type="text/html" href="https://example.org/k"/></entry></feed>""",
        """<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="/k/"><a:title>Papers</a:title><a:entry>
        <a:source><a:title>Another feed</a:title></a:source><a:link href="../k"/><a:title type="xhtml">
        <h:div xmlns:h="http://www.w3.org/1999/xhtml">On <h:b>kelp</h:b></h:div></a:title></a:entry></a:feed>""",
        """<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>Papers</title><!-- <item>old</item> -->
        <item><title>On kelp</title><guid>https://example.org/k</guid></item></channel></rss>""",
        json.dumps(
            {
                "version": "https://jsonfeed.org/version/1",
                "title": "Papers",
                "items": [{"id": 1, "title": "On kelp", "url": "https://example.org/k", "summary": None}, 7],
            }
        ),
    ],
    ids=["rss 1.0", "with items", "other prefixes", "rss 0.9", "atom 0.3", "atom 1.0", "rss without version", "json"],
)
def test_every_version_gives_its_entries(xml):
    assert read_feed(xml).text == "# Papers\n\n## On kelp\n\nhttps://example.org/k"


@pytest.mark.parametrize("view", ["main", "full"])
@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ('<summary type="text">Wrap &lt;name&gt; in a &lt;div&gt; first.</summary>', "Wrap <name> in a <div> first."),
        ("<content><![CDATA[End it with </p> or &amp;.]]></content>", "End it with </p> or &amp;."),
        ('<summary type="html">Wrap &amp;lt;name&amp;gt; &lt;b>first&lt;/b>.</summary>', "Wrap <name> first."),
        (
            "<media:group><media:description>How the gate works.</media:description></media:group>",
            "How the gate works.",
        ),
        (
            '<summary/><m:content xmlns:m="http://search.yahoo.com/mrss/" url="a.mp4">'
            '<m:description type="html">A &lt;i>short&lt;/i> film.</m:description></m:content>',
            "A short film.",
        ),
        ('<content type="xhtml"><div><script/>It holds 10<sup>6</sup> l.</div></content>', "It holds 10^6 l."),
        ("<summary>Use Vec<T> &#000000065;&#x42; &unknown; a&copy=1</summary>", "Use Vec<T> AB &unknown; a&copy=1"),
    ],
)
def test_an_atom_entrys_text_is_read_by_its_stated_type(field, expected, view):
    xml = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>E</title>{field}</entry></feed>'
    assert read_feed(xml, view, "text").text == f"E\n\n{expected}"


def test_json_feed():
    item = {
        "title": "Gate",
        "url": "/gate",
        "date_published": "2026-01-02T03:04:05Z",
        "authors": [{"name": "Ola"}, {"name": "Ines"}],
        "summary": "In short.",
        "content_html": "<p>It <b>opens</b>.</p>",
        "attachments": [{"url": "/gate.mp3"}],
    }
    feed = json.dumps({"title": "Notes", "language": "en", "items": [item]})
    document = read_feed(feed, "full", media_type="application/feed+json")
    assert document.language == "en"
    assert document.text.split("\n\n")[2:] == [
        "2026-01-02T03:04:05+00:00 | Ola, Ines | https://example.org/gate | https://example.org/gate.mp3",
        "In short.",
        "It **opens**.",
    ]
    assert read_feed(feed[:-9], media_type="application/feed+json").text == feed[:-9]


def test_the_main_view_says_when_the_full_view_has_more():
    assert read_feed(RSS).omits_text
    assert read_feed(rss(f"<item><description>{'word ' * 500}</description></item>")).omits_text
    assert not read_feed(RSS, view="full").omits_text
    assert not read_feed(ATOM).omits_text


def test_the_links_view_lists_entries_and_then_the_links_in_them():
    xml = RSS.replace("<dc:creator>", '<enclosure url="/tides.mp3"/><dc:creator>')
    assert read_feed(xml, view="links").text.split("\n") == [
        "- [Tides & Vec<T>](https://example.org/tides)",
        "- [Tides & Vec<T>](https://example.org/tides.mp3)",
        "- [Café prices](https://example.org/cafe)",
        "- [the chart](https://example.org/chart)",
    ]


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_each_entry_is_a_heading(format):
    document = read_feed(RSS, format=format)
    assert [heading.title for heading in document.headings] == ["Harbour notes", "Tides & Vec<T>", "Café prices"]
    assert all(document.text[start:].lstrip("# ").startswith(title[:5]) for _, title, start in document.headings)


def test_the_full_view_has_whole_entries_and_the_raw_view_the_source():
    full = read_feed(RSS, view="full").text
    assert "See [the chart](https://example.org/chart)." in full
    assert "Up by 2 €." in full
    assert "track" not in full
    assert read_feed(RSS, view="raw").text == RSS


def test_a_long_summary_is_cut():
    text = read_feed(rss(f"<item><description>{'word ' * 500}</description></item>")).text
    assert text.endswith("…")
    assert len(text.split("\n")[-1]) <= SUMMARY_CHARS


@pytest.mark.parametrize("link", ["javascript:alert(1)", "http://[broken"])
def test_a_link_that_is_not_a_web_address_is_dropped(link):
    item = f"<item><link>{link}</link><pubDate>last spring</pubDate></item>"
    assert read_feed(rss(item)).text == "# T\n\n## Untitled\n\nlast spring"


def test_entries_past_the_limit_are_left_out_with_a_warning():
    document = read_feed(rss("<item><title>x</title></item>" * (MAX_ENTRIES + 1)))
    assert len(document.headings) == MAX_ENTRIES + 1
    assert "view=raw" in document.warnings[0]


def test_other_xml_with_a_feeds_root_is_given_as_it_is():
    xml = "<feed><animal>goat</animal></feed>"
    assert read_feed(xml).text == xml


def test_mangled_feeds_raise_only_our_errors():
    chance, readable = random.Random(7), 0
    for _ in range(400):
        body = bytearray(chance.choice([RSS, ATOM, RDF]).encode())
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(body))
            body[at : at + chance.randint(0, 20)] = chance.choice([b"<", b"&#xD800;", b"]]>", chance.randbytes(3)])
        try:
            document = read_feed(bytes(body), view=chance.choice(["main", "full", "links"]))
        except InternetSearchError:
            continue
        readable += bool(document.text.encode() or document.warnings)
    assert readable > 300
