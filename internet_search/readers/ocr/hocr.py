"""Turning Tesseract's hOCR into the lines and rules that a PDF's page would have."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple
from xml.etree import ElementTree

from internet_search.core.text import printable
from internet_search.readers.pdf.direction import RIGHT_TO_LEFT
from internet_search.readers.pdf.hyphenation import UNSPACED
from internet_search.readers.pdf.lines import Line, Word
from internet_search.readers.pdf.rules import Box, Point, Rules, rules_of
from internet_search.readers.pdf.scripts import joined_lines

# Out of 100. Specks, drawings and the letters of another script score less.
_MIN_LINE_CONFIDENCE = 45
# Tesseract measures a line by its ink, so lines of one size differ by this much.
_SIZE_TOLERANCE = 0.25
# The ink from the top of a "d" to the foot of a "p".
_INK_EMS = 0.93
_UNSPACED_GAP_EMS = 0.8
_HALF_WIDTH = re.compile(rf"(?<={UNSPACED.pattern})[,;:?!]|[,;](?={UNSPACED.pattern})")


class Recognised(NamedTuple):
    lines: list[Line]
    rules: Rules
    # The mean over all characters, those of rejected lines too.
    confidence: float


class _Printed(NamedTuple):
    """A line in pixels, measured from the top left corner."""

    words: list[Word]
    baseline: float
    slope: float
    size: float
    confidence: float


def parse_hocr(hocr: bytes, box: Box, scale: float) -> Recognised:
    """The picture covered `box`, with `scale` pixels to the point."""
    page = ElementTree.fromstring(hocr)
    printed = [line for element in page.iterfind(".//{*}p/{*}span") if (line := _printed(element))]
    lengths = [sum(len(text) for text, _, _ in line.words) for line in printed]
    confidence = sum(line.confidence * length for line, length in zip(printed, lengths, strict=True))
    printed = [line for line in printed if line.confidence >= _MIN_LINE_CONFIDENCE]
    if not printed:
        return Recognised([], Rules([], []), 0.0)
    # A scan is seldom straight, and its longest lines show by how much.
    longest = sorted(printed, key=lambda line: line.words[0][1] - line.words[-1][2])[: 1 + len(printed) // 3]
    slope, usual = median(line.slope for line in longest), median(line.size for line in longest)

    def placed(x: float, y: float) -> Point:
        return box.left + (x + slope * y) / scale, box.top - (y - slope * x) / scale

    lines = []
    for order, line in enumerate(printed):
        size = (usual if abs(line.size / usual - 1) < _SIZE_TOLERANCE else line.size) / _INK_EMS
        words = [
            (text, placed(left, line.baseline)[0], placed(right, line.baseline)[0])
            for text, left, right in _without_false_spaces(_without_borders(line.words, size), size)
        ]
        baseline = placed((line.words[0][1] + line.words[-1][2]) / 2, line.baseline)[1]
        lines.append(Line("", 0, 0, baseline, size / scale, words, order=order).with_words(words))
    strokes = [(placed(*start), placed(*end)) for start, end in _separators(page, slope)]
    return Recognised(joined_lines(lines), rules_of(strokes), confidence / sum(lengths))


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    parts = (part.split() for part in element.get("title", "").split(";"))
    return {name: list(map(float, values)) for name, *values in parts}


def _printed(element: ElementTree.Element) -> _Printed | None:
    words: list[Word] = []
    confidence = 0.0
    for word in element:
        if text := printable("".join(word.itertext())).strip():
            properties = _properties(word)
            left, _, right, _ = properties["bbox"]
            # The layout takes words as they are printed, from left to right.
            words.append((text[::-1] if RIGHT_TO_LEFT.search(text) else text, left, right))
            confidence += properties["x_wconf"][0] * len(text)
    if not any(character.isalnum() for text, _, _ in words for character in text):
        return None
    properties = _properties(element)
    (left, top, right, bottom), (slope, offset) = properties["bbox"], properties.get("baseline", (0.0, 0.0))
    return _Printed(
        words[::-1] if words[0][1] > words[-1][1] else words,
        bottom + offset + slope * (right - left) / 2,
        slope,
        max(1.0, properties.get("x_size", [bottom - top])[0]),
        confidence / sum(len(text) for text, _, _ in words),
    )


def _without_borders(words: list[Word], size: float) -> list[Word]:
    """A table's border is read as "|", but so is the word "I" in a sentence."""
    kept = []
    for at, (text, left, right) in enumerate(words):
        if text == "|":
            following = words[at + 1 : at + 2]
            if any(word[0][0].islower() and word[1] - right < size / 2 for word in following):
                kept.append(("I", left, right))
        elif text.strip("|"):
            kept.append((text.strip("|"), left, right))
    return kept


def _without_false_spaces(words: list[Word], size: float) -> list[Word]:
    """Tesseract divides Chinese and Japanese into words, and narrows their punctuation."""
    result = words[:1]
    for before, (text, left, right) in pairwise(words):
        is_unspaced = UNSPACED.match(text) or UNSPACED.search(result[-1][0][-2:])
        if is_unspaced and left - before[2] < (1 + (not before[0][-1].isalnum())) * _UNSPACED_GAP_EMS * size:
            earlier, left, _ = result.pop()
            text = earlier + text
        result.append((text, left, right))
    return [
        (_HALF_WIDTH.sub(lambda sign: chr(ord(sign[0]) + 0xFEE0), text), left, right) for text, left, right in result
    ]


def _separators(page: ElementTree.Element, slope: float) -> Iterator[tuple[Point, Point]]:
    for element in page.iterfind(".//{*}div[@class='ocr_separator']"):
        left, top, right, bottom = _properties(element)["bbox"]
        x, y, across, down = (left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2
        dx, dy = (across, slope * across) if across > down else (-slope * down, down)
        yield (x - dx, y - dy), (x + dx, y + dy)
