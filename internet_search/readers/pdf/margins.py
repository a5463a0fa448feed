"""Running headers and footers: text at a page's edge that the pages around it repeat or count on."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from internet_search.readers.pdf.lines import Line, by_baseline

# Facing pages often differ, so a page is compared with two on each side.
NEIGHBOURS = 2

_MAX_BASELINES = 3
_EDGE_SHARE = 0.2
_MIN_GAP_EMS = 1.7
_MAX_SIZE_RATIO = 1.25
_SAME_HEIGHT = 2.0
_DIGITS = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(r"[-–— ]*(\d{1,5}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))[-–— ]*")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}


class EdgeText(NamedTuple):
    """The lines on one baseline near the top or the bottom of a page."""

    lines: list[Line]
    is_header: bool
    # Whether a gap divides this baseline from the next one towards the middle of the page.
    is_set_off: bool
    wording: str
    numbers: list[int]
    page_numbers: set[int]


def edge_texts(lines: list[Line], bottom: float, top: float) -> list[EdgeText]:
    """The text that could be a header or a footer, from each edge inwards."""
    levels = by_baseline(lines)
    if len(levels) < 2:
        return []
    leading = median_low(above[0].baseline - below[0].baseline for above, below in pairwise(levels))
    size = max(10.0, median_low(line.size for line in lines))
    found = []
    for is_header, edge, inwards in ((True, top, levels), (False, bottom, levels[::-1])):
        for level, inner in pairwise(inwards[: _MAX_BASELINES + 1]):
            is_large = max(line.size for line in level) > _MAX_SIZE_RATIO * size
            if is_large or abs(level[0].baseline - edge) > _EDGE_SHARE * (top - bottom):
                break
            gap = abs(level[0].baseline - inner[0].baseline)
            is_set_off = gap > max(_MIN_GAP_EMS * level[0].size, min(1.3 * leading, 3 * size))
            parts = [part.text for line in level for part in line.split(0.9)]
            page_numbers = set(_page_numbers(parts))
            if len(parts) > 1 and _is_row(inner) and gap < 2.5 * size and (len(parts) > 2 or not page_numbers):
                break
            text = " ".join(parts)
            numbers = list(map(int, _DIGITS.findall(text)))
            found.append(EdgeText(level, is_header, is_set_off, _DIGITS.sub("0", text), numbers, page_numbers))
    return found


def _is_row(level: list[Line]) -> bool:
    return len(level) > 1 or len(level[0].split(0.9)) > 1


def _page_numbers(parts: list[str]) -> Iterator[int]:
    for part in parts:
        if match := _PAGE_NUMBER.fullmatch(part):
            digits = [_ROMAN_DIGITS.get(digit, 0) for digit in match[1]]
            yield sum(-a if a < b else a for a, b in pairwise([*digits, 0])) or int(match[1])


def running_lines(index: int, pages: Mapping[int, list[EdgeText]]) -> tuple[list[Line], list[Line]]:
    """The header and footer of a page. `pages` holds the edge texts of it and its neighbours, by their index."""
    others = {near - index: texts for near, texts in pages.items() if near != index and texts}
    found: dict[bool, list[Line]] = {True: [], False: []}
    for is_header, lines in found.items():
        pending: list[Line] = []
        for text in (text for text in pages[index] if text.is_header == is_header):
            repeats = [
                other
                for distance, texts in others.items()
                for other in texts
                if _repeats(text, other, distance, page_number=index + 1)
            ]
            # Two pages may open with the same heading by chance, most of all below a header that is set off.
            needed = max(2, len(others) - 1) if lines else 2 if {-2, 2} <= others.keys() else 1
            if len(repeats) < needed:
                break
            pending += text.lines
            if text.is_set_off or sum(other.is_set_off for other in repeats) > 1:
                lines[:] = pending
    return found[True], found[False]


def _repeats(text: EdgeText, other: EdgeText, distance: int, page_number: int) -> bool:
    counts_on = any(number + distance in other.page_numbers for number in text.page_numbers)
    if abs(text.lines[0].baseline - other.lines[0].baseline) > _SAME_HEIGHT:
        # The page that opens a chapter often has its number alone, and in another place.
        return counts_on and " " not in text.wording
    if counts_on or text.wording != other.wording:
        return counts_on
    # Only the page's number may change. "Invoice 1042" and a heading such as "Step 2" count on too, but are content.
    is_heading = text.is_header and text.lines[0].font.is_bold
    return all(
        there == here or (there - here == distance and here <= page_number and not is_heading)
        for here, there in zip(text.numbers, other.numbers, strict=True)
    )
