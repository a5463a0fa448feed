"""The passages of one document, or of several, that best answer a query."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from internet_search.core.document import Document, Excerpt
from internet_search.core.markdown import Span
from internet_search.core.text import one_line
from internet_search.excerpts import no_match
from internet_search.excerpts.blocks import quoted
from internet_search.excerpts.combined import Model, Ranking, rank_pieces, score_texts
from internet_search.excerpts.index import Index, Scores
from internet_search.excerpts.languages import likely_languages, other_language
from internet_search.excerpts.links import link_words
from internet_search.excerpts.meaning import MeaningScorer, ModelSource
from internet_search.excerpts.mentions import absent, names_in
from internet_search.excerpts.pieces import Piece, split_into_pieces
from internet_search.excerpts.query import PassageQuery
from internet_search.excerpts.ranking import Ranker
from internet_search.excerpts.section_tree import SEPARATOR, SectionTree
from internet_search.excerpts.selection import Selection, Size
from internet_search.excerpts.shortlist import shortlist
from internet_search.excerpts.sized_cache import SizedCache
from internet_search.excerpts.watch import OutOfTimeError, SecondsLeft, Watch, share_of, unlimited, unwatched, watching
from internet_search.excerpts.window import window

MAX_CACHED_BYTES = 40_000_000
MAX_CACHED_PAGES = 32

# A page up to this size is indexed whole, for the queries that follow. Of more text, each query indexes a part.
_WHOLE_PAGE_CHARS = 1_200_000
_INDEXED_CHARS = 400_000
_CHARS_WHEN_LATE = 40_000
# What the model reads. A page's vectors serve the next query too, and those of a call's many pages seldom do.
_MODEL_CHARS_OF_A_PAGE = 200_000
_MODEL_CHARS_OF_TEXTS = 30_000
_MODEL_SHARE_OF_MANY_PAGES = 0.15
_MIN_MODEL_CHARS = 30_000
_SHOWN_NAMES = 4
_SHOWN_NAME_CHARS = 40
_AT_ONCE = nullcontext()
_ONE_PAGE = np.ones(1)


class Doubts(NamedTuple):
    """For warnings: the question's names that no page has, and the pages' language if it is not the question's."""

    missing: str = ""
    language: str | None = None


class Findings(NamedTuple):
    ranking: Ranking
    doubts: Doubts
    query: PassageQuery


