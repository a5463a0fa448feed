"""Splits texts into search terms. The terms are character n-grams, which need no dictionary or stemmer.

N-grams cross the spaces between words, so a phrase scores more than its separate words. All texts given here have
been through `fold`.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS

HASH_BITS = 40

_LETTER_NGRAM = 4
# Hebrew and Arabic leave out vowels, so a stem among its prefixes and endings is often only three letters.
_ABJAD_NGRAM = 3
_ABJAD_CODES = range(0x0590, 0x0780)
_IDEOGRAPH_NGRAMS = (1, 2)
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
# Chinese, Korean and Thai put no space before or after a foreign name or a number.
_SCRIPTS_WITHOUT_SPACES = re.compile(f"[{IDEOGRAPHS}\uac00-\ud7a3{UNSPACED_LETTERS}]+")
_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655\u093c]")
# Letters that people type for one another, and that Unicode does not decompose.
_PLAIN_LETTERS = {"ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك", "ँ": "ं", "ł": "l", "ø": "o", "đ": "d"}
_SPACE, _BREAK = ord(" "), ord("\n")
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_Characters = NDArray[np.uint32]


class Terms(NamedTuple):
    """One entry for each occurrence of a term: its hash, and which of the texts it is in."""

    hashes: NDArray[np.uint64]
    text_numbers: NDArray[np.intp]


def terms_of(texts: Sequence[str]) -> Terms:
    characters = _characters(texts)
    is_ideograph = _mapped(characters, lambda character: bool(_IDEOGRAPH.match(character))) > 0
    is_break = characters == _BREAK
    is_abjad = (characters >= _ABJAD_CODES.start) & (characters < _ABJAD_CODES.stop)
    text_numbers = np.cumsum(is_break)
    ngrams = [
        *(_ngrams(characters, text_numbers, is_ideograph, length) for length in _IDEOGRAPH_NGRAMS),
        _ngrams(characters, text_numbers, ~is_ideograph & ~is_break, _LETTER_NGRAM),
        _ngrams(characters, text_numbers, is_abjad, _ABJAD_NGRAM),
    ]
    return Terms(
        np.concatenate([each.hashes for each in ngrams]), np.concatenate([each.text_numbers for each in ngrams])
    )


def words_of(text: str) -> list[str]:
    """The words of `text`, normalised in the same way as terms. A stretch of an unspaced script is one word."""
    return _characters([text]).tobytes().decode("utf-32").split()


def _characters(texts: Sequence[str]) -> _Characters:
    """The code points of the texts, a line for each, simplified, with one space on either side of every word."""
    lines = _SCRIPTS_WITHOUT_SPACES.sub(r" \g<0> ", "".join(f" {text} ".replace("\n", " ") + "\n" for text in texts))
    # Decomposing also spells Korean syllables out in letters, so that a stem matches whatever is attached to it.
    decomposed = _ACCENT.sub("", unicodedata.normalize("NFD", lines))
    codes = np.frombuffer(decomposed.encode("utf-32", "replace"), dtype=np.uint32)[1:]
    characters = _mapped(codes, lambda character: ord(_simplified(character)))
    is_space = characters == _SPACE
    return characters.compress(np.append(True, ~(is_space[1:] & is_space[:-1])))


def _simplified(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    # Marks are part of a word: they are the vowels of Hindi and Thai.
    in_word = unicodedata.category(character).startswith(("L", "M", "N"))
    return _PLAIN_LETTERS.get(character, character) if in_word or character == "\n" else " "


def _mapped(characters: _Characters, function: Callable[[str], int]) -> _Characters:
    """`function` of every character, called once for each distinct one."""
    distinct = np.flatnonzero(np.bincount(characters))
    table = np.zeros(distinct[-1] + 1, dtype=np.uint32)
    table[distinct] = [function(chr(code)) for code in distinct.tolist()]
    return table[characters]


def _ngrams(characters: _Characters, text_numbers: NDArray[np.intp], usable: NDArray[np.bool_], length: int) -> Terms:
    """Every run of `length` usable characters."""
    count = max(len(characters) - length + 1, 0)
    starts = np.flatnonzero(np.logical_and.reduce([usable[shift : shift + count] for shift in range(length)]))
    hashes = np.zeros(len(starts), dtype=np.uint64)
    for shift in range(length):
        hashes = (hashes ^ characters[starts + shift]) * _HASH_MULTIPLIER
    return Terms(hashes >> np.uint64(64 - HASH_BITS), text_numbers[starts])
