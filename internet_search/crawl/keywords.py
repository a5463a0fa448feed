"""A quick test of which of a question's words a short text has. A crawl applies it to tens of thousands of links."""

import re

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.core.stop_words import COMMON_WORDS

# The vowel signs of Indic scripts are no letters to `\w`.
_WORD = re.compile(rf"(?:[^\W_{IDEOGRAPHS}{UNSPACED_LETTERS}]|[\u0900-\u0963\u0971-\u0dff]){{2,}}")
_UNSPACED_WORD = re.compile(f"(?=([{IDEOGRAPHS}]{{2}}|[{UNSPACED_LETTERS}]{{4}}))")
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ing|ies|e[ds]|[esy])$")
_STEM_CHARS = 6
_SHORT_STEM_CHARS = 3
_MAX_WORDS = 40


def key_words(question: str) -> list[str]:
    """The words that say what it is about. Of a script without spaces, they are overlapping n-grams."""
    folded = fold(question)
    words = _WORD.findall(folded)
    words = [word for word in words if word not in COMMON_WORDS] or words
    return [word for kind in (words, _UNSPACED_WORD.findall(folded)) for word in [*dict.fromkeys(kind)][:_MAX_WORDS]]


class Keywords:
    def __init__(self, question: str) -> None:
        stems = dict.fromkeys(_ENGLISH_ENDING.sub("", word)[:_STEM_CHARS] for word in key_words(question))
        patterns = (
            stem if _UNSPACED_WORD.match(stem) else _at_a_words_start(stem)
            for stem in sorted(stems, key=len, reverse=True)
        )
        self.count = len(stems)
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def found_in(self, text: str) -> frozenset[str]:
        """The stems of the question's words that occur in the text."""
        return frozenset(self._pattern.findall(fold(text)))


def _at_a_words_start(stem: str) -> str:
    """A short stem begins too many other words, so it may only have a short ending."""
    ending = "(?![a-z]{4})" if len(stem) <= _SHORT_STEM_CHARS else ""
    # Looking behind only after the stem lets the regex engine skip ahead to it.
    return f"{stem}(?<![a-z0-9]{stem}){ending}"
