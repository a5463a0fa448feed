"""Fills a reply of limited size with the best pieces, joined into passages."""

from bisect import bisect_left, bisect_right
from functools import cache, partial
from operator import attrgetter

from internet_search.core.markdown import Span, visible
from internet_search.excerpts.index import Index
from internet_search.excerpts.pieces import Piece
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.section_tree import SEPARATOR, SectionTree
from internet_search.excerpts.window import whole_words

_START = attrgetter("start")


class Selection:
    """Passages in page order. Each is an exact slice of the text, so reading on from its position repeats it."""

    def __init__(self, sections: SectionTree, max_chars: int) -> None:
        self.passages: list[Span] = []
        self._label = cache(partial(sections.label, max_chars=max_chars))
        # Every passage is charged for a separator, and the first needs none.
        self._capacity = self._room = max_chars + len(SEPARATOR)

    def room_at(self, start: int) -> int:
        """The most characters that a new passage from `start` could have."""
        return self._room - self._cost(Span(start, start))

    def add(self, piece: Piece) -> bool:
        """Add the piece and its context if there is room for both, and say whether there was.

        The context is its whole code block, its table's header, or what it introduces. Context that is too long even
        for an empty reply is left out.
        """
        block, alone = piece.block, Span(piece.start, piece.end)
        spans = [block.span if block.is_code else Span(piece.start, piece.introduces_to or piece.end)]
        spans = [block.header, *spans] if block.header else spans
        if sum(map(self._cost, spans)) > self._capacity:
            spans = [alone]
        passages, room = self.passages.copy(), self._room
        for span in spans:
            room -= self._insert(span, passages)
        if room >= 0:
            self.passages, self._room = passages, room
        return room >= 0

    def render(self, text: str) -> str:
        return SEPARATOR.join(self._label(start) + text[start:end] for start, end in self.passages)

    def _insert(self, span: Span, passages: list[Span]) -> int:
        """Put `span` among `passages` and return the extra cost. Neighbours join it where that saves room."""
        first = max(bisect_left(passages, span.start, key=_START) - 1, 0)
        last = bisect_right(passages, span.end, key=_START) + 1
        before = passages[first:last]
        after: list[Span] = []
        for following in sorted([*before, span]):
            if after and following.end - after[-1].end <= self._cost(following):
                after[-1] = Span(after[-1].start, max(after[-1].end, following.end))
            else:
                after.append(following)
        passages[first:last] = after
        return sum(map(self._cost, after)) - sum(map(self._cost, before))

    def _cost(self, span: Span) -> int:
        return len(SEPARATOR) + len(self._label(span.start)) + span.end - span.start


def select(pieces: list[Piece], text: str, sections: SectionTree, query: PassageQuery, max_chars: int) -> Selection:
    """As many of the pieces as fit. They come best first, and the best is cropped if it is too long."""
    selection = Selection(sections, max_chars)
    for number, piece in enumerate(pieces):
        if not selection.add(piece) and number == 0:
            selection.add(_cropped(piece, text, query, selection.room_at(piece.end)))
    return selection


def _cropped(piece: Piece, text: str, query: PassageQuery, room: int) -> Piece:
    """The best stretch of a piece that is longer than the whole reply."""
    stretches = [
        whole_words(text, Span(start, min(start + room, piece.end)))
        for start in range(piece.start, piece.end - room + room // 8, room // 8)
    ]
    index = Index([visible(text[start:end]) for start, end in stretches])
    scores = index.bm25(index.look_up(query))
    # Of those that hold the words equally well, the middle one shows what is on both sides of them.
    good = [stretch for stretch, score in zip(stretches, scores, strict=True) if score >= 0.9 * scores.max()]
    return Piece(*good[len(good) // 2], piece.block)
