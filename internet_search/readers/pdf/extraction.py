"""Building a page's lines from its characters, with raised and lowered text marked."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import sub

from internet_search.core.folding import IDEOGRAPHS
from internet_search.core.text import printable
from internet_search.readers.pdf.accents import join_accents
from internet_search.readers.pdf.direction import sort_from_left_to_right
from internet_search.readers.pdf.glyphs import LINE_END_HYPHEN, Glyphs
from internet_search.readers.pdf.lines import SOFT_HYPHEN, WIDE_GAP_EMS, Line, Word, spell, turned

_WORD = re.compile(rf"([^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN})")
_PRINTED_LINE = re.compile(rf"[^\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
# Ligatures, Arabic letter shapes and radicals that fonts use in place of the ordinary characters.
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\ufb1d-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_NEEDS_CLEANING = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u202a-\u202e\u2066-\u2069\u2f00-\u2fd5\ud800-\udfff\ufb00-\uffff]"
)
_SIMPLE_SCRIPT = re.compile(r"[-−+]?\d+|[^\W\d_]")
# Raised as a matter of style, these read the same on the line.
_NOT_A_SCRIPT = re.compile(r"st|nd|rd|th|TM|[^\w+−-]+")

_SAME_BASELINE = 0.5  # points
_MAX_SCRIPT_SIZE = 0.9
_MIN_SCRIPT_SHIFT_EMS = 0.08
_MAX_SCRIPT_SHIFT_EMS = 0.62
_WORD_GAP_EMS = 0.15


def lines_of(glyphs: Glyphs) -> list[Line]:
    """The lines in the order in which the file draws them."""
    join_accents(glyphs)
    sort_from_left_to_right(glyphs)
    groups: list[list[Line]] = []
    main = None
    for run in _runs(glyphs):
        if main and _continues(run, groups[-1][-1], main):
            groups[-1].append(run)
            main = run if run.size > main.size else main
        else:
            groups.append([run])
            main = run
    return [_joined(group) for group in groups]


class _Words:
    """Some words of a page, measured in one go because a call for each line would cost more."""

    def __init__(self, glyphs: Glyphs, start: int, end: int, angle: int = 0) -> None:
        parts = _WORD.split(glyphs.text[start:end])
        bounds = list(accumulate(map(len, parts), initial=start))
        self.firsts, self.lasts = bounds[1:-1:2], [bound - 1 for bound in bounds[2::2]]
        boxes = glyphs.boxes(self.lasts)
        lefts, rights = list(map(glyphs.xs.__getitem__, self.firsts)), boxes[2::4]
        if angle:
            lefts = [turned(glyphs.xs[first], glyphs.ys[first], angle)[0] for first in self.firsts]
            corners = [turned(x, y, angle)[0] for x, y in zip(boxes[::2], boxes[1::2], strict=True)]
            rights = list(map(max, corners[::2], corners[1::2]))
        self.texts: list[str] = parts[1::2]
        self.words: list[Word] = list(zip(self.texts, lefts, rights, strict=True))
        self.gaps: list[float] = list(map(sub, lefts[1:], rights))


def _runs(glyphs: Glyphs) -> Iterator[Line]:
    """Each stretch of text that stays on one baseline."""
    page_words = _Words(glyphs, 0, len(glyphs.text))
    for match in _PRINTED_LINE.finditer(glyphs.text):
        start, end = match.start(), match.start() + len(match[0].rstrip())
        size, angle = glyphs.size_and_angle(start)
        heights = set(glyphs.ys[start:end])
        if angle or max(heights) - min(heights) < _SAME_BASELINE or _is_vertical(glyphs, start, end, size):
            words = _Words(glyphs, start, end, angle) if angle else page_words
            yield from _run(glyphs, words, range(start, end), size, angle)
            continue
        printed = [position for position in range(start, end) if not glyphs.text[position].isspace()]
        steps = (at for before, at in pairwise(printed) if abs(glyphs.ys[at] - glyphs.ys[before]) > _SAME_BASELINE)
        for first, stop in pairwise([start, *steps, end]):
            yield from _run(glyphs, _Words(glyphs, first, stop), range(first, stop), glyphs.size_and_angle(first)[0], 0)


def _is_vertical(glyphs: Glyphs, start: int, end: int, size: float) -> bool:
    """Whether this is Chinese or Japanese written downwards."""
    across = glyphs.xs[start:end]
    return max(across) - min(across) < size and bool(_IDEOGRAPH.search(glyphs.text, start, end))


def _run(glyphs: Glyphs, measured: _Words, positions: range, size: float, angle: int) -> Iterator[Line]:
    """The run at these positions, unless it has nothing printable."""
    start = positions.start
    first, stop = bisect_left(measured.firsts, start), bisect_left(measured.firsts, positions.stop)
    words, text = measured.words[first:stop], " ".join(measured.texts[first:stop])
    widest_gap = max(measured.gaps[first : stop - 1], default=0.0)
    if widest_gap > WIDE_GAP_EMS * size or not (text.isascii() and text.isprintable()):
        if _NEEDS_CLEANING.search(text):
            words = [(clean, left, right) for word, left, right in words if (clean := _cleaned(word))]
        if not words:
            return
        text, widest_gap = spell(words, size)
    font = glyphs.font(start)
    fixed_pitch = font.is_fixed_pitch and not _IDEOGRAPH.search(text)
    if fixed_pitch:
        samples = {measured.lasts[stop - 1], *measured.firsts[first + 1 : stop : 1 + (stop - first) // 4]}
        fixed_pitch = all(glyphs.font(position).is_fixed_pitch for position in samples)
    baseline = turned(glyphs.xs[start], glyphs.ys[start], angle)[1] if angle else glyphs.ys[start]
    yield Line(text, words[0][1], words[-1][2], baseline, size, words, angle, font, fixed_pitch, start, widest_gap)


def _cleaned(word: str) -> str:
    if not _NEEDS_CLEANING.search(word):
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = printable(word.replace(SOFT_HYPHEN, "") + SOFT_HYPHEN * word.endswith(SOFT_HYPHEN))
    return _GLYPH_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), word).replace(LINE_END_HYPHEN, "-")


def _continues(run: Line, last: Line, main: Line) -> bool:
    """Whether `run` is on the same line as `last`. `main` is that line's largest run so far."""
    size = max(run.size, main.size)
    gap, shift = (run.left - last.right) / size, abs(run.baseline - main.baseline) / size
    # An index may be set under an exponent, and so start before the exponent ends.
    is_stacked = max(run.size, last.size) < _MAX_SCRIPT_SIZE * size and run.left > last.left - size / 2
    is_near = gap < 0.7 or min(run.size, main.size) < _MAX_SCRIPT_SIZE * size
    return (
        run.angle == main.angle and (gap > -0.6 or is_stacked) and shift <= (_MAX_SCRIPT_SHIFT_EMS if is_near else 0.1)
    )


