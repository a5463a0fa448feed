"""Splits a document into pieces, the smallest parts worth quoting: sentences, list items, rows and lines of code."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

from internet_search.core.document import Document
from internet_search.core.markdown import LINK_TARGET, Span, fenced_blocks, with_line_feeds

MAX_PIECE_CHARS = 600
_MIN_PIECE_CHARS = 25
_DEFINED_TERM_REACH = 300
# A page of very short lines gets longer pieces, so that their number, and the cost of a query, stays bounded.
_MAX_PIECES = 200_000

_BLOCK_START = re.compile(r"\n[ \t\r>]*+\n(?:[ \t\r>]*+\n)*+")
_TABLE_HEADER = re.compile(r"^[ \t>]*+\|[^\n]*+\n[ \t>]*+\|[ :]*+-[-|: \t]*+(?=\r?\n)", re.MULTILINE)
_DELIMITERS = ",;\t"
_MAX_TITLE_ROWS = 4
_ROWS_COMPARED = 8
# A heading, a signature or a term that is being defined: one line that is not a sentence or the end of one.
_LEAD_IN = re.compile(
    r"""
    (?![ \t]*+[-*+|][ ])
    (?![^\n]*+(?<=[.!,;:]))  # Most paragraphs fail here, which avoids the backtracking below.
    (?: [^\n。！।]{1,120} | (?=[^\n(]{0,100}\w\()[^\n。！।]{1,400} )  # Only a signature may be long.
    (?<![.!,;:\s]) (?<![.!]["'”)*]) [ \t\r]*+
    """,
    re.VERBOSE,
)
# A row's first cell, or the code or bold words that open a list item.
_OPENING_TERM = re.compile(r"[ \t]*+(?:\|[^|\n]{1,80}\||[-*+] +(?:`[^`\n]{1,80}`|\*\*[^*\n]{1,80}\*\*))")
_CONTENT = re.compile(r"\S")
_LINE_END = re.compile(r"\n")
_SENTENCE_END = re.compile(
    r"""
    [.!?] (?<!\b[^\W\d]\.) (?<!\b[A-Z][a-z]\.) ["'”’»)*_]*+ (?:\[\d+\])*+ (?:[ ]++(?![a-zà-ÿа-я\d])|\s*?\n)
    | [。！？।؟۔።။។] [”’」』）]*+ [ ]*+
    | [ ] (?<=[\u0e01-\u0e4e][ ]) (?=[\u0e01-\u0e4e])  # Thai ends a sentence with a space.
    | \n (?: (?<![\w,]\n) (?<![\w,]\r\n) | (?![ \t]*+[^\W\d]) )  # Not where a sentence was merely wrapped.
    """,
    re.VERBOSE,
)


class Block(NamedTuple):
    """A paragraph, list, table or code block. `header` is the part of a table that names its columns.

    `lead_in` is a line that names what a paragraph is about. It is part of the block, as neither says much alone.
    """

    span: Span
    is_code: bool = False
    header: Span | None = None
    lead_in: Span | None = None


class Piece(NamedTuple):
    start: int
    end: int
    block: Block
    # For a heading, a term or a sentence that ends in a colon, the end of what it introduces.
    introduces_to: int | None = None

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Piece":
        """JSON turns a piece, its block and their spans into lists."""
        start, end, (span, is_code, header, lead_in), introduces_to = fields
        block = Block(Span(*span), is_code, header and Span(*header), lead_in and Span(*lead_in))
        return cls(start, end, block, introduces_to)


def split_into_pieces(document: Document, stretches: Sequence[Span]) -> list[Piece]:
    """The stretches' pieces in page order. Only white space lies between them, and none crosses a section's start."""
    # Link targets are masked, so that no piece ends inside one.
    text = LINK_TARGET.sub(lambda target: ")" * len(target[0]), with_line_feeds(document.text))
    shortest = max(_MIN_PIECE_CHARS, sum(end - start for start, end in stretches) // _MAX_PIECES)
    pieces = [
        piece
        for block in _blocks(text, document)
        for start, end in stretches
        if start < block.span.end and block.span.start < end
        for piece in _pieces(text, block, Span(max(start, block.span.start), min(end, block.span.end)), shortest)
    ]
    heading_starts = {heading.start for heading in document.headings}
    for number in reversed(range(len(pieces) - 1)):
        piece, following = pieces[number : number + 2]
        is_heading = piece.start in heading_starts and text.find("\n", piece.start, piece.end) < 0
        introduces = is_heading or (text[piece.end - 1] in ":：" and following.start not in heading_starts)
        introduces = introduces or _is_other_name(text, piece, following)
        if introduces and not piece.block.is_code and not piece.block.header:
            end = following.block.span.end if following.block.is_code else following.introduces_to or following.end
            pieces[number] = piece._replace(introduces_to=end)
    return pieces


def _is_other_name(text: str, piece: Piece, following: Piece) -> bool:
    """Whether the piece is one of several terms that share a definition, as `-n` above `--dry-run` does."""
    lead_in = following.block.lead_in
    is_before_term = (lead_in and lead_in.start == following.start) or following.introduces_to
    return bool(
        is_before_term
        and text[following.start] != "#"
        and (following.introduces_to or following.end) - piece.start <= MAX_PIECE_CHARS
        and piece.start == piece.block.span.start
        and _LEAD_IN.fullmatch(text, *piece.block.span)
    )


def defined_term(text: str, piece: Piece) -> str:
    """The term that a piece defines or describes, if its layout shows one."""
    lead_in = piece.block.lead_in
    # A heading already counts for its whole section.
    if lead_in and text[lead_in.start] != "#" and piece.start - lead_in.end < _DEFINED_TERM_REACH:
        return text[lead_in.start : lead_in.end]
    term = None if piece.block.is_code else _OPENING_TERM.match(text, piece.start, piece.end)
    return term[0] if term else ""


def _blocks(text: str, document: Document) -> Iterator[Block]:
    shortest = len(text) // _MAX_PIECES
    if not document.headings and (header := _delimited_header(text)):
        yield Block(Span(0, len(text)), header=header)
        return
    for section in pairwise(sorted({0, len(text), *(heading.start for heading in document.headings)})):
        start, end = section
        for code in fenced_blocks(text, Span(start, end)):
            if code.end - code.start < shortest:
                continue
            yield from _prose_blocks(text, start, code.start, shortest)
            yield Block(code, is_code=True)
            start = code.end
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


def _pieces(text: str, block: Block, part: Span, shortest: int) -> Iterator[Piece]:
    boundary = _LINE_END if block.is_code or block.header else _SENTENCE_END
    start, end = part
    while content := _CONTENT.search(text, start, end):
        # Indentation belongs to its line.
        start = max(start, text.rfind("\n", start, content.start()) + 1, content.start() - MAX_PIECE_CHARS // 2)
        limit = start + MAX_PIECE_CHARS
        earliest = max(start + shortest, block.lead_in.end + _MIN_PIECE_CHARS if block.lead_in else 0)
        found = boundary.search(text, earliest, min(limit, end))
        stop = found.end() if found else end if end <= limit else _last_gap(text, start, limit)
        if quoted := text[start:stop].rstrip():
            yield Piece(start, start + len(quoted), block)
        start = stop


def _last_gap(text: str, start: int, limit: int) -> int:
    """The best place to cut a stretch that has no sentence end."""
    for gap in ("\n", "; ", ", ", "，", " ", ","):
        if (found := text.rfind(gap, (start + limit) // 2, limit)) >= 0:
            return found + len(gap)
    return limit
