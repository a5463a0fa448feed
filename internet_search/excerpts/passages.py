"""The passages of one document, or of several, that best answer a query."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import numpy as np

from internet_search.core.document import Document, Excerpt
from internet_search.core.markdown import Span
from internet_search.excerpts.across import JoinedDocuments, RankedPassages
from internet_search.excerpts.combined import rank_pieces, rank_texts
from internet_search.excerpts.index import Index, best_first
from internet_search.excerpts.links import link_words
from internet_search.excerpts.meaning import MeaningScorer, ModelSource, SecondsLeft
from internet_search.excerpts.no_match import BEGINNING_INSTEAD, ONLY_CLOSEST, WHOLE_PAGE_INSTEAD
from internet_search.excerpts.pieces import Piece, split_into_pieces
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.ranking import Ranker
from internet_search.excerpts.selection import select
from internet_search.excerpts.shortlist import MAX_INDEXED_CHARS, shortlist
from internet_search.excerpts.sized_cache import SizedCache
from internet_search.excerpts.window import window

MAX_CACHED_BYTES = 40_000_000
MAX_CACHED_PAGES = 32

# Enough candidates to fill any reply with the shortest pieces.
_CHARS_PER_CANDIDATE = 20
_SPARE_CANDIDATES = 20
_STRETCHES_OF_A_PAGE = 20
_STRETCHES_OF_MANY_PAGES = 150
_PROMISING_CHUNKS = 1000
_AT_ONCE = nullcontext()


def _unlimited() -> float:
    return math.inf


class PassageFinder:
    """Finds passages. It caches the indexes of recent pages, since more queries usually follow. Thread-safe.

    Only the model watches `seconds_left`. `indexing` is held while a text is indexed, but not while the model runs.
    """

    def __init__(self, model: ModelSource | None = None, *, max_cached_bytes: int = MAX_CACHED_BYTES) -> None:
        self._meaning = MeaningScorer(model) if model else None
        self._rankers: SizedCache[Ranker] = SizedCache(
            max_cached_bytes, lambda ranker: max(ranker.size, max_cached_bytes // MAX_CACHED_PAGES)
        )

    def best(
        self,
        document: Document,
        query: str,
        *,
        max_chars: int,
        seconds_left: SecondsLeft = _unlimited,
        indexing: AbstractContextManager[None] = _AT_ONCE,
        among: list[Piece] | None = None,
    ) -> Excerpt:
        """The best passages that fit, in page order. `among` is the result of `promising_pieces`, for a huge page."""
        parsed, fits = PassageQuery(query), len(document.text) <= max_chars
        with indexing:
            ranker = self._ranker(document, parsed) if among is None else Ranker(document, among) if among else None
        if ranker is None:
            return _beginning(document, max_chars, ())
        ranking = rank_pieces(ranker, parsed, None if fits else self._meaning, seconds_left, is_narrowed=bool(among))
        if ranking.found_nothing:
            return _beginning(document, max_chars, ranking.warnings)
        if fits:
            return Excerpt(document.text, truncated=document.resume_at is not None, matches=1)
        numbers = best_first(ranking.scores, max_chars // _CHARS_PER_CANDIDATE + _SPARE_CANDIDATES)
        pieces = [ranker.pieces[number] for number in numbers]
        selection = select(pieces, document.text, ranker.sections, parsed, max_chars)
        matches, warnings = (len(selection.passages), ()) if ranking.has_query_word else (0, (ONLY_CLOSEST,))
        return Excerpt(selection.render(document.text), True, matches=matches, warnings=warnings + ranking.warnings)

    def across(
        self, documents: Sequence[Document], query: str, *, limit: int = 200, seconds_left: SecondsLeft = _unlimited
    ) -> RankedPassages:
        """The best passages of all the documents, best first. Each is about a paragraph, and none overlaps another."""
        parsed, joined = PassageQuery(query), JoinedDocuments(documents)
        ranker = _ranker_of(joined.document, parsed, _STRETCHES_OF_MANY_PAGES)
        if ranker is None:
            return RankedPassages([])
        ranking = rank_pieces(ranker, parsed, self._meaning, seconds_left)
        if ranking.found_nothing:
            return RankedPassages([], ranking.warnings)
        scores = ranker.best_in_each_chunk(ranking.scores)
        passages = []
        for chunk in best_first(scores, limit):
            pieces = [ranker.pieces[number] for number in ranker.piece_numbers(chunk)]
            span = Span(pieces[0].start, pieces[-1].end)
            has_word = ranking.has_query_word and parsed.has_a_word_in(ranker.chunk(chunk).text)
            passages.append(joined.passage(span, pieces[0].block.header, float(scores[chunk]), has_word))
        return RankedPassages(passages, ranking.warnings)

    def score_texts(self, texts: Sequence[str], query: str, *, seconds_left: SecondsLeft = _unlimited) -> list[float]:
        """A score for each short text, such as a link's. Scores are 0 or more, and comparable within one call."""
        if not texts:
            return []
        ranking = rank_texts(texts, Index(texts), PassageQuery(query), self._meaning, seconds_left)
        return [float(score) for score in ranking.scores]

    def best_links(
        self,
        document: Document,
        query: str,
        *,
        start_index: int,
        max_chars: int,
        seconds_left: SecondsLeft = _unlimited,
        indexing: AbstractContextManager[None] = _AT_ONCE,
    ) -> Excerpt:
        """A window of a list of links, one a line, sorted best first. Positions are those of the sorted list."""
        lines, parsed = document.text.strip("\n").split("\n"), PassageQuery(query)
        with indexing:
            texts = [link_words(line) for line in lines]
            index = Index(texts)
        ranking = rank_texts(texts, index, parsed, self._meaning, seconds_left)
        if not ranking.found_nothing:
            lines = [lines[number] for number in np.argsort(-ranking.scores, kind="stable")]
        excerpt = window(replace(document, text="\n".join(lines)), start_index=start_index, max_chars=max_chars)
        if ranking.has_query_word:
            return replace(excerpt, warnings=excerpt.warnings + ranking.warnings)
        order = "only the closest in meaning come first" if ranking.by_meaning else "they are in page order"
        warning = f"No link has a word of the query, so {order}."
        return replace(excerpt, matches=0, warnings=(warning, *excerpt.warnings, *ranking.warnings))

    def _ranker(self, document: Document, query: PassageQuery) -> Ranker | None:
        key = (document.text, document.headings)
        if ranker := self._rankers.get(key):
            return ranker
        ranker = _ranker_of(document, query, _STRETCHES_OF_A_PAGE)
        # The index of a longer text covers only what suits this query.
        if ranker and len(document.text) <= MAX_INDEXED_CHARS:
            self._rankers.put(key, ranker)
        return ranker


