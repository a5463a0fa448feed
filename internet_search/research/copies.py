"""Recognises a passage that says what an earlier one said, as mirrors and syndicated articles do."""

import re
from typing import NamedTuple

from internet_search.core.folding import fold

_WORD = re.compile(r"\w+")
_SHINGLE_CHARS = 12
_MIN_SHARED = 0.85


class _Wording(NamedTuple):
    page: int
    shingles: set[str]
    numbers: set[str]


class Copies:
    """Within a page only an exact repeat is a copy, since similar paragraphs there describe different things."""

    def __init__(self) -> None:
        self._seen: list[_Wording] = []

    def add(self, text: str, page: int) -> None:
        self._seen.append(_wording(text, page))

    def is_copy(self, text: str, page: int) -> bool:
        """A passage with a number of its own is no copy: it may be another version's figure."""
        new = _wording(text, page)
        return any(
            new.shingles == seen.shingles
            or (
                seen.page != page
                and new.numbers <= seen.numbers
                and len(new.shingles & seen.shingles) >= _MIN_SHARED * len(new.shingles)
            )
            for seen in self._seen
        )


def _wording(text: str, page: int) -> _Wording:
    words = _WORD.findall(fold(text))
    line = " ".join(words) or text
    shingles = {line[start : start + _SHINGLE_CHARS] for start in range(max(1, len(line) - _SHINGLE_CHARS + 1))}
    return _Wording(page, shingles, {word for word in words if any(map(str.isdigit, word))})
