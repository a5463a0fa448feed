"""The vectors of chunks, in a compact form, and the cache that holds them."""

import threading
from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.embedding import Embedder, Vectors

MAX_CACHED_VECTOR_BYTES = 80_000_000

# For the chunk's text and the objects around the arrays.
_BYTES_PER_ENTRY = 2000


class ChunkVectors(NamedTuple):
    """A vector for each token of a chunk. They are `tokens * scale`, which takes only a byte for each dimension."""

    tokens: NDArray[np.int8]
    scale: float
    distinct_ids: NDArray[np.int64]
    # For each piece, its first token and the length of the sum of its tokens' vectors.
    piece_starts: NDArray[np.intp]
    piece_norms: Vectors

    @property
    def size(self) -> int:
        return self.tokens.nbytes + self.distinct_ids.nbytes + _BYTES_PER_ENTRY


def embed_chunk(embedder: Embedder, chunk: Chunk) -> ChunkVectors:
    """The model reads the chunk whole, so each piece's vectors reflect the title and the pieces around it."""
    title = f"{chunk.title}: " if chunk.title else ""
    tokens, ids = embedder.embed(title + " ".join(chunk.pieces))
    # The model's own start mark comes first. A piece beyond the model's limit is given the last token.
    ends = 1 + np.cumsum([embedder.count_tokens(text) for text in (title, *chunk.pieces[:-1])])
    starts = np.minimum(ends, len(ids) - 1)
    norms = np.maximum(np.linalg.norm(np.add.reduceat(tokens, starts), axis=1), 1e-9)
    scale = float(np.abs(tokens).max()) / 127 or 1.0
    return ChunkVectors(np.rint(tokens / scale).astype(np.int8), scale, np.unique(ids), starts, norms)


class VectorCache:
    """Keyed by a chunk's text, so all views of a page share it. The least recently used go first. Thread-safe."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._entries: OrderedDict[Chunk, ChunkVectors] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, chunk: Chunk) -> ChunkVectors | None:
        with self._lock:
            if chunk in self._entries:
                self._entries.move_to_end(chunk)
            return self._entries.get(chunk)

    def put(self, chunk: Chunk, vectors: ChunkVectors) -> None:
        with self._lock:
            if chunk not in self._entries:
                self._entries[chunk] = vectors
                self._bytes += vectors.size
            while self._bytes > self._max_bytes:
                self._bytes -= self._entries.popitem(last=False)[1].size
