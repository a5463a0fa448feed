"""Turning printed lines back into running text: wrapped lines are joined, and code keeps its spacing."""

import re
from itertools import groupby, pairwise
from statistics import median, median_low

from internet_search.readers.pdf.direction import reads_leftwards
from internet_search.readers.pdf.hyphenation import UNSPACED, Spelling
from internet_search.readers.pdf.lines import WIDE_GAP_EMS, Line, step_down
from internet_search.readers.pdf.order import Block
from internet_search.readers.pdf.prose import BULLETS, is_narrow_prose

_ITEM = re.compile(rf"[{BULLETS}]|(?:[-–*]|\(?\d\d?\d?[.)]|\(?[a-z]\)|\[\d+\])\s|\^\d")
_HEADING_SIGN = re.compile(r"^#(?=#{0,5}(?:\s|$))", re.MULTILINE)
_LONG_LEADER = re.compile(r" ?(?:\. ?){6,}")

_PARAGRAPH_STEP = 1.25
_MAX_LEADING_EMS = 2.5
_SIZE_TOLERANCE = 0.12
_MIN_WRAPPED_EMS = 10
_MAX_NARROW_EMS = 14
_NARROW_RUN = 4
_NEIGHBOURS = 4
_MAX_SPACES = 60


def running_text(blocks: list[Block], spelling: Spelling, *, is_markdown: bool) -> str:
    steps = [step_down(*pair) for block in blocks for pair in pairwise(block.lines)]
    leading = min(median_low(steps or [0.0]), _MAX_LEADING_EMS)
    parts: list[str] = []
    last: Line | None = None
    for block in blocks:
        lines = _as_written(block.lines, is_markdown=is_markdown)
        is_prose = is_narrow_prose(lines)
        for number, line in enumerate(lines):
            if last:
                gap = _gap(lines, number, leading, is_prose=is_prose) if number else "\n\n"
                # A word may run on to the top of the next column, but not down into a footer.
                may_run_on = gap != "\n\n" or (line.text[0].islower() and step_down(last, line) < _MAX_LEADING_EMS)
                is_code = last.fixed_pitch and line.fixed_pitch
                parts[-1] = spelling.ended(last.text, line, gap) if may_run_on and not is_code else last.text + gap
            opens_line = not parts or parts[-1].endswith("\n")
            last = (
                line._replace(text=escaped(line.text)) if is_markdown and opens_line and not line.fixed_pitch else line
            )
            parts.append(last.text)
    return "".join(parts)


def escaped(text: str) -> str:
    """The text with a backslash before each # that would make a heading of its line."""
    return _HEADING_SIGN.sub(r"\\#", text)


def _as_written(lines: list[Line], *, is_markdown: bool) -> list[Line]:
    """The lines with the spaces of code restored, and rows of dots shortened."""
    result = []
    for is_code, group in groupby(lines, key=lambda line: line.fixed_pitch):
        run = list(group)
        if is_code:
            margin = min(line.left for line in run)
            pitch = max(1.0, median((right - left) / len(text) for line in run for text, left, right in line.words))
            texts = [_spaced(line, margin, pitch) for line in run]
            # A comment would read as a heading, and a backslash before it would change the code.
            if is_markdown and any(_HEADING_SIGN.match(line.text) for line in run):
                texts[0] = f"```\n{texts[0]}"
                texts[-1] += "\n```"
            result += [line._replace(text=text) for line, text in zip(run, texts, strict=True)]
        else:
            result += (_without_false_gaps(line, run[max(at - 1, 0) : at + 2]) for at, line in enumerate(run))
    return result


def _without_false_gaps(line: Line, near: list[Line]) -> Line:
    """Shorten a row of dots, and close the wide gaps of a justified line. `near` includes the lines next to it."""
    if ". . ." in line.text or "....." in line.text:
        return line._replace(text=_LONG_LEADER.sub(" ...\t", line.text.replace("\t", " ")))
    if "\t" not in line.text:
        return line
    is_even = all(after[1] - before[2] > 0.8 * line.widest_gap for before, after in pairwise(line.words))
    is_justified = is_even and any("\t" not in other.text and abs(other.right - line.right) < 1 for other in near)
    return line._replace(text=line.text.replace("\t", " ")) if is_justified else line


def _spaced(line: Line, margin: float, pitch: float) -> str:
    if not line.text.isascii() and line.text.split() != [text for text, _, _ in line.words]:
        return line.text
    parts: list[str] = []
    edge = margin
    for text, left, right in line.words:
        parts += [" " * min(_MAX_SPACES, max(bool(parts), round((left - edge) / pitch))), text]
        edge = right
    return "".join(parts)


def _is_in_narrow_run(lines: list[Line], number: int) -> bool:
    """Whether a line and the one above it are among several short ones, as where text flows round a picture."""
    starts = range(max(number - _NARROW_RUN + 1, 0), min(number, len(lines) - _NARROW_RUN + 1))
    return any(
        all(line.right - line.left < _MAX_NARROW_EMS * line.size for line in lines[start : start + _NARROW_RUN])
        for start in starts
    )


def _ends_definition(above: Line, line: Line) -> bool:
    """Whether a line goes on with the sentence that stands after a term, or a note in the margin, and a tab."""
    if above.text.count("\t") != 1 or "\t" in line.text or line.fixed_pitch or not line.text[0].islower():
        return False
    definition = above.split(WIDE_GAP_EMS)[-1]
    return abs(definition.left - line.left) < 1 and definition.right - definition.left > _MIN_WRAPPED_EMS * line.size


def _gap(lines: list[Line], number: int, leading: float, *, is_prose: bool) -> str:
    """What stands between a line and the one above it: a blank line, a line break, or a space if it only wrapped."""
    above, line = lines[number - 1], lines[number]
    if step_down(above, line) > leading * _PARAGRAPH_STEP or abs(above.size / line.size - 1) > _SIZE_TOLERANCE:
        return "\n\n"
    if _ends_definition(above, line):
        return " "
    if above.fixed_pitch or line.fixed_pitch or "\t" in above.text + line.text or _ITEM.match(line.text):
        return "\n"
    nearby = lines[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS]
    if reads_leftwards(above.text):
        room, indent = above.left - min(near.left for near in nearby), above.right - line.right
    else:
        room, indent = max(near.right for near in nearby) - above.right, line.left - above.left
    first_word = 1 if UNSPACED.match(line.text) else len(line.text.partition(" ")[0])
    needed = (line.right - line.left) * (first_word + 1) / len(line.text) + 2 * line.size
    is_narrow = is_prose and _is_in_narrow_run(lines, number)
    is_full = needed > room and (is_narrow or above.right - above.left > _MIN_WRAPPED_EMS * above.size)
    in_mid_sentence = above.text[-1].isalpha() or above.text[-1] in ",，、،" or line.text[0].islower()
    is_justified = is_prose and room < 1 and sum(abs(near.right - above.right) < 1 for near in nearby) > 2
    if is_narrow and above.text[-1].isalpha() and line.text[0].islower():
        return " "
    if is_full and (in_mid_sentence or (abs(indent) < 1 and (is_narrow or is_justified))):
        return " "
    opens_paragraph = line.size / 2 < indent < 4 * line.size and not _ITEM.match(above.text)
    return "\n\n" if opens_paragraph and not in_mid_sentence else "\n"
