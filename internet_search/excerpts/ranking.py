"""Scores each piece of one or more documents for a query, by its own words and by those around it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.document import Document
from internet_search.core.markdown import visible
from internet_search.excerpts.chunks import Chunk, chunk_starts
from internet_search.excerpts.index import Index, Numbers, Scores, best_first
from internet_search.excerpts.pieces import Piece, defined_term, is_heading
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.section_tree import SectionTree
from internet_search.excerpts.watch import Watch, unwatched

_PARAGRAPH_WEIGHT = 1.0
_SECTION_WEIGHT = 0.7
_HEADING_WEIGHT = 0.5
_HEADER_WEIGHT = 0.5
_DEFINED_TERM_WEIGHT = 0.4
# The share of a heading's score that it passes to its subsections.
_INHERITANCE = 0.6
_HEADING_LEVELS = 6
# A long list, table or code block is scored in parts of about this size.
_PARAGRAPH_CHARS = 1500

# The answer often follows the matching words, as an example follows its introduction, so what comes next gains more.
_NEIGHBOUR_FORWARD = 0.4
_NEIGHBOUR_BACK = 0.2
_NEIGHBOUR_CHARS = 400
_NEIGHBOUR_PIECES = 8
# Menus and tables of contents repeat the page's words, and are mostly link targets.
_LINK_PENALTY = 0.3

_PIECES_CHECKED_FOR_A_WORD = 10
_BYTES_PER_PIECE = 400
_MARKDOWN_MARKS = re.compile(r"[`*\[\]#]+|-{3,}")


class Spelling(NamedTuple):
    """Each piece's score, the part of it that its own words earn, and whether any word of the query was found."""

    scores: Scores
    own: Scores
    has_query_word: bool


