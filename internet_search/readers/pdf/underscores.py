"""Restoring the underscores that TeX draws as short rules, so that `size_t` does not read `size t`."""

from bisect import bisect

from internet_search.readers.pdf.lines import Line
from internet_search.readers.pdf.rules import Rule

_MAX_LENGTH = 12.0  # points
_MAX_DISTANCE_EMS = 0.16


def with_underscores(lines: list[Line], horizontal: list[Rule]) -> list[Line]:
    """`horizontal` is sorted by height."""
    short = [rule for rule in horizontal if rule.end - rule.start < _MAX_LENGTH]
    heights = [rule.at for rule in short]
    result = []
    for line in lines:
        reach = _MAX_DISTANCE_EMS * line.size
        level = short[bisect(heights, line.baseline - reach) : bisect(heights, line.baseline + reach)]
        result.append(_mended(line, level, reach) if level else line)
    return result


def _mended(line: Line, rules: list[Rule], reach: float) -> Line:
    words = [line.words[0]]
    for text, left, right in line.words[1:]:
        before, start, end = words[-1]
        if any(abs(rule.start - end) < reach and abs(rule.end - left) < reach for rule in rules):
            words[-1] = (f"{before}_{text}", start, right)
        else:
            words.append((text, left, right))
    return line.with_words(words)
