"""Scores texts by how close they are to a query in meaning, within a time allowance."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.excerpts.embedding import Embedder, Embedding, Vectors
from internet_search.excerpts.index import Scores

MAX_CACHED_VECTOR_BYTES = 80_000_000

SecondsLeft = Callable[[], float]
ModelSource = Callable[[float], Embedder | None]
"""Given the seconds left, returns the model, or None if none is configured, or raises ModelUnavailableError."""

logger = logging.getLogger(__name__)

# One query embeds no more than the cache holds, or the next query would have to start again.
_MAX_TOKENS_PER_QUERY = 130_000
# Embedding stops with this much of its time left, so that the reply is never late.
_RESERVED_SHARE = 0.15
_MIN_RESERVED_SECONDS = 0.5
_MAX_RESERVED_SECONDS = 5.0
_BYTES_PER_ENTRY = 2500
_PARTLY_EMBEDDED = "There was too much text to rank all of it by meaning, so the rest was ranked by spelling alone."


class ModelUnavailableError(Exception):
    """The model cannot be used for this call. The message says why, as a warning for the caller."""


class Similarities(NamedTuple):
    """The similarity of the first texts to the query: as many as there was time for, and perhaps none."""

    scores: Scores
    warnings: tuple[str, ...] = ()


class _Stored(NamedTuple):
    """An embedding whose token vectors take a byte for each dimension: they are `tokens * scale`."""

    mean: Vectors
    tokens: NDArray[np.int8]
    scale: float
    ids: NDArray[np.int64]

    @property
    def size(self) -> int:
        return self.tokens.nbytes + self.ids.nbytes + _BYTES_PER_ENTRY


class MeaningScorer:
    """Caches each text's vectors under the text itself, so all views of a page share them. Thread-safe."""

    def __init__(self, model: ModelSource, max_cached_bytes: int = MAX_CACHED_VECTOR_BYTES) -> None:
        self._model = model
        self._max_cached_bytes = max_cached_bytes
        self._cache: OrderedDict[str, _Stored] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()

    def similarities(self, query: str, texts: Sequence[str], seconds_left: SecondsLeft) -> Similarities:
        """`texts` come most promising first. A failing model gives a warning, never an error."""
        try:
            embedder = self._model(seconds_left())
            if embedder is None or not embedder.knows_language_of(texts):
                return Similarities(np.zeros(0))
            stored = self._embed_in_time(embedder, texts, seconds_left)
            scores = _similarities(embedder.embed(query), stored) if stored else np.zeros(0)
        except ModelUnavailableError as error:
            return Similarities(np.zeros(0), (str(error),))
        except Exception as error:  # noqa: BLE001 - onnxruntime's errors have no common base class.
            logger.warning("passage model failed", extra={"problem": type(error).__name__})
            warning = f"The passage model failed ({type(error).__name__}), so the ranking is by spelling alone."
            return Similarities(np.zeros(0), (warning,))
        return Similarities(scores, (_PARTLY_EMBEDDED,) if len(scores) < len(texts) else ())

    def _embed_in_time(self, embedder: Embedder, texts: Sequence[str], seconds_left: SecondsLeft) -> list[_Stored]:
        reserved = min(max(seconds_left() * _RESERVED_SHARE, _MIN_RESERVED_SECONDS), _MAX_RESERVED_SECONDS)
        found: list[_Stored] = []
        tokens = 0
        for text in texts:
            stored = self._cached(text)
            if tokens > _MAX_TOKENS_PER_QUERY or (stored is None and seconds_left() <= reserved):
                break
            found.append(stored or self._store(text, embedder.embed(text)))
            tokens += len(found[-1].ids)
        return found

    def _cached(self, text: str) -> _Stored | None:
        with self._lock:
            if text in self._cache:
                self._cache.move_to_end(text)
            return self._cache.get(text)

    def _store(self, text: str, embedding: Embedding) -> _Stored:
        scale = float(np.abs(embedding.tokens).max()) / 127 or 1.0
        stored = _Stored(embedding.mean, np.rint(embedding.tokens / scale).astype(np.int8), scale, embedding.ids)
        with self._lock:
            if text not in self._cache:
                self._cache[text] = stored
                self._cached_bytes += stored.size
            while self._cached_bytes > self._max_cached_bytes:
                self._cached_bytes -= self._cache.popitem(last=False)[1].size
        return stored


def _similarities(query: Embedding, texts: list[_Stored]) -> Scores:
    """The similarity of the whole texts, plus the mean of each query token's best match among the text's tokens."""
    whole = np.array([text.mean for text in texts]) @ query.mean
    best_matches = np.array([(text.tokens @ query.tokens.T).max(axis=0) * text.scale for text in texts])
    return np.asarray(whole + best_matches.mean(axis=1), dtype=np.float64)
