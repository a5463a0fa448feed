"""A quick test of which of a question's words a short text has. A crawl applies it to tens of thousands of links."""

import re

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.core.stop_words import COMMON_WORDS

_WORD = re.compile(rf"[^\W_{IDEOGRAPHS}{UNSPACED_LETTERS}]{{2,}}")
_UNSPACED_WORD = re.compile(f"(?=([{IDEOGRAPHS}]{{2}}|[{UNSPACED_LETTERS}]{{4}}))")
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ing|ies|e[ds]|[esy])$")
_STEM_CHARS = 6
_SHORT_STEM_CHARS = 3
_MAX_STEMS = 40


class Keywords:
    def __init__(self, question: str) -> None:
        folded = fold(question)
        words = _WORD.findall(folded)
        words = [word for word in words if word not in COMMON_WORDS] or words
        stems = list(dict.fromkeys(_ENGLISH_ENDING.sub("", word)[:_STEM_CHARS] for word in words))[:_MAX_STEMS]
        patterns = [_at_a_words_start(stem) for stem in sorted(stems, key=len, reverse=True)]
        patterns += list(dict.fromkeys(_UNSPACED_WORD.findall(folded)))[:_MAX_STEMS]
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def found_in(self, text: str) -> frozenset[str]:
        """The stems of the question's words that occur in the text."""
        return frozenset(self._pattern.findall(fold(text)))

    def occurrences_in(self, text: str) -> list[tuple[int, str]]:
        """Roughly where each occurrence of a stem starts, and the stem."""
        return [(found.start(), found[0]) for found in self._pattern.finditer(fold(text))]


def _at_a_words_start(stem: str) -> str:
    """A short stem begins too many other words, so it may only have a short ending."""
    ending = "(?![a-z]{4})" if len(stem) <= _SHORT_STEM_CHARS else ""
    # Looking behind only after the stem lets the regex engine skip ahead to it.
    return f"{stem}(?<![a-z0-9]{stem}){ending}"
