"""What a page draws besides text: straight lines, which may be a table's borders, shaded boxes and pictures."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from internet_search.readers.pdf.glyphs import turned, turned_box
from internet_search.readers.pdf.rules import TOLERANCE, Box, Point, Rules, rules_of

MANY_CURVES = 200
_NEAR = 20  # points
_MAX_THICKNESS = 4.0
# A page with more is a map or a chart.
_MAX_OBJECTS = 20_000
_MAX_SEGMENTS = 1000
_MAX_BOXES = 1000
_MAX_FORMS = 20
_MAX_FORM_DEPTH = 3
_RECTANGLE_SEGMENTS = 5

_Placement = Callable[[float, float], Point]


class Drawing(NamedTuple):
    rules: Rules = Rules([], [])
    # Filled rectangles with their colours.
    shades: Sequence[tuple[Box, int]] = ()
    # Bitmaps, and dense groups of shapes such as letters that are drawn as outlines.
    pictures: Sequence[Box] = ()
    # The segments of all other shapes. A letter that is drawn as an outline has about twenty.
    curves: int = 0


def drawing_of(page: pypdfium2.PdfPage, angle: int) -> Drawing:
    """Positions are as seen by writing that is turned by `angle` degrees."""
    strokes: list[tuple[Point, Point]] = []
    shades: list[tuple[Box, int]] = []
    pictures: list[Box] = []
    outlines: list[tuple[Box, int]] = []
    edges, fill, stroke = [ctypes.c_float() for _ in range(4)], ctypes.c_int(), ctypes.c_int()
    items = _objects(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
    for kind, item, place in _shapes(items, (lambda x, y: turned(x, y, angle)) if angle else lambda x, y: (x, y)):
        pdfium.FPDFPageObj_GetBounds(item, *edges)
        left, bottom, right, top = (edge.value for edge in edges)
        box = Box(*turned_box((*place(left, bottom), *place(right, top)), 0))
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            # Some programs cut a picture into strips.
            pictures.append(pictures.pop().joined(box) if pictures and _is_next_strip(box, pictures[-1]) else box)
            continue
        width, height, segments = right - left, top - bottom, pdfium.FPDFPath_CountSegments(item)
        if height <= min(width, _MAX_THICKNESS):
            strokes.append((place(left, top - height / 2), place(right, top - height / 2)))
        elif width <= _MAX_THICKNESS:
            strokes.append((place(left + width / 2, bottom), place(left + width / 2, top)))
        elif pdfium.FPDFPath_GetDrawMode(item, fill, stroke):
            if stroke.value:
                strokes += _straight_segments(item, min(segments, _MAX_SEGMENTS), _placement(item, place))
            if fill.value and segments <= _RECTANGLE_SEGMENTS:
                shades.append((box, _colour(item)))
            elif fill.value:
                is_near = outlines and _is_near(box, outlines[-1][0])
                earlier, count = outlines.pop() if is_near else (box, 0)
                outlines.append((earlier.joined(box), count + segments))
    pictures += (box for box, count in outlines if count > MANY_CURVES)
    curves = sum(count for _, count in outlines)
    return Drawing(rules_of(strokes), shades[:_MAX_BOXES], pictures[:_MAX_BOXES], curves)


def _objects(parent: Any, count: Callable[[Any], int], get: Callable[[Any, int], Any]) -> list[Any]:
    return list(map(get, repeat(parent), range(min(count(parent), _MAX_OBJECTS))))


def _shapes(items: list[Any], place: _Placement, depth: int = 0) -> Iterator[tuple[int, Any, _Placement]]:
    """Each path and picture with its kind, and the function that puts its bounds on the page."""
    kinds = list(map(pdfium.FPDFPageObj_GetType, items))
    # A form is a drawing placed on the page as a whole, which is how pages are stamped, merged and put side by side.
    forms = compress(items, map(pdfium.FPDF_PAGEOBJ_FORM.__eq__, kinds))
    for form in islice(forms, _MAX_FORMS if depth < _MAX_FORM_DEPTH else 0):
        inner = _objects(form, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
        yield from _shapes(inner, _placement(form, place), depth + 1)
    for kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):
        yield from ((kind, item, place) for item in compress(items, map(kind.__eq__, kinds)))


def _placement(item: Any, outer: _Placement) -> _Placement:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return lambda x, y: outer(matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f)


def _straight_segments(path: Any, count: int, place: _Placement) -> Iterator[tuple[Point, Point]]:
    x, y, previous = ctypes.c_float(), ctypes.c_float(), None
    for number in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = place(x.value, y.value)
        if previous and pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield previous, point
        previous = point


def _colour(item: Any) -> int:
    red, green, blue, _ = parts = [ctypes.c_uint() for _ in range(4)]
    pdfium.FPDFPageObj_GetFillColor(item, *parts)
    return red.value << 16 | green.value << 8 | blue.value


def _is_near(box: Box, other: Box) -> bool:
    across, down = (
        max(box.left - other.right, other.left - box.right),
        max(box.bottom - other.top, other.bottom - box.top),
    )
    return down < _NEAR and across < _NEAR * (1 + 4 * (down < 0))


def _is_next_strip(box: Box, earlier: Box) -> bool:
    whole = box.joined(earlier)
    return whole.area <= box.area + earlier.area + TOLERANCE * min(whole.width, whole.height)
