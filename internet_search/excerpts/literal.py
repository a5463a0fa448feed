"""Finds a literal text, ignoring case, spacing, Unicode form and any Markdown within it.

A regular expression would compare the needle afresh at every position, which takes minutes for a long needle in a
repetitive text. So all positions are tested together instead. A set of positions is one integer with a bit for each
character, and each character of the needle costs a few integer operations (a bit-parallel search).
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS, fold
from internet_search.core.markdown import ESCAPE, LINK_TARGET, Span

_UNSPACED = re.compile(f"[{IDEOGRAPHS}{UNSPACED_LETTERS}]")
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_SKIPPED_IN_A_WORD = "*`"
_SKIPPED_BETWEEN_WORDS = "*`_~\\[]" + _SPACES
_MAX_GAP = 200
_ACCENTS = range(0x0300, 0x0370)
_CACHED_SETS = 16


class _Gap(NamedTuple):
    """What the text may hold between two characters of the needle."""

    characters: str
    quote_marks: bool = False
    link_targets: bool = False

    @property
    def pattern(self) -> str:
        allowed = [LINK_TARGET.pattern] * self.link_targets + ["\n>"] * self.quote_marks
        return f"(?:{'|'.join([*allowed, f'[{re.escape(self.characters)}]'])})*+"


class LiteralSearch:
    """The search for one needle in a text that has been through `fold`."""

    def __init__(self, needle: str, text: str) -> None:
        words = ESCAPE.sub(r"\1", fold(needle)).split()
        self._text = text
        self._characters = "".join(words)
        self._gaps = _gaps(words)
        self._is_start = _PositionSets(text).match_starts(self._characters, self._gaps) if words else b""

    def matches(self, *, in_link_targets: bool) -> Iterator[Span]:
        """The matches in order, none overlapping another."""
        targets = iter(()) if in_link_targets else LINK_TARGET.finditer(self._text)
        target = next(targets, None)
        position = 0
        while (start := self._is_start.find(1, position)) >= 0:
            match = self._pattern.match(self._text, start)
            position = match.end() if match else start + 1
            while target and target.end() <= start:
                target = next(targets, None)
            if match and not (target and target.start() < start):
                yield Span(start, position)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Finds the end of a match whose start is known."""
        first, *rest = map(re.escape, self._characters)
        return re.compile(first + "".join(gap.pattern + after for gap, after in zip(self._gaps, rest, strict=True)))


class _PositionSets:
    """Sets of positions in one text. Earlier positions are higher bits, so `<< 1` moves a set one character back."""

    def __init__(self, text: str) -> None:
        self._codes = np.frombuffer(text.encode("utf-32", "surrogatepass"), dtype=np.uint32)[1:]
        in_target = np.zeros(len(text), dtype=np.bool_)
        for target in LINK_TARGET.finditer(text):
            in_target[target.start() : target.end() - 1] = True
        # Each link target but for its closing bracket: the positions that are followed by more of the target.
        self._open_targets = _as_set(in_target)
        self._targets = self._open_targets | self._open_targets >> 1

    def match_starts(self, characters: str, gaps: list[_Gap]) -> bytes:
        """A byte for each character of the text, which is 1 where a match starts. The needle is read backwards."""
        positions_of = lru_cache(_CACHED_SETS)(self._positions_of)
        skippable = lru_cache(_CACHED_SETS)(self._skippable)
        accents = _as_set((self._codes >= _ACCENTS.start) & (self._codes < _ACCENTS.stop))
        starts = positions_of(characters[-1]) & ~(accents << 1)
        for character, gap in zip(reversed(characters[:-1]), reversed(gaps), strict=True):
            if not starts:
                return b""
            starts = positions_of(character) & self._skip_back(starts << 1, skippable(gap), gap.link_targets)
        packed = starts.to_bytes((len(self._codes) + 7) // 8)
        return np.unpackbits(np.frombuffer(packed, dtype=np.uint8)).tobytes()

    def _positions_of(self, characters: str) -> int:
        found = np.zeros(len(self._codes), dtype=np.bool_)
        for character in characters:
            found |= self._codes == ord(character)
        return _as_set(found)

    def _skippable(self, gap: _Gap) -> int:
        positions = self._positions_of(gap.characters)
        if gap.quote_marks:
            positions |= self._positions_of(">") & self._positions_of("\n") >> 1
        too_long = positions
        for _ in range(_MAX_GAP):
            too_long &= too_long << 1
        return positions & ~too_long

    def _skip_back(self, positions: int, skippable: int, link_targets: bool) -> int:
        if not (link_targets and self._targets):
            return _extend_back(positions, skippable)
        # A link target is skipped whole, unless the match itself lies inside it.
        inside = self._open_targets
        outside_targets = _extend_back(positions & ~inside, skippable | self._targets) & ~inside
        return outside_targets | _extend_back(positions & inside, skippable) & inside


def _as_set(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags).tobytes())


def _extend_back(positions: int, skippable: int) -> int:
    """`positions`, and all that can be reached from them backwards over skippable characters."""
    # The addition's carry runs through each row of skippable characters.
    return ((positions & skippable) + skippable) ^ skippable | positions


def _gaps(words: list[str]) -> list[_Gap]:
    word_starts = set(accumulate(map(len, words)))
    gaps = []
    for place, (before, after) in enumerate(pairwise("".join(words)), 1):
        # Inside a word a space matters, or "cat" would be found in "music at".
        if place not in word_starts and _is_word(before + after):
            gaps.append(_Gap(_SKIPPED_IN_A_WORD))
        else:
            gaps.append(_Gap(_SKIPPED_BETWEEN_WORDS.replace(after, ""), after != ">", after != "]"))
    return gaps


def _is_word(pair: str) -> bool:
    letters = all(unicodedata.category(character).startswith(("L", "M")) for character in pair)
    return pair.isdigit() or (letters and not _UNSPACED.search(pair))
