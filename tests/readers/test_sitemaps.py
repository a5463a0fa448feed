import gzip

import pytest

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers import gzipped
from internet_search.readers.reader import needs_worker, read, useful_bytes

SITEMAP = """<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://quay.example/a?x=1&amp;copy=2</loc><lastmod>2026-03-03</lastmod>
<image:image><image:loc>https://quay.example/a.png</image:loc></image:image></url>
<url><loc> https://quay.example/café (old) </loc><news:news><news:title>Café [1]</news:title></news:news></url>
</urlset>"""
LINKS = (
    "- [https://quay.example/a?x=1&copy=2](https://quay.example/a?x=1&copy=2)\n"
    "- [Café \\[1\\]](https://quay.example/café%20%28old%29)"
)


def read_body(body, view="links", media_type="application/octet-stream"):
    body = body.encode() if isinstance(body, str) else body
    return read(Source("https://quay.example/file", body, media_type), view=view, format="markdown")


@pytest.mark.parametrize("media_type", ["text/xml", "text/html", "application/x-gzip", ""])
@pytest.mark.parametrize(
    "body",
    [
        SITEMAP,
        SITEMAP.replace("&amp;", "&"),
        SITEMAP.replace("<loc> ", "<loc><![CDATA[").replace(" </loc>", "]]></loc>"),
        SITEMAP.replace("</urlset>", "<url><loc>https://quay.example/cut-sho"),
        SITEMAP.replace("</urlset>", "<url><loc>/a?x=1&amp;copy=2</loc></url><url/></urlset>"),
        SITEMAP.encode("utf-16"),
        gzip.compress(SITEMAP.encode()),
    ],
    ids=["tidy", "bare ampersand", "cdata", "cut", "repeated", "utf-16", "gzip"],
)
def test_the_links_view_has_each_page_once(body, media_type):
    document = read_body(body, media_type=media_type)
    assert (document.title, document.text) == ("Sitemap", LINKS)


def test_the_main_view_has_dates_and_titles_and_the_raw_view_the_xml():
    assert read_body(SITEMAP, "main").text == (
        "# Sitemap\n\nPages listed: 2\n\n- https://quay.example/a?x=1&copy=2 | 2026-03-03\n"
        "- https://quay.example/café%20%28old%29 | Café \\[1\\]"
    )
    assert read_body(gzip.compress(SITEMAP.encode()), "raw").text == SITEMAP


def test_an_index_is_known_by_its_title():
    document = read_body(
        '<s:sitemapindex xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9">'
        "<s:sitemap><s:loc>https://quay.example/1</s:loc></s:sitemap></s:sitemapindex>"
    )
    assert (document.title, document.text) == ("Sitemap index", "- [https://quay.example/1](https://quay.example/1)")


@pytest.mark.parametrize("media_type", ["text/plain", "text/html", "application/gzip"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_plain_text_sitemap(pack, media_type):
    lines = read_body(pack(b"https://quay.example/a\r\nhttps://quay.example/Jr.\r\n"), media_type=media_type).text
    assert [line.partition("](")[2] for line in lines.split("\n")] == [
        "https://quay.example/a)",
        "https://quay.example/Jr.)",
    ]


def test_only_a_gzipped_sitemap_needs_a_worker():
    head = gzip.compress(SITEMAP.encode())
    assert useful_bytes("application/gzip", head, "links") is None
    assert needs_worker("application/gzip", head)
    assert not needs_worker("text/xml", SITEMAP.encode())


def test_a_gzip_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(gzipped, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(UnsupportedContentError, match="more than 1 MB"):
        read_body(gzip.compress(SITEMAP.encode() + b" " * (1 << 20)))


def test_a_damaged_gzip_file_is_refused():
    packed = gzip.compress(SITEMAP.encode())
    with pytest.raises(UnsupportedContentError, match="damaged or cut short"):
        read_body(packed[:-20])
    with pytest.raises(UnsupportedContentError, match="compressed archive"):
        read_body(packed[:3] + b"\xff" * 40)
