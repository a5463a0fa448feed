"""Normalises text for comparison, so that texts which read the same compare equal."""

import re
import unicodedata

# Scripts that put no spaces between words. A character is a syllable in the first group, and a letter in the second.
IDEOGRAPHS = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af"
UNSPACED_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"

_IGNORED = re.compile(
    "["
    "\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff"  # Soft hyphens, joiners, direction marks and variation selectors.
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670"  # Hebrew and Arabic vowels, which most writers omit.
    "\u0307"  # The dot that is left over when Turkish İ loses its case.
    "]"
)
_KEYBOARD_FORMS = {
    **dict.fromkeys("‘’‚ʼ′", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‒–—−", "-"),
    "ı": "i",
}
_TYPESET = re.compile(f"[{''.join(_KEYBOARD_FORMS)}]")


def fold(text: str) -> str:
    """`text` without differences of case, Unicode form, quotation marks or dashes. Accents are kept."""
    if text.isascii():
        return text.lower()
    # One Arabic ligature would grow eighteenfold, so its customary abbreviation stands in for it.
    caseless = unicodedata.normalize("NFKC", text.replace("\ufdfa", "\ufdf5")).casefold()
    return _TYPESET.sub(lambda match: _KEYBOARD_FORMS[match[0]], _IGNORED.sub("", caseless))