class PassageFinder:
    """Finds passages. It caches the indexes of recent pages, since more queries usually follow. Thread-safe.

    All its work ends soon after `seconds_left` reaches 0. `indexing` is held while a text is indexed, but not while
    the model runs. `model_share` is the share of the time that the model may use.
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
        seconds_left: SecondsLeft = unlimited,
        indexing: AbstractContextManager[None] = _AT_ONCE,
        model_share: float = 1.0,
    ) -> Excerpt:
        """The best passages that fit, in page order."""
        queries, fits, watch = _queries(query), len(document.text) <= max_chars, watching(seconds_left)
        late: tuple[str, ...] = ()
        with indexing:
            try:
                ranker = self._ranker(document, queries, watch)
            except OutOfTimeError:
                ranker, late = _ranker_of_beginnings([document]), (no_match.ONLY_BEGINNING_SEARCHED,)
            doubts = _doubts(query, [query], [document], watch)
        model = Model(None if fits else self._meaning, _MODEL_CHARS_OF_A_PAGE, share_of(seconds_left, model_share))
        ranking = rank_pieces(ranker, queries, _ONE_PAGE, model) if ranker else Ranking([])
        warnings = (*late, *_about_a_page(doubts), *ranking.warnings)
        if not ranking.pieces:
            beginning = window(document, start_index=0, max_chars=max_chars)
            instead = no_match.BEGINNING_INSTEAD if beginning.truncated else no_match.WHOLE_PAGE_INSTEAD
            return replace(beginning, next_start_index=None, matches=0, warnings=late or (instead, *warnings))
        if fits:
            return Excerpt(document.text, truncated=document.resume_at is not None, matches=1, warnings=warnings)
        entries = _entries(document, ranking, queries[0], max_chars)
        matches, closest = (len(entries), ()) if ranking.has_query_word else (0, (no_match.ONLY_CLOSEST,))
        return Excerpt(SEPARATOR.join(entries), True, matches=matches, warnings=closest + warnings)

    def across(
        self,
        documents: Sequence[Document],
        question: str,
        *,
        queries: Sequence[str] = (),
        promises: Sequence[float] | None = None,
        snippets: Collection[int] = (),
        unquoted: Sequence[Document] = (),
        seconds_left: SecondsLeft = unlimited,
    ) -> Findings:
        """Ranks the pieces of all the documents against each other. `queries` are further wordings of the question.

        `promises` are the documents' log odds of holding the answer. `snippets` are the positions of those that a
        search engine wrote. What an `unquoted` document mentions is not reported as missing.
        """
        parsed, watch = _queries(question, queries), watching(seconds_left)
        odds = [0.0] * len(documents) if promises is None else promises
        late: tuple[str, ...] = ()
        try:
            ranker, weights = _ranker_of_the_best(documents, odds, parsed, watch)
        except OutOfTimeError:
            ranker, late = _ranker_of_beginnings(documents), (no_match.ONLY_BEGINNING_SEARCHED,)
            weights = np.ones(len(documents))
        doubts = _doubts(question, queries or [question], [*documents, *unquoted], watch)
        indexed = int(ranker.chunk_lengths.sum()) if ranker else 0
        model = Model(self._meaning, max(_MIN_MODEL_CHARS, int(_MODEL_SHARE_OF_MANY_PAGES * indexed)), seconds_left)
        ranking = rank_pieces(ranker, parsed, weights, model, snippets) if ranker else Ranking([])
        return Findings(ranking._replace(warnings=late + ranking.warnings), doubts, parsed[0])

    def score_texts(self, texts: Sequence[str], query: str, *, seconds_left: SecondsLeft = unlimited) -> list[float]:
        """A score for each short text, such as a link's. Scores are 0 or more, and comparable within one call."""
        if not texts:
            return []
        model = Model(self._meaning, _MODEL_CHARS_OF_TEXTS, seconds_left)
        return [float(score) for score in score_texts(texts, Index(texts), PassageQuery(query), model).scores]

    def best_links(
        self,
        document: Document,
        query: str,
        *,
        start_index: int,
        max_chars: int,
        seconds_left: SecondsLeft = unlimited,
        indexing: AbstractContextManager[None] = _AT_ONCE,
        model_share: float = 1.0,
    ) -> Excerpt:
        """A window of a list of links, one a line, sorted best first. Positions are those of the sorted list."""
        lines, watch = document.text.strip("\n").split("\n"), watching(seconds_left)
        with indexing:
            try:
                texts = [link_words(line) for line in lines]
                index = Index(texts, watch)
            except OutOfTimeError:
                excerpt = window(document, start_index=start_index, max_chars=max_chars)
                return replace(excerpt, warnings=(no_match.LINKS_NOT_SORTED, *excerpt.warnings))
        model = Model(self._meaning, _MODEL_CHARS_OF_A_PAGE, share_of(seconds_left, model_share))
        found = score_texts(texts, index, PassageQuery(query), model)
        if found.has_query_word or found.by_meaning:
            lines = [lines[number] for number in np.argsort(-found.scores, kind="stable")]
        excerpt = window(replace(document, text="\n".join(lines)), start_index=start_index, max_chars=max_chars)
        if found.has_query_word:
            return replace(excerpt, warnings=excerpt.warnings + found.warnings)
        order = "only the closest in meaning come first" if found.by_meaning else "they are in page order"
        warning = f"No link has a word of the query, so {order}."
        return replace(excerpt, matches=0, warnings=(warning, *excerpt.warnings, *found.warnings))

    def _ranker(self, document: Document, queries: list[PassageQuery], watch: Watch) -> Ranker | None:
        if len(document.text) > _WHOLE_PAGE_CHARS:
            return _ranker_of_the_best([document], [0.0], queries, watch)[0]
        key = (document.text, document.headings, document.definitions)
        ranker = self._rankers.get(key)
        if not ranker:
            ranker = _ranker([document], [split_into_pieces(document, [Span(0, len(document.text))], watch)], watch)
        if ranker:
            self._rankers.put(key, ranker)
        return ranker


