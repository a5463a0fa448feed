"""Fills a reply with the best pieces, each with what it needs in order to be understood, joined into passages."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from internet_search.core.document import Document
from internet_search.core.markdown import LINK_TARGET, Span, visible
from internet_search.excerpts.blocks import quoted
from internet_search.excerpts.copies import Copies
from internet_search.excerpts.index import Index
from internet_search.excerpts.pieces import OPENING_TERM, Piece
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.window import whole_words

# A caller who allows more than this gets weaker passages too, in proportion.
_USUAL_CHARS = 8000
# Passages of one topic are joined over a gap that is shorter than the label of the second would be.
_MAX_GAP_CHARS = 70
_WHOLE_CODE_CHARS = 2000
# The best piece brings its whole definition if that takes no more than this share of the room.
_WHOLE_DEFINITION_SHARE = 0.125
_LIST_ITEM_REACH = 600
_MIN_CROPPED_CHARS = 16
_MAX_MISFITS = 40


class RankedPiece(NamedTuple):
    """`document` is a position in the list that was ranked. `is_best` holds for the best piece of each part of a query.

    `reach` is the length that a reply may have and still take this piece. Unless `is_own_match`, the piece owes its
    place to its meaning or to the words around it.
    """

    document: int
    piece: Piece
    paragraph: Callable[[], tuple[Piece, ...]]
    is_best: bool
    reach: float
    is_own_match: bool


class _Passage(NamedTuple):
    span: Span
    # Where its topic starts. None for a passage that joins no other.
    topic: int | None


class Size(NamedTuple):
    """The characters of some passages' text, and of all that is sent for them."""

    text: int
    whole: int


class Selection:
    """Passages of one or more documents. `measure` gives the size of one document's, which are in page order."""

    def __init__(self, documents: Sequence[Document], measure: Callable[[int, list[Span]], Size], limit: Size) -> None:
        self._documents = documents
        self._measure = measure
        self._limit = limit
        self._used = Size(0, 0)
        self._passages: dict[int, list[_Passage]] = {}
        self._sizes: dict[int, Size] = {}
        self._copies = Copies(documents)

    @property
    def spans(self) -> dict[int, list[Span]]:
        """Documents stand in the order of their best passages."""
        return {document: [each.span for each in own] for document, own in self._passages.items()}

    def fill(self, ranked: Iterable[RankedPiece], query: PassageQuery, *, by_paragraphs: bool = False) -> None:
        # For each topic that has a copied sentence, that sentence's paragraph.
        with_copy: dict[tuple[int, Span], Span] = {}
        scale, misfits = max(1, self._limit.text / _USUAL_CHARS), 0
        for each in ranked:
            document, piece, block = each.document, each.piece, each.piece.block
            is_only_near_a_copy = with_copy.get((document, block.topic.span), block.span) != block.span
            if self._used.whole > each.reach * scale or (is_only_near_a_copy and not each.is_own_match):
                continue
            if self._copies.is_copy(document, piece):
                with_copy[document, block.topic.span] = block.span
                continue
            paragraph = each.paragraph() if by_paragraphs else ()
            is_new = paragraph and not any(self._copies.is_copy(document, other) for other in paragraph)
            if is_new and self._add_pieces(each, paragraph):
                continue
            if not self._add_pieces(each, (piece,)) and not self._add_what_fits(each, query):
                misfits += 1
            if misfits > _MAX_MISFITS:
                break

    def _add_pieces(self, ranked: RankedPiece, pieces: Sequence[Piece]) -> bool:
        text, is_best = self._documents[ranked.document].text, ranked.is_best
        topic = ranked.piece.block.topic
        span = _with_context(text, pieces, self._limit.text if is_best else _WHOLE_CODE_CHARS)
        is_short = topic.term and topic.span.end - topic.span.start <= _WHOLE_DEFINITION_SHARE * self._limit.text
        spans = [_trimmed(text, topic.span), span] if is_best and is_short else [span]
        is_added = any(self._add(ranked.document, _with_belongings(text, ranked.piece, each)) for each in spans)
        for piece in pieces if is_added else ():
            self._copies.add(ranked.document, piece)
        return is_added

    def _add_what_fits(self, ranked: RankedPiece, query: PassageQuery) -> bool:
        """The best piece of all comes even if its context does not fit, and is cut if it is too long itself."""
        if self._passages:
            return False
        document, piece = ranked.document, ranked.piece
        text, alone = self._documents[document].text, Span(piece.start, piece.end)
        own, *belongings = _with_belongings(text, piece, alone)
        if self._add(document, [own]):
            for each in belongings:
                if not self._add(document, [each]) and each.span == piece.block.header:
                    any(self._add(document, [_Passage(part, None)]) for part in _first_columns(text, each.span))
            return True
        room = min(self._limit.text, piece.end - piece.start)
        while room >= _MIN_CROPPED_CHARS:
            if self._add(document, [_Passage(_cropped(alone, text, query, room), None)]):
                return True
            room = room * 9 // 10
        return False

    def _add(self, document: int, added: list[_Passage]) -> bool:
        passages = list(self._passages.get(document, ()))
        for each in added:
            _insert(each, passages)
        if passages == self._passages.get(document):
            return True
        before, after = self._sizes.get(document, Size(0, 0)), self._measure(document, [each.span for each in passages])
        used = Size(self._used.text + after.text - before.text, self._used.whole + after.whole - before.whole)
        if used.text > self._limit.text or used.whole > self._limit.whole:
            return False
        self._passages[document], self._sizes[document], self._used = passages, after, used
        return True


