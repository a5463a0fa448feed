"""Finds, downloads and checks the files of the embedding model."""

import hashlib
import re
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from internet_search.core.text import one_line

if TYPE_CHECKING:
    from internet_search.excerpts.embedding import Embedder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
INSTALL_ADVICE = "pip install --upgrade onnxruntime tokenizers huggingface_hub"

# Each package, and its oldest major version that works.
_PACKAGES = {"onnxruntime": 1, "tokenizers": 1, "huggingface_hub": 2}
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_TOKENIZER_FILE = "tokenizer.json"
# Where models keep their ONNX file, in order of preference.
_MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_SHA256 = {
    "model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_MAX_REASON_CHARS = 200


class ModelError(Exception):
    """The model cannot be downloaded or loaded. The message completes the sentence "The passage model ..."."""


class ModelFiles(NamedTuple):
    model: Path
    tokenizer: Path


class ModelSource:
    """What PASSAGE_MODEL names: a name on the Hugging Face hub, a folder, "off", or None for the default."""

    def __init__(self, setting: str | None) -> None:
        self.name = (setting or "").strip() or DEFAULT_MODEL
        self.is_off = self.name.lower() == "off"

    def local_files(self) -> ModelFiles | None:
        """The model's files, or None if they have still to be downloaded. Makes no request."""
        if missing := missing_packages():
            raise ModelError(f"needs {', '.join(missing)}. Install the packages with: {INSTALL_ADVICE}")
        if self.is_folder():
            return _files_in(Path(self.name).expanduser())
        from huggingface_hub import try_to_load_from_cache

        def cached(name: str) -> Path | None:
            path = try_to_load_from_cache(self.name, name, revision=self._revision)
            return Path(path) if isinstance(path, str) else None

        model, tokenizer = next(filter(None, map(cached, _MODEL_FILES)), None), cached(_TOKENIZER_FILE)
        return ModelFiles(model, tokenizer) if model and tokenizer else None

    def download(self, *, show_progress: bool = False, again: bool = False) -> ModelFiles:
        """Download the model into the hub client's cache, and wait for it. `again` replaces damaged files."""
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError
        from tqdm import tqdm  # type: ignore[import-untyped]

        class NoProgressBar(tqdm):  # type: ignore[misc]
            def __init__(self, *_: Any, **__: Any) -> None:
                super().__init__(disable=True)

        def fetch(name: str) -> Path:
            path = hf_hub_download(
                self.name,
                name,
                revision=self._revision,
                # The default model is public, so the hub need not learn who is asking.
                token=False if self.name == DEFAULT_MODEL else None,
                force_download=again,
                tqdm_class=None if show_progress else NoProgressBar,
            )
            return Path(path)

        refuse_if_offline()
        try:
            tokenizer = fetch(_TOKENIZER_FILE)
            for name in _MODEL_FILES:
                with suppress(RemoteEntryNotFoundError):
                    return ModelFiles(fetch(name), tokenizer)
        except Exception as error:  # noqa: BLE001 - the hub client lets other libraries' errors through.
            # Only the type is given, as a message can hold a signed address or a proxy's password.
            raise ModelError(f"{self.name} could not be downloaded ({type(error).__name__})") from None
        raise ModelError(f"{self.name} has no ONNX file, such as {_MODEL_FILES[0]}")

    def load(self, files: ModelFiles) -> "Embedder":
        """Check the files, load them, and try the model on one text."""
        from internet_search.excerpts.embedding import Embedder

        try:
            embedder = Embedder(self._checked(files.model), self._checked(files.tokenizer))
            embedder.embed("A first text.")
        except Exception as error:  # onnxruntime's errors have no common base class.
            raise ModelError(f"{self.name} cannot be loaded: {reason_of(error)}") from error
        return embedder

    @property
    def _revision(self) -> str | None:
        return _DEFAULT_REVISION if self.name == DEFAULT_MODEL else None

    def is_folder(self) -> bool:
        """A hub name is `owner/model`. Any other form is a path, so a mistyped folder is never sent to the hub."""
        return self.name != DEFAULT_MODEL and (not _HUB_NAME.fullmatch(self.name) or Path(self.name).is_dir())

    def _checked(self, path: Path) -> Path:
        if self.name == DEFAULT_MODEL and _sha256(path) != _DEFAULT_SHA256.get(path.name):
            raise ValueError(f"{path.name} has the wrong SHA-256. Run `internet-search download-model` to replace it")
        return path


def missing_packages() -> list[str]:
    """The packages of the `semantic` extra that are not installed, or are too old."""
    return [package for package in _PACKAGES if find_spec(package) is None or _is_too_old(package)]


def _is_too_old(package: str) -> bool:
    """Other libraries often bring older versions, whose interfaces differ."""
    with suppress(metadata.PackageNotFoundError):
        return int(metadata.version(package).partition(".")[0]) < _PACKAGES[package]
    return False


def _files_in(folder: Path) -> ModelFiles:
    model = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
    if model is None or not (folder / _TOKENIZER_FILE).is_file():
        raise ModelError(f"was not found: {folder} must be a folder with {_TOKENIZER_FILE} and model.onnx")
    return ModelFiles(model, folder / _TOKENIZER_FILE)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_if_offline() -> None:
    from huggingface_hub import is_offline_mode

    if is_offline_mode():
        raise ModelError("has not been downloaded, and HF_HUB_OFFLINE forbids that")


def reason_of(error: Exception) -> str:
    return one_line(str(error), _MAX_REASON_CHARS).rstrip(".") or type(error).__name__
