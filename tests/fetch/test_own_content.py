"""`read`, and whole texts."""

import io

import docx
import pytest

from internet_search import ValidationError
from tests.readers.pdfs import make_pdf
from tests.standins.web import Answer, article, plain

PAGE = article("Berths", ['Café fees are <a href="../fees">listed here</a>, and are due on arrival.']).body


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def test_bytes_a_string_and_a_path_read_as_the_served_page_does(web, site, tmp_path):
    url = site.serve("/a/b", Answer(PAGE))
    (tmp_path / "saved").write_text(PAGE, encoding="utf-16")
    sources = [PAGE, PAGE.encode(), bytearray(PAGE.encode()), tmp_path / "saved"]
    pages = [web.read(source, url=url) for source in sources]
    assert not site.seen
    served = web.fetch_page(url)
    assert f"Café fees are [listed here]({site.url}/fees)" in served.text
    assert {(page.title, page.text) for page in pages} == {(served.title, served.text)}


def test_a_string_is_content_whatever_charset_or_file_it_names(web, tmp_path):
    assert web.read('<meta charset="koi8-r"><p>Café</p>', content_type="text/html; charset=gbk").text == "Café"
    (tmp_path / "notes.txt").write_text("private")
    assert web.read(str(tmp_path / "notes.txt")).text == str(tmp_path / "notes.txt")


@pytest.mark.parametrize(
    ("fragment", "text"),
    [("<ul><li>Ayr</li><li>Oban</li></ul>", "- Ayr\n- Oban"), (" <ARTICLE><h2>Ayr</h2>", "## Ayr"), ("a < b", "a < b")],
)
def test_a_fragment_of_html_needs_no_content_type(fragment, text, web):
    assert web.read(fragment).text == text


def test_markdown_that_begins_with_a_tag_keeps_its_lines(web, tmp_path):
    text = '<p align="center">Logo</p>\n\n# Title\n\n- one\n- two'
    (tmp_path / "README.md").write_bytes(text.encode())
    assert web.read(tmp_path / "README.md").text == text


@pytest.mark.parametrize("make", [word_file, lambda text: make_pdf([text])])
def test_a_document_is_known_by_its_content_and_can_be_searched(make, web):
    page = web.read(make("The fuel berth dries at low water."), find="FUEL BERTH", timeout=120)
    assert (page.matches, "dries at low water" in page.text) == (1, True)


@pytest.mark.parametrize(
    ("source", "arguments", "words"),
    [
        (5, {}, "source must be"),
        ("x", {"url": "ftp://a.test/"}, "url must be"),
        ("x", {"content_type": "web page"}, "content_type must be"),
        ("x", {"view": "menu"}, "view must be"),
    ],
)
def test_a_bad_argument_raises(source, arguments, words, web):
    with pytest.raises(ValidationError, match=words):
        web.read(source, **arguments)


def test_a_meta_refresh_is_named_and_not_followed(web, site):
    page = web.read(f'<meta http-equiv="refresh" content="0;url={site.url}/next">', url=site.url)
    assert (f"{site.url}/next" in page.warnings[0], list(site.seen)) == (True, [])


def test_all_gives_the_whole_text_in_one_call(web, site):
    text = " ".join(map(str, range(40_000)))
    url = site.serve("/", plain(text))
    pages = [web.fetch_page(url, max_chars=" All"), web.read(text, max_chars="all")]
    pages += web.fetch_pages([url], max_chars="all")
    assert {(page.text, page.truncated, page.next_start_index) for page in pages} == {(text, False, None)}
    pdf = site.serve("/pdf", Answer(make_pdf([f"Berth {'x' * (number % 50)} is free.\n" * 50 for number in range(60)])))
    assert web.fetch_page(pdf, max_chars="all", timeout=120).text.count("is free.") == 3000


@pytest.mark.parametrize(
    ("source", "arguments", "words"),
    [
        ("reports/Fees 2026.PDF", {}, "Give a Path"),
        ("https://quay.example/fees\n", {}, "use fetch_page"),
        (PAGE, {}, "address as url"),
        (PAGE, {"view": "links", "url": "#top"}, "address as url"),
        ("See [fees](fees.md) first.", {"view": "links", "content_type": "md"}, "address as url"),
        ("# Fees\n\nTwelve a night.", {"view": "outline"}, 'content_type="markdown"'),
    ],
)
def test_a_likely_mistake_gets_a_warning_that_names_the_remedy(source, arguments, words, web):
    assert words in web.read(source, **arguments).warnings[0]


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        (PAGE, {"url": "https://quay.example/a/b"}),
        (PAGE, {"format": "text"}),
        (PAGE, {"content_type": "text"}),
        (PAGE.replace("<title>", '<base href="https://quay.example/"><title>'), {}),
        (PAGE.replace("../", "https://quay.example/"), {}),
        ("# Fees\n\nSee [fees](fees.md) first.", {"content_type": "Markdown", "view": "outline"}),
    ],
)
def test_content_that_loses_nothing_gets_no_warning(source, arguments, web):
    assert web.read(source, **arguments).warnings == []


@pytest.mark.parametrize("content_type", ["HTML", " .htm", "html; charset=latin-1", "Text/HTML"])
def test_a_format_may_be_named_by_its_suffix(content_type, web):
    assert web.read("Tea <b>now</b>", content_type=content_type).text == "Tea **now**"
