import pytest

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.reader import read

PRICES = "товар;цена\r\nчёрный хлеб;сорок рублей\r\nсвежее молоко;девяносто рублей\r\n"


def read_body(body, media_type="text/plain", charset=None, name="file", view="main"):
    return read(Source(f"https://example.org/{name}", body, media_type, charset), view=view, format="markdown")


@pytest.mark.parametrize(
    ("media_type", "text"),
    [
        ("application/json", '{"a": "<b>x</b> a<b"}'),
        ("text/plain", "# comment\nif a<b and b>0:\n\tpass\n"),
        ("text/csv", PRICES),
        ("application/xml", "<a>\n  <b>x &amp; y</b>\n</a>"),
        ("text/plain", ""),
    ],
)
def test_text_is_unchanged(media_type, text):
    document = read_body(text.encode(), media_type)
    assert (document.text, document.headings) == (text, ())


@pytest.mark.parametrize(
    ("encoding", "charset"), [("utf-8-sig", None), ("utf-16", None), ("cp1251", None), ("koi8-r", "KOI8-R")]
)
def test_any_encoding_gives_the_same_text(encoding, charset):
    assert read_body(PRICES.encode(encoding), "text/csv", charset).text == PRICES


def test_utf16_without_a_mark_needs_its_charset():
    body = "plain words".encode("utf-16-le")
    assert read_body(body, charset="utf-16le").text == "plain words"
    with pytest.raises(UnsupportedContentError, match="UTF-16"):
        read_body(body)


def test_a_markdown_file_has_a_title_and_headings():
    document = read_body(b"# Kelp\n\n## Uses\n", name="README.MD?raw=1")
    assert (document.title, len(document.headings)) == ("Kelp", 2)


def test_the_raw_view_of_html_is_its_source():
    assert read_body(b"<p>a &amp; b</p>", "text/html", view="raw").text == "<p>a &amp; b</p>"
    assert read_body(b"<p>a &amp; b</p>", "text/html", view="full").text.strip() == "a & b"


def test_an_empty_file_says_so():
    assert read_body(b"", "text/csv").warnings == ("This file is empty.",)