def _with_context(text: str, pieces: Sequence[Piece], max_code_chars: int) -> Span:
    """The pieces with their whole code block, what they introduce, and the term that opens their list item."""
    first, last = pieces[0], pieces[-1]
    if first.block.is_code:
        block = first.block.span
        return block if block.end - block.start <= max_code_chars else Span(first.start, last.end)
    line = text.rfind("\n", max(first.start - _LIST_ITEM_REACH, 0), first.start) + 1
    is_in_item = line >= first.block.span.start and first.start - line < _LIST_ITEM_REACH
    start = line if is_in_item and OPENING_TERM.match(text, line, first.start) else first.start
    introduced = last.introduces_to or last.end
    return Span(start, introduced if introduced - last.end <= max_code_chars else last.end)


def _with_belongings(text: str, piece: Piece, span: Span) -> list[_Passage]:
    """The span, then its table's header, its term and the term's values."""
    header, topic = piece.block.header, piece.block.topic
    passages = [_Passage(span, topic.span.start)]
    if header:
        is_exact = len(quoted(text, header)) == header.end - header.start
        passages.append(_Passage(header, topic.span.start if is_exact else None))
    if topic.term:
        passages.append(_Passage(topic.term, topic.term.start))
    return passages + [_Passage(value, topic.span.start) for value in topic.values]


def _insert(new: _Passage, passages: list[_Passage]) -> None:
    """Keeps the passages in order. Those that overlap become one, and so do neighbours in one topic."""

    def joins(earlier: _Passage, later: _Passage) -> bool:
        gap = later.span.start - earlier.span.end
        return gap < 0 or (gap <= _MAX_GAP_CHARS and earlier.topic == later.topic and later.topic is not None)

    place = bisect_left(passages, new.span, key=lambda each: each.span)
    passages.insert(place, new)
    place -= bool(place and joins(passages[place - 1], new))
    while place + 1 < len(passages) and joins(passages[place], passages[place + 1]):
        (start, end), topic = passages[place]
        passages[place] = _Passage(Span(start, max(end, passages.pop(place + 1).span.end)), topic)


def _trimmed(text: str, span: Span) -> Span:
    return Span(span.start, span.start + len(text[span.start : span.end].rstrip()))


def _first_columns(text: str, header: Span) -> Iterator[Span]:
    """Ever shorter beginnings of a header."""
    end = header.end
    while (end := text.rfind("|", header.start, header.start + (end - header.start) * 9 // 10)) > header.start:
        yield Span(header.start, end + 1)


def _cropped(span: Span, text: str, query: PassageQuery, room: int) -> Span:
    """The best stretch of a span that is longer than the room for it. It is not cut inside a link's target."""
    starts = range(span.start, span.end - room + room // 8, room // 8)
    stretches = [whole_words(text, Span(start, min(start + room, span.end))) for start in starts]
    index = Index([visible(text[start:end]) for start, end in stretches])
    scores = index.bm25(index.look_up(query))
    # Of those that hold the words equally well, the middle one shows what is on both sides of them.
    good = [stretch for stretch, score in zip(stretches, scores, strict=True) if score >= 0.9 * scores.max()]
    start, end = good[0] if good[0].start == span.start else good[len(good) // 2]
    for target in LINK_TARGET.finditer(text, *span):
        start = target.end() if target.start() < start < target.end() < end else start
        end = target.start() if start < target.start() < end < target.end() else end
    return Span(start, end)
