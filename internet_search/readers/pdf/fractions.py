"""Writing a fraction that is set in two storeys on one line, as in (a + 1)/b."""

import re
from bisect import bisect
from collections.abc import Iterator

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.rules import Rule
from internet_search.readers.pdf.scripts import joined

_SINGLE_TERM = re.compile(r"\d+(?:\.\d+)?|\w(?:[_^]\w)?|\([^()]*\)")
# A fraction's bar is this far above the baseline of the formula around it.
AXIS_EMS = 0.25
_MAX_STOREY_EMS = 1.6
_MAX_STOREY_RUNS = 30
# A sum and its two limits may stand before a fraction.
_RUNS_BESIDE = 3
_TOLERANCE = 1.5  # points


def with_fractions(runs: list[Line], horizontal: list[Rule]) -> list[Line]:
    """The runs, with those of each fraction made into one. `horizontal` is sorted by height."""
    if not horizontal:
        return runs
    heights = [rule.at for rule in horizontal]
    result: list[Line] = []
    at = 0
    while at < len(runs):
        run = runs[at]
        below = horizontal[bisect(heights, run.baseline - _MAX_STOREY_EMS * run.size) : bisect(heights, run.baseline)]
        found = (_fraction(runs, at, bar) for bar in below if _spans(bar, run))
        fraction, at = next(filter(None, found), (run, at + 1))
        result.append(fraction)
    return result


def _spans(bar: Rule, run: Line) -> bool:
    return bar.start - _TOLERANCE < run.left and run.right < bar.end + _TOLERANCE and not run.angle


def _storey(runs: list[Line], start: int, bar: Rule, side: int) -> Iterator[Line]:
    for run in runs[start : start + _MAX_STOREY_RUNS]:
        if not (_spans(bar, run) and 0 < side * (run.baseline - bar.at) < _MAX_STOREY_EMS * runs[start].size):
            return
        yield run


def _fraction(runs: list[Line], start: int, bar: Rule) -> tuple[Line, int] | None:
    """The fraction whose numerator begins at `start`, and the place of the run after it."""
    above = list(_storey(runs, start, bar, 1))
    below = list(_storey(runs, start + len(above), bar, -1))
    if not above or not below:
        return None
    end = start + len(above) + len(below)
    storeys = joined(above), joined(below)
    # Underlined text and a table's rules differ from a bar in that no text beside them is level with them.
    beside = [run for run in runs[max(start - _RUNS_BESIDE, 0) : start] + runs[end : end + 1] if _is_level(run, bar)]
    is_centred = all(abs(line.left + line.right - bar.start - bar.end) < 3 * _TOLERANCE for line in storeys)
    if not (beside and is_centred and min(line.left for line in storeys) < bar.start + _TOLERANCE):
        return None
    text = "/".join(line.text if _SINGLE_TERM.fullmatch(line.text) else f"({line.text})" for line in storeys)
    # The word is narrower than the bar, so that a space keeps the 1 of 1 1/2 apart.
    inset = min(AXIS_EMS * beside[0].size, (bar.end - bar.start) / 3)
    fraction = beside[0]._replace(order=above[0].order, fixed_pitch=False)
    return fraction.with_words([(text, bar.start + inset, bar.end - inset)]), end


def _is_level(run: Line, bar: Rule) -> bool:
    distance = max(bar.start - run.right, run.left - bar.end)
    return abs(bar.at - run.baseline - AXIS_EMS * run.size) < 0.15 * run.size and -_TOLERANCE < distance < run.size
