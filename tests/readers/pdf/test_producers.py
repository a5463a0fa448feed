"""PDFs that real programs make."""

import pytest

from tests.readers.pdf.reading import read
from tools.pdfs.producers import PRODUCERS, convert, typeset
from tools.pdfs.samples import random_sample
from tools.pdfs.scores import score

pytestmark = pytest.mark.external


@pytest.mark.parametrize("producer", PRODUCERS)
def test_paragraphs_and_tables_survive(producer, tmp_path):
    sample = random_sample(0)
    counts = score(sample, read(typeset(sample, producer, tmp_path)).text)
    assert counts["rows right"] >= 0.9 * counts["rows"] > 0
    assert counts["paragraphs intact"] >= 0.95 * counts["paragraphs"] > 0
    assert counts["exponents marked"] == counts["exponents"] > 0
    assert counts["running headers left"] == 0


@pytest.mark.parametrize("names_characters", [0, 1])
def test_formulas_from_pdftex(names_characters, tmp_path):
    source = rf"""\documentclass{{article}}\pdfgentounicode={names_characters}\begin{{document}}
    M\"uller has $x \neq y$, $f'(x)$, $\sqrt{{a + b}}$ and $3\times10^{{-4}}$.
    \[ L = \sum_{{i=1}}^{{n}} \frac{{a_i + 1}}{{b}} \] \end{{document}}"""
    text = read(convert(source, "tex", "pdftex", tmp_path)).text
    assert "Müller has x ≠ y, f′(x), √(a + b) and 3 × 10^−4." in text
    assert "L = ∑^n_(i=1) (a_i + 1)/b" in text


@pytest.mark.parametrize("producer", ["chromium", "libreoffice"])
def test_right_to_left_text(producer, tmp_path):
    lines = ["الأسعار لا تشمل الإقامة، والسعر 250 دولار", "המחיר הוא 1,250 (כולל מס) בנמל Ayr."]
    body = "".join(f'<p dir="rtl">{line}</p>' for line in lines)
    # LibreOffice leaves out the first paragraph of a web page.
    page = f'<!doctype html><html><head><meta charset="utf-8"></head><body><p>Fees</p>{body}</body></html>'
    text = read(convert(page, "html", producer, tmp_path)).text
    assert [line for line in lines if line not in text] == []


def test_punctuation_in_texs_bitmap_fonts(tmp_path):
    source = r"""\documentclass{article}\pdfmapfile{}\pdfgentounicode=0\begin{document}
    The first fees of 1990--1995 were ``fair''---and stayed so.\end{document}"""
    assert "The first fees of 1990–1995 were “fair" in read(convert(source, "tex", "pdftex", tmp_path)).text


def test_vertical_writing(tmp_path):
    text = "港は一年中開いています。桟橋に一晩泊まると三十一円かかります。" * 4
    page = f'<meta charset="utf-8"><body style="writing-mode: vertical-rl; height: 400px"><p>{text}</p>'
    assert text in "".join(read(convert(page, "html", "chromium", tmp_path)).text.split())


def test_form_values_from_libreoffice(tmp_path):
    page = """<!doctype html><html><body><p>Mooring</p><form><p>Boat name: <input name="a" value="Grey Heron"></p>
    <p>Length: <input name="b" value="11.4 m"></p></form></body></html>"""
    words = " ".join(read(convert(page, "html", "libreoffice", tmp_path)).text.split())
    assert "Boat name: Grey Heron Length: 11.4 m" in words
