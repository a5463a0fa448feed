import pytest

from tests.readers.pdf.reading import page_text, read
from tests.readers.pdfs import assemble, draw


def field(entries, y=700, x=150):
    return 0, f"/Subtype /Widget /Rect [{x} {y - 4} {x + 100} {y + 12}] {entries}"


def link(page, url, box="70 698 200 710"):
    return page, f"/Subtype /Link /Rect [{box}] /A << /S /URI /URI ({url}) >>"


def test_form_values_stand_beside_their_labels():
    fields = [field("/T (b) /FT /Tx /V (11.4 m)", 680), field("/T (a) /FT /Tx /V (Grey Heron)")]
    text = page_text(draw("Boat name:", y=700) + draw("Length:", y=680), annotations=fields)
    assert text == "Boat name:\tGrey Heron\nLength:\t11.4 m"


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("/T (a) /FT /Tx /V <FEFF00C600720069>", "Answer:\tÆri"),
        ("/T (a) /FT /Ch /Ff 131072 /Opt [[(N) (North)] [(S) (South)]] /V (S)", "Answer:\tSouth"),
        ("/T (a) /FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 1 0 R >> >>", "Answer:\t[x]"),
        ("/T (a) /FT /Btn /V /Off /AS /Off /AP << /N << /Yes 1 0 R >> >>", "Answer:\t[ ]"),
        ("/FT /Tx /V (Not in any form)", "Answer:\tNot in any form"),
        ("/T (a) /FT /Tx /Ff 8192 /V (secret)", "Answer:"),
        ("/T (a) /FT /Tx /F 2 /V (hidden)", "Answer:"),
        ("/T (a) /FT /Tx", "Answer:"),
    ],
    ids=["Unicode", "a choice", "ticked", "not ticked", "no form", "a password", "hidden", "empty"],
)
def test_each_kind_of_field_gives_what_the_page_shows(entries, expected):
    assert page_text(draw("Answer:", y=700), annotations=[field(entries)]) == expected


def test_a_value_under_its_label_and_a_note_typed_on_the_page():
    typed = 0, "/Subtype /FreeText /Rect [72 630 200 646] /Contents (Ines)"
    annotations = [field("/T (a) /FT /Tx /V (Grey Heron)", 684, 72), typed]
    text = page_text(draw("Boat name", y=700) + draw("Owner", y=650), annotations=annotations)
    assert text.split() == ["Boat", "name", "Grey", "Heron", "Owner", "Ines"]


LINKS = [
    link(0, "https://quay.example/tides"),
    link(0, "https://quay.example/tides", "70 686 200 698"),
    link(0, "mailto:office@quay.example"),
    (0, "/Subtype /Link /Rect [0 0 9 9] /Dest [0 /Fit]"),
    link(1, "https://quay.example/tides"),
    link(1, r"http://quay.example/a b\(1\)"),
    link(2, "https://quay.example/logo", "0 0 9 9"),
]
LINKED = assemble([draw("Tide\ntables", y=700), draw("Fees [2024]", y=700), draw("End")], annotations=LINKS)


def test_the_links_view_lists_each_web_address_once():
    assert read(LINKED, view="links").text.split("\n") == [
        "- [Tide tables](https://quay.example/tides)",
        r"- [Fees \[2024\]](http://quay.example/a%20b%281%29)",
        "- [https://quay.example/logo](https://quay.example/logo)",
    ]


def test_links_read_a_page_at_a_time_are_the_same():
    part = None
    while part is None or part.resume_at:
        part = read(LINKED, view="links", earlier=part, out_of_time=lambda: True)
    assert part == read(LINKED, view="links")


def test_a_pdf_without_links_says_so():
    document = read(assemble([draw("Text.")]), view="links")
    assert (document.text, document.warnings) == ("", ("This PDF has no links to web pages.",))
