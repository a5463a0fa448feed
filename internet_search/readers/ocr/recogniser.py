"""Recognising the text of one picture after another, each upright and in its own language."""

import io
import math
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from PIL import Image

from internet_search.readers.ocr import languages
from internet_search.readers.ocr.detection import densest_part
from internet_search.readers.ocr.hocr import Recognised, parse_hocr
from internet_search.readers.ocr.tesseract import NoOcrError, Tesseract
from internet_search.readers.pdf.rules import Box

# A little more than an A4 page at 300 pixels to the inch.
_MAX_PIXELS = 9_000_000
# Out of 100. Clean print in the right language scores over 90.
_GOOD_CONFIDENCE = 75
_MAX_SCRIPTS_TRIED = 2
_MIN_LATIN_SHARE = 0.8
_ORIENTATION = re.compile(rb"Rotate: (\d+).*Script: (\w+)", re.DOTALL)


class _Way(NamedTuple):
    languages: str
    clockwise: int = 0


def best_scale(width: float, height: float, wanted: float) -> float:
    return min(wanted, math.sqrt(_MAX_PIXELS / max(width * height, 1)))


class Recogniser:
    """A page is first read in the way that suited the page before."""

    def __init__(self, tesseract: Tesseract, out_of_time: Callable[[], bool]) -> None:
        self._tesseract = tesseract
        self._out_of_time = out_of_time
        self._way: _Way | None = None

    def read(self, image: Image.Image, box: Box, around: str = "") -> Recognised:
        """The text of a grey picture that covers `box`. Raises `NoOcrError` or `OutOfTimeError`.

        A figure is taken to be upright, and in the language of the text `around` it if that has Latin letters.
        """
        if around and sum(map(str.isascii, around)) > _MIN_LATIN_SHARE * len(around):
            found = languages.for_text(around, self._installed, languages.first_guess(self._installed))
            return self._read(image, box, _Way(self._tesseract.languages or found))
        way = self._way or self._likeliest_way(image, box)
        result = self._read(image, box, way)
        if self._way and result.confidence < _GOOD_CONFIDENCE and (other := self._likeliest_way(image, box)) != way:
            second = self._read(image, box, other)
            way, result = (other, second) if second.confidence > result.confidence else (way, result)
        self._way = self._in_language_of(result, way)
        return result if self._way == way else self._read(image, box, self._way)

    @cached_property
    def _installed(self) -> list[str]:
        return self._tesseract.installed_languages()

    def _likeliest_way(self, image: Image.Image, box: Box) -> _Way:
        """Reading a few lines shows whether the first guess is right, in less time than finding the script takes."""
        guess = languages.first_guess(self._installed)
        usual = _Way(self._tesseract.languages or guess)
        sample = self._read(densest_part(image), box, usual)
        if sample.confidence >= _GOOD_CONFIDENCE:
            return self._in_language_of(sample, usual)
        clockwise, script = self._orientation(image)
        if self._tesseract.languages:
            return usual._replace(clockwise=clockwise)
        if script == "Latin" and not clockwise:
            return self._in_language_of(sample, usual)
        if named := languages.for_script(script, self._installed):
            return _Way(named, clockwise)
        # Too little print, or a script that is often mistaken for another.
        others = languages.of_other_scripts(self._installed)[:_MAX_SCRIPTS_TRIED]
        part = densest_part(image.rotate(-clockwise, expand=True))
        samples = {_Way(name, clockwise): self._read(part, box, _Way(name)) for name in (guess, *others)}
        way = max(samples, key=lambda way: samples[way].confidence)
        return self._in_language_of(samples[way], way)

    def _in_language_of(self, result: Recognised, way: _Way) -> _Way:
        if self._tesseract.languages:
            return way
        text = " ".join(line.text for line in result.lines)
        return way._replace(languages=languages.for_text(text, self._installed, way.languages))

    def _orientation(self, image: Image.Image) -> tuple[int, str]:
        """The degrees by which to turn the picture, and its script. Tesseract fails if it finds too few letters."""
        try:
            found = _ORIENTATION.search(self._run(image, "--psm", "0"))
        except NoOcrError:
            return 0, ""
        return (int(found[1]), found[2].decode()) if found else (0, "")

    def _read(self, image: Image.Image, box: Box, way: _Way) -> Recognised:
        hocr = self._run(image.rotate(-way.clockwise, expand=True), "-l", way.languages, "-c", "tessedit_create_hocr=1")
        return parse_hocr(hocr, box, image.width / box.width)

    def _run(self, image: Image.Image, *options: str) -> bytes:
        # Tesseract gets bare pixels, so its own decoders never meet a stranger's file.
        pixels = io.BytesIO()
        image.save(pixels, "PPM")
        return self._tesseract.run(["stdin", "stdout", "--dpi", "300", *options], pixels.getvalue(), self._out_of_time)