class Ranker:
    """An index of some pieces, at least one, of one or more documents. It never changes, so threads can share it."""

    def __init__(self, documents: Sequence[Document], pieces: Sequence[list[Piece]], watch: Watch = unwatched) -> None:
        """`pieces` has those of each document."""
        self.pieces = [piece for own in pieces for piece in own]
        self.document_of = np.repeat(np.arange(len(documents)), [len(own) for own in pieces])
        self._texts = [document.text for document in documents]
        self._titles, self._parents, self._section_of, has_subsection = _sections(documents, pieces)
        texts, terms, is_title = [], [], []
        for number, piece in enumerate(self.pieces):
            watch()
            text = self._texts[self.document_of[number]]
            texts.append(self._visible(number))
            terms.append(visible(defined_term(text, piece)))
            is_title.append(is_heading(text, piece) and not piece.introduces_to)
        self.index = Index(texts, watch)
        self._title_index = Index(self._titles, watch)
        self._defined_terms = Index(terms, watch)
        offsets = np.cumsum([0, *map(len, self._texts)])[self.document_of]
        self._starts = offsets + [piece.start for piece in self.pieces]
        self._ends = offsets + [piece.end for piece in self.pieces]
        blocks = offsets + [piece.block.span.start for piece in self.pieces]
        self._blocks = _numbered(blocks)
        self._paragraphs = _numbered(blocks + (self._starts - blocks) // _PARAGRAPH_CHARS)
        lengths = np.array([len(text) for text in texts])
        self._link_discount = (lengths / (self._ends - self._starts)) ** _LINK_PENALTY
        bounds = np.cumsum([0, *map(len, pieces)])
        firsts = [
            start + first
            for own, start, end in zip(pieces, bounds, bounds[1:], strict=False)
            for first in chunk_starts(own, lengths[start:end].tolist())
        ]
        self._chunk_bounds = np.array([*firsts, len(self.pieces)])
        self.chunk_lengths: Numbers = np.add.reduceat(lengths, firsts)
        self.is_code = np.array([piece.block.is_code for piece in self.pieces])
        self.is_question = np.array([text.rstrip("*_]").endswith(("?", "？")) for text in texts])
        self._is_header = np.array([piece.is_header for piece in self.pieces])
        is_blank = np.array([not text.strip("![] \n") for text in texts])
        # A header comes with its rows, and a heading over other text is in that text's label.
        is_followed = np.append(self._section_of[1:] == self._section_of[:-1], False) | has_subsection
        self.is_quotable = ~(self._is_header | (np.array(is_title) & is_followed) | is_blank)

    @property
    def size(self) -> int:
        """Roughly the bytes held."""
        indexes = self.index.size + self._title_index.size + self._defined_terms.size
        return sum(text.__sizeof__() for text in self._texts) + indexes + _BYTES_PER_PIECE * len(self.pieces)

    def piece_numbers(self, chunk: int) -> Numbers:
        return np.arange(self._chunk_bounds[chunk], self._chunk_bounds[chunk + 1])

    def chunk(self, chunk: int) -> Chunk:
        numbers = self.piece_numbers(chunk)
        texts = (_MARKDOWN_MARKS.sub("", self._visible(number)) for number in numbers.tolist())
        return Chunk(self._titles[self._section_of[numbers[0]]], tuple(texts))

    def paragraph(self, number: int) -> tuple[Piece, ...]:
        """The pieces that share this one's block and its chunk. A row stands alone."""
        piece = self.pieces[number]
        numbers = self.piece_numbers(int(np.searchsorted(self._chunk_bounds, number, side="right")) - 1)
        same_block = numbers[self._blocks[numbers] == self._blocks[number]]
        return (piece,) if piece.block.header else tuple(self.pieces[each] for each in same_block)

    def best_in_each_chunk(self, scores: Scores) -> Scores:
        return np.maximum.reduceat(scores, self._chunk_bounds[:-1])

    def scores(self, query: PassageQuery) -> Spelling:
        hits = self.index.look_up(query)
        own = self.index.bm25(hits)
        heading = self._heading_scores(query)
        is_on_page = self._is_on_page(query, own, heading)
        # A header speaks of all its rows alike, and not most of those that happen to come first.
        header = np.bincount(self._blocks, own * self._is_header)[self._blocks]
        in_rows = hits.among(~self._is_header)
        own += _DEFINED_TERM_WEIGHT * self._defined_terms.bm25(self._defined_terms.look_up(query))
        own *= self._link_discount * ~self._is_header
        scores = (
            own
            + self._neighbour_scores(own)
            + _HEADER_WEIGHT * header
            + _PARAGRAPH_WEIGHT * self._link_discount * self.index.bm25(in_rows, self._paragraphs)
            + _SECTION_WEIGHT * self.index.bm25(hits, _numbered(self._section_of))
            + _HEADING_WEIGHT * heading[self._section_of]
        )
        return Spelling(scores, own, is_on_page)

    def _is_on_page(self, query: PassageQuery, own: Scores, heading: Scores) -> bool:
        texts = [self._visible(number) for number in best_first(own, _PIECES_CHECKED_FOR_A_WORD)]
        titles = [self._titles[number] for number in best_first(heading, 1)]
        return query.has_a_word_in("\n".join(texts + titles))

    def _visible(self, number: int) -> str:
        piece = self.pieces[number]
        text = self._texts[self.document_of[number]][piece.start : piece.end]
        return text if piece.block.is_code else visible(text)

    def _heading_scores(self, query: PassageQuery) -> Scores:
        """For each section, the score of its title and a share of those above it."""
        own = total = self._title_index.bm25(self._title_index.look_up(query))
        for _ in range(_HEADING_LEVELS - 1):
            total = own + _INHERITANCE * total[self._parents]
        return total

    def _neighbour_scores(self, scores: Scores) -> Scores:
        """What each piece gains from the best match near it in the same section."""
        gains = np.zeros_like(scores)
        for step in range(1, _NEIGHBOUR_PIECES + 1):
            gap = self._starts[step:] - self._ends[:-step]
            nearness = np.exp(-gap / _NEIGHBOUR_CHARS) * (self._section_of[step:] == self._section_of[:-step])
            gains[step:] = np.maximum(gains[step:], _NEIGHBOUR_FORWARD * nearness * scores[:-step])
            gains[:-step] = np.maximum(gains[:-step], _NEIGHBOUR_BACK * nearness * scores[step:])
        return gains


def _sections(
    documents: Sequence[Document], pieces: Sequence[list[Piece]]
) -> tuple[list[str], Numbers, Numbers, NDArray[np.bool_]]:
    """The title and the parent of each section around a piece; each piece's section, and whether that has others.

    Among several documents, each one's title is a heading above all of its own.
    """
    titles, parents, section_of, has_subsection = [""], [0], [], []
    for document, own in zip(documents, pieces, strict=True):
        if not own:
            continue
        tree, numbers = SectionTree(document.headings), {0: len(titles)}
        titles.append(document.title if len(documents) > 1 else "")
        parents.append(0)
        with_subsection = set(tree.parents)
        for piece in own:
            path = [tree.number_at(piece.start)]
            while path[-1] not in numbers:
                path.append(tree.parents[path[-1]])
            for section in reversed(path[:-1]):
                numbers[section] = len(titles)
                titles.append(tree.titles[section])
                parents.append(numbers[tree.parents[section]])
            section_of.append(numbers[path[0]])
            has_subsection.append(path[0] in with_subsection)
    return titles, np.array(parents), np.array(section_of), np.array(has_subsection)


def _numbered(keys: Numbers) -> Numbers:
    """0, 1, 2 ... for the runs of equal keys."""
    return np.cumsum(np.diff(keys, prepend=keys[0]) != 0)
