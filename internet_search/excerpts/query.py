"""A query for passages, split into terms, words and identifiers."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.core.stop_words import FUNCTION_WORDS
from internet_search.excerpts.english import forms_of, root_of
from internet_search.excerpts.terms import weighted_terms, words_of

_MAX_IDENTIFIERS = 8
_MAX_STEMS = 32
# N-grams cannot tell `-v` from `-w`, `C++` from `C#` or `os.path` from "OS path", so these are matched whole.
_IDENTIFIER = re.compile(
    r"""(?<![\w.])(?:
        (?:--?|[$@%.\\]|__?)[a-z]\w*(?:[-.]\w+)*    # --no-cache, $HOME, __init__
        | \w+(?:(?:[._/]|::|->)\w+)+                # asyncio.TaskGroup, max_retries, 3.11
        | [a-z]+(?:\+\+|\#|\d\w*)                   # C++, E0502
    )""",
    re.VERBOSE | re.ASCII,
)
_UNSPACED_WORD = re.compile(f"(?=([{IDEOGRAPHS}]{{2}}|[{UNSPACED_LETTERS}]{{4}}))")
# How similar two spellings must be to count as forms of one word.
_MIN_SIMILARITY = 0.7
_STEM_LETTERS = 4
_STEM_CHARS = 6
_MAX_PARTS = 5
# A lone "and" more often joins two words than two questions.
_PRIORITY_OF_A_PAIR = 0.6
_SENTENCE_END = re.compile(r"[?;؟](?:\s+|$)|[？；]")
_CONJUNCTION = r"\s(?:and|und|et|y|e|och|oraz|ve|và|dan|и|और)\s|以及|、"
_LIST = re.compile(rf"{_CONJUNCTION}|(?:, |，).*(?:, |，)")
_LIST_GAP = re.compile(rf",?(?:{_CONJUNCTION})|, |，")


class PassageQuery:
    """`priority` says how early in a reply the best passage for this part of a question comes."""

    def __init__(self, text: str, priority: float = 1.0) -> None:
        self.priority = priority
        self.text = " ".join(text.split())
        folded = fold(text).strip()
        terms = weighted_terms(folded)
        self.hashes = np.array(list(terms), dtype=np.uint64)
        self.weights = np.array(list(terms.values()))
        # An operator or an emoji has no terms, and can only be matched whole.
        identifiers = _IDENTIFIER.findall(folded) if terms else folded.split()
        self.identifiers = [_whole(name) for name in list(dict.fromkeys(identifiers))[:_MAX_IDENTIFIERS]]
        words = words_of(folded)
        self._words = [word for word in words if word not in FUNCTION_WORDS] or words
        self._folded = folded

    @cached_property
    def english_key_words(self) -> re.Pattern[str] | None:
        """A stricter test than `has_a_word_in`, to which "bread" is a form of "read". None outside plain ASCII."""
        return forms_of(self._words) if self._words and self._folded.isascii() else None

    @property
    def stems(self) -> list[str]:
        """How the key words begin in a text that has been through `spelt`."""
        stems = (
            stem for word in self._words for stem in _UNSPACED_WORD.findall(word) or [f" {root_of(word)[:_STEM_CHARS]}"]
        )
        return list(dict.fromkeys(stems))[:_MAX_STEMS]

    @property
    def parts(self) -> list["PassageQuery"]:
        """The things that the query asks about, if it asks about several."""
        parts = [
            part
            for sentence in _SENTENCE_END.split(self.text)
            # Without a conjunction, one comma more often sets off a clause than an item of a list.
            for part in (_LIST_GAP.split(sentence) if _LIST.search(sentence) else [sentence])
            if not FUNCTION_WORDS.issuperset(words_of(fold(part)))
        ]
        is_clear = len(parts) > 2 or _SENTENCE_END.search(self.text[:-1])
        priority = 1.0 if is_clear else _PRIORITY_OF_A_PAIR
        return [PassageQuery(part, priority) for part in parts[:_MAX_PARTS]] if len(parts) > 1 else []

    def has_a_word_in(self, text: str) -> bool:
        """Whether a text has some form of one of the query's key words, and not just a few of its letters by chance."""
        folded = fold(text)
        words = words_of(folded)
        line, vocabulary = " ".join(words), set(words)
        return (
            any(identifier.search(folded) for identifier in self.identifiers)
            or not vocabulary.isdisjoint(self._words)
            or any(part in line for word in self._words for part in _parts(word))
            or any(_has_a_form_in(word, vocabulary) for word in self._words)
            # Outside English, suffixes can make two forms of a word unlike in all but their beginning.
            or (not self._folded.isascii() and not _beginnings(vocabulary).isdisjoint(_beginnings(self._words)))
        )


def _beginnings(words: Iterable[str]) -> set[str]:
    return {word[: _STEM_LETTERS + 1] for word in words}


def _has_a_form_in(word: str, vocabulary: set[str]) -> bool:
    alike = get_close_matches(word, vocabulary, cutoff=_MIN_SIMILARITY)
    # In the Latin alphabet, unrelated words are often a letter apart, so a stem must be shared too.
    stems = [word[start : start + _STEM_LETTERS] for start in range(len(word) - _STEM_LETTERS + 1)]
    return any(not word.isascii() or any(stem in other for stem in stems) for other in alike)


def _parts(word: str) -> list[str]:
    """The parts of a word that count as a match inside a compound or in text without spaces."""
    return _UNSPACED_WORD.findall(word) or ([word] if len(word) > 3 or not word.isascii() else [])


def _whole(name: str) -> re.Pattern[str]:
    literal = re.escape(name)
    # Looking behind only after the literal lets the regex engine skip ahead to it.
    before = rf"(?<![\w-]{literal})" if name[0].isalnum() or name[0] == "-" else ""
    return re.compile(literal + before + (r"(?!\w)" if name[-1].isalnum() else ""), re.ASCII)
