"""The straight lines drawn on a page, which may be the borders of a table."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import compress, groupby, islice, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from internet_search.readers.pdf.glyphs import turned

# Lines nearer than this many points are one border.
TOLERANCE = 2.5
_MAX_THICKNESS = 4.0
# A page with more is a map or a chart.
_MAX_OBJECTS = 20_000
_MAX_SEGMENTS = 1000
_MAX_RULES = 300
_MAX_FORMS = 20
_MAX_FORM_DEPTH = 3

_Point = tuple[float, float]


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


def rules_of(page: pypdfium2.PdfPage, angle: int) -> Rules:
    """The page's rules as seen by writing that is turned by `angle` degrees. Pieces that touch are joined."""
    horizontal, vertical = [], []
    for ends in _strokes(_objects(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)):
        (x0, y0), (x1, y1) = (turned(*end, angle) for end in ends) if angle else ends
        if abs(y1 - y0) < 1 < abs(x1 - x0):
            horizontal.append(Rule(y0, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < 1 < abs(y1 - y0):
            vertical.append(Rule(x0, min(y0, y1), max(y0, y1)))
    rules = Rules(_joined(horizontal), _joined(vertical))
    return rules if max(map(len, rules)) <= _MAX_RULES else Rules([], [])


def _objects(parent: Any, count: Callable[[Any], int], get: Callable[[Any, int], Any]) -> list[Any]:
    return list(map(get, repeat(parent), range(min(count(parent), _MAX_OBJECTS))))


def _strokes(items: list[Any], depth: int = 0) -> Iterator[tuple[_Point, _Point]]:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    kinds = list(map(pdfium.FPDFPageObj_GetType, items))
    # A form is a drawing placed on the page as a whole, which is how pages are stamped, merged and put side by side.
    forms = compress(items, map(pdfium.FPDF_PAGEOBJ_FORM.__eq__, kinds))
    for form in islice(forms, _MAX_FORMS if depth < _MAX_FORM_DEPTH else 0):
        placed = _placement(form)
        inner = _objects(form, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
        yield from ((placed(*start), placed(*end)) for start, end in _strokes(inner, depth + 1))
    for item in compress(items, map(pdfium.FPDF_PAGEOBJ_PATH.__eq__, kinds)):
        pdfium.FPDFPageObj_GetBounds(item, *edges)
        width, height = right.value - left.value, top.value - bottom.value
        if height <= min(width, _MAX_THICKNESS):
            yield (left.value, top.value - height / 2), (right.value, top.value - height / 2)
        elif width <= _MAX_THICKNESS:
            yield (left.value + width / 2, bottom.value), (left.value + width / 2, top.value)
        elif pdfium.FPDFPath_GetDrawMode(item, fill, stroke) and stroke.value:
            yield from _straight_segments(item)


def _placement(item: Any) -> Callable[[float, float], _Point]:
    """A function from an object's own coordinates to those of the page or form that holds it."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return lambda x, y: (matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f)


def _straight_segments(path: Any) -> Iterator[tuple[_Point, _Point]]:
    placed, x, y = _placement(path), ctypes.c_float(), ctypes.c_float()
    previous = None
    for number in range(min(pdfium.FPDFPath_CountSegments(path), _MAX_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = placed(x.value, y.value)
        if previous and pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield previous, point
        previous = point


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
