"""Printed lines back into running text: wrapped lines joined, broken words mended, code indented."""

import re
from itertools import groupby, pairwise
from statistics import median_low

from internet_search.core.folding import IDEOGRAPHS, UNSPACED_LETTERS
from internet_search.readers.pdf.lines import SOFT_HYPHEN, Line
from internet_search.readers.pdf.order import Block

_ITEM = re.compile(r"[•◦▪‣∙·●■\uf0a7\uf0b7]|(?:[-–*]|\(?\d{1,3}[.)]|\(?[a-z]\)|\[\d+\])\s")
_UNSPACED = re.compile(f"[{IDEOGRAPHS}{UNSPACED_LETTERS}，。、；：！？（）]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"[\w-]{0,60}[^\W\d][-‐]\Z")
_FIRST_WORD = re.compile(r"\w*")
# "Pre- and post-war", broken after the first hyphen, is not one word.
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "och", "og"))

_PARAGRAPH_STEP = 1.25
_MAX_LEADING_EMS = 2.5
_SIZE_TOLERANCE = 0.12
_MIN_WRAPPED_EMS = 10
_NEIGHBOURS = 4
_FIXED_PITCH_EMS = 0.55
_MAX_INDENT = 40


def running_text(blocks: list[Block]) -> str:
    words = {word for block in blocks for line in block.lines for word in _WORD.findall(line.text.lower())}
    steps = [_step(*pair) for block in blocks for pair in pairwise(block.lines)]
    leading = min(median_low(steps or [0.0]), _MAX_LEADING_EMS)
    parts: list[str] = []
    last: Line | None = None
    for block in blocks:
        lines = _indented(block.lines)
        for number, line in enumerate(lines):
            if last:
                gap = _gap(lines, number, leading) if number else "\n\n"
                # A word may run on to the top of the next column, but not down into a footer.
                may_run_on = gap != "\n\n" or (line.text[0].islower() and _step(last, line) < _MAX_LEADING_EMS)
                parts[-1] = _ended(last.text, line, gap, words) if may_run_on else last.text + gap
            parts.append(line.text)
            last = line
    return "".join(parts).replace(SOFT_HYPHEN, "")


def _step(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / max(above.size, below.size)


def _indented(lines: list[Line]) -> list[Line]:
    result = []
    for is_code, group in groupby(lines, key=lambda line: line.fixed_pitch):
        run = list(group)
        margin = min(line.left for line in run)
        for line in run:
            indent = min(_MAX_INDENT, (line.left - margin) / (line.size * _FIXED_PITCH_EMS)) if is_code else 0
            result.append(line._replace(text=" " * round(indent) + line.text))
    return result


def _gap(lines: list[Line], number: int, leading: float) -> str:
    """What stands between a line and the one above it: a blank line, a line break, or a space if it only wrapped."""
    above, line = lines[number - 1], lines[number]
    if _step(above, line) > leading * _PARAGRAPH_STEP or abs(above.size / line.size - 1) > _SIZE_TOLERANCE:
        return "\n\n"
    if above.fixed_pitch or line.fixed_pitch or "\t" in above.text + line.text or _ITEM.match(line.text):
        return "\n"
    margin = max(near.right for near in lines[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS])
    first_word = 1 if _UNSPACED.match(line.text) else len(line.text.partition(" ")[0])
    needed = (line.right - line.left) * (first_word + 1) / len(line.text) + 2 * line.size
    is_full = above.right + needed > margin and above.right - above.left > _MIN_WRAPPED_EMS * above.size
    in_mid_sentence = above.text[-1].isalpha() or above.text[-1] in ",，、" or line.text[0].islower()
    if is_full and in_mid_sentence:
        return " "
    opens_paragraph = line.size / 2 < line.left - above.left < 4 * line.size and not _ITEM.match(above.text)
    return "\n\n" if opens_paragraph and not in_mid_sentence else "\n"


def _ended(text: str, following: Line, gap: str, words: set[str]) -> str:
    """A line's text with what joins it to the following line."""
    if text.endswith(SOFT_HYPHEN):
        return text
    broken = _BROKEN_WORD.search(text[-60:]) if text.endswith(("-", "‐")) else None
    rest = _FIRST_WORD.findall(following.text)[0]
    if broken and rest:
        if rest in _CONJUNCTIONS and (broken[0][:-1] + rest).lower() not in words:
            return text + " "
        return text if following.fixed_pitch or _is_compound(broken[0][:-1], rest, words) else text[:-1]
    return text if gap == " " and _UNSPACED.match(text[-1]) and _UNSPACED.match(following.text) else text + gap


def _is_compound(start: str, rest: str, words: set[str]) -> bool:
    """Whether the hyphen between these belongs to the word, going by how the page spells it elsewhere."""
    if (start + rest).lower() in words:
        return False
    changes_case = rest[0].isupper() != start[-1].isupper()
    return f"{start}-{rest}".lower() in words or changes_case or rest[0].isdigit() or "-" in start
