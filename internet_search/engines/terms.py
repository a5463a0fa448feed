"""Splits a text into the terms by which a query is compared with results."""

import re
import unicodedata

# Thai, Lao, Myanmar, Khmer, kana, Chinese characters and Hangul: words have no spaces around them, or no fixed ending.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# A run of an unspaced script, or a word. The vowel signs of Indic scripts are part of a word, though not of `\w`.
RUN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans("đłøı", "dloi")


def folded(text: str) -> str:
    """The text without case and accents, which people leave out of queries."""
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def terms_of(text: str) -> list[str]:
    """Words, and pairs of characters where a script does not mark its words."""
    terms: list[str] = []
    for unspaced, word in RUN.findall(folded(text)):
        terms += [word] if word else [unspaced[start : start + 2] for start in range(max(len(unspaced) - 1, 1))]
    return terms
