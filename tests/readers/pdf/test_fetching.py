"""PDFs through `fetch_page`, from a local server."""

import pytest

from tests.readers.pdfs import PICTURE, assemble, draw
from tests.standins.web import Answer

PAGES = 300


@pytest.fixture
def serve(site):
    return lambda pdf: site.serve("/handbook.pdf", Answer(pdf, content_type="application/pdf"))


@pytest.fixture
def handbook(serve):
    pages = [
        draw("Harbour handbook") + draw(f"Berth {number}\n\n{'Moor with care. ' * 5}\n" * 3, y=560)
        for number in range(1, PAGES + 1)
    ]
    link = "/Subtype /Link /Rect [70 558 130 570] /A << /S /URI /URI (https://quay.example/berths) >>"
    bookmarks = [("Berth 1", 0, [("Berth 2", 1, [])]), ("Berth 290", 289, [])]
    return serve(assemble(pages, bookmarks=bookmarks, annotations=[(249, link)]))


@pytest.mark.parametrize(("fragment", "number"), [("page=2", 2), ("page=290&zoom=100", 290), ("PAGE=300", 300)])
def test_a_section_is_the_page_that_the_fragment_names(web, handbook, fragment, number):
    page = web.fetch_page(f"{handbook}#{fragment}", view="section", timeout=120)
    assert page.text.startswith(f"[Page {number}]\n\nBerth {number}\n")
    assert (page.text.count("[Page"), page.truncated, list(page.warnings)) == (1, False, [])


def test_a_page_past_the_end_gives_the_beginning_and_a_warning(web, handbook):
    page = web.fetch_page(f"{handbook}#page=301", view="section", timeout=120)
    assert page.text.startswith("[Page 1]")
    assert "no section #page=301" in page.warnings[0]


def test_the_outline_of_a_long_file_gives_all_its_bookmarks_by_page_whatever_was_read_before(web, serve):
    bookmarks = [(f"Berth {number}", number - 1, []) for number in range(1, 400, 20)]
    url = serve(assemble([draw(f"Berth {number}") for number in range(1, 401)], bookmarks=bookmarks))
    first = web.fetch_page(url, view="outline", max_chars=300, timeout=120)
    assert first.total_chars is None
    assert web.fetch_page(url, find="Berth 400", timeout=120).matches == 1
    rest = web.fetch_page(url, view="outline", start_index=first.next_start_index, timeout=120)
    assert (
        f"{first.text}\n{rest.text}".split()
        == " ".join(f"# {title} (#page={at + 1})" for title, at, _ in bookmarks).split()
    )
    assert (rest.truncated, len(rest.warnings)) == (False, 1)


def test_a_page_that_was_read_alone_is_not_taken_for_another_or_for_the_file(web, handbook):
    pages = [web.fetch_page(f"{handbook}#page={number}", view="section", timeout=120) for number in (250, 9, 250)]
    assert [page.text.partition("]")[0] for page in pages] == ["[Page 250", "[Page 9", "[Page 250"]
    window = web.fetch_page(f"{handbook}#page=250", max_chars=500, timeout=120)
    assert window.text.startswith("[Page 1]")
    assert 'view="section"' in window.warnings[0]


def test_a_cached_text_depends_on_the_settings_for_ocr(make_client, serve, tmp_path):
    url = serve(assemble([draw("Cover"), PICTURE]))
    for ocr, advice in (("off", "switched off"), ("no-such-program", "not a program")):
        assert advice in make_client(ocr=ocr, cache_location=str(tmp_path)).fetch_page(url, timeout=120).warnings[0]


def test_links_come_from_every_page(web, handbook):
    assert web.fetch_page(handbook, view="links", timeout=120).text == "- [Berth 250](https://quay.example/berths)"


def test_the_outline_leads_to_a_bookmarks_page(web, handbook):
    outline = web.fetch_page(handbook, view="outline", timeout=120).text.splitlines()
    (entry,) = (line for line in outline if "Berth 290" in line)
    start = web.fetch_page(handbook, max_chars="all", timeout=120).text.index("[Page 290]")
    assert str(start) in entry


def test_windows_read_in_turn_add_up_to_the_whole_text(make_client, handbook):
    web, parts, start = make_client(), [], 0
    while start is not None:
        page = web.fetch_page(handbook, start_index=start, max_chars=9000, timeout=120)
        parts.append(page.text)
        start = page.next_start_index
    whole = web.fetch_page(handbook, max_chars="all", refresh=True, timeout=120)
    assert "".join(parts).split() == whole.text.split()


def test_text_that_is_only_in_a_running_header_is_pointed_to(web, handbook):
    page = web.fetch_page(handbook, find="Harbour handbook", timeout=120)
    assert page.matches == 0
    assert any('view="full"' in warning for warning in page.warnings)


def test_a_scan_points_to_the_image_view_which_shows_it(web, serve):
    url = serve(assemble([PICTURE, PICTURE]))
    page = web.fetch_page(url, timeout=120)
    assert page.error_type == "unsupported_content"
    assert 'view="image"' in page.error
    assert web.fetch_page(f"{url}#page=2", view="image", timeout=120).image
