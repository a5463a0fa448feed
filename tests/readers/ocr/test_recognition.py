"""What is done with Tesseract's answers. These tests make the answers up, so they need no Tesseract."""

import io
import sys
from dataclasses import dataclass, field
from itertools import count

import psutil
import pytest
from PIL import Image, ImageDraw

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.ocr import languages
from internet_search.readers.ocr.tesseract import NoOcrError, OutOfTimeError, Tesseract
from internet_search.readers.reader import read, useful_bytes
from tests.readers.pdf.reading import markdown, picture
from tests.readers.pdfs import PICTURE, assemble, draw

PROSE = ["The river rises in the northern hills and runs south through", "farmland until it has reached the old town."]
PORTS = [["Port", "Opened", "Berths"], ["Ayr", "1772", "14"], ["Oban", "1811", "32"], ["Wick", "1803", "27"]]


def hocr(lines, confidence=95):
    """Each line is a text, or a list of cells. A letter is 20 pixels wide."""
    spans = ""
    for row, line in enumerate(lines):
        top, words = 300 + 50 * row, ""
        for column, cell in enumerate([line] if isinstance(line, str) else line):
            x = 100 + 400 * column
            for word in cell.split():
                box = f"bbox {x} {top} {x + 20 * len(word)} {top + 40}"
                words += f"<span title='{box}; x_wconf {confidence}'>{word}</span>"
                x += 20 * len(word) + 12
        spans += f"<span title='bbox 100 {top} {x} {top + 40}; baseline 0 -8; x_size 39'>{words}</span>"
    return f"<html xmlns='http://www.w3.org/1999/xhtml'><div><p>{spans}</p></div></html>".encode()


@dataclass(frozen=True)
class MadeUp(Tesseract):
    """`answers` holds what is read with each language, and `script` what the search for the script finds."""

    path: str = "tesseract"
    advice: str = ""
    answers: dict = field(default_factory=lambda: {"eng": hocr(PROSE)})
    script: str = "Latin"
    calls: list = field(default_factory=list)

    def run(self, arguments, image=b"", out_of_time=lambda: False):
        if "--list-langs" in arguments:
            return "\n".join(["List of available languages:", "osd", *self.answers]).encode()
        if out_of_time():
            raise OutOfTimeError
        if "-l" not in arguments:
            return f"Rotate: 0\nScript: {self.script}".encode()
        self.calls.append(arguments[arguments.index("-l") + 1])
        return self.answers[self.calls[-1]]


def read_body(body, ocr, **options):
    return read(Source("https://quay.example/a", body, ""), view="main", format="markdown", ocr=ocr, **options)


def file_of(name, pages=1):
    file, page = io.BytesIO(), Image.new("L", (600, 400), "white")
    page.save(file, name, save_all=True, append_images=[page] * (pages - 1))
    return file.getvalue()


def test_a_scan_is_laid_out_as_any_page_is_and_says_that_it_was_recognised():
    document = read_body(assemble([draw("Cover"), PICTURE]), MadeUp(answers={"eng": hocr([*PROSE, *PORTS])}))
    assert document.text == f"[Page 1]\n\nCover\n\n[Page 2]\n\n{' '.join(PROSE)}\n\n{markdown(PORTS)}"
    (warning,) = document.warnings
    assert "recognised" in warning
    assert "#page=2" in warning


@pytest.mark.parametrize("body", [assemble([PICTURE] * 4), file_of("TIFF", 4)], ids=["PDF", "TIFF"])
def test_scans_are_read_page_by_page_and_no_page_twice(body):
    whole, ocr = read_body(body, MadeUp()), MadeUp()
    part = read_body(body, ocr, wanted_chars=150)
    assert (part.resume_at, len(ocr.calls)) == (2, 3)
    part = read_body(body, ocr, earlier=part, out_of_time=lambda: True)
    assert part.resume_at == 3
    assert read_body(body, ocr, earlier=part) == whole
    assert read_body(body, ocr, page=3).text == f"[Page 3]\n\n{' '.join(PROSE)}"


def test_a_page_that_the_deadline_interrupts_is_left_for_the_next_call():
    asked = count()
    document = read_body(assemble([PICTURE] * 3), MadeUp(), out_of_time=lambda: next(asked) > 0)
    assert (document.resume_at, document.text.count("[Page")) == (1, 1)


