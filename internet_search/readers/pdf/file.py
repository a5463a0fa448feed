"""An open PDF file. Every call into PDFium starts here, under one lock."""

import ctypes
import re
import threading
from collections import Counter
from contextlib import closing, suppress
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from internet_search.core.document import Document, Heading, Source
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.pdf.annotations import Link, fields_of, links_of, with_fields
from internet_search.readers.pdf.bookmarks import bookmarks_by_page
from internet_search.readers.pdf.drawing import Drawing, drawing_of
from internet_search.readers.pdf.extraction import lines_of
from internet_search.readers.pdf.flaws import Flaw
from internet_search.readers.pdf.glyphs import Buffers, Glyphs, turned_box
from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.pictures import is_mostly_picture
from internet_search.readers.pdf.rules import Box, Rules
from internet_search.readers.pdf.symbol_fonts import decode_symbol_fonts, mark_unknown_letters
from internet_search.readers.pdf.tex_fonts import decode_tex_fonts, is_math_font

if TYPE_CHECKING:
    from PIL.Image import Image

# PDFium crashes if two threads use it at once, even for different files, so the whole process shares one lock. It is
# held for one page at a time, so that a long file does not block others. Every PDFium object is closed explicitly,
# because the garbage collector would close it without the lock.
_LOCK = threading.Lock()

_DATE = re.compile(r"(?:D:)?(\d{8})")
# What a font with no table of its characters comes out as.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_TALL_BRACKET = re.compile("[\u239b-\u23ad\uf8eb-\uf8fe]")
_MAX_UNMAPPED_SHARE = 0.5
# A few are bullets or ornaments.
_MAX_UNKNOWN_CHARACTERS = 20
_MAX_SHAPES_IF_BLANK = 20
_ENCRYPTED = "This PDF is encrypted and needs a password. Try another source."
_DAMAGED = "This PDF is damaged and cannot be opened. Try another source."
_NO_SUCH_PAGE = "This PDF has no page {number}. Ask for a page from #page=1 to #page={count}."
_DAMAGED_PAGE = "Page {number} of this PDF is damaged and cannot be drawn. Try another page."
_CUT = "This PDF is too large, and its first part cannot be read alone. Raise INTERNET_SEARCH_FETCH_MAX_BYTES."


class PdfPage(NamedTuple):
    lines: list[Line]
    drawing: Drawing = Drawing()
    box: Box = Box(0, 0, 0, 0)
    # The degrees by which most of the writing is turned. All positions are measured along and across it.
    angle: int = 0
    flaws: frozenset[Flaw] = frozenset()


