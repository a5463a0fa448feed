"""The characters of TeX's fonts, in files that do not say which characters their glyphs stand for.

PDFium then gives a glyph's position in its font, so that x ≠ y would read `x 6= y` and "first" would read `rst`.
"""

import re
import unicodedata

from internet_search.readers.pdf.glyphs import Glyph, Glyphs

_NEGATION = "\u0338"
_EXTENSION = {
    **dict(enumerate("()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐⎝⎠⎜⎟⟨⟩")),
    **dict(enumerate("⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√", 0x46)),
}
_SYMBOLS = {
    **dict(enumerate("−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽" + _NEGATION + "↦∀∃¬∅ℜℑ⊤⊥ℵ")),
    **dict(enumerate("∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠", 0x5B)),
}
_MATH_ITALIC = {0x0F: "ϵ", 0x24: "ϖ", 0x25: "ϱ", 0x3F: "⋆", 0x40: "∂", 0x60: "ℓ", 0x7B: "ı", 0x7C: "ȷ"}
_FONTS = (
    (re.compile(r"CMEX\d|MathExtension"), _EXTENSION),
    (re.compile(r"CMB?SY\d|MathSymbols"), _SYMBOLS),
    (re.compile(r"CMMIB?\d|MathItalic"), _MATH_ITALIC),
)
# TeX's bitmap fonts have no names, so the ligatures show which of its two text encodings a page uses. The older one has
# its dashes and opening quotation mark where a typewriter font has {, | and \, so only their context tells them apart.
_OLD_PUNCTUATION = re.compile(
    r'(?<=\w)\{(?=\w[^}\n]*$)|(?<=[a-z]{2})\|(?=[a-z]+[ ,.])|(?<!\S)\\(?=\w[^"\\{]{0,200}")', re.M
)
_OLD_SIGNS = {"{": "–", "|": "—", "\\": "“"}
_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_OLD_TEXT = dict(enumerate(_LIGATURES, 0x0B)) | {0x10: "ı", 0x12: "`", 0x13: "´", 0x19: "ß", 0x7F: "¨"}
_NEW_TEXT = dict(enumerate(_LIGATURES, 0x1B)) | {0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"}
_OLD_LIGATURE = re.compile("[\x0b\x0c\x0e\x0f][a-z]")
_NEW_LIGATURE = re.compile("[\x1b-\x1f][a-z]")
# A slash or a bar that TeX draws over or before another sign.
_COMPOSED = re.compile(f"{_NEGATION} ?([=∈≡⊂⊆∼≈≤≥<>∃])|/∈|∈/|↦ ?→")


def decode_tex_fonts(glyphs: Glyphs, unmapped: list[int]) -> None:
    """`unmapped` holds the positions of the glyphs that stand for no known character."""
    text_encoding = _text_encoding(glyphs.text) if unmapped else {}
    edits = []
    for position in unmapped:
        name = glyphs.font(position).name
        table = _math_encoding(name) if name else text_encoding
        if text := table.get(glyphs.code(position)):
            edits.append((position, position + 1, [glyphs.at(position)._replace(character=each) for each in text]))
    if edits:
        glyphs.replace(edits)
    if text_encoding is _OLD_TEXT:
        places = [sign.start() for sign in _OLD_PUNCTUATION.finditer(glyphs.text) if not glyphs.font(sign.start()).name]
        glyphs.replace((at, at + 1, [glyphs.at(at)._replace(character=_OLD_SIGNS[glyphs.text[at]])]) for at in places)
    if edits := [_composed(glyphs, match) for match in _COMPOSED.finditer(glyphs.text)]:
        glyphs.replace(edits)


def is_math_font(name: str) -> bool:
    return bool(_math_encoding(name))


def has_large_signs(name: str) -> bool:
    """Whether this is the font of large brackets, sums and integrals."""
    return _math_encoding(name) is _EXTENSION


def _math_encoding(name: str) -> dict[int, str]:
    return next((table for font, table in _FONTS if font.search(name)), {})


def _text_encoding(text: str) -> dict[int, str]:
    return _NEW_TEXT if _NEW_LIGATURE.search(text) else _OLD_TEXT if _OLD_LIGATURE.search(text) else {}


def _composed(glyphs: Glyphs, match: re.Match[str]) -> tuple[int, int, list[Glyph]]:
    sign = "↦" if "→" in match[0] else unicodedata.normalize("NFC", (match[1] or "∈") + _NEGATION)
    return match.start(), match.end(), [glyphs.at(match.end() - 1)._replace(character=sign, x=glyphs.xs[match.start()])]
