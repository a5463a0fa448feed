"""Right-to-left text. A PDF holds glyphs at positions, so the order in which they are read must be worked out.

PDFium's own order varies with the program that made the file, and it swaps the letters of a ligature. So the glyphs
are first sorted from left to right, and each finished line or cell is then turned into reading order.
"""

import math
import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from internet_search.readers.pdf.glyphs import Glyph, Glyphs

_LETTERS = "\u0590-\u05ff\u0608-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LEFT_TO_RIGHT = re.compile(rf"[^\W\d_{_LETTERS}]")
_PRINTED_LINE = re.compile(r"\S[^\r\n]*")
_NUMBER = r"[$€£^]?\d+(?:[.,:/\u066b\u066c-]\d+)*%?"
_LATIN_RUN = rf"\d*{_LEFT_TO_RIGHT.pattern}(?:[^{_LETTERS}\t()]*[^\W{_LETTERS}])?"
_FORWARD_RUN = re.compile(f"({_LATIN_RUN}|{_NUMBER})")
_BACKWARD_RUN = re.compile(rf"[{_LETTERS}](?:[\W\d{_LETTERS}]*[{_LETTERS}])?")
# Files and PDFium each may or may not mirror a bracket, so its place beside a word decides which way it faces.
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?![^\s.,:;!?،؛؟])")
_MIRRORED = str.maketrans("()[]", ")(][")
_MARK_OVERHANG_EMS = 0.2
_WORD_GAP_EMS = 0.12
_LEVEL_EMS = 0.7
_NEAR_EMS = 1.6
_RECENT_LINES = 8


def reads_leftwards(text: str) -> bool:
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def in_reading_order(text: str) -> str:
    """Reorder text that is given as it is printed, from left to right."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return text
    text = _reversed(text) if reads_leftwards(text) else _BACKWARD_RUN.sub(lambda run: _reversed(run[0]), text)
    return _BACKWARD_BRACKET.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)


def _reversed(text: str) -> str:
    """Numbers and Latin words keep their own order."""
    parts = _FORWARD_RUN.split(text)
    parts[::2] = [part[::-1].translate(_MIRRORED) for part in parts[::2]]
    return "".join(reversed(parts))


@dataclass
class _Stretch:
    """Glyphs on one baseline, by their positions."""

    positions: list[int]
    baseline: float
    size: float
    left: float
    right: float
    needs_sorting: bool

    def take(self, other: "_Stretch", *, is_next: bool) -> bool:
        """Add the other stretch if it is part of the same line. `is_next` says that PDFium gave nothing in between."""
        is_level = abs(other.baseline - self.baseline) < _LEVEL_EMS * self.size
        is_near = max(other.left - self.right, self.left - other.right) < _NEAR_EMS * self.size
        if not (is_level and (is_next or is_near) and (self.needs_sorting or other.needs_sorting)):
            return False
        self.positions += other.positions
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.needs_sorting = True
        return True


def sort_from_left_to_right(glyphs: Glyphs) -> None:
    """Sort each upright line that has right-to-left letters. PDFium may give such a line in scattered parts."""
    if not RIGHT_TO_LEFT.search(glyphs.text):
        return
    lines: list[_Stretch] = []
    for stretch in _stretches(glyphs):
        recent = enumerate(reversed(lines[-_RECENT_LINES:]))
        if not any(line.take(stretch, is_next=not age) for age, line in recent):
            lines.append(stretch)
    result: list[Glyph] = []
    for line in lines:
        result += _sorted(glyphs, line.positions) if line.needs_sorting else map(glyphs.at, line.positions)
        result.append(result[-1]._replace(character="\n"))
    glyphs.replace([(0, len(glyphs.text), result)])


def _stretches(glyphs: Glyphs) -> Iterator[_Stretch]:
    for line in _PRINTED_LINE.finditer(glyphs.text):
        size, angle = glyphs.size_and_angle(line.start())
        printed = [at for at in range(*line.span()) if not glyphs.text[at].isspace()]
        steps = (at for before, at in pairwise(printed) if abs(glyphs.ys[at] - glyphs.ys[before]) > _LEVEL_EMS * size)
        for start, end in pairwise([line.start(), *(() if angle else steps), line.end()]):
            xs = [glyphs.xs[at] for at in range(start, end) if not glyphs.text[at].isspace()]
            # PDFium also reverses Latin words that stand beside right-to-left text.
            needs_sorting = bool(RIGHT_TO_LEFT.search(glyphs.text, start, end)) or xs[0] > xs[-1]
            baseline = math.nan if angle else glyphs.ys[start]
            yield _Stretch(list(range(start, end)), baseline, size, min(xs), max(xs), needs_sorting and not angle)


def _sorted(glyphs: Glyphs, positions: list[int]) -> list[Glyph]:
    clusters: dict[float, list[int]] = defaultdict(list)
    for position in positions:
        if not glyphs.text[position].isspace():
            clusters[glyphs.xs[position]].append(position)
    size = glyphs.size_and_angle(clusters[min(clusters)][0])[0]
    # A vowel mark that is placed by itself joins the letter that it stands over.
    xs = sorted(x for x, cluster in clusters.items() if not all(_is_mark(glyphs.at(at)) for at in cluster))
    xs = xs or [min(clusters)]
    for x in sorted(clusters.keys() - set(xs)):
        clusters[xs[max(bisect(xs, x + _MARK_OVERHANG_EMS * size) - 1, 0)]] += clusters[x]
    result: list[Glyph] = []
    edge = xs[0]
    for x in xs:
        cluster = [glyphs.at(position) for position in clusters[x]]
        letters = _as_printed([glyph for glyph in cluster if not _is_mark(glyph)])
        base = (letters or cluster)[0]
        if x - edge > _WORD_GAP_EMS * size:
            result.append(base._replace(character=" "))
        result += [base._replace(character=glyph.character) for glyph in cluster if _is_mark(glyph)] + letters
        edge = max(glyphs.boxes(clusters[x])[2::4])
    return result


def _is_mark(glyph: Glyph) -> bool:
    return bool(unicodedata.combining(glyph.character))


def _as_printed(cluster: list[Glyph]) -> list[Glyph]:
    """The letters of one glyph, last letter first.

    PDFium has already reversed them, unless it spelled out one of Unicode's ligatures or the file gave their text.
    """
    letters = "".join(glyph.character for glyph in cluster)
    is_in_reading_order = len(letters) > 1 and letters in _ligatures()
    return cluster[::-1] if is_in_reading_order else cluster


@cache
def _ligatures() -> frozenset[str]:
    """The spellings of Unicode's Arabic ligatures, except those that spell another ligature backwards."""
    codes = [*range(0xFC00, 0xFDFC), *range(0xFEF5, 0xFEFD)]
    spellings = {unicodedata.normalize("NFKC", chr(code)) for code in codes}
    return frozenset(spelling for spelling in spellings if spelling[::-1] not in spellings)
