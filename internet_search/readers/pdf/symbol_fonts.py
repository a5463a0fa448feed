"""Signs that a file names wrongly: those of symbol fonts and equation editors, and glyphs that it does not name."""

import re
import unicodedata

from internet_search.readers.pdf.glyphs import Glyph, Glyphs
from internet_search.readers.pdf.tex_fonts import is_math_font
from internet_search.readers.symbols import in_unicode

# Office programs write Symbol and Wingdings as private-use characters.
_PRIVATE = re.compile("[\uf020-\uf0ff]")
# LibreOffice names a Greek letter of Symbol by the Latin one whose place it has. These may be μ, Δ, Ω or any lone one.
_MAYBE_GREEK = re.compile(r"[A-Za-z](?:(?<![A-Za-z].)(?:(?![a-z])|(?<=m)(?=[a-z]{1,3}\b))|(?<=[kMm]W))")
_HAS_NO_LATIN = re.compile(r"(?:\w+\+)?(?:OpenSymbol|Symbol(?:MT)?)")
_FONT = re.compile(r"(?:^|(?<=\+))Symbol|Wingdings(?![ -]?\d)")
# The maths font of many journals calls its signs by the letters whose places they have.
_JOURNAL_SIGNS = {"þ": "+", "¼": "=", "ð": "(", "Þ": ")", "½": "["}
_JOURNAL_SIGN = re.compile(f"[{''.join(_JOURNAL_SIGNS)}]")
_JOURNAL_FONT = re.compile(r"AdvP4C4E74|TeX_?CM_?Maths_?Symbols")
_MATH_LETTER = re.compile("\ud835[\udc00-\udfff]|[\U0001d400-\U0001d7ff]")
# Bold, script and double-struck letters mean something else than plain ones.
_ITALIC = re.compile("[\U0001d434-\U0001d467\U0001d6e2-\U0001d71b]")
_UNKNOWN_IN_WORD = re.compile("(?<=[^\\W\\d])[\x00-\x1f\ue000-\uefff]|[\x00-\x1f\ue000-\uefff](?=[^\\W\\d])")


def decode_symbol_fonts(glyphs: Glyphs) -> None:
    signs = {
        match.start(): in_unicode(match[0], "symbol")
        for match in _MAYBE_GREEK.finditer(glyphs.text)
        if _HAS_NO_LATIN.fullmatch(glyphs.font(match.start()).name)
    }
    if not signs and glyphs.text.isascii():
        return
    for match in _PRIVATE.finditer(glyphs.text):
        if font := _FONT.search(glyphs.font(match.start()).name):
            signs[match.start()] = in_unicode(match[0], font[0])
    for match in _JOURNAL_SIGN.finditer(glyphs.text):
        if _JOURNAL_FONT.search(glyphs.font(match.start()).name):
            signs[match.start()] = _JOURNAL_SIGNS[match[0]]
    if signs:
        glyphs.replace((at, at + 1, [glyphs.at(at)._replace(character=signs[at])]) for at in sorted(signs))
    if edits := [(*match.span(), _math_letter(glyphs, match)) for match in _MATH_LETTER.finditer(glyphs.text)]:
        glyphs.replace(edits)


def _math_letter(glyphs: Glyphs, match: re.Match[str]) -> list[Glyph]:
    """Word's equation editor names each letter twice for one glyph."""
    start, before = match.start(), match.start() - len(match[0])
    if glyphs.text[max(before, 0) : start] == match[0] and glyphs.xs[before] == glyphs.xs[start]:
        return []
    letter = match[0].encode("utf-16", "surrogatepass").decode("utf-16")
    return [
        glyphs.at(start)._replace(character=unicodedata.normalize("NFKC", letter) if _ITALIC.match(letter) else letter)
    ]


def mark_unknown_letters(glyphs: Glyphs) -> bool:
    """Put U+FFFD for each nameless glyph in a word, often a ligature, without which it would read as another word."""
    unmapped = set(glyphs.unmapped())
    places = [match.start() for match in _UNKNOWN_IN_WORD.finditer(glyphs.text) if match.start() in unmapped]
    if places := [at for at in places if not is_math_font(glyphs.font(at).name)]:
        glyphs.replace((at, at + 1, [glyphs.at(at)._replace(character="\ufffd")]) for at in places)
    return bool(places)
