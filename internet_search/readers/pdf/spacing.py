"""Correcting where PDFium sees the spaces between words."""

import re
from collections.abc import Sequence
from itertools import compress, count
from operator import lt

from internet_search.readers.pdf.glyphs import Glyphs
from internet_search.readers.pdf.lines import Word

LONE_LETTERS = re.compile(r" [^\W\d_] [^\W\d_] ")
LOOSE_SIGN = re.compile(r"(?<=[^\W\d]) (?:[.,](?!\S)|-[^\W\d])")

_IN_INDIC_TEXT = re.compile("(?<=[\u0900-\u0dff]) (?=[\u0900-\u0dff])")
_PLAIN_PAIR = re.compile(r"[A-Za-z0-9.%)][A-Za-z0-9]")
_MIN_LONE_SHARE = 0.3
_NARROWEST_SPACE_EMS = 0.21
_MAX_KERN_EMS = 0.17
_MAX_LETTER_GAP_EMS = 0.33
_MIN_SPACED_WORD_GAP_EMS = 0.45


def without_letter_spacing(words: Sequence[Word], gaps: Sequence[float], size: float) -> list[Word]:
    """The words of a line whose letters may be set apart, as in a heading or in a LaTeX listing."""
    if sum(len(text) == 1 and text.isalpha() for text, _, _ in words) < _MIN_LONE_SHARE * len(words):
        return list(words)
    has_wide_spaces = any(_MIN_SPACED_WORD_GAP_EMS * size < gap < size for gap in gaps)
    limit = size * (_MAX_LETTER_GAP_EMS if has_wide_spaces else _NARROWEST_SPACE_EMS)
    return _closed_up(words, [gap < limit for gap in gaps])


def with_signs_attached(words: Sequence[Word], gaps: Sequence[float], size: float) -> list[Word]:
    """The slight gap after an italic or spaced word is no space before its comma or hyphen."""
    pairs = zip(gaps, words[1:], strict=True)
    return _closed_up(words, [gap < _MAX_KERN_EMS * size and text[0] in ".,-" for gap, (text, _, _) in pairs])


def _closed_up(words: Sequence[Word], are_closed: list[bool]) -> list[Word]:
    result = [words[0]]
    for is_closed, (text, left, right) in zip(are_closed, words[1:], strict=True):
        if is_closed:
            before, left, _ = result.pop()
            text = before + text
        result.append((text, left, right))
    return result


def join_syllables(glyphs: Glyphs) -> None:
    """PDFium misjudges the width of an Indic syllable, and puts a space after it where there is no gap."""
    spaces = [space.start() for space in _IN_INDIC_TEXT.finditer(glyphs.text)]
    if false_spaces := [at for at in spaces if abs(_gap_ems(glyphs, at - 1, at + 1)) < _NARROWEST_SPACE_EMS]:
        glyphs.replace((at, at + 1, []) for at in false_spaces)


def part_overlaps(glyphs: Glyphs) -> None:
    """Text that overflows its cell lies under the next cell's, and PDFium makes one word of the two."""
    text, xs, ys = glyphs.text, glyphs.xs, glyphs.ys
    backward = compress(count(1), map(lt, xs[1:], xs))
    places = [
        at for at in backward if ys[at] == ys[at - 1] and _PLAIN_PAIR.match(text, at - 1) and xs[at - 1] - xs[at] > 1
    ]
    if places:
        glyphs.replace((at, at, [glyphs.at(at)._replace(character=" ")]) for at in places)


def _gap_ems(glyphs: Glyphs, before: int, after: int) -> float:
    return (glyphs.xs[after] - glyphs.boxes([before])[2]) / glyphs.size_and_angle(before)[0]
