"""Splits many texts into hashed words at once, in any script. Array operations replace a loop over the words."""

import unicodedata
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from internet_search.readers.html.content.layout import Array

HASH_BITS = 18
_PLANE = 0x10000


class CharKind(IntEnum):
    """Kinds of character. Words are made of the first four."""

    LOWER = 0
    UPPER = 1
    DIGIT = 2
    # Of a script that is written without spaces, where each character is taken for a word.
    DENSE = 3
    SPACE = 4
    STOP = 5
    COMMA = 6
    COLON = 7
    QUOTE = 8
    CURRENCY = 9
    ELLIPSIS = 10
    DIVIDER = 11
    OTHER = 12


_BY_CATEGORY = {
    **dict.fromkeys(("Ll", "Lo", "Lm", "Mn", "Mc"), CharKind.LOWER),
    **dict.fromkeys(("Pi", "Pf"), CharKind.QUOTE),
    "Lu": CharKind.UPPER,
    "Nd": CharKind.DIGIT,
    "Zs": CharKind.SPACE,
    "Sc": CharKind.CURRENCY,
}
_PUNCTUATION = {
    CharKind.STOP: ".!?。！？।؟۔።",
    CharKind.COMMA: ",;，、；،",
    CharKind.COLON: ":：",
    CharKind.QUOTE: '"„「」『』',
    CharKind.ELLIPSIS: "…",
    CharKind.DIVIDER: "|/·•>›→©®@#｜",
}
_DENSE_RANGES = ((0x3041, 0x3100), (0x3400, 0xA000), (0xAC00, 0xD7A4))


class Words(NamedTuple):
    # For each word, a hash that ignores case, and the index of its text.
    hashes: Array
    owners: Array
    # For each character its kind, and for each text the offset of its end. A space follows every text.
    glyphs: Array
    ends: Array


def split_words(texts: list[str]) -> Words:
    """Words end at anything but a letter or digit, and before the capital in camelCase."""
    kinds, keys = _character_tables()
    codes = np.frombuffer(f" {' '.join(texts)} ".encode("utf-32-le", "replace"), np.uint32).astype(np.intp)
    glyphs, values = kinds.take(codes, mode="clip"), keys.take(codes, mode="clip")
    before, here = glyphs[:-1], glyphs[1:]
    opens = (here <= _DENSE) & ((before >= _DENSE) | (here == _DENSE) | ((before == _LOWER) & (here == _UPPER)))
    starts = opens.nonzero()[0]
    # Summing over pairs of neighbours tells anagrams apart. The key of anything outside a word is zero.
    pairs = values[1:] * (values[:-1] * ~opens >> 7 | 1)
    hashes = np.add.reduceat(pairs, starts, dtype=np.uint32) >> (32 - HASH_BITS)
    ends = (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum()
    owners = np.bincount(starts.searchsorted(ends), minlength=len(starts) + 1).cumsum()[:-1]
    return Words(hashes.astype(np.intp), owners, here, ends)


_LOWER, _UPPER, _DENSE = int(CharKind.LOWER), int(CharKind.UPPER), int(CharKind.DENSE)


@cache
def _character_tables() -> tuple[Array, Array]:
    """For each character of the basic plane, its kind and a scrambled key that both its cases share."""
    characters = list(map(chr, range(_PLANE)))
    kinds = np.array([_BY_CATEGORY.get(unicodedata.category(each), CharKind.OTHER) for each in characters], np.uint8)
    for start, end in _DENSE_RANGES:
        kinds[start:end] = CharKind.DENSE
    for kind, marks in _PUNCTUATION.items():
        kinds[list(map(ord, marks))] = kind
    keys = np.array([ord(each.lower()[0]) for each in characters], np.uint32)
    keys[kinds == CharKind.DIGIT] = ord("0")
    for _ in range(2):
        keys *= 0x9E3779B1
        keys ^= keys >> 15
    keys[kinds > CharKind.DENSE] = 0
    return kinds, keys
