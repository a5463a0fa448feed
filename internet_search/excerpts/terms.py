"""Splits texts into search terms, with no dictionary or stemmer. All texts given here have been through `fold`.

Most terms are character n-grams without accents. They cross the spaces between words, so a phrase scores more than its
separate words. In the Latin, Greek and Cyrillic alphabets, each word's stem and each pair of stems are terms too. Those
keep their accents: Vietnamese writes a word as separate syllables, and many syllables differ by accents alone.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS
from internet_search.core.stop_words import FUNCTION_WORDS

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
_ALPHABETS = re.compile("[\u0030-\u058f\u1e00-\u1fff]")
_STEM_LETTERS = 5
_STEM_WEIGHT = 2.0
_PAIR_WEIGHT = 1.5
# Without accents, the n-grams of Vietnamese tell little apart, so its syllables and their pairs count for more.
_VIETNAMESE_LETTER = re.compile("[ơư\u1ea0-\u1ef9]")
_VIETNAMESE_BOOST = 3.0
# A long suffix, as in Turkish, has more n-grams than its stem and says less.
_LETTERS_BEFORE_SUFFIX = 6
_SUFFIX_WEIGHT = 0.6
_SPACE, _BREAK = ord(" "), ord("\n")
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_Characters = NDArray[np.uint32]


class Terms(NamedTuple):
    """One entry for each occurrence of a term: its hash, and which of the texts it is in."""

    hashes: NDArray[np.uint64]
    text_numbers: NDArray[np.intp]


class _Ngrams(NamedTuple):
    hashes: NDArray[np.uint64]
    starts: NDArray[np.intp]


def terms_of(texts: Sequence[str]) -> Terms:
    characters = _characters(texts)
    ngrams = _all_ngrams(characters)
    kinds = [Terms(ngrams.hashes, np.cumsum(characters == _BREAK)[ngrams.starts]), *_stems_and_pairs(texts)]
    return Terms(np.concatenate([each.hashes for each in kinds]), np.concatenate([each.text_numbers for each in kinds]))


def weighted_terms(query: str) -> dict[int, float]:
    """The hash of each term of a query, and how much the term counts."""
    characters = _characters([query])
    ngrams, (stems, pairs) = _all_ngrams(characters), _stems_and_pairs([query])
    is_key = ~np.isin(stems.hashes, _function_stems())
    boost = _VIETNAMESE_BOOST if _VIETNAMESE_LETTER.search(query) else 1.0
    return {
        # Sorted, so that an n-gram which occurs twice keeps its higher weight.
        **dict(sorted(zip(ngrams.hashes.tolist(), _ngram_weights(characters)[ngrams.starts].tolist(), strict=True))),
        **dict.fromkeys(stems.hashes[is_key].tolist(), _STEM_WEIGHT * boost),
        **dict.fromkeys(pairs.hashes[is_key[:-1] | is_key[1:]].tolist(), _PAIR_WEIGHT * boost),
    }


def words_of(text: str) -> list[str]:
    """The words of `text`, normalised in the same way as terms. A stretch of an unspaced script is one word."""
    return spelt(text).split()


def spelt(text: str) -> str:
    """The same words, with one space on either side of each."""
    return _characters([text])[:-1].tobytes().decode("utf-32-le")


def _characters(texts: Sequence[str]) -> _Characters:
    """The code points of the texts, a line for each, simplified, with one space on either side of every word."""
    lines = _SCRIPTS_WITHOUT_SPACES.sub(r" \g<0> ", "".join(f" {text} ".replace("\n", " ") + "\n" for text in texts))
    # Decomposing also spells Korean syllables out in letters, so that a stem matches whatever is attached to it.
    decomposed = _ACCENT.sub("", unicodedata.normalize("NFD", lines))
    characters = _mapped(_codes(decomposed), lambda character: ord(_simplified(character)))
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


def _all_ngrams(characters: _Characters) -> _Ngrams:
    is_ideograph = _mapped(characters, lambda character: bool(_IDEOGRAPH.match(character))) > 0
    is_abjad = (characters >= _ABJAD_CODES.start) & (characters < _ABJAD_CODES.stop)
    kinds = [
        *(_ngrams(characters, is_ideograph, length) for length in _IDEOGRAPH_NGRAMS),
        _ngrams(characters, ~is_ideograph & (characters != _BREAK), _LETTER_NGRAM),
        _ngrams(characters, is_abjad, _ABJAD_NGRAM),
    ]
    return _Ngrams(np.concatenate([each.hashes for each in kinds]), np.concatenate([each.starts for each in kinds]))


def _ngrams(characters: _Characters, usable: NDArray[np.bool_], length: int) -> _Ngrams:
    """Every run of `length` usable characters."""
    count = max(len(characters) - length + 1, 0)
    starts = np.flatnonzero(np.logical_and.reduce([usable[shift : shift + count] for shift in range(length)]))
    return _Ngrams(_hashes([characters[starts + shift] for shift in range(length)]), starts)


def _ngram_weights(characters: _Characters) -> NDArray[np.float64]:
    """The weight of an n-gram that starts at each character: the mean of its letters' weights."""
    places = np.arange(len(characters))
    letters_so_far = places - np.maximum.accumulate(places * (_mapped(characters, _is_alphabetic) == 0))
    is_letter = characters != _SPACE
    weights = np.where(letters_so_far > _LETTERS_BEFORE_SUFFIX, _SUFFIX_WEIGHT, 1.0) * is_letter
    totals, counts = (np.convolve(each, np.ones(_LETTER_NGRAM))[_LETTER_NGRAM - 1 :] for each in (weights, is_letter))
    return totals / counts


def _stems_and_pairs(texts: Sequence[str]) -> tuple[Terms, Terms]:
    """A stem is the first few letters of a word."""
    codes = _codes("".join(f" {text}".replace("\n", " ") + "\n" for text in texts) + " " * _STEM_LETTERS)
    in_word = _mapped(codes, _is_alphabetic) > 0
    starts = np.flatnonzero(in_word[1:] & ~in_word[:-1]) + 1
    places = starts + np.arange(_STEM_LETTERS)[:, np.newaxis]
    stems = _hashes(list(codes[places] * np.logical_and.accumulate(in_word[places])))
    numbers = np.cumsum(codes == _BREAK)[starts]
    firsts = np.flatnonzero(numbers[:-1] == numbers[1:])
    return Terms(stems, numbers), Terms(_hashes([stems[firsts], stems[firsts + 1]]), numbers[firsts])


@cache
def _function_stems() -> NDArray[np.uint64]:
    return _stems_and_pairs(list(FUNCTION_WORDS))[0].hashes


def _is_alphabetic(character: str) -> bool:
    return character.isalnum() and bool(_ALPHABETS.match(character))


def _codes(text: str) -> _Characters:
    return np.frombuffer(text.encode("utf-32", "replace"), dtype=np.uint32)[1:]


def _hashes(columns: Sequence[_Characters | NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """One hash for each row."""
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        hashes = (hashes ^ column) * _HASH_MULTIPLIER
    return hashes >> np.uint64(64 - HASH_BITS)
