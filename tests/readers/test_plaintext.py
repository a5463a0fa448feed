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


@pytest.mark.parametrize("charset", ["utf-16le", None])
def test_utf16_without_a_mark(charset):
    assert read_body("plain words".encode("utf-16-le"), charset=charset).text == "plain words"


def test_a_doubtful_guess_at_the_encoding_is_reported():
    prices = "Tea,£5\n"
    assert "a guess" in read_body(prices.encode("cp1252")).warnings[0]
    assert read_body(prices.encode()).warnings == read_body(prices.encode("cp1252"), charset="latin1").warnings == ()


def test_binary_data_that_is_labelled_as_text_is_refused():
    with pytest.raises(UnsupportedContentError, match="binary data"):
        read_body("plain words".encode("utf-16-le"), charset="utf-8")


@pytest.mark.parametrize(
    ("media_type", "text", "encoding"),
    [
        ("text/markdown", 'Write `<meta charset="windows-1252">` for the Café.', "utf-8"),
        ("application/json", '{"head": "<meta charset=koi8-r>", "name": "Zoë"}', "utf-8"),
        ("text/plain", "In UTF-7, +AGEAYgBj- is abc. In HZ, ~{<:Ky2;S{#,NpJ)l6HK!#~} is a saying.", "ascii"),
        ("application/xml", '<?xml version="1.0" encoding="ISO-8859-7"?><a>Ω</a>', "iso-8859-7"),
        ("text/csv", "Ayr,12\n" * 40_000 + "Tromsø,9\n", "utf-8"),
    ],
    ids=["markdown", "json", "escapes", "xml", "late"],
)
def test_only_a_files_own_encoding_counts(media_type, text, encoding):
    assert read_body(text.encode(encoding), media_type).text == text


@pytest.mark.parametrize(
    ("front_matter", "title"),
    [
        ("---\ntitle: Kelp's uses # draft\ndate: 2026-03-04\n---\n", "Kelp's uses"),
        ('---\r\n# A note\r\nlayout: post\r\ntitle: "Kelp: \\"brown\\" #1"\r\n---\r\n', 'Kelp: "brown" #1'),
        ("---\ntitle: >-\n  Kelp and\n  wrack\nseo:\n  title: Other\n...\n", "Kelp and wrack"),
        ("---\rtitle: Kelp\r---\r", "Kelp"),
        ("+++\ntitle = 'Kelp'\n+++\n", "Kelp"),
        ("---\ntitle:\nauthor: Ines\n---\n", ""),
        ("title: Kelp\n", ""),
    ],
)
def test_the_title_in_front_matter(front_matter, title):
    document = read_body(f"{front_matter}\n## Uses\n".encode(), name="kelp.md")
    assert (document.title, [heading.title for heading in document.headings]) == (title, ["Uses"])


def test_a_markdown_file_has_a_title_and_headings():
    document = read_body(b"# Kelp\n\n## Uses\n", name="README.MD?raw=1")
    assert (document.title, len(document.headings)) == ("Kelp", 2)


def test_the_raw_view_of_html_is_its_source():
    assert read_body(b"<p>a &amp; b</p>", "text/html", view="raw").text == "<p>a &amp; b</p>"
    assert read_body(b"<p>a &amp; b</p>", "text/html", view="full").text.strip() == "a & b"


def test_an_empty_file_says_so():
    assert read_body(b"", "text/csv").warnings == ("This file is empty.",)
