"""The passages of a document that best answer a query."""

import threading
from collections import OrderedDict
from dataclasses import replace

from internet_search.core.document import Document, Excerpt, Heading
from internet_search.core.markdown import Span, visible
from internet_search.excerpts.index import Index
from internet_search.excerpts.pieces import Piece, split_into_pieces
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.ranking import Ranker
from internet_search.excerpts.selection import Selection
from internet_search.excerpts.shortlist import MAX_INDEXED_CHARS, shortlist
from internet_search.excerpts.window import whole_words, window

MAX_CACHED_BYTES = 40_000_000
MAX_CACHED_PAGES = 32

_NO_MATCH = "Nothing on this page matches the query, so this is its beginning. Try other words, in the page's language."
# Enough candidates to fill any reply with the shortest pieces.
_CHARS_PER_CANDIDATE = 20
_SPARE_CANDIDATES = 20


class PassageFinder:
    """Finds passages. It caches the indexes of recent pages, since more queries usually follow. Thread-safe."""

    def __init__(self, max_cached_bytes: int = MAX_CACHED_BYTES) -> None:
        self._max_cached_bytes = max_cached_bytes
        self._rankers: OrderedDict[tuple[str, tuple[Heading, ...]], Ranker] = OrderedDict()
        self._lock = threading.Lock()

    def best(self, document: Document, query: str, *, max_chars: int) -> Excerpt:
        text = document.text
        if len(text) <= max_chars:
            return Excerpt(text, truncated=document.resume_at is not None, matches=1 if text else 0)
        parsed = PassageQuery(query)
        is_huge = len(text) > MAX_INDEXED_CHARS
        ranker = _ranker_of(document, shortlist(text, parsed)) if is_huge else self._cached_ranker(document)
        if not ranker or not (pieces := ranker.rank(parsed, max_chars // _CHARS_PER_CANDIDATE + _SPARE_CANDIDATES)):
            return _beginning(document, max_chars)
        selection = Selection(ranker.sections, max_chars)
        if not selection.add(pieces[0]):
            selection.add(_cropped(pieces[0], text, parsed, selection.room_at(pieces[0].end)))
        for piece in pieces[1:]:
            selection.add(piece)
        return Excerpt(selection.render(text), truncated=True, matches=len(selection.passages))

    def _cached_ranker(self, document: Document) -> Ranker | None:
        key = (document.text, document.headings)
        with self._lock:
            if key in self._rankers:
                self._rankers.move_to_end(key)
                return self._rankers[key]
        ranker = _ranker_of(document, [Span(0, len(document.text))])
        with self._lock:
            if ranker and ranker.size <= self._max_cached_bytes:
                self._rankers[key] = ranker
            while len(self._rankers) > MAX_CACHED_PAGES or self._cached_bytes() > self._max_cached_bytes:
                self._rankers.popitem(last=False)
        return ranker

    def _cached_bytes(self) -> int:
        return sum(ranker.size for ranker in self._rankers.values())


def _ranker_of(document: Document, stretches: list[Span]) -> Ranker | None:
    pieces = split_into_pieces(document, stretches)
    return Ranker(document, pieces) if pieces else None


def _beginning(document: Document, max_chars: int) -> Excerpt:
    beginning = window(document, start_index=0, max_chars=max_chars)
    return replace(beginning, next_start_index=None, matches=0, warnings=(_NO_MATCH,))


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
