"""Scores pieces of text by how close they are to a query in meaning, within a time allowance."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.embedding import Embedder, Embedding, Vectors, unit_length
from internet_search.excerpts.index import Scores, inverse_frequency
from internet_search.excerpts.sized_cache import SizedCache
from internet_search.excerpts.vectors import ChunkVectors, embed_chunk
from internet_search.excerpts.watch import SecondsLeft

MAX_CACHED_VECTOR_BYTES = 80_000_000

logger = logging.getLogger(__name__)

# Given the seconds left, it returns the model, or None if none is wanted, or raises ModelUnavailableError.
ModelSource = Callable[[float], Embedder | None]

_MAX_THREADS = 4
# Embedding stops with this much of its time left, so that the reply is never late.
_RESERVED_SHARE = 0.15
_MIN_RESERVED_SECONDS = 0.5
_MAX_RESERVED_SECONDS = 5.0

_PIECE_TOKENS_WEIGHT = 1.5
_CHUNK_TOKENS_WEIGHT = 1.1
_SECTION_TOKENS_WEIGHT = 1.0
_PIECE_MEAN_WEIGHT = 0.7
_RARITY_POWER = 1.25

_NO_TIME = "The ranking is by spelling alone, because there was no time for more."
_TOO_LITTLE_TIME = "Time ran out while ranking by meaning, so the ranking is mostly by spelling. Ask again to go on."


class ModelUnavailableError(Exception):
    """The model cannot be used for this call. The message says why, as a warning for the caller."""


class Similarities(NamedTuple):
    """For each query, the scores of the pieces of the first chunks: as many as there was time for, and perhaps none."""

    scores: list[Scores]
    chunks: int = 0
    warnings: tuple[str, ...] = ()


class MeaningScorer:
    """Embeds chunks, caches their vectors and compares them with queries. Thread-safe."""

    def __init__(self, model: ModelSource, max_cached_bytes: int = MAX_CACHED_VECTOR_BYTES) -> None:
        self._model = model
        # The key is a chunk's text, so all views and versions of a page share what they have in common.
        self._cache: SizedCache[ChunkVectors] = SizedCache(max_cached_bytes, lambda vectors: vectors.size)
        self._threads = min(os.cpu_count() or 1, _MAX_THREADS)
        # All calls share these, so that many queries at once need no more cores or memory than one.
        self._slots = threading.Semaphore(self._threads)

    def similarities(self, queries: Sequence[str], offered: Iterable[Chunk], seconds_left: SecondsLeft) -> Similarities:
        """Chunks come most promising first, and are not made without a model. A failing model gives only a warning."""
        try:
            if (embedder := self._model(seconds_left())) is None:
                return Similarities([])
            chunks = list(offered)
            if not embedder.knows_language_of([" ".join(chunk.pieces) for chunk in chunks]):
                return Similarities([])
            vectors = self._embed_in_time(embedder, chunks, seconds_left)
            if not vectors:
                return Similarities([], warnings=(_NO_TIME,))
            titles = [chunk.title for chunk in chunks[: len(vectors)]]
            scores = [_similarities(embedder.embed(query), vectors, titles) for query in queries]
            return Similarities(scores, len(vectors), (_TOO_LITTLE_TIME,) if len(vectors) < len(chunks) else ())
        except ModelUnavailableError as error:
            return Similarities([], warnings=(str(error),))
        except Exception as error:  # noqa: BLE001 - onnxruntime's errors have no common base class.
            problem = type(error).__name__
            logger.warning("passage_model_failed", extra={"problem": problem})
            return Similarities(
                [], warnings=(f"The ranking is by spelling alone, because the passage model failed ({problem}).",)
            )

    def _embed_in_time(
        self, embedder: Embedder, chunks: Sequence[Chunk], seconds_left: SecondsLeft
    ) -> list[ChunkVectors]:
        reserved = min(max(seconds_left() * _RESERVED_SHARE, _MIN_RESERVED_SECONDS), _MAX_RESERVED_SECONDS)

        def embed_if_in_time(chunk: Chunk) -> ChunkVectors | None:
            while seconds_left() > reserved:
                if self._slots.acquire(timeout=_MIN_RESERVED_SECONDS / 2):
                    try:
                        # Another call may have embedded it meanwhile.
                        vectors = self._cache.get(chunk) or embed_chunk(embedder, chunk)
                    finally:
                        self._slots.release()
                    self._cache.put(chunk, vectors)
                    return vectors
            return None

        known = {chunk: self._cache.get(chunk) for chunk in chunks}
        missing = [chunk for chunk, vectors in known.items() if vectors is None]
        with ThreadPoolExecutor(self._threads, thread_name_prefix="internet-search-embed") as pool:
            try:
                results = pool.map(embed_if_in_time, missing)
            except RuntimeError:
                # Pools refuse work once the main thread has ended.
                results = map(embed_if_in_time, missing)
            known.update(zip(missing, results, strict=True))
        return list(filter(None, takewhile(bool, map(known.get, chunks))))


def _similarities(query: Embedding, chunks: list[ChunkVectors], titles: list[str]) -> Scores:
    """Each token of the query finds its closest token in the piece, its chunk and its section (as in ColBERT).

    Tokens that are rare on the page count more. The cosine between the piece's and the query's mean vectors is added.
    """
    frequencies = np.bincount(np.concatenate([chunk.distinct_ids for chunk in chunks]), minlength=query.ids.max() + 1)
    weights = inverse_frequency(frequencies[query.ids], len(chunks)) ** _RARITY_POWER
    weights /= weights.sum()
    columns = np.vstack([query.tokens, unit_length(query.tokens.mean(axis=0))]).T
    scores = []
    in_section: dict[str, Vectors] = {}
    for chunk, title in zip(chunks, titles, strict=True):
        products = chunk.tokens.astype(np.float32) @ columns * chunk.scale
        with_tokens, with_mean = products[:, :-1], products[:, -1]
        in_chunk = with_tokens.max(axis=0)
        in_section[title] = np.maximum(in_chunk, in_section.get(title, in_chunk))
        scores.append(
            _PIECE_TOKENS_WEIGHT * np.maximum.reduceat(with_tokens, chunk.piece_starts) @ weights
            + _CHUNK_TOKENS_WEIGHT * in_chunk @ weights
            + _PIECE_MEAN_WEIGHT * np.add.reduceat(with_mean, chunk.piece_starts) / chunk.piece_norms
        )
    of_section = {title: _SECTION_TOKENS_WEIGHT * closest @ weights for title, closest in in_section.items()}
    return np.concatenate([each + of_section[title] for each, title in zip(scores, titles, strict=True)])
