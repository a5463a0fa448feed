"""A text prepared for comparison, with a mapping between its positions and those of the original."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

from internet_search.core.folding import fold
from internet_search.core.markdown import Span

# A chunk extends to the next space, so that no letter is separated from its accent.
_CHUNK = re.compile(r".{1,500}\S{0,100}", re.DOTALL)
_MAX_ACCENTED_CHARS = 200


class FoldedText:
    """A text after `fold`, which changes its length, and conversions between the two sets of positions."""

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
        """The shortest stretch of the original that covers `span`, with the accents on its last letter."""
        start, end = self._prefix_length(span.start + 1) - 1, self._prefix_length(span.end)
        while (
            end < len(self._original)
            and end - start < _MAX_ACCENTED_CHARS
            and unicodedata.combining(self._original[end])
        ):
            end += 1
        return Span(start, end)

    def _prefix_length(self, length: int) -> int:
        """The length of the shortest beginning of the original that folds to at least `length` characters."""
        chunk = bisect_left(self._folded_starts, length) - 1
        end = self._starts[chunk + 1] if chunk + 1 < len(self._starts) else len(self._original)
        return bisect_left(range(end), length, lo=self._starts[chunk], key=self.from_original)
