"""Searching for a literal text as it reads, whatever its case, spacing and Unicode form and the Markdown within it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.core.markdown import ESCAPE, LINK_TARGET, Span

# A chunk runs on to a space, so that no letter is parted from its accent.
_CHUNK = re.compile(r".{1,500}\S{0,100}", re.DOTALL)
_UNSPACED = re.compile(f"[{IDEOGRAPHS}{UNSPACED_LETTERS}]")
_MARKS_IN_A_WORD = "*`"
_MARKS_BETWEEN_WORDS = "*`_~\\[]"
_MAX_GAP = 200
_NO_ACCENT_FOLLOWS = "(?![\u0300-\u036f])"


class FoldedText:
    """A text after `fold`, which changes its length, with the way back to the original positions."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._starts = [chunk.start() for chunk in _CHUNK.finditer(original)] or [0]
        chunks = [fold(original[start:end]) for start, end in pairwise([*self._starts, len(original)])]
        self._folded_starts = list(accumulate(map(len, chunks[:-1]), initial=0))
        self.text = "".join(chunks)

    def from_original(self, position: int) -> int:
        chunk = bisect_right(self._starts, position) - 1
        return self._folded_starts[chunk] + len(fold(self._original[self._starts[chunk] : position]))

    def to_original(self, span: Span) -> Span:
        """The shortest stretch of the original that covers `span`, with the marks on its last letter."""
        start, end = self._reaching(span.start + 1) - 1, self._reaching(span.end)
        while end < len(self._original) and end - start < _MAX_GAP and unicodedata.combining(self._original[end]):
            end += 1
        return Span(start, end)

    def _reaching(self, length: int) -> int:
        """The length of the shortest beginning of the original that folds to at least `length` characters."""
        chunk = bisect_left(self._folded_starts, length) - 1
        end = self._starts[chunk + 1] if chunk + 1 < len(self._starts) else len(self._original)
        return bisect_left(range(end), length, lo=self._starts[chunk], key=self.from_original)


def occurrences(needle: str, text: FoldedText, *, in_link_targets: bool) -> Iterator[Span]:
    """The places of `needle`, as positions in the folded text."""
    words = ESCAPE.sub(r"\1", fold(needle)).split()
    if not words:
        return
    targets = iter(()) if in_link_targets else LINK_TARGET.finditer(text.text)
    target = next(targets, None)
    for match in _pattern(words).finditer(text.text):
        while target and target.end() <= match.start():
            target = next(targets, None)
        if not (target and target.start() < match.start()):
            yield Span(*match.span())


def _pattern(words: list[str]) -> re.Pattern[str]:
    characters = "".join(words)
    word_starts = set(accumulate(map(len, words)))
    parts = [re.escape(characters[0])]
    for place, (before, after) in enumerate(pairwise(characters), 1):
        # Inside a word a space matters, or "cat" would be found in "music at".
        in_word = place not in word_starts and _is_word(before + after)
        marks = re.escape((_MARKS_IN_A_WORD if in_word else _MARKS_BETWEEN_WORDS).replace(after, ""))
        gap = f"[{marks}]" if in_word else rf"[\s{marks}]" if after == ">" else rf"(?:\n>|[\s{marks}])"
        link_end = "" if in_word or after == "]" else f"{LINK_TARGET.pattern}|"
        parts.append(f"(?:{link_end}{gap}){{0,{_MAX_GAP}}}+{re.escape(after)}")
    return re.compile("".join(parts) + _NO_ACCENT_FOLLOWS)


def _is_word(pair: str) -> bool:
    letters = all(unicodedata.category(character).startswith(("L", "M")) for character in pair)
    return pair.isdigit() or (letters and not _UNSPACED.search(pair))
