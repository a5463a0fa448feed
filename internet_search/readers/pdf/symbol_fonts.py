"""The signs of the Symbol and Wingdings fonts, which office programs write as private-use characters."""

import re

from internet_search.readers.pdf.glyphs import Glyphs
from internet_search.readers.symbols import in_unicode

_PRIVATE = re.compile("[\uf020-\uf0ff]")
_FONT = re.compile(r"(?:^|(?<=\+))Symbol|Wingdings(?![ -]?\d)")


def decode_symbol_fonts(glyphs: Glyphs) -> None:
    edits = []
    for match in _PRIVATE.finditer(glyphs.text):
        if font := _FONT.search(glyphs.font(match.start()).name):
            edits.append((*match.span(), [glyphs.at(match.start())._replace(character=in_unicode(match[0], font[0]))]))
    if edits:
        glyphs.replace(edits)
