"""Loads the embedding model in the background, and downloads it first if need be."""

import logging
import math
import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING

from internet_search.model.files import ModelError, ModelSource, missing_packages, reason_of, refuse_if_offline

if TYPE_CHECKING:
    from internet_search.excerpts.embedding import Embedder

logger = logging.getLogger(__name__)

_MAX_LOAD_SECONDS = 60.0
_RETRY_SECONDS = 300.0
_THREAD_NAME = "internet-search-model"


class PassageModel:
    """Creating one does nothing. The first call of `embedder` starts to load the model, or to download it."""

    def __init__(self, setting: str | None) -> None:
        self._is_chosen = bool(setting and setting.strip())
        self._source = ModelSource(setting)
        self._lock = threading.Lock()
        self._embedder: Embedder | None = None
        self._loading = threading.Thread()
        self._problem = ""
        self._next_try_at = 0.0

    @cached_property
    def is_wanted(self) -> bool:
        """Whoever installs the packages or names a model wants one, and is warned if it cannot be used."""
        return not self._source.is_off and (self._is_chosen or not missing_packages())

    def embedder(self, seconds_left: float = math.inf) -> "Embedder | None":
        """The loaded model, or None if none is wanted. Raises ModelUnavailableError, and never waits for a download."""
        from internet_search.excerpts.meaning import ModelUnavailableError

        if self._embedder or not self.is_wanted:
            return self._embedder
        with self._lock:
            if time.monotonic() >= self._next_try_at:
                self._problem, self._next_try_at = "is still being loaded", math.inf
                # Loading cannot be interrupted, so it has a thread of its own, which the caller can stop waiting for.
                self._loading = threading.Thread(target=self._load_or_download, name=_THREAD_NAME, daemon=False)
                try:
                    self._loading.start()
                except RuntimeError:
                    self._problem, self._next_try_at = "got no thread to be loaded in", 0.0
            loading = self._loading
        if loading.is_alive():
            loading.join(min(seconds_left / 2, _MAX_LOAD_SECONDS))
        if self._embedder:
            return self._embedder
        raise ModelUnavailableError(f"The ranking is by spelling alone, because the passage model {self._problem}.")

    def _load_or_download(self) -> None:
        try:
            if files := self._source.local_files():
                self._embedder = self._source.load(files)
                return
            refuse_if_offline()
        except (ModelError, ImportError, OSError, ValueError) as error:
            self._record_failure(error)
            return
        self._problem = "is still being downloaded. `internet-search download-model` fetches it and waits"
        threading.Thread(target=self._download_quietly, name=_THREAD_NAME, daemon=True).start()

    def _download_quietly(self) -> None:
        logger.info("passage_model_download_started", extra={"model": self._source.name})
        try:
            self._source.download()
        except (ModelError, ImportError) as error:
            self._record_failure(error)
        else:
            self._next_try_at = 0.0

    def _record_failure(self, error: Exception) -> None:
        self._problem = str(error) if isinstance(error, ModelError) else f"cannot be loaded: {reason_of(error)}"
        self._next_try_at = time.monotonic() + _RETRY_SECONDS
        logger.warning("passage_model_unavailable", extra={"problem": self._problem})
