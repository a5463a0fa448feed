"""The lines of a page, with where they are printed. A PDF knows nothing of paragraphs or columns."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from internet_search.core.text import printable

SOFT_HYPHEN = "\u00ad"

# PDFium joins a line that ends in a hyphen to the next, and puts U+FFFE in the hyphen's place.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
# Ligatures, Arabic letter shapes and radicals that fonts use in place of the ordinary characters.
_GLYPH_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_FIXED_PITCH_NAME = re.compile(rb"mono(?!type)|courier|consol|menlo|typewriter|(?:cm|sf|tx|ec)(?:sl|i)?tt", re.I)
_FIXED_PITCH_FLAG = 1
_WIDE_GAP_EMS = 1.2
# Finding gaps costs more for each line as the page grows, so a poster of tiny print is read without them.
_MAX_BOXES_IN_A_LINE = 300
_MAX_MEASURED_CHARS = 100_000


class Line(NamedTuple):
    """Positions are in points along and across the writing, which is turned by `angle` degrees. Up is positive."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int = 0
    fixed_pitch: bool = False
    # The parts of a line that wide gaps divide: a table's cells, or columns that were drawn a row at a time.
    cells: tuple["Line", ...] = ()


def lines_of(page: pypdfium2.PdfTextPage) -> list[Line]:
    """The lines in the order in which the file draws them."""
    text = page.get_text_range(errors="replace")
    # PDFium counts in UTF-16 units, so each character beyond the basic plane shifts those after it.
    astral = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]

    def character(position: int) -> int:
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(page.raw, position + bisect_left(astral, position)))

    def measure(start: int, end: int) -> Line:
        return _line(page, text[start:end], character(start), character(end - 1))

    lines = []
    for match in _LINE.finditer(text):
        start, end = match.span()
        line = measure(start, end)
        if not line.angle and len(text) <= _MAX_MEASURED_CHARS:
            cuts = [
                bisect_left(range(end), edge, lo=start, key=lambda at: _origin(page, character(at))[0])
                for edge in _gap_ends(page, character(start), character(end - 1), line.size)
            ]
            if cuts := sorted({cut for cut in cuts if start < cut < end and text[cut - 1].isspace()}):
                parts = (_LINE.search(text, *part) for part in pairwise([start, *cuts, end]))
                cells = tuple(cell for part in parts if part and (cell := measure(*part.span())).text)
                line = line._replace(text="\t".join(cell.text for cell in cells), cells=cells)
        if line.text:
            lines.append(line)
    return lines


def _line(page: pypdfium2.PdfTextPage, text: str, first: int, last: int) -> Line:
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetMatrix(page.raw, first, matrix)
    radians = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(radians), math.sin(radians)
    along = []
    for character in (first, last):
        pdfium.FPDFText_GetLooseCharBox(page.raw, character, box)
        along += [box.left * cos + box.bottom * sin, box.right * cos + box.top * sin]
    x, y = _origin(page, first)
    size = abs(pdfium.FPDFText_GetFontSize(page.raw, first)) * math.hypot(matrix.c, matrix.d)
    # A space may have no font, so the one sampled is that of the letter before it.
    middle = first + len(text[: len(text) // 2 + 1].rstrip()) - 1
    return Line(
        _cleaned(text),
        left=min(along),
        right=max(along),
        baseline=y * cos - x * sin,
        size=max(1.0, size),
        angle=round(math.degrees(radians)) if math.isfinite(radians) else 0,
        fixed_pitch=text.isascii() and all(_is_fixed_pitch(page, character) for character in (first, last, middle)),
    )


def _cleaned(text: str) -> str:
    words = " ".join(printable(text.replace(SOFT_HYPHEN, "") + SOFT_HYPHEN * text.endswith(SOFT_HYPHEN)).split())
    return _GLYPH_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), words).replace("\ufffe", "-")


def _origin(page: pypdfium2.PdfTextPage, character: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(page.raw, character, x, y)
    return x.value, y.value


def _gap_ends(page: pypdfium2.PdfTextPage, first: int, last: int, size: float) -> list[float]:
    """For each wide gap in a line, a point just before the print resumes."""
    count = pdfium.FPDFText_CountRects(page.raw, first, last - first + 1)
    boxes = [page.get_rect(number) for number in range(count if count <= _MAX_BOXES_IN_A_LINE else 0)]
    return [after[0] - size / 2 for before, after in pairwise(boxes) if after[0] - before[2] > size * _WIDE_GAP_EMS]


def _is_fixed_pitch(page: pypdfium2.PdfTextPage, character: int) -> bool:
    name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    pdfium.FPDFText_GetFontInfo(page.raw, character, name, len(name), flags)
    return bool(flags.value & _FIXED_PITCH_FLAG or _FIXED_PITCH_NAME.search(name.value))
