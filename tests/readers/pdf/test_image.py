import pytest

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.pdf.image import render_pdf_page
from tests.readers.pdfs import assemble, make_pdf


def render(body, number=1, max_side=200):
    return render_pdf_page(Source("https://example.org/a.pdf", body), number, max_side=max_side)


@pytest.mark.parametrize(("entries", "size"), [("", (155, 200)), ("/Rotate 90", (200, 155))])
def test_the_page_asked_for_is_drawn_in_colour_within_the_size(entries, size):
    image = render(assemble(["", "1 0 0 rg 0 0 612 792 re f"], page_entries=entries), 2)
    assert (image.size, image.getpixel((50, 50))) == (size, (255, 0, 0))


def test_form_values_are_drawn():
    def darkest(value):
        field = 0, f"/Subtype /Widget /Rect [100 600 300 620] /T (a) /FT /Tx /V ({value})"
        return render(assemble([""], annotations=[field]), max_side=1000).convert("L").getextrema()[0]

    assert darkest("Grey Heron") < 100 < darkest("")


@pytest.mark.parametrize(
    ("body", "number", "cause"),
    [
        (make_pdf(["One", "Two"]), 3, "no page 3.*#page=2"),
        (make_pdf(["One"]), 0, "no page 0"),
        (b"%PDF-1.7\nnothing more", 1, "damaged"),
        (make_pdf(["One"]).replace(b"/Count 1", b"/Count 2"), 2, "Page 2 of this PDF is damaged"),
    ],
    ids=["past the end", "zero", "a damaged file", "a missing page"],
)
def test_a_page_that_cannot_be_drawn_names_the_cause(body, number, cause):
    with pytest.raises(UnsupportedContentError, match=cause):
        render(body, number)
