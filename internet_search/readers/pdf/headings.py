"""Finding headings: a few words that stand by themselves, in type that differs from the body's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from internet_search.readers.pdf.lines import Line, step_down
from internet_search.readers.pdf.order import Block
from internet_search.readers.pdf.pictures import PICTURE_MARK
from internet_search.readers.pdf.prose import BULLETS, CAPTION, LEADER
from internet_search.readers.pdf.rules import Box

_NUMBER = re.compile(r"(?:(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?|[IVX]{1,4}\.|[A-Z]\.)\s+(?=\w)")
_LABEL = re.compile(r"^(?:\w+ )?[\dA-Z][\d.]*:?\t")
_NO_TITLE = re.compile(rf"[{BULLETS}*^#]|[-–] |.*(?:{LEADER.pattern}|[=≤≥∑∫@]|https?:|www\.)|(?:Sources?|Notes?): ")
_MAY_BE_BOLD = re.compile(r"\+[A-Z]{1,2}\d+$|Medium$")
_ADMONITIONS = frozenset(("note", "tip", "hint", "warning", "caution", "important"))
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_SENTENCE_END = tuple(".!?:。！？”)")

_LARGER = 1.14
_SAME_SIZE = 0.04
_LEVEL_RATIOS = (1.5, 1.25, 1.05)
_MAX_LINES = 3
_MAX_CHARS = 160
_MAX_PLAIN_LINE_CHARS = 75
_MAX_SENTENCE_WORDS = 8
_MAX_CAPITAL_WORDS = 12
_PROSE_CHARS = 45
_MIN_PROSE_LINES = 5
_MAX_LEADING_EMS = 1.75
_GAP_RATIO = 1.2
_MARGIN_SHARE = 0.075
_MAX_STEP_TO_TEXT_EMS = 3.2
# More than five real pages hold.
_MAX_LINES_COMPARED = 1000
_MAX_LINES_SAMPLED = 80


class _Body(NamedTuple):
    """The type of the running text."""

    size: float
    font: str
    is_bold: bool
    # The distance between its baselines, in ems.
    leading: float


class _Run(NamedTuple):
    """Lines in one type with no gap between them, and the lines next to them in their block."""

    lines: list[Line]
    above: Line | None
    below: Line | None


def with_headings(blocks: list[Block], page: Box, around: Sequence[Line]) -> list[Block]:
    """The blocks, divided so that each heading is one of its own. `around` holds the lines of the nearby pages."""
    own = [line for block in blocks for line in block.lines if line.text != PICTURE_MARK]
    lines = [line for line in islice(chain(own, around), _MAX_LINES_COMPARED) if not line.angle]
    if len(lines) < 2 or len(own) > _MAX_LINES_COMPARED:
        return blocks
    body, result = _body_of(lines), []
    for block in blocks:
        if block.table or block.lines[0].angle:
            result.append(block)
            continue
        plain: list[Line] = []
        for run in _runs(block.lines, body):
            if _stands_out(run, body) and _is_title(run, body) and _leads_text(run, own, body, page):
                result += [Block(plain)] if plain else []
                result.append(Block(run.lines, level=_level(run.lines[0], body, lines)))
                plain = []
            else:
                plain += run.lines
        result += [Block(plain)] if plain else []
    return [Block(block.lines) if _is_kicker(block, after) else block for block, after in pairwise(result)] + result[
        -1:
    ]


def _is_kicker(block: Block, following: Block) -> bool:
    """A line that leads straight to a much larger heading names the book or the series."""
    is_smaller = following.lines[0].size > _LEVEL_RATIOS[0] * block.lines[0].size
    return bool(block.level and following.level) and is_smaller and not block.lines[-1].text[-1].isdigit()


def _body_of(lines: list[Line]) -> _Body:
    """Tables and notes may outweigh the running text, so a larger type that has several long lines is preferred."""
    by_size = defaultdict(list)
    for line in [line for line in lines if not line.fixed_pitch] or lines:
        by_size[round(line.size * 10)].append(line)
    usual = max(by_size, key=lambda size: sum(len(line.text) for line in by_size[size]))
    prose = {
        size: sum(len(line.text) > _PROSE_CHARS and not line.is_bold for line in by_size[size])
        for size in by_size
        if size >= usual
    }
    typical = by_size[max([usual, *(size for size in prose if prose[size] >= max(_MIN_PROSE_LINES, prose[usual] / 5))])]
    fonts: Counter[tuple[str, bool]] = Counter()
    for line in typical[:_MAX_LINES_SAMPLED]:
        fonts[line.font.name, line.is_bold] += len(line.text)
    steps = sorted(step for pair in pairwise(typical[:_MAX_LINES_SAMPLED]) if 0.9 < (step := step_down(*pair)) < 2.5)
    return _Body(typical[0].size, *max(fonts, key=fonts.__getitem__), steps[len(steps) // 3] if steps else 1.2)


def _runs(lines: list[Line], body: _Body) -> Iterator[_Run]:
    cuts = [at for at in range(1, len(lines)) if not _runs_on(lines[at - 1], lines[at], body)]
    for start, end in pairwise([0, *cuts, len(lines)]):
        yield _Run(lines[start:end], lines[start - 1] if start else None, lines[end] if end < len(lines) else None)


def _runs_on(above: Line, line: Line, body: _Body) -> bool:
    if abs(above.size / line.size - 1) > _SAME_SIZE or above.is_bold != line.is_bold:
        return False
    if line.is_bold or line.size > _LARGER * body.size:
        return step_down(above, line) < max(_MAX_LEADING_EMS, _GAP_RATIO * body.leading) and not _NUMBER.match(
            line.text
        )
    return step_down(above, line) < _GAP_RATIO * body.leading


def _stands_out(run: _Run, body: _Body) -> bool:
    first, last = run.lines[0], run.lines[-1]
    ratio = first.size / body.size
    if len(run.lines) > _MAX_LINES + (ratio > _LEVEL_RATIOS[0]) or first.text == PICTURE_MARK:
        return False
    if ratio > _LARGER:
        return True
    has_gap = not run.above or step_down(run.above, first) > _GAP_RATIO * body.leading
    has_gap = has_gap or bool(run.above and _NUMBER.match(run.above.text) and _NUMBER.match(first.text))
    if first.fixed_pitch or not (has_gap or (run.above and run.above.text.endswith(_SENTENCE_END))):
        return False
    if first.is_bold and not body.is_bold:
        is_continued = (
            run.below and run.below.text[0].islower() and step_down(last, run.below) < _GAP_RATIO * body.leading
        )
        return ratio > 0.93 and not is_continued
    # In the body's weight it takes two signs: a section's number, capitals, another font or a slightly larger size.
    number = _NUMBER.match(first.text)
    is_capitals = first.text.isupper() and sum(len(line.words) for line in run.lines) <= _MAX_CAPITAL_WORDS
    signs = bool(number and number[1]) + is_capitals + (first.font.name != body.font) + (ratio > 1 + _SAME_SIZE)
    # The names of some fonts do not tell their weight.
    signs += first.font.name != body.font and bool(_MAY_BE_BOLD.search(first.font.name)) and len(run.lines) == 1
    return has_gap and signs > 1 and ratio > 0.85 and not last.text.endswith(".")


def _is_title(run: _Run, body: _Body) -> bool:
    """Whether the words could be a title, unlike a caption, a row, a formula or a sentence."""
    text = " ".join(line.text for line in run.lines)
    if len(text) > _MAX_CHARS or "\t" in _LABEL.sub("", text, count=1) or not _TWO_LETTERS.search(text):
        return False
    if (
        _NO_TITLE.match(text)
        or CAPTION.match(text)
        or text.endswith((",", ";"))
        or text.lower().rstrip(":") in _ADMONITIONS
    ):
        return False
    if run.above and CAPTION.fullmatch(run.above.text.rstrip(".:")):
        return False
    is_sentence = text.endswith((".", "。")) and len(text.split()) > _MAX_SENTENCE_WORDS
    if not run.lines[0].is_bold and not _NUMBER.match(text):
        is_sentence |= len(run.lines[0].text) > _MAX_PLAIN_LINE_CHARS
    is_large = run.lines[0].size > _LEVEL_RATIOS[0] * body.size
    is_term = run.lines[0].size < (1 + _SAME_SIZE) * body.size
    return is_large or not (is_sentence or (text[0].islower() and (is_term or len(text.split()) > 2)))


def _leads_text(run: _Run, page_lines: list[Line], body: _Body, page: Box) -> bool:
    """A running header or footer has nothing of its own below it, and nor has a label in a chart."""
    first, last = run.lines[0], run.lines[-1]
    if first.size > _LEVEL_RATIOS[0] * body.size:
        return True
    beside = [line for line in page_lines if abs(line.baseline - first.baseline) < first.size and line is not first]
    if any(CAPTION.fullmatch(line.text.rstrip(".:")) for line in beside):
        return False
    below = [line for line in page_lines if line.baseline < last.baseline - line.size and len(line.text) > 3]
    if first.baseline > page.top - _MARGIN_SHARE * page.height:
        is_far = all(step_down(last, line) > _MAX_STEP_TO_TEXT_EMS for line in below)
        return not is_far and not any(line.text.isdigit() for line in beside)
    return bool(below) or any(line.left > last.right and line.order > last.order for line in page_lines)


def _level(line: Line, body: _Body, lines: list[Line]) -> int:
    """A section's number gives its depth, also to headings in the same type. Otherwise larger type ranks higher."""
    by_size = 1 + sum(line.size < ratio * body.size for ratio in _LEVEL_RATIOS)
    alike = (other for other in lines if other.font == line.font and abs(other.size - line.size) < 0.1)
    is_distinct = by_size <= len(_LEVEL_RATIOS)
    number = next(
        filter(None, (_NUMBER.match(each.text) for each in chain([line], alike if is_distinct else ()))), None
    )
    if not number:
        return by_size
    depth = 1 + (number[1] or "").count(".")
    return 1 if by_size == depth == 1 else min(depth + 1, 6)
