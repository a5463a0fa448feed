"""Splits a document into pieces, the smallest parts worth quoting: sentences, list items, rows and lines of code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from internet_search.core.document import Document
from internet_search.core.markdown import LINK_TARGET, Span, with_line_feeds
from internet_search.excerpts.blocks import Block, blocks_in, overlaps
from internet_search.excerpts.watch import Watch, unwatched
from internet_search.excerpts.window import last_break

# A row's first cell, or the code or bold words that open a list item.
OPENING_TERM = re.compile(r"[ \t]*+(?:\|[^|\n]{1,80}\||[-*+] +(?:`[^`\n]{1,80}`|\*\*[^*\n]{1,80}\*\*))")

_MAX_PIECE_CHARS = 600
# A part of a row cannot be matched with its columns.
_MAX_ROW_CHARS = 4000
_MIN_PIECE_CHARS = 25
_DEFINED_TERM_REACH = 300
# A block up to this size is taken whole if a stretch has any of it.
_WHOLE_BLOCK_CHARS = 2000
# A page of very short lines gets longer pieces, so that their number, and the cost of a query, stays bounded.
_MAX_PIECES = 200_000

# Where to cut a stretch that has no sentence end.
_GAPS = ("\n", "; ", ", ", "，", " ", ",")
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


class Piece(NamedTuple):
    start: int
    end: int
    block: Block
    # For a heading, a term or a sentence that ends in a colon, the end of what it introduces.
    introduces_to: int | None = None

    @property
    def is_header(self) -> bool:
        header = self.block.header
        return bool(header and header.start <= self.start < header.end < self.block.span.end)


def split_into_pieces(document: Document, stretches: Sequence[Span], watch: Watch = unwatched) -> list[Piece]:
    """The stretches' pieces in page order. Only white space lies between them, and none reaches outside its topic."""
    # Link targets are masked, so that no piece ends inside one.
    text = LINK_TARGET.sub(lambda target: ")" * len(target[0]), with_line_feeds(document.text))
    shortest = max(_MIN_PIECE_CHARS, sum(end - start for start, end in stretches) // _MAX_PIECES)
    pieces = []
    for block in blocks_in(text, document, stretches, watch):
        parts = overlaps(block.span, stretches)
        for part in [block.span] if parts and block.span.end - block.span.start <= _WHOLE_BLOCK_CHARS else parts:
            for piece in _pieces(text, block, part, shortest):
                watch()
                pieces.append(piece)
    for number in reversed(range(len(pieces) - 1)):
        piece, following = pieces[number : number + 2]
        if _introduces(text, piece, following):
            end = following.block.span.end if following.block.is_code else following.introduces_to or following.end
            pieces[number] = piece._replace(introduces_to=end)
    return pieces


def _introduces(text: str, piece: Piece, following: Piece) -> bool:
    topic = piece.block.topic
    if (
        piece.block.is_code
        or piece.block.header
        or following.start >= min(topic.span.end, piece.end + _MIN_PIECE_CHARS)
    ):
        return False
    return text[piece.end - 1] in ":：" or is_heading(text, piece) or bool(topic.term and piece.end <= topic.term.end)


def is_heading(text: str, piece: Piece) -> bool:
    """Whether the piece is a heading and nothing more."""
    is_first = piece.start == piece.block.topic.span.start
    return is_first and text[piece.start] == "#" and text.find("\n", piece.start, piece.end) < 0


def defined_term(text: str, piece: Piece) -> str:
    """The term that a piece defines or describes, if its layout shows one."""
    topic = piece.block.topic
    if topic.term and piece.start - topic.term.end < _DEFINED_TERM_REACH:
        return text[topic.term.start : topic.term.end]
    term = None if piece.block.is_code else OPENING_TERM.match(text, piece.start, piece.end)
    return term[0] if term else ""


def _pieces(text: str, block: Block, part: Span, shortest: int) -> Iterator[Piece]:
    boundary = _LINE_END if block.is_code or block.header else _SENTENCE_END
    longest = _MAX_ROW_CHARS if block.header else _MAX_PIECE_CHARS
    start, end = part
    while content := _CONTENT.search(text, start, end):
        # Indentation belongs to its line.
        start = max(start, text.rfind("\n", start, content.start()) + 1, content.start() - _MAX_PIECE_CHARS // 2)
        limit = start + longest
        earliest = max(start + shortest, block.lead_in.end + _MIN_PIECE_CHARS if block.lead_in else 0)
        if block.header and start < block.header.end:
            earliest = block.header.end if start >= block.header.start else start
        found = boundary.search(text, earliest, min(limit, end))
        stop = found.end() if found else end if end <= limit else last_break(text, (start + limit) // 2, limit, _GAPS)
        if quoted := text[start:stop].rstrip():
            yield Piece(start, start + len(quoted), block)
        start = stop