class PdfFile:
    def __init__(self, source: Source) -> None:
        self._buffers = Buffers()
        with _LOCK:
            try:
                self._pdf = pypdfium2.PdfDocument(source.body[max(source.body.find(b"%PDF-"), 0) :])
            except pypdfium2.PdfiumError as error:
                encrypted = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
                raise UnsupportedContentError(_ENCRYPTED if encrypted else _CUT if source.cut else _DAMAGED) from error
            self._pdf.init_forms()
            self.page_count = len(self._pdf)
            self.producer = " ".join(map(self._metadata_value, ("Creator", "Producer")))

    @cached_property
    def bookmarks(self) -> dict[int, list[Heading]]:
        with _LOCK:
            return bookmarks_by_page(self._pdf)

    def close(self) -> None:
        with _LOCK:
            self._pdf.close()

    def check_page(self, number: int) -> None:
        if not 1 <= number <= self.page_count:
            raise UnsupportedContentError(_NO_SUCH_PAGE.format(number=number, count=self.page_count))

    def metadata(self) -> Document:
        """A document with the file's metadata and no text yet."""
        with _LOCK:
            title, author, created = map(self._metadata_value, ("Title", "Author", "CreationDate"))
            buffer = (ctypes.c_ushort * 40)()
            pdfium.FPDFCatalog_GetLanguage(self._pdf.raw, buffer, ctypes.sizeof(buffer))
        language = one_line(bytes(buffer).decode("utf-16-le", "replace"))
        return Document("", title=title, author=author or None, published=_day(created), language=language or None)

    def page(self, index: int) -> PdfPage:
        with _LOCK:
            try:
                with closing(self._pdf[index]) as page, closing(page.get_textpage()) as text:
                    return _read_page(page, Glyphs(text, self._buffers))
            except pypdfium2.PdfiumError:
                return PdfPage([], flaws=frozenset([Flaw.UNREADABLE]))

    def links(self, index: int) -> list[Link]:
        with _LOCK:
            try:
                with closing(self._pdf[index]) as page:
                    return links_of(page)
            except pypdfium2.PdfiumError:
                return []

    def image(self, index: int, max_side: int) -> "Image":
        with _LOCK:
            try:
                with closing(self._pdf[index]) as page:
                    # PDFium rounds sizes up, so the scale aims half a pixel lower.
                    scale = (max_side - 0.5) / max(page.get_size())
                    with closing(page.render(scale=scale)) as bitmap:
                        image: Image = bitmap.to_pil().convert("RGB")
            except (pypdfium2.PdfiumError, ValueError) as error:
                raise UnsupportedContentError(_DAMAGED_PAGE.format(number=index + 1)) from error
        return image

    def resolution(self, index: int) -> float:
        """The pixels to the point of the page's finest picture, or 0 if it has none."""
        with _LOCK, closing(self._pdf[index]) as page:
            pictures = [
                (item.get_px_size(), item.get_bounds()) for item in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])
            ]
        return max(
            (max(size) / max(right - left, top - bottom, 1) for size, (left, bottom, right, top) in pictures), default=0
        )

    def grey_part(self, index: int, read: PdfPage, box: Box, scale: float) -> "Image":
        """The part of a page in `box`, upright, and without the text that was `read` from it."""
        whole = read.box
        crop = (box.left - whole.left, box.bottom - whole.bottom, whole.right - box.right, whole.top - box.top)
        with _LOCK, closing(self._pdf[index]) as page:
            for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]) if read.lines else ():
                pdfium.FPDFPageObj_SetIsActive(text.raw, False)
            turn = (read.angle - page.get_rotation()) % 360
            with closing(page.render(scale, turn, crop, may_draw_forms=False, grayscale=True)) as bitmap:
                image: Image = bitmap.to_pil().convert("L")
        return image

    def _metadata_value(self, key: str) -> str:
        try:
            return one_line(self._pdf.get_metadata_value(key), MAX_TITLE_CHARS)
        except UnicodeDecodeError:
            return ""


def _read_page(page: pypdfium2.PdfPage, glyphs: Glyphs) -> PdfPage:
    angle = glyphs.angle if glyphs.text.strip() else page.get_rotation()
    drawing, box = drawing_of(page, angle), Box(*turned_box(page.get_bbox(), angle))
    is_cropped = page.get_cropbox() != page.get_mediabox()
    glyphs.crop(*box._replace(bottom=box.bottom if is_cropped else _foot_of_tables(drawing.rules, box)))
    unmapped = glyphs.unmapped()
    # The codes of a font with no name are nearly always those of ASCII.
    fonts = Counter(glyphs.font(position).name for position in unmapped)
    unknown = sum(count for name, count in fonts.items() if name and not is_math_font(name))
    decode_tex_fonts(glyphs, unmapped)
    decode_symbol_fonts(glyphs)
    lacks_letters = mark_unknown_letters(glyphs) if unmapped else False
    is_legible = len(_UNMAPPED.findall(glyphs.text)) <= len(glyphs.text) * _MAX_UNMAPPED_SHARE
    lines = with_fields(lines_of(glyphs, drawing.rules.horizontal), fields_of(page, angle)) if is_legible else []
    is_blank = is_legible and not drawing.pictures and drawing.curves + len(drawing.shades) <= _MAX_SHAPES_IF_BLANK
    found = {
        Flaw.UNREADABLE: not lines and not is_blank,
        Flaw.MOSTLY_PICTURE: lines and is_mostly_picture(lines, drawing, box),
        Flaw.UNKNOWN_CHARACTERS: lines and (lacks_letters or unknown > _MAX_UNKNOWN_CHARACTERS),
        Flaw.TALL_FORMULA: _TALL_BRACKET.search(glyphs.text),
    }
    return PdfPage(lines, drawing, box, angle, frozenset(flaw for flaw, is_found in found.items() if is_found))


def _foot_of_tables(rules: Rules, page: Box) -> float:
    """A table that is too long for its page runs off the paper, and its last rows are printed nowhere else."""
    borders = [
        rule for rule in rules.vertical if rule.start < page.bottom < rule.end and page.left < rule.at < page.right
    ]
    rows = [row.at for row in rules.horizontal for border in borders if border.covers(row.at) and row.covers(border.at)]
    return min([page.bottom, *rows])


def _day(stamp: str) -> str | None:
    if digits := _DATE.match(stamp):
        with suppress(ValueError):
            return date.fromisoformat(digits[1]).isoformat()
    return None
