"""Groups pieces into chunks: stretches of about a paragraph, which are long enough to have a meaning of their own."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from internet_search.excerpts.pieces import Piece

_MAX_CHARS = 500
# Shorter paragraphs share a chunk with what follows them.
_MIN_CHARS = 200


class Chunk(NamedTuple):
    """A chunk as the model reads it: its section's title, and its pieces without Markdown."""

    title: str
    pieces: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join([self.title, *self.pieces])


def chunk_starts(pieces: Sequence[Piece], lengths: Sequence[int]) -> Iterator[int]:
    """The number of each chunk's first piece, given each piece's visible length, for one document."""
    size = 0
    for _, group in groupby(range(len(pieces)), key=lambda number: pieces[number].block.span):
        block = list(group)
        block_size = sum(lengths[number] for number in block)
        # A long block is divided evenly, so that its last sentence is not left alone.
        even_size = block_size / (block_size // _MAX_CHARS + 1)
        for number in block:
            if number == block[0]:
                is_full = size >= _MIN_CHARS
            else:
                is_full = block_size > _MAX_CHARS and size + lengths[number] / 2 > even_size and size >= _MIN_CHARS
            if is_full or not number or _is_apart(pieces, number):
                yield number
                size = 0
            size += lengths[number]


def _is_apart(pieces: Sequence[Piece], number: int) -> bool:
    """Whether this piece opens a topic, or follows text that is not indexed or a long run of white space."""
    before, piece = pieces[number - 1], pieces[number]
    return piece.block.topic.span != before.block.topic.span or piece.start - before.end > _MAX_CHARS