def test_the_outline_of_a_scan_with_bookmarks_needs_no_recognition():
    ocr, pdf = MadeUp(), assemble([PICTURE] * 3, bookmarks=[("Fees", 2, [])])
    assert read(Source("", pdf), view="outline", format="markdown", ocr=ocr).contents == "# Fees (#page=3)"
    assert ocr.calls == []


def test_a_picture_gives_its_text():
    document = read_body(file_of("PNG"), MadeUp())
    assert (document.text, document.resume_at) == (" ".join(PROSE), None)
    assert "recognised" in document.warnings[0]
    assert useful_bytes("image/png", file_of("PNG"), "main", MadeUp()) is None


def test_what_tesseract_makes_of_a_photograph_is_no_text():
    with pytest.raises(UnsupportedContentError, match=r'no text was found.*view="image"'):
        read_body(file_of("PNG"), MadeUp(answers={"eng": hocr(["ee ane iW"], confidence=20)}))


def picture_of_print():
    image = Image.new("L", (400, 120), "white")
    ImageDraw.Draw(image).multiline_text((5, 5), "\n".join(PROSE * 3), font_size=13)
    return f"q 300 0 0 90 72 560 cm BI /W 400 /H 120 /BPC 8 /CS /G /F /AHx ID {image.tobytes().hex()}> EI Q\n"


@pytest.mark.parametrize(
    ("figure", "confidence", "expected"),
    [
        (picture_of_print(), 95, " ".join(PROSE)),
        (picture_of_print(), 60, "[Picture]"),
        (picture(72, 560, 300, 90), 95, "[Picture]"),
    ],
    ids=["print", "a doubtful reading", "no print"],
)
def test_a_picture_among_text_gives_its_text_in_its_place_or_else_a_mark(figure, confidence, expected):
    pdf = assemble([draw("Before.", y=700) + draw("After.", y=500) + figure])
    text = read_body(pdf, MadeUp(answers={"eng": hocr(PROSE, confidence)}, script="")).text
    assert text == f"[Page 1]\n\nBefore.\n\n{expected}\n\nAfter."


def test_the_language_follows_the_words_and_the_script():
    portuguese = "O preço da estadia em um dos cais do porto com água"
    answers = {
        "eng": hocr([portuguese.replace("ç", "c")]),
        "por": hocr([portuguese]),
        "chi_sim": hocr(["港口 的 费 用 , 每 晚 30 元"]),
    }
    assert read_body(file_of("PNG"), MadeUp(answers=answers)).text == portuguese
    answers["eng"] = hocr(["BA NSH"], confidence=50)
    assert read_body(file_of("PNG"), MadeUp(answers=answers, script="Han")).text == "港口的费用，每晚30元"
    assert read_body(file_of("PNG"), MadeUp(answers=answers, languages="por")).text == portuguese


def test_a_language_that_is_not_installed_is_not_chosen():
    assert languages.for_text("der die und das ist nicht mit", ["eng", "por"], "eng") == "eng"
    assert languages.for_script("Han", ["eng", "por"]) is None


@pytest.mark.parametrize(
    ("ocr", "advice"),
    [
        (Tesseract(), "apt install tesseract-ocr"),
        (Tesseract.find("off"), "switched off by INTERNET_SEARCH_OCR"),
        (Tesseract.find("no-such-program"), "INTERNET_SEARCH_OCR names no-such-program"),
        (MadeUp(languages="eng+fra"), "INTERNET_SEARCH_OCR_LANGUAGES names fra"),
        (Tesseract(sys.executable, advice=""), "Tesseract failed"),
    ],
    ids=["missing", "off", "a wrong path", "a missing language", "broken"],
)
def test_without_a_working_tesseract_the_message_says_what_to_do(ocr, advice):
    for body in (assemble([PICTURE]), file_of("PNG")):
        with pytest.raises(UnsupportedContentError, match=advice):
            read_body(body, ocr)
    document = read_body(assemble([draw("Cover"), PICTURE]), ocr)
    assert document.text.endswith("Cover")
    assert advice in document.warnings[0]


def test_the_program_is_ended_when_time_runs_out():
    before, started = set(psutil.Process().children()), set()

    def out_of_time():
        started.update(set(psutil.Process().children()) - before)
        return bool(started)

    with pytest.raises(OutOfTimeError):
        Tesseract(sys.executable).run(["-c", "import time; time.sleep(60)"], b"pixels", out_of_time)
    assert not any(child.is_running() for child in started)


def test_a_program_that_has_gone_is_named(tmp_path):
    with pytest.raises(NoOcrError, match="did not start"):
        Tesseract(str(tmp_path / "tesseract")).run([])
