"""The pictures on a page: which of them may hold text, and a mark where each stood."""

from collections.abc import Iterator, Sequence

from internet_search.readers.pdf.drawing import MANY_CURVES, Drawing
from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.rules import Box

PICTURE_MARK = "[Picture]"

# A title and a library's stamp together have fewer characters.
_FEW_CHARS = 200
_MIN_COVERED_SHARE = 0.5
_LARGE_SHARE = 0.03
_MARGIN_SHARE = 0.15
# In points. Anything smaller is an icon, a bullet or an ornament.
_MIN_WIDTH, _MIN_HEIGHT = 30, 10
_MAX_PICTURES = 20
_MAX_LEADING_EMS = 1.8


def is_mostly_picture(lines: list[Line], drawing: Drawing, page: Box) -> bool:
    """Whether a page is full, yet has almost no text, as a stamped scan or a poster of outlined letters is."""
    covered = sum(picture.within(page).area for picture in drawing.pictures)
    is_full = covered > _MIN_COVERED_SHARE * page.area or drawing.curves > MANY_CURVES
    return is_full and sum(len(line.text) for line in lines) < _FEW_CHARS


def figures(lines: list[Line], drawing: Drawing, page: Box) -> list[Box]:
    """The pictures that are part of the content, unlike a logo in the margin or a background behind the text."""
    found = [box for picture in drawing.pictures if _is_content(box := picture.within(page), page)][:_MAX_PICTURES]
    return [box for box in found if sum(box.holds(line.left + line.size, line.baseline) for line in lines) < 2]


def _is_content(box: Box, page: Box) -> bool:
    margin = _MARGIN_SHARE * page.height
    if box.width < _MIN_WIDTH or box.height < _MIN_HEIGHT or box.bottom > page.top - margin:
        return False
    return box.top > page.bottom + margin and (box.area > _LARGE_SHARE * page.area or box.width > 2 * box.height)


def with_marks(lines: list[Line], pictures: Sequence[Box]) -> list[Line]:
    for box in pictures:
        size = min(box.height, 10.0)
        words = [(PICTURE_MARK, box.left, box.right)]
        lines = with_inserted(lines, [Line(PICTURE_MARK, box.left, box.right, box.top - size, size, words)], box)
    return lines


def with_inserted(lines: list[Line], new: list[Line], box: Box) -> list[Line]:
    """The lines with `new`, which stand in `box`, drawn after the paragraph above that box."""
    above = [
        at
        for at, line in enumerate(lines)
        if line.baseline > box.top and line.left < box.right and box.left < line.right
    ]
    at = min(above or _level_or_above(lines, box), key=lambda at: lines[at].baseline, default=-1) + 1
    while 0 < at < len(lines) and 0 <= lines[at - 1].baseline - lines[at].baseline < _MAX_LEADING_EMS * lines[at].size:
        at += 1
    start = lines[at - 1].order if at else -1
    return [
        *lines[:at],
        *(line._replace(order=start + (1 + number) / (1 + len(new))) for number, line in enumerate(new)),
        *lines[at:],
    ]


def _level_or_above(lines: list[Line], box: Box) -> Iterator[int]:
    return (at for at, line in enumerate(lines) if line.baseline > box.top)
