"""Notices calendars, endless parameters and other ways in which a site makes up pages without end.

URLs that differ only in their numbers or their query are one family. A page that has hardly a word that its family
has not had before is a repeat, and sets the family back. Any large family ends by having most words, so it is only
given up if most of its pages repeat the few just before them.
"""

import re
from collections import Counter, deque
from urllib.parse import urlsplit

from cachetools import LRUCache

from internet_search.core.folding import fold

_WORD = re.compile(r"[^\W\d_]+")
_WITH_A_DIGIT = re.compile(r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*+")
_MAY_BE_ENDLESS = re.compile(r"[?;].|(?<!\d)(?:1[89]|2\d)\d\d(?:\D|\d\d|$)|/page/\d")
_COMPARED_CHARS = 20_000
_REMEMBERED_FAMILIES = 100
_MIN_NEW_WORDS = 4
_MIN_NEW_SHARE = 0.05
_PENALTY_PER_REPEAT = 4.0
_MAX_REPEATS = 4
_RECENT_PAGES = 4
_MAX_NAME_REPEATS = 2
# Numbered parts have addresses such as /law/1/1/1.
_MAX_NUMBER_REPEATS = 6


class Traps:
    def __init__(self) -> None:
        self._words: LRUCache[str, tuple[set[str], deque[set[str]]]] = LRUCache(_REMEMBERED_FAMILIES)
        self._repeats: Counter[str] = Counter()
        # The pages that repeat those just before them, less the pages that do not.
        self._surplus: Counter[str] = Counter()

    def learn(self, url: str, text: str) -> None:
        family, words = family_of(url), set(_WORD.findall(fold(text[:_COMPARED_CHARS])))
        known, recent = self._words.setdefault(family, (set(), deque(maxlen=_RECENT_PAGES)))
        if recent:
            enough = max(_MIN_NEW_WORDS, _MIN_NEW_SHARE * len(words))
            self._repeats[family] += len(words - known) < enough
            self._surplus[family] += 1 if len(words.difference(*recent)) < enough else -1
        known.update(words)
        recent.append(words)

    def penalty(self, family: str) -> float:
        return _PENALTY_PER_REPEAT * self._repeats[family]

    def is_trap(self, url: str) -> bool:
        """Numbered chapters that resemble each other are only put last. Dates and parameters are given up."""
        parts = urlsplit(url)
        may_be_endless = _MAY_BE_ENDLESS.search(f"{parts.path}?{parts.query}")
        return is_loop(url) or (bool(may_be_endless) and self._surplus[family_of(url)] >= _MAX_REPEATS)


def is_loop(url: str) -> bool:
    """A relative link that is wrong leads to /a/b/a/b/a/b and so on."""
    segments = Counter(filter(None, urlsplit(url).path.split("/")))
    return any(
        count > (_MAX_NUMBER_REPEATS if each.isdigit() else _MAX_NAME_REPEATS) for each, count in segments.items()
    )


def family_of(url: str) -> str:
    parts = urlsplit(url)
    # A single-page application keeps its path in the fragment.
    return _WITH_A_DIGIT.sub("0", f"{parts.path.partition(';')[0]}#{parts.fragment}")
