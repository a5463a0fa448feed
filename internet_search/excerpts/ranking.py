"""Scores each piece of a document for a query, by its own words and by those around it."""

import re

import numpy as np

from internet_search.core.document import Document
from internet_search.core.markdown import visible
from internet_search.excerpts.chunks import Chunk, chunk_starts
from internet_search.excerpts.index import Index, Numbers, Scores, best_first
from internet_search.excerpts.pieces import Piece, defined_term
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.section_tree import SectionTree

_PARAGRAPH_WEIGHT = 1.0
_SECTION_WEIGHT = 0.7
_HEADING_WEIGHT = 0.5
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


class Ranker:
    """An index of one or more pieces of a document. It never changes, so threads can share it."""

    def __init__(self, document: Document, pieces: list[Piece]) -> None:
        self.sections = SectionTree(document.headings)
        self._text = document.text
        self.pieces = pieces
        texts = [self._visible(piece) for piece in self.pieces]
        self.index = Index(texts)
        self._titles = Index(self.sections.titles)
        self._defined_terms = Index([visible(defined_term(self._text, piece)) for piece in self.pieces])
        self._starts = np.array([piece.start for piece in self.pieces])
        self._ends = np.array([piece.end for piece in self.pieces])
        blocks = np.array([piece.block.span.start for piece in self.pieces])
        self._paragraphs = _numbered(blocks + (self._starts - blocks) // _PARAGRAPH_CHARS)
        self._section_of = np.searchsorted(self.sections.starts, self._starts, side="right") - 1
        self._parents = np.array(self.sections.parents)
        self._link_discount = (np.array([len(text) for text in texts]) / (self._ends - self._starts)) ** _LINK_PENALTY
        firsts = chunk_starts(pieces, [len(text) for text in texts], self._section_of.tolist())
        self._chunk_bounds = np.array([*firsts, len(pieces)])
        self.is_code = np.array([piece.block.is_code for piece in pieces])

    @property
    def size(self) -> int:
        """Roughly the bytes held."""
        indexes = self.index.size + self._titles.size + self._defined_terms.size
        return self._text.__sizeof__() + indexes + _BYTES_PER_PIECE * len(self.pieces)

    def piece_numbers(self, chunk: int) -> Numbers:
        return np.arange(self._chunk_bounds[chunk], self._chunk_bounds[chunk + 1])

    def chunk(self, chunk: int) -> Chunk:
        first, end = self._chunk_bounds[chunk : chunk + 2]
        texts = (_MARKDOWN_MARKS.sub("", self._visible(piece)) for piece in self.pieces[first:end])
        return Chunk(self.sections.titles[self._section_of[first]], tuple(texts))

    def best_in_each_chunk(self, scores: Scores) -> Scores:
        return np.maximum.reduceat(scores, self._chunk_bounds[:-1])

    def scores(self, query: PassageQuery) -> tuple[Scores, bool]:
        """Each piece's score by spelling, and whether any word of the query is on the page."""
        hits = self.index.look_up(query)
        own = self.index.bm25(hits)
        heading = self._heading_scores(query)
        is_on_page = self._is_on_page(query, own, heading)
        own += _DEFINED_TERM_WEIGHT * self._defined_terms.bm25(self._defined_terms.look_up(query))
        own *= self._link_discount
        scores = (
            own
            + self._neighbour_scores(own)
            + _PARAGRAPH_WEIGHT * self._link_discount * self.index.bm25(hits, self._paragraphs)
            + _SECTION_WEIGHT * self.index.bm25(hits, _numbered(self._section_of))
            + _HEADING_WEIGHT * heading[self._section_of]
        )
        return scores, is_on_page

    def _is_on_page(self, query: PassageQuery, own: Scores, heading: Scores) -> bool:
        texts = [self._visible(self.pieces[number]) for number in best_first(own, _PIECES_CHECKED_FOR_A_WORD)]
        titles = [self.sections.titles[number] for number in best_first(heading, 1)]
        return query.has_a_word_in("\n".join(texts + titles))

    def _visible(self, piece: Piece) -> str:
        text = self._text[piece.start : piece.end]
        return text if piece.block.is_code else visible(text)

    def _heading_scores(self, query: PassageQuery) -> Scores:
        """For each section, the score of its title and a share of those above it."""
        own = total = self._titles.bm25(self._titles.look_up(query))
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


def _numbered(keys: Numbers) -> Numbers:
    """0, 1, 2 ... for the runs of equal keys."""
    return np.cumsum(np.diff(keys, prepend=keys[0]) != 0)
