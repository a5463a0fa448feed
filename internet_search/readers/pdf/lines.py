"""A printed line and its words."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from internet_search.readers.pdf.direction import in_reading_order
from internet_search.readers.pdf.glyphs import Font

SOFT_HYPHEN = "\u00ad"
# A gap this wide is written as a tab.
WIDE_GAP_EMS = 1.5

# A word's text, as printed from left to right, and its left and right edges. A page has too many for a class.
Word = tuple[str, float, float]


class Line(NamedTuple):
    """Positions are in points along and across the writing, which is at `angle` degrees to most of the page's."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    words: Sequence[Word]
    angle: int = 0
    # The font of the first character.
    font: Font = Font()
    fixed_pitch: bool = False
    # Lines that the file draws later have a higher number.
    order: float = 0
    widest_gap: float = 0.0
    # Whether it is bold from end to end.
    is_bold: bool = False

    def with_words(self, words: Sequence[Word]) -> "Line":
        """A line like this one that holds these words."""
        text, widest_gap = spell(words, self.size)
        return self._replace(text=text, left=words[0][1], right=words[-1][2], words=words, widest_gap=widest_gap)

    def split(self, ems: float) -> list["Line"]:
        """The parts of the line between gaps wider than `ems`."""
        gap, words = ems * self.size, self.words
        if self.widest_gap <= gap:
            return [self]
        starts = [0, *(at for at in range(1, len(words)) if words[at][1] - words[at - 1][2] > gap)]
        return [self.with_words(words[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def spell(words: Sequence[Word], size: float) -> tuple[str, float]:
    """The text of these words in reading order, and the widest gap between them."""
    if len(words) == 1:
        return in_reading_order(words[0][0]), 0.0
    texts, lefts, rights = zip(*words, strict=True)
    gaps = list(map(sub, lefts[1:], rights))
    widest, wide = max(gaps), WIDE_GAP_EMS * size
    if widest <= wide:
        return in_reading_order(" ".join(texts)), widest
    spaced = (("\t" if gap > wide else " ") + text for gap, text in zip(gaps, texts[1:], strict=True))
    return in_reading_order(texts[0] + "".join(spaced)), widest


def step_down(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / max(above.size, below.size)


def by_baseline(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines grouped by their baseline from the top down, each group from left to right."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if groups and groups[-1][0].baseline - line.baseline < 0.3 * min(line.size, groups[-1][0].size):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [sorted(group, key=lambda line: line.left) if len(group) > 1 else group for group in groups]
