"""Boxes on a page, and its straight lines, which may be the borders of a table."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

# Lines nearer than this many points are one border.
TOLERANCE = 2.5
# A page with more is a map or a chart.
_MAX_RULES = 300

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(0.0, self.right - self.left)

    @property
    def height(self) -> float:
        return max(0.0, self.top - self.bottom)

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def joined(self, other: "Box") -> "Box":
        return Box(*(outer(*edges) for outer, *edges in zip((min, max, max, min), self, other, strict=True)))

    def within(self, other: "Box") -> "Box":
        return Box(*(inner(*edges) for inner, *edges in zip((max, min, min, max), self, other, strict=True)))


class Rule(NamedTuple):
    """A horizontal line at height `at` from x = `start` to `end`, or a vertical one with x and y swapped."""

    at: float
    start: float
    end: float

    def covers(self, point: float) -> bool:
        return self.start - TOLERANCE <= point <= self.end + TOLERANCE


class Rules(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


def rules_of(strokes: Iterable[tuple[Point, Point]]) -> Rules:
    """The strokes that are level or upright. Pieces that touch are joined."""
    horizontal, vertical = [], []
    for (x0, y0), (x1, y1) in strokes:
        if abs(y1 - y0) < 1 < abs(x1 - x0):
            horizontal.append(Rule(y0, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < 1 < abs(y1 - y0):
            vertical.append(Rule(x0, min(y0, y1), max(y0, y1)))
    rules = Rules(_joined(horizontal), _joined(vertical))
    return rules if max(map(len, rules)) <= _MAX_RULES else Rules([], [])


def _joined(pieces: list[Rule]) -> list[Rule]:
    snapped: list[Rule] = []
    for piece in sorted(pieces):
        is_level = snapped and piece.at - snapped[-1].at <= TOLERANCE
        snapped.append(Rule(snapped[-1].at, piece.start, piece.end) if is_level else piece)
    rules: list[Rule] = []
    for _, level in groupby(sorted(snapped), key=lambda piece: piece.at):
        rules.append(next(level))
        for piece in level:  # noqa: B031
            if rules[-1].covers(piece.start):
                rules[-1] = Rule(piece.at, rules[-1].start, max(rules[-1].end, piece.end))
            else:
                rules.append(piece)
    return rules
