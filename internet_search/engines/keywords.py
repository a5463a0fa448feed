"""Searches the engines that need every word to match, where a question written as a sentence would find nothing."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from internet_search.core.stop_words import STOP_WORDS
from internet_search.engines.base import Ask, Backend, EngineQuery, ResultsPage

_WORD = re.compile(r'"[^"]+"|\S+')
# A query of so few words is already made of keywords, and any of them may matter, as in "yield from".
_FEW_WORDS = 3
# How many keywords each try has at most. Every try is a request against a small quota.
_KEYWORD_COUNTS = (7, 3, 2)


class KeywordBackend(Backend):
    """An engine that needs every word to match. It is asked with fewer and fewer keywords until it finds something."""

    lacks = ("region", "safesearch")

    def obstacle(self, query: EngineQuery) -> str | None:
        return None if query.words else "needs a word to search for"

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        words = _words(query.words)
        keywords = _keywords(words)
        tries = [_most_specific(keywords, count) for count in _KEYWORD_COUNTS]
        if len(keywords) == 1 and len(words) <= _KEYWORD_COUNTS[0]:
            # So many small words are likely to be a title or an idiom, such as "attention is all you need".
            tries.insert(0, words)
        for chosen in dict.fromkeys(map(tuple, tries)):
            pages = self._pages(list(chosen), query, ask)
            if (first := next(pages)).hits:
                notice = f"{self.name} needs every word to match, so it was searched for: {' '.join(chosen)}"
                warnings = (notice,) if len(chosen) < len(keywords) else ()
                yield from (replace(page, warnings=warnings) for page in chain([first], pages))
                return
        yield ResultsPage([])

    @abstractmethod
    def _pages(self, keywords: list[str], query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        """Yields the pages of results that have all these keywords."""


def _words(text: str) -> list[str]:
    """A phrase in quotes is one word."""
    words = [word for each in _WORD.findall(text.replace("’", "'")) if (word := _without_punctuation(each))]
    return list(dict.fromkeys(words)) or text.split()


def _keywords(words: list[str]) -> list[str]:
    return words if len(words) <= _FEW_WORDS else [word for word in words if word.lower() not in STOP_WORDS] or words


def _without_punctuation(word: str) -> str:
    """Keeps the marks in `C++`, `C#`, `.NET` and `node.js`."""
    if re.fullmatch(r'"[^"]+"', word):
        return word
    bare = word.replace('"', "").lstrip("('`¿¡").rstrip("()'`?!.,;:？。").removesuffix("'s")
    return bare if re.search(r"\w", bare) else ""


def _most_specific(keywords: list[str], count: int) -> list[str]:
    chosen = sorted(keywords, key=_specificity, reverse=True)[:count]
    return [keyword for keyword in keywords if keyword in chosen]


def _specificity(word: str) -> tuple[bool, bool, bool, int]:
    """Phrases, operators and identifiers rank first, then names, then words that are not inflected, then long ones."""
    is_identifier = bool(re.search(r'["_.:+#\[/]|[a-z][A-Z]|[A-Za-z]\d', word))
    return is_identifier, word[0].isupper(), not word.endswith(("ing", "ed", "ly")), len(word)
