"""Scans read by the real Tesseract, which needs the languages eng, por and chi_sim."""

import io
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from internet_search.core.document import Source
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.pdf.image import render_pdf_page
from internet_search.readers.reader import read
from tests.readers.pdf.reading import cells, grid, markdown
from tests.readers.pdfs import assemble, draw
from tests.standins.web import Answer, eventually
from tools.pdfs.scans import as_pdf, printed, scanned, share_right

pytestmark = pytest.mark.external

TEXTS = {
    "English": "The harbour is open all year, and a night on the pontoon costs 31 pounds. Boats that draw more than "
    "two metres should wait for the tide. Water and power are sold at the office, which closes at six.",
    "Portuguese": "O porto está aberto durante todo o ano, e uma noite no cais custa 31 euros. As embarcações com mais "
    "de dois metros de calado têm de esperar pela maré. A água e a energia são vendidas na receção do porto.",
    "Chinese": "港口全年开放，在码头停靠一晚的费用是三十一元。吃水超过两米的船只应当等待涨潮以后再进入港口。"
    "办公室出售淡水和电力，每天下午六点关门。如果遇到大风天气，所有船只都必须留在港内，并且听从管理人员的安排。",
}


def text_of(body):
    return read(Source("", body, ""), view="main", format="markdown", ocr=Tesseract.find(None)).text


@pytest.mark.parametrize("language", TEXTS)
def test_a_scan_is_read_in_its_own_language(language, tmp_path):
    paragraphs = [TEXTS[language]] * 2
    scan = as_pdf([scanned(printed(paragraphs, "sans-serif", tmp_path))])
    assert share_right("".join(paragraphs), text_of(scan)) >= 0.97


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_picture_that_lies_on_its_side_or_head(degrees, tmp_path):
    file = io.BytesIO()
    scanned(printed([TEXTS["English"]] * 3, "serif", tmp_path)).rotate(degrees, expand=True).save(file, "JPEG")
    assert share_right(TEXTS["English"] * 3, text_of(file.getvalue())) >= 0.97


@pytest.mark.parametrize("rules", ["", grid((66, 194, 294, 390), range(613, 532, -20))], ids=["plain", "ruled"])
def test_a_scanned_table_keeps_its_cells(rules):
    rows = [["Port", "Opened", "Berths"], ["Troon", "1772", "14"], ["Oban", "1811", "32"], ["Wick", "1803", "27"]]
    page = draw("The harbours of the west coast were all built for the herring trade.", y=650) + cells(rows, step=20)
    text = text_of(as_pdf([scanned(assemble([page + rules]))]))
    assert [line.count("|") for line in text.split("\n")[4:]] == [4] * 5
    # Tesseract misreads a figure now and then, so the same share must be right as of any text.
    assert share_right(text_of(assemble([page])), text) >= 0.97


def inline(drawing, box, x, y):
    """The part of a drawn page within `box`, as a picture at (x, y). Boxes are in points from the top left corner."""
    image = render_pdf_page(Source("", assemble([drawing])), 1, max_side=792 * 2).convert("L")
    image = image.crop([2 * edge for edge in box])
    data = f"/W {image.width} /H {image.height} /BPC 8 /CS /G /F /AHx ID {image.tobytes().hex()}>"
    return f"q {image.width / 2} 0 0 {image.height / 2} {x} {y} cm BI {data} EI Q\n"


def test_a_picture_of_a_table_between_paragraphs():
    rows = [["Harbour", "Opened", "Berths"], ["Troon", "1772", "140"], ["Oban", "1811", "320"]]
    figure = inline(
        cells(rows, step=20) + grid((66, 194, 294, 390), range(613, 552, -20)), (60, 170, 400, 250), 72, 560
    )
    text = text_of(assemble([draw("Before.", y=700) + figure + draw("After.", y=500)]))
    assert text == f"[Page 1]\n\nBefore.\n\n{markdown(rows)}\n\nAfter."


def test_a_poster_with_two_words_of_real_text():
    words = draw("Harbour festival", y=600, size=40) + draw("Boats and music on the quay", y=500, size=24)
    text = text_of(assemble([inline(words, (0, 0, 612, 792), 0, 0) + draw("Free entry", y=200)]))
    assert [line.lstrip("# ") for line in text.split("\n\n")[1:]] == [
        "Harbour festival",
        "Boats and music on the quay",
        "Free entry",
    ]


def test_a_long_scan_and_a_picture_are_fetched_window_by_window(make_client, site):
    page, file = scanned(assemble([draw("A night on the pontoon costs 31 pounds.\n" * 8)])), io.BytesIO()
    page.save(file, "PNG")
    web, url = (
        make_client(ocr="tesseract"),
        site.serve("/scan", Answer(as_pdf([page] * 50), content_type="application/pdf")),
    )
    first = web.fetch_page(url, max_chars=300, timeout=120)
    assert ("31 pounds" in first.text, first.total_chars, "recognised" in first.warnings[0]) == (True, None, True)
    assert "[Page 2]" in web.fetch_page(url, start_index=first.next_start_index, max_chars=300, timeout=120).text
    assert web.fetch_page(f"{url}#page=48", view="section", timeout=120).text.startswith("[Page 48]\n\nA night")
    picture = site.serve("/picture", Answer(file.getvalue(), content_type="image/png"))
    assert "31 pounds" in web.fetch_page(picture, timeout=120).text


def test_a_killed_worker_leaves_no_tesseract(make_client):
    scan = as_pdf([scanned(assemble([draw(f"{TEXTS['English'][:110]}\n" * 60)]))] * 20)
    web, running = make_client(ocr="tesseract"), []
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(web.read, scan, max_chars="all", timeout=120)
        while not running and not wait([call], timeout=0.05).done:
            with suppress(psutil.Error):
                running = [each for each in psutil.Process().children(recursive=True) if "-l" in each.cmdline()]
        running[0].suspend()
        web.close()
    assert eventually(lambda: not running[0].is_running() or running[0].status() == psutil.STATUS_ZOMBIE)
