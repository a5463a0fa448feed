"""Building a page's lines from its characters."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import sub

from internet_search.core.folding import IDEOGRAPHS
from internet_search.core.text import printable
from internet_search.readers.pdf.accents import join_accents
from internet_search.readers.pdf.direction import sort_from_left_to_right
from internet_search.readers.pdf.fractions import AXIS_EMS, with_fractions
from internet_search.readers.pdf.glyphs import LINE_END_HYPHEN, Glyphs, turned
from internet_search.readers.pdf.lines import SOFT_HYPHEN, WIDE_GAP_EMS, Line, Word, spell
from internet_search.readers.pdf.rules import Rule
from internet_search.readers.pdf.scripts import joined_lines
from internet_search.readers.pdf.spacing import (
    LONE_LETTERS,
    LOOSE_SIGN,
    join_syllables,
    part_overlaps,
    with_signs_attached,
    without_letter_spacing,
)
from internet_search.readers.pdf.strokes import with_strokes
from internet_search.readers.pdf.tex_fonts import has_large_signs

_WORD = re.compile(rf"([^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN})")
_PRINTED_LINE = re.compile(rf"[^\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
# Ligatures, Arabic letter shapes and radicals that fonts use in place of the ordinary characters.
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\ufb1d-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_NEEDS_CLEANING = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u0640\u202a-\u202e\u2066-\u2069\u2f00-\u2fd5\u239b-\u23ad\ud800-\udfff\uf8eb-\uf8fe\ufb00-\uffff]"
)
# A tall bracket is built of pieces. The top of a left one opens it, and the foot of a right one closes it.
_BRACKET_PIECES = dict.fromkeys([*range(0x239B, 0x23AE), *range(0xF8EB, 0xF8FF)]) | str.maketrans(
    "⎛⎡⎧⎠⎦⎭\uf8eb\uf8ee\uf8f1\uf8f8\uf8fb\uf8fe", "([{)]}" * 2
)
# Arabic words are stretched with this stroke to fill a line.
_KASHIDA = re.compile(r"(?<=[^\W\u0640])\u0640+(?=[^\W\u0640])")

_SAME_BASELINE = 0.5  # points


def lines_of(glyphs: Glyphs, horizontal: list[Rule]) -> list[Line]:
    """The lines in the order in which the file draws them. `horizontal` holds the page's rules, sorted by height."""
    join_accents(glyphs)
    join_syllables(glyphs)
    sort_from_left_to_right(glyphs)
    part_overlaps(glyphs)
    return with_strokes(joined_lines(with_fractions(list(_runs(glyphs)), horizontal)), horizontal)


class _Words:
    """Some words of a page, measured in one go because a call for each line would cost more."""

    def __init__(self, glyphs: Glyphs, start: int, end: int, angle: int = 0) -> None:
        parts = _WORD.split(glyphs.text[start:end])
        bounds = list(accumulate(map(len, parts), initial=start))
        self.firsts, self.lasts = bounds[1:-1:2], [bound - 1 for bound in bounds[2::2]]
        boxes = glyphs.boxes(self.lasts)
        lefts, rights = list(map(glyphs.xs.__getitem__, self.firsts)), boxes[2::4]
        if angle:
            lefts = [turned(glyphs.xs[first], glyphs.ys[first], angle)[0] for first in self.firsts]
            corners = [turned(x, y, angle)[0] for x, y in zip(boxes[::2], boxes[1::2], strict=True)]
            rights = list(map(max, corners[::2], corners[1::2]))
        self.texts: list[str] = parts[1::2]
        self.words: list[Word] = list(zip(self.texts, lefts, rights, strict=True))
        self.gaps: list[float] = list(map(sub, lefts[1:], rights))


