"""The signs of the Symbol and Wingdings fonts, which office programs write as private-use characters."""

import re

from internet_search.readers.pdf.glyphs import Glyphs

_PRIVATE = re.compile("[\uf020-\uf0ff]")
_PRIVATE_START = 0xF000
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x61)),
    **dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xC4)),
    **dict(enumerate("⟩∫", 0xF1)),
}
_WINGDINGS = {
    0x6C: "●",
    0x6E: "■",
    0x6F: "☐",
    0x71: "☐",
    0x76: "❖",
    0x78: "☒",
    0xA7: "▪",
    0xA8: "☐",
    0xD8: "➢",
    **dict(enumerate("←→↑↓", 0xDF)),
    **dict(enumerate("✗✓☒☑", 0xFB)),
}
_FONTS = ((re.compile(r"(?:^|\+)Symbol"), _SYMBOL), (re.compile(r"Wingdings(?![ -]?\d)"), _WINGDINGS))


def decode_symbol_fonts(glyphs: Glyphs) -> None:
    edits = []
    for match in _PRIVATE.finditer(glyphs.text):
        name, code = glyphs.font(match.start()).name, ord(match[0]) - _PRIVATE_START
        if sign := next((table.get(code) for font, table in _FONTS if font.search(name)), None):
            edits.append((*match.span(), [glyphs.at(match.start())._replace(character=sign)]))
    if edits:
        glyphs.replace(edits)
