"""The vectors of a chunk, in a form compact enough to cache."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.embedding import Embedder, Vectors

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
