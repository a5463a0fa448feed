"""Putting an accent that is drawn as a glyph of its own back on its letter, as TeX's older fonts require."""

import re
import unicodedata

from internet_search.readers.pdf.glyphs import Glyph, Glyphs

_SPACING = "`´^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛"
_COMBINING = "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENT = re.compile(rf"[{re.escape(_SPACING)}]")
_DOTTED = {"ı": "i", "ȷ": "j"}
# PDFium may put a space or a line break between an accent and its letter, or sort the accent a few letters away.
_NEAR = (1, -1, 2, -2, 3, -3)
# An accent that is raised over a capital is drawn apart, and PDFium may sort it after the rest of the line.
_BEFORE = range(-4, -120, -1)


def join_accents(glyphs: Glyphs) -> None:
    changes: dict[int, list[Glyph]] = {}
    for match in _ACCENT.finditer(glyphs.text):
        accent = match.start()
        letter = _letter_under(glyphs, accent)
        if letter is None or letter in changes:
            continue
        base = glyphs.at(letter)
        combined = _DOTTED.get(base.character, base.character) + _COMBINING[_SPACING.index(match[0])]
        changes[accent] = []
        changes[letter] = [base._replace(character=each) for each in unicodedata.normalize("NFC", combined)]
        between = range(min(accent, letter) + 1, max(accent, letter))
        if all(glyphs.text[position].isspace() for position in between):
            changes.update((position, []) for position in between)
    if changes:
        glyphs.replace((position, position + 1, new) for position, new in sorted(changes.items()))


def _letter_under(glyphs: Glyphs, accent: int) -> int | None:
    left, top, right, bottom = glyphs.boxes([accent])
    offsets = (*_NEAR, *_BEFORE) if glyphs.text[accent - 1].isspace() else _NEAR
    for position in (accent + offset for offset in offsets):
        character = glyphs.text[position] if 0 <= position < len(glyphs.text) else ""
        if character.isalpha() and character not in _SPACING and abs(glyphs.xs[position] - left) < top - bottom:
            letter_left, _, letter_right, _ = glyphs.boxes([position])
            margin = (letter_right - letter_left) / 8
            is_level = abs(glyphs.ys[position] - glyphs.ys[accent]) < (top - bottom) / 2
            if is_level and letter_left + margin < (left + right) / 2 < letter_right - margin:
                return None if glyphs.size_and_angle(position)[1] else position
    return None
