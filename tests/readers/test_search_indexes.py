import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.html.reader import read_html
from internet_search.readers.search_indexes import MAX_BYTES, read_search_index

ROOT = "https://quay.example/docs/"
BOOK = json.dumps(
    {
        "doc_urls": ["fees.html#night"],
        "index": {"documentStore": {"docs": {"0": {"title": "Fees", "body": 'A "night\'s" pontoon'}}}},
    }
)
QUOTED_BOOK = BOOK.replace("\\", "\\\\").replace("'", "\\'")


def entries(name, text):
    return read_search_index(Source(ROOT + name, text.encode(errors="replace"), "text/plain")).links


@pytest.mark.parametrize(
    ("name", "text", "url"),
    [
        (
            "searchindex.js",
            'Search.setIndex({"docnames":["fees"],"titles":["<code>Fees</code>"],"terms":{"pontoon":0,"x":[7]}})',
            "fees.html",
        ),
        (
            "searchindex.js",
            'Search.setIndex({docnames:["fees"],titles:["Fees"],terms:{"a,b:":0},titleterms:{pontoon:[0]}})',
            "fees.html",
        ),
        (
            "search/search_index.json",
            '{"docs":[{"location":"fees/#night","title":"Fees","text":"<p>A pontoon</p>"}]}',
            "fees/#night",
        ),
        ("searchindex.js", f"Object.assign(window.search, {BOOK});", "fees.html#night"),
        ("searchindex-0a1b2c3d.js", f"window.search = JSON.parse('{QUOTED_BOOK}');", "fees.html#night"),
        ("llms.txt", "# Quay\n\n> A harbour.\n\n## Docs\n- [Fees](fees.md): The pontoon\n", "fees.md"),
    ],
    ids=["Sphinx", "old Sphinx", "MkDocs", "mdBook", "new mdBook", "llms.txt"],
)
def test_an_index_gives_each_page_with_its_words(name, text, url):
    [entry] = entries(name, text)
    assert (entry.text, entry.url) == ("Fees", ROOT + url)
    assert "pontoon" in entry.context.split()


KEYS = st.sampled_from(
    ["docnames", "titles", "terms", "titleterms", "docs", "doc_urls", "index", "documentStore", "location", "0"]
)
VALUES = st.recursive(
    st.none() | st.integers(-1, 2) | st.sampled_from(["a", "//[", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.sampled_from(["", "Search.setIndex(", "JSON.parse('"]), st.dictionaries(KEYS, VALUES), st.integers(0, 2))
def test_a_malformed_index_gives_web_addresses_or_nothing(opening, index, cut):
    text = opening + json.dumps(index)
    assert all(entry.url.startswith("https://") for entry in entries("searchindex.js", text[: len(text) - cut]))


def test_a_huge_index_is_refused():
    with pytest.raises(UnsupportedContentError):
        entries("searchindex.js", " " * (MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<link rel="Canonical" href="../fees">', ("", "fees", "canonical")),
        ('<link rel="alternate" hreflang="de" href="../de/fees">', ("de", "de/fees", "translation")),
        ('<link rel="sitemap" href="../map.xml">', ("", "map.xml", "sitemap")),
        ('<script src="../_static/doctools.js?v=9bc"></script>', ("", "searchindex.js", "search index")),
        (
            '<script src="../assets/javascripts/bundle.83f73b43.min.js"></script>',
            ("", "search/search_index.json", "search index"),
        ),
        (
            '<script src="../book.js"></script><script>window.path_to_searchindex_js = "../searchindex-1.js"</script>',
            ("", "searchindex-1.js", "search index"),
        ),
    ],
)
def test_a_page_declares_links(markup, expected):
    source = Source(f"{ROOT}guide/fees", f"{markup}<main><p>{'The fees are low. ' * 50}</p></main>".encode())
    [link] = read_html(source, view="main", format="markdown", with_links=True).links
    assert (link.text, link.url.removeprefix(ROOT), link.relation) == expected
