"""Runs a sentence embedding model, in ONNX format, to get a vector for each token of a text."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from internet_search.core.text import encodable

_MAX_TOKENS = 512
# Only a model that was trained on many languages has a vocabulary this large.
_MULTILINGUAL_VOCABULARY = 100_000
# Anything but digits, punctuation and symbols. `\w` would leave out the vowel marks of Hindi and Thai.
_WORD = re.compile(r"[^\x00-\x60\x7b-\xbf\u2000-\u2bff]+")
# Any short run of ASCII letters is likely to be in a vocabulary, whatever its language.
_MIN_ASCII_LETTERS = 4
_SAMPLED_TEXTS = 60
_SAMPLED_CHARS = 400
# For the default model, the share is above 0.55 on English manuals and below 0.35 on translated ones.
_MIN_KNOWN_SHARE = 0.45
# How tokenizers mark the start of a word.
_WORD_MARKS = "▁Ġ"

Vectors = NDArray[np.float32]


class Embedding(NamedTuple):
    """For each token of a text, a vector of length 1 and the token's number in the model's vocabulary."""

    tokens: Vectors
    ids: NDArray[np.int64]


class Embedder:
    """A loaded model, given its two files. Thread-safe."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        # Otherwise importing onnxruntime stores a device id and reports to Microsoft, before its API can forbid that.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer, Truncation

        editable = Tokenizer.from_str(tokenizer.read_text(encoding="utf-8-sig"))
        editable.padding = None
        editable.truncation = Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = editable.compile()
        self._is_multilingual = self._tokenizer.get_vocab_size() > _MULTILINGUAL_VOCABULARY
        vocabulary = () if self._is_multilingual else self._tokenizer.get_vocab()
        self._words = {token.lstrip(_WORD_MARKS).lower() for token in vocabulary}
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Callers bring their own threads. onnxruntime's pool would not survive a fork.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._input_names = [model_input.name for model_input in self._session.get_inputs()]

    def embed(self, text: str) -> Embedding:
        """Texts go in one at a time, because a quantized model's result would depend on the others in a batch."""
        ids = np.array([self._tokenizer.encode(encodable(text)).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [tokens] = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        if tokens.ndim != 2:
            raise ValueError("its first output is not a vector for each token")
        return Embedding(unit_length(tokens), ids[0])

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(encodable(text), add_special_tokens=False))

    def knows_language_of(self, texts: Sequence[str]) -> bool:
        """A model knows a language if its vocabulary has most of the words whole, and not just fragments of them."""
        if self._is_multilingual:
            return True
        sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
        words = [word for text in sample for word in _WORD.findall(text[:_SAMPLED_CHARS].lower())]
        words = [word for word in words if len(word) >= _MIN_ASCII_LETTERS or not word.isascii()]
        return sum(len(word) for word in words if word in self._words) > _MIN_KNOWN_SHARE * sum(map(len, words))


def unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
