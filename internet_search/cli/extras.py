"""Finds out, for the doctor, which of the package's extras are installed and working. Nothing is downloaded."""

from importlib import import_module
from typing import NamedTuple

from internet_search.config.settings import PREFIX, Settings
from internet_search.model.files import INSTALL_ADVICE, ModelError, ModelSource, missing_packages
from internet_search.net.browser.browser import check_browser
from internet_search.readers.ocr.tesseract import NoOcrError, Tesseract


class ExtraState(NamedTuple):
    extra: str
    # "ok", "off", "missing" or "broken".
    outcome: str
    detail: str


def check_extras(settings: Settings) -> list[ExtraState]:
    return [
        ExtraState("semantic", *_semantic(settings)),
        ExtraState("browser", *_browser(settings)),
        ExtraState("ocr", *_ocr(settings)),
        ExtraState("redis", *_redis()),
    ]


def _semantic(settings: Settings) -> tuple[str, str]:
    model = ModelSource(settings.passage_model)
    if model.is_off:
        return "off", f"{PREFIX}PASSAGE_MODEL is off, so passages are ranked by spelling."
    if missing_packages():
        return "missing", f"Passages are ranked by spelling. To rank them by meaning: {INSTALL_ADVICE}"
    try:
        if not (files := model.local_files()):
            return "missing", f"{model.name} is not downloaded yet. Run: internet-search download-model"
        model.load(files)
    except (ModelError, ImportError) as error:
        return "broken", f"The passage model {error}." if isinstance(error, ModelError) else f"{error}."
    return "ok", f"Passages are ranked by meaning, with {model.name}."


def _browser(settings: Settings) -> tuple[str, str]:
    """This starts the browser and stops it again."""
    state, detail = check_browser(settings)
    absent = "off" if settings.browser == "off" else "missing"
    return {"working": "ok", "absent": absent, "broken": "broken"}[state], detail


def _ocr(settings: Settings) -> tuple[str, str]:
    tesseract = Tesseract.find(settings.ocr, settings.ocr_languages)
    if not tesseract.path:
        return "off" if settings.ocr == "off" else "broken" if settings.ocr else "missing", tesseract.advice
    try:
        installed = ", ".join(name for name in tesseract.installed_languages() if name != "osd")
    except NoOcrError as error:
        return "broken", str(error)
    return "ok", f"Scans are read by {tesseract.path}, in {tesseract.languages or installed}."


def _redis() -> tuple[str, str]:
    try:
        import_module("redis")
    except ImportError:
        return "missing", "To keep the cache in Redis: pip install redis"
    return "ok", f"{PREFIX}CACHE_LOCATION can be a redis:// URL."