def _queries(question: str, others: Sequence[str] = ()) -> list[PassageQuery]:
    """The question with any further words of the other wordings; then each of those, and each of its parts."""
    known = set(question.casefold().split())
    further = dict.fromkeys(word for other in others for word in other.split() if word.casefold() not in known)
    whole = PassageQuery(" ".join([question, *further]))
    parts = (PassageQuery(question) if further else whole).parts
    return [whole, *(PassageQuery(other) for other in others if other != question), *parts]


def _ranker(documents: Sequence[Document], pieces: list[list[Piece]], watch: Watch) -> Ranker | None:
    return Ranker(documents, pieces, watch) if any(pieces) else None


def _ranker_of_the_best(
    documents: Sequence[Document], promises: Sequence[float], queries: list[PassageQuery], watch: Watch
) -> tuple[Ranker | None, Scores]:
    """An index of the stretches that suit the queries, and a factor for each document's scores."""
    chosen = shortlist([document.text for document in documents], promises, queries, _INDEXED_CHARS, watch)
    pieces = [
        split_into_pieces(document, stretches, watch) if stretches else []
        for document, stretches in zip(documents, chosen.stretches, strict=True)
    ]
    return _ranker(documents, pieces, watch), chosen.weights


def _ranker_of_beginnings(documents: Sequence[Document]) -> Ranker | None:
    beginnings = [replace(each, text=each.text[: _CHARS_WHEN_LATE // len(documents)]) for each in documents]
    return _ranker(beginnings, [split_into_pieces(each, [Span(0, len(each.text))]) for each in beginnings], unwatched)


def _doubts(question: str, queries: Sequence[str], documents: Sequence[Document], watch: Watch) -> Doubts:
    """Nothing is said of pages that there was no time to look through."""
    with suppress(OutOfTimeError):
        names = names_in(question, nouns_have_capitals="de" in likely_languages(question))
        language = other_language([question], documents, watch)
        if language:
            # Each language has its own names for places and peoples.
            names = names_in(question, nouns_have_capitals=True)
            language = language if queries == [question] else other_language(queries, documents, watch)
        return Doubts(_listed(absent(names, documents, watch), documents), language)
    return Doubts()


def _listed(names: list[str], documents: Sequence[Document]) -> str:
    """The names, and where they were sought if that was not everywhere."""
    listed = " or ".join(f'"{one_line(name, _SHOWN_NAME_CHARS)}"' for name in names[:_SHOWN_NAMES])
    if names and any(document.resume_at is not None for document in documents):
        return f"{listed} in the part read so far"
    return f"{listed} in its main view" if names and any(document.omits_text for document in documents) else listed


def _about_a_page(doubts: Doubts) -> list[str]:
    warnings = [f"This page does not mention {doubts.missing}."] if doubts.missing else []
    if doubts.language:
        warnings.append(f"This page is in {doubts.language}, and the query is not. Give the query in that language.")
    return warnings


def _entries(document: Document, ranking: Ranking, query: PassageQuery, max_chars: int) -> list[str]:
    """Each passage under the line that gives its place."""
    label = partial(SectionTree(document.headings).label, max_chars=max_chars)
    entry = cache(lambda span: label(span.start) + quoted(document.text, span))

    def measure(_: int, spans: list[Span]) -> Size:
        chars = sum(map(len, map(entry, spans))) + len(SEPARATOR) * (len(spans) - 1)
        return Size(chars, chars)

    selection = Selection([document], measure, Size(max_chars, max_chars))
    selection.fill(ranking.pieces, query)
    return [entry(span) for span in selection.spans.get(0, [])]
