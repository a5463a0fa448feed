"""Joining runs of text into lines, with ^ before what is raised and _ before what is lowered."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from internet_search.readers.pdf.lines import Line, Word
from internet_search.readers.pdf.tex_fonts import has_large_signs

_SIMPLE_SCRIPT = re.compile(r"[-−+]?\d+|[^\W\d_]")
# Raised as a matter of style, these read the same on the line.
_NOT_A_SCRIPT = re.compile(r"st|nd|rd|th|TM|[^\w+−-]+")
_DEGREES = re.compile(r"\^o(?=[CF]\b)")
_LATEX_LOGO = re.compile(r"L\^A(?=TEX)")

_MIN_SCRIPT_SIZE, _MAX_SCRIPT_SIZE = 0.45, 0.9
_MAX_SCRIPT_CHARS = 40
_MIN_DROP_CAP_SIZE = 2
_MIN_SHIFT_EMS = 0.08
_MAX_SHIFT_EMS = 0.62
_MAX_MARK_SHIFT_EMS = 0.8
_MAX_LIMIT_SHIFT_EMS = 1.5
_WORD_GAP_EMS = 0.15
_NEAR_EMS = 0.7


def joined_lines(runs: Iterable[Line]) -> list[Line]:
    groups: list[list[Line]] = []
    base = None
    for run in _with_drop_caps(list(runs)):
        if base and (_continues(run, groups[-1][-1], base) or _resumes(run, groups[-1])):
            groups[-1].append(run)
            base = base if _could_be_script(run, base) else run
        else:
            groups.append([run])
            base = run
    return [joined(group) for group in groups]


def _with_drop_caps(runs: list[Line]) -> list[Line]:
    """The runs, with each capital that is several lines high put before the first of those lines."""
    for at in reversed(range(len(runs) - 1)):
        cap, line = runs[at : at + 2]
        if len(cap.text) > 2 or not cap.text.isupper() or cap.size < _MIN_DROP_CAP_SIZE * line.size:
            continue
        if line.size / 2 < line.baseline - cap.baseline < cap.size and abs(line.left - cap.right) < 1.5 * line.size:
            (text, _, right), *rest = line.words
            # If the capital is a word, a space sets the first line further in than the second.
            is_word = any(0.2 < (line.left - below.left) / line.size < 1 for below in runs[at + 2 : at + 3])
            runs[at : at + 2] = [line.with_words([(cap.text + " " * is_word + text, cap.left, right), *rest])]
    return runs


def _could_be_script(run: Line, base: Line) -> bool:
    return run.size < _MAX_SCRIPT_SIZE * base.size and len(run.text) <= _MAX_SCRIPT_CHARS


def _continues(run: Line, last: Line, base: Line) -> bool:
    """Whether `run` is on the same line as `last`. `base` is that line's latest run that is not a script."""
    if run.angle != base.angle:
        return False
    size = max(run.size, base.size)
    gap, shift = (run.left - last.right) / size, abs(run.baseline - base.baseline) / size
    if shift > 0.1 and min(run.size, base.size) < _MIN_SCRIPT_SIZE * size and len(run.text) > 3:
        return False
    if _could_be_script(run, base):
        if has_large_signs(base.font.name) and base.right - 4 * size < run.left < max(base.right, last.right) + size:
            return shift < _MAX_LIMIT_SHIFT_EMS
        if last is base and abs(gap) < _WORD_GAP_EMS and 0 < run.baseline - base.baseline < _MAX_MARK_SHIFT_EMS * size:
            return True
        # An index may be set under an exponent, and so start before the exponent ends.
        if last is not base and gap < _NEAR_EMS and run.left > base.right - size / 2:
            return shift < (1 if run.size < last.size else _MAX_SHIFT_EMS)
    is_near = gap < _NEAR_EMS or min(run.size, base.size) < _MAX_SCRIPT_SIZE * size
    return gap > -0.6 and shift <= (_MAX_SHIFT_EMS if is_near else 0.1)


def _resumes(run: Line, group: list[Line]) -> bool:
    """Whether a run is back on the line's own baseline, as after an asterisk that is set low in full size."""
    return run.baseline == group[0].baseline and run.angle == group[0].angle and run.left > group[-1].left


def joined(runs: list[Line]) -> Line:
    """One line of these runs. Small text beyond a wide gap is another cell, not a script of the text before it."""
    if len(runs) == 1:
        return runs[0]
    main = _main(runs)
    cuts = (at for at in range(1, len(runs)) if runs[at].left - runs[at - 1].right > _NEAR_EMS * main.size)
    words: list[Word] = []
    for start, end in pairwise([0, *cuts, len(runs)]):
        for first, *rest in _marked(runs[start:end]):
            if words and first[1] - words[-1][2] < _WORD_GAP_EMS * main.size:
                text, left, right = words.pop()
                first = (_DEGREES.sub("°", _LATEX_LOGO.sub("LA", text + first[0])), left, max(right, first[2]))
            words += [first, *rest]
    fixed_pitch = all(run.fixed_pitch for run in runs)
    is_bold = all(run.is_bold or _could_be_script(run, main) for run in runs)
    return main._replace(font=runs[0].font, fixed_pitch=fixed_pitch, is_bold=is_bold).with_words(words)


def _main(runs: list[Line]) -> Line:
    largest = max(runs, key=lambda run: run.size)
    return max((run for run in runs if not _could_be_script(run, largest)), key=lambda run: len(run.text))


def _marked(runs: list[Line]) -> Iterator[list[Word]]:
    """The words of each run. A script, with any scripts of its own, is one word."""
    main = base = _main(runs)
    at = 0
    while at < len(runs):
        first, start, at = runs[at], at, at + 1
        base = base if _could_be_script(first, main) else first
        shift = (first.baseline - base.baseline) / base.size
        if abs(shift) < _MIN_SHIFT_EMS:
            yield list(first.words)
            continue
        while at < len(runs) and _extends_script(runs[at], first, main):
            at += 1
        script = joined(runs[start:at])
        yield [
            (_script("^" if shift > 0 else "_", part.text), part.left, part.right) for part in script.split(_NEAR_EMS)
        ]


def _extends_script(run: Line, script: Line, main: Line) -> bool:
    is_level = abs(run.baseline - script.baseline) < _MIN_SHIFT_EMS * main.size
    return _could_be_script(run, main if is_level else script)


def _script(sign: str, text: str) -> str:
    if _NOT_A_SCRIPT.fullmatch(text) and text != "∞":
        return text
    return sign + text if len(text) == 1 or _SIMPLE_SCRIPT.fullmatch(text) else f"{sign}({text})"
