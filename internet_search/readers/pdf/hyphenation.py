"""Joining a wrapped line to the next, and mending the word that was broken between them."""

import re
from collections.abc import Iterable

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS
from internet_search.readers.pdf.lines import SOFT_HYPHEN, Line

UNSPACED = re.compile(f"[{IDEOGRAPHS}{UNSPACED_LETTERS}，。、；：！？（）]")
HYPHENS = ("-", "‐", SOFT_HYPHEN)

_BROKEN_WORD = re.compile(r"[\w-]*[^\W\d]")
_FIRST_WORD = re.compile(r"\w*")
# "Pre- and post-war", broken after the first hyphen, is not one word.
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "och", "og"))
_MAX_WORD_CHARS = 60
# More than any real page holds. It bounds the search that each broken word causes.
_MAX_SEARCHED_CHARS = 30_000


class Spelling:
    """How a page spells its words, which shows whether a hyphen at the end of a line belongs to the word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._text = "\n".join(line.text for line in lines)[:_MAX_SEARCHED_CHARS].lower()

    def ended(self, text: str, following: Line, gap: str = " ") -> str:
        """A line's text with what joins it to the following line: `gap`, unless a word runs on."""
        if text.endswith(SOFT_HYPHEN):
            return text[:-1]
        if text.endswith(HYPHENS) and (rest := _FIRST_WORD.findall(following.text)[0]):
            start = re.split(r"[^\w-]", text[-_MAX_WORD_CHARS:-1])[-1]
            if _BROKEN_WORD.fullmatch(start):
                if rest in _CONJUNCTIONS and not self._has(start + rest):
                    return text + " "
                return text if following.font.is_fixed_pitch or self._is_compound(start, rest) else text[:-1]
        return text if gap == " " and UNSPACED.match(text[-1]) and UNSPACED.match(following.text) else text + gap

    def _is_compound(self, start: str, rest: str) -> bool:
        if self._has(start + rest):
            return False
        changes_case = rest[0].isupper() != start[-1].isupper()
        return changes_case or rest[0].isdigit() or "-" in start or self._has(f"{start}-{rest}")

    def _has(self, word: str) -> bool:
        return word.lower() in self._text