def promising_pieces(document: Document, query: str) -> list[Piece]:
    """The pieces of a huge page's best chunks by spelling, in page order: few enough to rank again in a thread."""
    parsed = PassageQuery(query)
    if (ranker := _ranker_of(document, parsed, _STRETCHES_OF_A_PAGE)) is None:
        return []
    scores = ranker.best_in_each_chunk(ranker.scores(parsed)[0])
    chunks = np.sort(np.argsort(-scores, kind="stable")[:_PROMISING_CHUNKS])
    return [ranker.pieces[number] for chunk in chunks for number in ranker.piece_numbers(chunk)]


def _ranker_of(document: Document, query: PassageQuery, max_stretches: int) -> Ranker | None:
    text = document.text
    stretches = shortlist(text, query, max_stretches) if len(text) > MAX_INDEXED_CHARS else [Span(0, len(text))]
    pieces = split_into_pieces(document, stretches)
    return Ranker(document, pieces) if pieces else None


def _beginning(document: Document, max_chars: int, warnings: tuple[str, ...]) -> Excerpt:
    beginning = window(document, start_index=0, max_chars=max_chars)
    warning = BEGINNING_INSTEAD if beginning.truncated else WHOLE_PAGE_INSTEAD
    return replace(beginning, next_start_index=None, matches=0, warnings=(warning, *warnings))
