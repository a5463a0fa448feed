"""Giving a page the text that it has only as a picture."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from internet_search.readers.ocr.tesseract import NoOcrError, Tesseract
from internet_search.readers.pdf.file import PdfFile, PdfPage
from internet_search.readers.pdf.flaws import Flaw
from internet_search.readers.pdf.pictures import figures, with_inserted
from internet_search.readers.pdf.rules import Box, Rules

if TYPE_CHECKING:
    from internet_search.readers.ocr.recogniser import Recogniser

# In pixels to the point.
_GLANCE_SCALE, _MIN_READING_SCALE, _READING_SCALE = 100 / 72, 200 / 72, 300 / 72
# A poster may have only a few words, but as little print on a slide is its background's logo.
_MIN_PRINT, _MIN_PRINT_ON_POSTER = 0.08, 0.01
_FEW_WORDS = 5
# A chart or a photograph has more.
_MAX_SOLID_IN_FIGURE = 0.12
# Fewer are a logo.
_MIN_FIGURE_CHARS = 12
# Out of 100. A picture's mark is better than a guess, which is all that Tesseract can make of a formula.
_MIN_FIGURE_CONFIDENCE = 80
_MIN_PAGE_POINTS = 10
_LACKS_TEXT = frozenset((Flaw.UNREADABLE, Flaw.MOSTLY_PICTURE))


class Scans:
    """`all_pictures` says that pictures among text are read too, and not only pages that lack text."""

    def __init__(
        self, pdf: PdfFile, ocr: Tesseract, *, all_pictures: bool, out_of_time: Callable[[], bool] = lambda: False
    ) -> None:
        self._pdf = pdf
        self._ocr = ocr
        self._all_pictures = all_pictures
        self._out_of_time = out_of_time
        self.has_recognised = False
        # Why a picture was not read.
        self.advice = ocr.advice

    def recognised(self, index: int, page: PdfPage) -> PdfPage | None:
        """The page with the text of its pictures, or None if they have none. Raises `OutOfTimeError`."""
        if self.advice or page.angle % 90 or min(page.box.width, page.box.height) < _MIN_PAGE_POINTS:
            return None
        is_whole = bool(page.flaws & _LACKS_TEXT)
        boxes = [page.box] if is_whole else figures(page.lines, page.drawing, page.box) if self._all_pictures else []
        result = page
        try:
            for box in boxes:
                if not page.lines or self._shows_print(index, page, box, is_whole=is_whole):
                    result = self._with_text(index, page, result, box, is_whole=is_whole)
        except NoOcrError as error:
            self.advice = str(error)
        return None if result is page else result

    @cached_property
    def _recogniser(self) -> "Recogniser":
        from internet_search.readers.ocr.recogniser import Recogniser

        return Recogniser(self._ocr, self._out_of_time)

    def _shows_print(self, index: int, page: PdfPage, box: Box, *, is_whole: bool) -> bool:
        from internet_search.readers.ocr.detection import print_share, solid_share
        from internet_search.readers.ocr.recogniser import best_scale

        scale = best_scale(box.width, box.height, _READING_SCALE) * _GLANCE_SCALE / _READING_SCALE
        image = self._pdf.grey_part(index, page, box, scale)
        if is_whole:
            is_bare = self._all_pictures and sum(len(line.words) for line in page.lines) <= _FEW_WORDS
            return print_share(image) > (_MIN_PRINT_ON_POSTER if is_bare else _MIN_PRINT)
        return print_share(image) > _MIN_PRINT and solid_share(image) < _MAX_SOLID_IN_FIGURE

    def _with_text(self, index: int, page: PdfPage, result: PdfPage, box: Box, *, is_whole: bool) -> PdfPage:
        from internet_search.readers.ocr.recogniser import best_scale

        # Enlarging a scan takes time and adds nothing, unless it is coarse.
        scale = min(max(self._pdf.resolution(index) or _READING_SCALE, _MIN_READING_SCALE), _READING_SCALE)
        image = self._pdf.grey_part(index, page, box, best_scale(box.width, box.height, scale))
        lines, rules, confidence = self._recogniser.read(
            image, box, "" if is_whole else " ".join(line.text for line in page.lines)
        )
        self.has_recognised = True
        is_doubtful = confidence < _MIN_FIGURE_CONFIDENCE or sum(len(line.text) for line in lines) < _MIN_FIGURE_CHARS
        if not lines or (is_doubtful and not is_whole):
            return result
        drawing = result.drawing._replace(
            rules=Rules(*(sorted(old + new) for old, new in zip(result.drawing.rules, rules, strict=True))),
            pictures=[picture for picture in result.drawing.pictures if picture.within(page.box) != box],
        )
        flaws = result.flaws - _LACKS_TEXT | {Flaw.RECOGNISED}
        return result._replace(lines=with_inserted(result.lines, lines, box), drawing=drawing, flaws=flaws)
