"""Telling a footnote's mark from an exponent, so that a fee of 10 with note 2 does not read as a hundred."""

import re
from collections import defaultdict
from functools import partial

from internet_search.readers.pdf.order import Block

_NOTE = re.compile(r"\^(\d{1,3}|[a-z])(?!\d)|(\d{1,3})(?:[.)]?\s+\D|[A-Z][a-z])")
_RAISED = re.compile(r"\^(?:(\d{1,3}|[a-z])|\((\d{1,3}(?:, ?\d{1,3})+)\))(?!\d)")
_WORD_END = re.compile(r"(?: |(?:[^\W\d_]{3}|[.,;:!?%”’\"。，]|\d{4}(?=\)))\)?)\Z")
# A unit, a variable, a function, or the ten of 3 × 10^8.
_BASE = re.compile(r"(?:(?<![^\W\d_])(?:[a-zA-Zα-ω]{1,2}|sin|cos|tan|log|sec|mol)\)?|[×x·∗*] ?10)\Z")
_NOTE_SIZE = 0.95
_CONTEXT_CHARS = 6

# The number of a text, and a position in it.
_Place = tuple[int, int]


def with_footnote_marks(texts: list[str], blocks: list[Block]) -> list[str]:
    """The texts of a page, with [2] for each raised 2 that is the mark of a note on that page."""
    notes = _notes(blocks) if any("^" in text for text in texts) else set()
    if not notes:
        return texts
    of_notes: dict[str, list[_Place]] = defaultdict(list)
    after_words: dict[str, list[_Place]] = defaultdict(list)
    after_numbers: dict[str, list[_Place]] = defaultdict(list)
    for number, text in enumerate(texts):
        for raised in _RAISED.finditer(text):
            name, start = raised[1] or raised[2].partition(",")[0], raised.start()
            before = text[max(start - _CONTEXT_CHARS, 0) : start]
            if name in notes and before[-1:] in "\n":
                of_notes[name].append((number, start))
            elif name in notes and not _BASE.search(before):
                (after_words if _WORD_END.search(before) else after_numbers)[name].append((number, start))
    # Every note has a mark, so a raised figure after a number is that mark if no other can be.
    found = {name: after_words[name] or after_numbers[name] for name in notes}
    marks = {place for name, places in found.items() if places for place in places + of_notes[name]}
    return [_RAISED.sub(partial(_written, marks, number), text) for number, text in enumerate(texts)]


def _written(marks: set[_Place], number: int, raised: re.Match[str]) -> str:
    return f"[{raised[1] or raised[2]}]" if (number, raised.start()) in marks else raised[0]


def _notes(blocks: list[Block]) -> set[str]:
    """A note opens with its mark raised, or else is in smaller print below a line with a raised sign."""
    lines = [line for block in blocks if not block.level for line in block.lines]
    marked = [line for line in lines if "^" in line.text[1:]]
    size, top = max((line.size for line in marked), default=0), max((line.baseline for line in marked), default=0)
    return {
        note[1] or note[2]
        for line in lines
        if (note := _NOTE.match(line.text))
        and (note[1] or (line.size < _NOTE_SIZE * size and line.baseline < top))
        and len(line.words) + (not line.text.isascii()) > 1
        and sum(map(str.isalpha, line.text)) > len(line.text) / 3
    }
