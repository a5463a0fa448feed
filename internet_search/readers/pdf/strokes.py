"""Rules that are part of the text: a line through deleted words, a root's bar, and the underscores that TeX draws."""

import re
from bisect import bisect
from collections.abc import Sequence

from internet_search.readers.pdf.lines import Line, Word
from internet_search.readers.pdf.rules import Rule

_MAX_UNDERSCORE_EMS = 0.7
_TOUCHING_EMS = 0.16
_ROOT_HEIGHT_EMS = (0.5, 2.0)
_STRIKE_HEIGHT_EMS = (0.18, 0.42)
# A line through words may take in the space after them, or leave out a comma.
_STRIKE_SLACK_EMS = 0.4
_FIGURES = re.compile(r"[$£€]?\d[\d$£€]*")


def with_strokes(lines: list[Line], horizontal: list[Rule]) -> list[Line]:
    """`horizontal` is sorted by height."""
    if not horizontal:
        return lines
    heights = [rule.at for rule in horizontal]

    def rules_between(line: Line, low: float, high: float) -> list[Rule]:
        start, stop = (bisect(heights, line.baseline + ems * line.size) for ems in (low, high))
        return horizontal[start:stop]

    result = []
    for line in lines:
        words = line.words
        for rule in () if line.angle else rules_between(line, -_TOUCHING_EMS, _TOUCHING_EMS):
            words = _with_underscore(words, rule, line.size)
        for rule in () if line.angle else rules_between(line, *_STRIKE_HEIGHT_EMS):
            words = _struck_out(words, rule, line.size)
        for rule in rules_between(line, *_ROOT_HEIGHT_EMS) if "√" in line.text else ():
            words = _with_root_bracketed(words, rule, line.size)
        result.append(line if words is line.words else line.with_words(words))
    return result


def _with_underscore(words: Sequence[Word], rule: Rule, size: float) -> Sequence[Word]:
    if rule.end - rule.start > _MAX_UNDERSCORE_EMS * size:
        return words
    reach, at = _TOUCHING_EMS * size, bisect(words, rule.start, key=lambda word: word[1])
    start = at - (at > 0 and abs(rule.start - words[at - 1][2]) < reach)
    stop = at + (at < len(words) and abs(rule.end - words[at][1]) < reach)
    if start == stop:
        return words
    parts = [*words[start:at], ("_", rule.start, rule.end), *words[at:stop]]
    return [*words[:start], ("".join(text for text, _, _ in parts), parts[0][1], parts[-1][2]), *words[stop:]]


def _with_root_bracketed(words: Sequence[Word], bar: Rule, size: float) -> Sequence[Word]:
    first, last = (bisect(words, x, key=lambda word: word[1]) - 1 for x in (bar.start - 1, bar.end - 1))
    if not 0 <= first < last or "√" not in words[first][0] or words[first][2] < bar.start - size:
        return words
    marked = list(words)
    text, left, right = words[last]
    inside = text.rstrip(".,;") if right > bar.end + 1 else text
    marked[first] = (words[first][0].replace("√", "√(", 1), *words[first][1:])
    marked[last] = (f"{inside}){text[len(inside) :]}", left, right)
    return marked


def _struck_out(words: Sequence[Word], rule: Rule, size: float) -> Sequence[Word]:
    slack = _STRIKE_SLACK_EMS * size
    words = _with_correction_apart(words, rule, slack)
    start = bisect(words, rule.start - slack, key=lambda word: word[1])
    stop = bisect(words, rule.end + slack, key=lambda word: word[2])
    struck = words[start:stop]
    if not struck or max(abs(struck[0][1] - rule.start), abs(struck[-1][2] - rule.end)) > slack:
        return words
    # A fraction that was put on one line still has its bar at this height.
    if len(struck) == 1 and "/" in struck[0][0] and struck[0][1] > rule.start + 1:
        return words
    marked = list(words)
    marked[start] = ("~~" + marked[start][0], *marked[start][1:])
    marked[stop - 1] = (marked[stop - 1][0] + "~~", *marked[stop - 1][1:])
    return marked


def _with_correction_apart(words: Sequence[Word], rule: Rule, slack: float) -> Sequence[Word]:
    """A tracked change prints the new number right after the struck one. Figures are all of one width."""
    at = bisect(words, rule.end, key=lambda word: word[1]) - 1
    text, left, right = words[at]
    if at < 0 or abs(left - rule.start) > slack or rule.end > right - slack or not _FIGURES.fullmatch(text):
        return words
    cut = round(len(text) * (rule.end - left) / (right - left))
    parts = [(text[:cut], left, rule.end), (text[cut:], rule.end, right)]
    return [*words[:at], *parts, *words[at + 1 :]] if 0 < cut < len(text) else words
