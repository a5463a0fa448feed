"""Translates the characters of symbol fonts. In the font Symbol an "m" is drawn as μ, so "5 mm" there means "5 μm"."""

# The font's characters from 0x20 to 0x7E, and from 0xA1 to 0xE5.
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA1)) | {0xF1: "⟩", 0xF2: "∫"},
    # Only the bullets, boxes, arrows and ticks, which carry meaning in lists, forms and tables.
    "wingdings": dict(zip(b"\x6c\x6e\x6f\x71\x76\x78\xa7\xa8\xd8\xe8", "●■☐☐❖☒▪☐➢→", strict=True))
    | dict(enumerate("←→↑↓", 0xDF))
    | dict(enumerate("✗✓☒☑", 0xFB))
    | dict(enumerate("☺😐☹", 0x4A)),
    "wingdings 2": dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐", strict=True)),
    "webdings": dict(zip(b"acr", "✓☐✗", strict=True)),
}
# A document may store a font's character as its own code, or moved up into the private use area.
_PRIVATE_USE = 0xF000
_TABLES = {font: table | {_PRIVATE_USE + code: char for code, char in table.items()} for font, table in _FONTS.items()}


def symbol_font(name: str) -> str:
    """The name itself if it is that of a font of symbols, and otherwise nothing."""
    return name if name.lower() in _FONTS else ""


def in_unicode(text: str, font: str) -> str:
    """Text in any other font is returned unchanged."""
    return text.translate(_TABLES.get(font.lower(), {}))


def private_use_in_unicode(text: str, font: str) -> str:
    """For a font that a run uses only for its symbols, beside the one for its letters."""
    return "".join(in_unicode(char, font) if ord(char) >= _PRIVATE_USE else char for char in text) if font else text
