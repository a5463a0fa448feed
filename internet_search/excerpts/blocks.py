"""Divides a document into blocks, and knows to which section or definition each belongs."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from operator import attrgetter
from typing import NamedTuple

from internet_search.core.document import Definition, Document
from internet_search.core.markdown import Span, fenced_blocks
from internet_search.excerpts.watch import Watch

_TABLE_HEADER = re.compile(r"^[ \t>]*+\|[^\n]*+\n[ \t>]*+\|[ :]*+-[-|: \t]*+(?=\r?\n)", re.MULTILINE)

# A page of very short lines gets longer blocks, so that their number stays bounded.
_MAX_BLOCKS = 100_000
_BLOCK_START = re.compile(r"\n[ \t\r>]*+\n(?:[ \t\r>]*+\n)*+")
_CELL_GAP = re.compile(r"(?<!\\)\|")
_LONG_HEADER_CHARS = 500
_MIN_TITLE_CHARS = 10
_DELIMITERS = ",;\t"
_MAX_TITLE_ROWS = 4
_ROWS_COMPARED = 8
# As in "Default: 30".
_LABELLED = r"[ \t>]*+(?:[-*+][ ])?\**+[^\W\d]{2,15}(?:[ ][^\W\d]{2,15})?\**+(?::\**+(?=\s)|：)"
_VALUE = re.compile(rf"(?<![^\n]){_LABELLED}(?:\n\n)?(?![-*+] |```)[^\n]{{1,80}}+(?=\n\s*\n|\n[ \t]*[-*+] |\s*\Z)")
# More labelled lines than this are a list of facts in their own right.
_MAX_VALUES = 3
# A heading, a signature or a term that is being defined: one line that is not a sentence or the end of one.
_LEAD_IN = re.compile(
    rf"(?!{_LABELLED}[^\n]{{1,80}}+\s*+\Z)"
    r"""
    (?![ \t]*+[-*+|][ ])
    (?![^\n]*+(?<=[.!,;:]))  # Most paragraphs fail here, which avoids the backtracking below.
    (?: [^\n。！।]{1,120} | (?=[^\n(]{0,100}\w\()[^\n。！।]{1,400} )  # Only a signature may be long.
    (?<![.!,;:\s]) (?<![.!]["'”)*]) [ \t\r]*+
    """,
    re.VERBOSE,
)
_MAX_TERM_CHARS = 600
# Where only the layout shows a term, it does not show where its definition ends. It is taken to be no longer than this.
_GUESSED_DEFINITION_CHARS = 1500


class Topic(NamedTuple):
    """A section's own text, or a definition without those nested in it. No passage reaches outside its topic.

    `values` are its labelled lines, such as a setting's default.
    """

    span: Span
    term: Span | None = None
    values: tuple[Span, ...] = ()


class Block(NamedTuple):
    """A paragraph, list, table or code block. `header` is the part of a table that names its columns.

    `lead_in` is a line that names what a paragraph is about. It is part of the block, as neither says much alone.
    """

    span: Span
    is_code: bool = False
    header: Span | None = None
    lead_in: Span | None = None
    topic: Topic = Topic(Span(0, 0))


def blocks_in(text: str, document: Document, stretches: Sequence[Span], watch: Watch) -> Iterator[Block]:
    """The blocks of every topic that touches one of the stretches. `text` has the document's positions."""
    if not document.headings and (header := _delimited_header(text)):
        yield Block(Span(0, len(text)), header=header, topic=Topic(Span(0, len(text))))
        return
    for part, definition in _parts(document):
        if not overlaps(part, stretches):
            continue
        blocks = []
        for block in _blocks(text, part):
            watch()
            blocks.append(block)
        term = Span(definition.start, definition.term_end) if definition else None
        for own_term, own in [(term, blocks)] if term else _guessed_definitions(text, blocks):
            watch()
            if own:
                topic = _topic(text, own_term, own)
                yield from (block._replace(topic=topic) for block in own)


def quoted(text: str, span: Span) -> str:
    """The span's text. In a long table header, a title that every column repeats is given only once."""
    words = text[span.start : span.end]
    header = _TABLE_HEADER.match(f"{words}\n") if len(words) > _LONG_HEADER_CHARS else None
    if not header or header.end() < len(words):
        return words
    names, _, rule = words.partition("\n")
    # The first column often has a name of its own.
    title = os.path.commonprefix(_CELL_GAP.split(names.rstrip("| \r"))[2:]).rpartition(" ")[0]  # noqa: RUF071
    if len(title) < _MIN_TITLE_CHARS:
        return words
    before, opening, after = names.partition(f"|{title}")
    return f"{before}{opening}{after.replace(opening, '| …')}\n{rule}"


def overlaps(span: Span, stretches: Sequence[Span]) -> list[Span]:
    """The parts of `span` that lie in the stretches, which are in page order."""
    parts = []
    for number in range(bisect_right(stretches, span.start, key=attrgetter("end")), len(stretches)):
        if stretches[number].start >= span.end:
            break
        parts.append(Span(max(span.start, stretches[number].start), min(span.end, stretches[number].end)))
    return parts


def _parts(document: Document) -> Iterator[tuple[Span, Definition | None]]:
    """The text, cut wherever a section or a definition starts or ends, with the innermost definition of each part."""
    length = len(document.text)
    by_start = {each.start: each for each in document.definitions}
    cuts = {
        0,
        length,
        *by_start,
        *(each.end for each in by_start.values()),
        *(each.start for each in document.headings),
    }
    around: list[Definition] = []
    for start, end in pairwise(sorted(cut for cut in cuts if cut <= length)):
        while around and around[-1].end <= start:
            around.pop()
        around += [by_start[start]] if start in by_start else []
        yield Span(start, end), around[-1] if around else None


def _guessed_definitions(text: str, blocks: list[Block]) -> Iterator[tuple[Span | None, list[Block]]]:
    """Groups the blocks under the lines that look like terms. Several terms in a row share a definition."""

    def is_term(span: Span | None) -> bool:
        return bool(span and text[span.start] != "#" and _LEAD_IN.fullmatch(text, *span))

    def is_past(term: Span, span: Span) -> bool:
        """A callout's title does not hold for what follows the callout."""
        return span.start - term.end > _GUESSED_DEFINITION_CHARS or text[term.start] == ">" != text[span.start]

    term, first = None, 0
    for number, block in enumerate(blocks):
        if is_term(block.lead_in) or (block.is_code and number > first and is_term(blocks[number - 1].span)):
            opening, end = number, (block.lead_in or blocks[number - 1].span).end
            while opening > first and is_term(span := blocks[opening - 1].span) and end - span.start <= _MAX_TERM_CHARS:
                opening -= 1
            yield term, blocks[first:opening]
            term, first = Span(blocks[opening].span.start, end), opening
        elif term and is_past(term, block.span):
            yield term, blocks[first:number]
            term, first = None, number
    yield term, blocks[first:]


def _topic(text: str, term: Span | None, blocks: list[Block]) -> Topic:
    span = Span(blocks[0].span.start, blocks[-1].span.end)
    values = []
    if span.end - span.start <= (2 if term else 1) * _GUESSED_DEFINITION_CHARS and (term or text[span.start] == "#"):
        code = [block.span for block in blocks if block.is_code]
        values = [value for found in _VALUE.finditer(text, *span) if not overlaps(value := Span(*found.span()), code)]
    is_short = term and term.end - term.start <= _MAX_TERM_CHARS
    return Topic(span, term if is_short else None, tuple(values) if len(values) <= _MAX_VALUES else ())


def _blocks(text: str, part: Span) -> Iterator[Block]:
    shortest = len(text) // _MAX_BLOCKS
    start, end = part
    if gap := _BLOCK_START.match(text, start, end):
        start = gap.end()
    for code in fenced_blocks(text, part):
        if code.end - code.start >= shortest:
            yield from _prose_blocks(text, start, code.start, shortest)
            yield Block(code, is_code=True)
            gap = _BLOCK_START.match(text, code.end, end)
            start = gap.end() if gap else code.end
    yield from _prose_blocks(text, start, end, shortest)


def _prose_blocks(text: str, start: int, end: int, shortest: int) -> Iterator[Block]:
    while start < end:
        stop, following = _block_end(text, start + shortest, end)
        lead_in = None
        if following < end and _LEAD_IN.fullmatch(text, start, stop):
            next_stop, next_following = _block_end(text, following, end)
            if next_following == end or not _LEAD_IN.fullmatch(text, following, next_stop):
                lead_in, stop, following = Span(start, stop), next_stop, next_following
        header = _TABLE_HEADER.search(text, start, stop) if text.find("|", start, stop) >= 0 else None
        if header:
            if start < header.start():
                yield Block(Span(start, header.start()))
            yield Block(Span(header.start(), stop), header=Span(*header.span()))
        else:
            yield Block(Span(start, stop), lead_in=lead_in)
        start = following


def _block_end(text: str, earliest: int, end: int) -> tuple[int, int]:
    """Where the block ends, and where the next begins."""
    gap = _BLOCK_START.search(text, min(earliest, end), end)
    return gap.span() if gap else (end, end)


def _delimited_header(text: str) -> Span | None:
    """The header of a CSV or TSV file, perhaps under a title, known by the next lines having as many fields."""
    lines = text[:10_000].split("\n")[: _MAX_TITLE_ROWS + _ROWS_COMPARED]
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    for first, delimiter in product(range(len(lines) - _ROWS_COMPARED + 1), _DELIMITERS):
        names = unquoted[first].strip(f"{delimiter} \r")
        counts = {row.count(delimiter) for row in unquoted[first : first + _ROWS_COMPARED]}
        if delimiter in names and len(counts) == 1:
            start = sum(len(line) + 1 for line in lines[:first])
            return Span(start, start + len(lines[first].rstrip()))
    return None
