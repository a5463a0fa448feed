"""Joining a wrapped line to the next, and mending the word or address that was broken between them."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, pairwise

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS
from internet_search.readers.pdf.lines import SOFT_HYPHEN, Line

UNSPACED = re.compile(f"[{IDEOGRAPHS}{UNSPACED_LETTERS}，。、；：！？（）]")
HYPHENS = ("-", "‐", SOFT_HYPHEN)

_BROKEN_WORD = re.compile(r"[\w-]*[^\W\d]")
_FIRST_WORD = re.compile(r"(\w*)(-\w)?")
_LAST_WORD = re.compile(r"(\w+)[-‐]$")
_OPEN_URL = re.compile(r"(?:https?:|www\.)(?:\S*[/._=?&#-])?$")
_REST_OF_URL = re.compile(r"(?:[a-z\d/][^\s/._=]*|[A-Z][^\s/._=]*(?=\S*/))(?:/|[._=]\w\w)")
# "Pre- and post-war", broken after the first hyphen, is not one word.
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "och", "og"))
_ENDING = re.compile(
    r"ing(?:s|ly)?|e[dnr]s?|est|ly|ness(?:es)?|ments?|less|ful(?:ly)?|ish|ances?|[ai]bl[ey]|ships?|hood|ally|ists?|i[sz](?:ed?|ing|ations?)|it(?:y|ies)|ations?|wise"
)
_COMPOUND = re.compile(
    r"(?:non|cross|self|well|half|high|low|long|short|full|large|small|real|open|two|three|first|second|third)"
    r"-(?!(?:light|way|road|word|cut|hand|coming|fall|land|case|wards?|itud)\w*)\w{3,}"
    r"|\w{3,}-(?:based|related|specific|free|term|scale|level|driven|oriented|friendly|owned|known|making|dependent)"
    r"|in-(?:house|depth|person|place|store)|o(?:n|ff)-(?:site|screen|peak|demand)|(?:follow|built|opt|add)-(?:up|in|out|on)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty-\w+"
)
_INFLECTED = re.compile(r"\w{3,}(?:ies|ity|ing|tions?)")
_LONG_WORD = 6
_MAX_WORD_CHARS = 60
_MAX_URL_CHARS = 300
# More than any real pages hold. It bounds the search that each broken word causes.
_MAX_SEARCHED_LINES = 600
# Word processors and browsers break no words unless they are told to. Skia writes for Chromium and Google Docs.
_KEEPS_WORDS_WHOLE = re.compile(r"Microsoft|\bWord\b|(?:Libre|Open)Office|Skia", re.I)


class Spelling:
    """How some pages spell their words, which shows whether a hyphen at the end of a line belongs to the word."""

    def __init__(self, lines: Iterable[Line], producer: str) -> None:
        self._producer = producer
        self._lines = list(islice(lines, _MAX_SEARCHED_LINES))

    def ended(self, text: str, following: Line, gap: str = " ") -> str:
        """A line's text with what joins it to the following line: `gap`, unless a word runs on."""
        if text.endswith(SOFT_HYPHEN):
            return text[:-1]
        if _OPEN_URL.search(text[-_MAX_URL_CHARS:]) and (text[-1] == "-" or _REST_OF_URL.match(following.text)):
            return text
        if text.endswith(HYPHENS) and _FIRST_WORD.findall(following.text)[0][0]:
            start = re.split(r"[^\w-]", text[-_MAX_WORD_CHARS:-1])[-1]
            if _BROKEN_WORD.fullmatch(start):
                return text[:-1] + self._joint(start, text[-1], following)
        return text if gap == " " and UNSPACED.match(text[-1]) and UNSPACED.match(following.text) else text + gap

    def _joint(self, start: str, hyphen: str, following: Line) -> str:
        """What stands between the two parts of a word: nothing, its hyphen, or the hyphen and a space."""
        rest, next_hyphen = _FIRST_WORD.findall(following.text)[0]
        is_compound = self._has(f"{start}-{rest}")
        if self._has(start + rest) and not (is_compound and following.font.is_fixed_pitch):
            return ""
        if rest in _CONJUNCTIONS and not next_hyphen:
            return hyphen + " "
        changes_case = rest[0].isupper() != start[-1].isupper()
        looks_compound = changes_case or rest[0].isdigit() or "-" in start or next_hyphen
        if is_compound or looks_compound or following.font.is_fixed_pitch or self._keeps_words:
            return hyphen
        return hyphen if self._are_two_words(start.lower(), rest.lower()) else ""

    def _are_two_words(self, start: str, rest: str) -> bool:
        """Whether two parts that the pages have neither joined nor hyphenated are a compound. This knows English."""
        if _ENDING.fullmatch(rest):
            return False
        if _COMPOUND.fullmatch(f"{start}-{rest}"):
            return True
        # Long words, and words that are already inflected, are seldom written as one with another.
        is_word = _INFLECTED.fullmatch(start) or (len(start) >= _LONG_WORD and start in self._words)
        return bool(is_word) and len(rest) > 3 and (rest in self._words or len(rest) > _LONG_WORD) and self._is_english

    @cached_property
    def _words(self) -> set[str]:
        """Those that stand whole within a line."""
        return set(re.findall(r"(?<= )\w+(?=[ ,.])", self._text))

    @property
    def _is_english(self) -> bool:
        return {"the", "of"} <= self._words

    def _has(self, word: str) -> bool:
        return word.lower() in self._text

    @cached_property
    def _text(self) -> str:
        return "\n".join(line.text[: 2 * _MAX_URL_CHARS] for line in self._lines).lower()

    @cached_property
    def _keeps_words(self) -> bool:
        """Whether the pages were set without hyphenation, so that every hyphen is the author's."""
        joined = [
            start[1] + _FIRST_WORD.findall(following.text)[0][0]
            for line, following in pairwise(self._lines)
            if line.text.endswith(HYPHENS) and (start := _LAST_WORD.search(line.text[-_MAX_WORD_CHARS:]))
        ]
        return bool(_KEEPS_WORDS_WHOLE.search(self._producer)) and not any(map(self._has, joined))