def _runs(glyphs: Glyphs) -> Iterator[Line]:
    """Each stretch of text that stays on one baseline."""
    page_words = _Words(glyphs, 0, len(glyphs.text))
    for match in _PRINTED_LINE.finditer(glyphs.text):
        start, end = match.start(), match.start() + len(match[0].rstrip())
        size, angle = glyphs.size_and_angle(start)
        heights = set(glyphs.ys[start:end])
        if angle or max(heights) - min(heights) < _SAME_BASELINE or _is_vertical(glyphs, start, end, size):
            words = _Words(glyphs, start, end, angle) if angle else page_words
            yield from _run(glyphs, words, range(start, end), size, angle)
            continue
        printed = [position for position in range(start, end) if not glyphs.text[position].isspace()]
        steps = (at for before, at in pairwise(printed) if abs(glyphs.ys[at] - glyphs.ys[before]) > _SAME_BASELINE)
        for first, stop in pairwise([start, *steps, end]):
            yield from _run(glyphs, _Words(glyphs, first, stop), range(first, stop), glyphs.size_and_angle(first)[0], 0)


def _is_vertical(glyphs: Glyphs, start: int, end: int, size: float) -> bool:
    """Whether this is Chinese or Japanese written downwards."""
    across = glyphs.xs[start:end]
    return max(across) - min(across) < size and bool(_IDEOGRAPH.search(glyphs.text, start, end))


def _run(glyphs: Glyphs, measured: _Words, positions: range, size: float, angle: int) -> Iterator[Line]:
    """The run at these positions, unless it has nothing printable."""
    start = positions.start
    first, stop = bisect_left(measured.firsts, start), bisect_left(measured.firsts, positions.stop)
    words, text = measured.words[first:stop], " ".join(measured.texts[first:stop])
    widest_gap = max(measured.gaps[first : stop - 1], default=0.0)
    if widest_gap > WIDE_GAP_EMS * size and measured.gaps[first] == widest_gap:
        # A note in the margin, or a label, is not in the line's own size.
        size = glyphs.size_and_angle(measured.firsts[first + 1])[0]
    if is_spaced := LONE_LETTERS.search(text):
        words = without_letter_spacing(words, measured.gaps[first : stop - 1], size)
    elif is_spaced := LOOSE_SIGN.search(text):
        words = with_signs_attached(words, measured.gaps[first : stop - 1], size)
    if is_spaced or widest_gap > WIDE_GAP_EMS * size or not (text.isascii() and text.isprintable()):
        if _NEEDS_CLEANING.search(text):
            words = [(clean, left, right) for word, left, right in words if (clean := _cleaned(word))]
        if not words:
            return
        text, widest_gap = spell(words, size)
    font = glyphs.font(start)
    fixed_pitch = font.is_fixed_pitch and not _IDEOGRAPH.search(text)
    is_bold = font.is_bold
    if fixed_pitch or is_bold:
        samples = {measured.lasts[stop - 1], *measured.firsts[first + 1 : stop : 1 + (stop - first) // 4]}
        fixed_pitch = fixed_pitch and all(glyphs.font(position).is_fixed_pitch for position in samples)
        samples = {at for at in (*samples, measured.firsts[stop - 1]) if glyphs.text[at].isalnum()}
        is_bold = is_bold and all(glyphs.font(position).is_bold for position in samples)
    baseline = turned(glyphs.xs[start], glyphs.ys[start], angle)[1] if angle else glyphs.ys[start]
    if len(text) < 4 and (text == "√" or has_large_signs(font.name)):
        # TeX hangs its large signs and brackets from their tops, and centres them on the formula.
        baseline = glyphs.middle_of_ink(start) - AXIS_EMS * size
    left, right = words[0][1], words[-1][2]
    yield Line(text, left, right, baseline, size, words, angle, font, fixed_pitch, start, widest_gap, is_bold)


def _cleaned(word: str) -> str:
    if not _NEEDS_CLEANING.search(word):
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = printable(word.replace(SOFT_HYPHEN, "") + SOFT_HYPHEN * word.endswith(SOFT_HYPHEN))
    word = _GLYPH_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), word)
    return _KASHIDA.sub("", word).translate(_BRACKET_PIECES).replace(LINE_END_HYPHEN, "-")