def _joined(runs: list[Line]) -> Line:
    if len(runs) == 1:
        return runs[0]
    largest = max(run.size for run in runs)
    main = max((run for run in runs if run.size >= _MAX_SCRIPT_SIZE * largest), key=lambda run: len(run.text))
    words: list[Word] = []
    for run in runs:
        first, *rest = _marked(run, main)
        if words and first[1] - words[-1][2] < _WORD_GAP_EMS * main.size:
            text, left, right = words.pop()
            first = (text + first[0], left, max(right, first[2]))
        words += [first, *rest]
    return main._replace(font=runs[0].font, fixed_pitch=all(run.fixed_pitch for run in runs)).with_words(words)


def _marked(run: Line, main: Line) -> list[Word]:
    """The run's words, with ^ before raised text and _ before lowered text."""
    shift = (run.baseline - main.baseline) / main.size
    if run.size >= _MAX_SCRIPT_SIZE * main.size or abs(shift) < _MIN_SCRIPT_SHIFT_EMS:
        return list(run.words)
    # The small A of the LaTeX logo is tucked into the letter before it.
    if run.text == "A" and "TEX" in main.text + "TEX" * main.text.endswith(("L", "T")):
        return list(run.words)
    sign = "^" if shift > 0 else "_"
    return [(_script(sign, part.text), part.left, part.right) for part in run.split(0.7)]


def _script(sign: str, text: str) -> str:
    if _NOT_A_SCRIPT.fullmatch(text):
        return text
    return sign + text if _SIMPLE_SCRIPT.fullmatch(text) else f"{sign}({text})"
