"""Finding Tesseract and running it."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from internet_search.config.settings import PREFIX
from internet_search.core.programs import find_program, named_program
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError

_USUAL_PLACES = (
    "tesseract",
    # A program that is started from the Dock lacks these in its PATH, and Windows' installer adds none.
    "/opt/homebrew/bin/tesseract",
    "/usr/local/bin/tesseract",
    r"%ProgramFiles%\Tesseract-OCR\tesseract.exe",
    r"%LocalAppData%\Programs\Tesseract-OCR\tesseract.exe",
)
_NOT_INSTALLED = (
    "To have text in pictures read, install Tesseract (apt install tesseract-ocr, brew install tesseract, "
    "or winget install UB-Mannheim.TesseractOCR) and restart."
)
_POLL_SECONDS = 0.1


class NoOcrError(UnsupportedContentError):
    """Tesseract is switched off, missing or broken. The message says what to do."""


class OutOfTimeError(Exception):
    pass


@dataclass(frozen=True)
class Tesseract:
    """Its fields are plain values, for the pipe to a worker and for the keys of cached texts."""

    path: str = ""
    # As in "eng+por". If empty, they are chosen for each page.
    languages: str = ""
    # Why there is no path.
    advice: str = _NOT_INSTALLED

    @classmethod
    def find(cls, setting: str | None, languages: str | None = None) -> Self:
        if setting == "off":
            return cls(advice=f"Reading text in pictures (OCR) is switched off by {PREFIX}OCR.")
        if path := named_program(setting) if setting else find_program(*_USUAL_PLACES):
            return cls(path, languages or "", "")
        return cls(advice=f"{PREFIX}OCR names {one_line(setting, 200)}, which is not a program.") if setting else cls()

    def installed_languages(self) -> list[str]:
        """Raises if one that the settings name is missing, which Tesseract itself would pass over."""
        installed = self.run(["--list-langs"]).decode(errors="replace").splitlines()[1:]
        if missing := [name for name in self.languages.split("+") if name and name not in installed]:
            raise NoOcrError(
                f"{PREFIX}OCR_LANGUAGES names {missing[0]}, but Tesseract has only {', '.join(installed)}."
            )
        if not set(installed) - {"osd"}:
            raise NoOcrError("Tesseract has no languages. Install one, such as tesseract-ocr-eng.")
        return installed

    def run(self, arguments: list[str], image: bytes = b"", out_of_time: Callable[[], bool] = lambda: False) -> bytes:
        if not self.path:
            raise NoOcrError(self.advice)
        # On Windows, writing to a pipe would block past any timeout.
        with tempfile.TemporaryFile() as file:
            file.write(image)
            file.seek(0)
            try:
                process = subprocess.Popen(
                    [self.path, *arguments],
                    stdin=file,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    # Its threads mostly wait for each other, and on a busy machine make it many times slower.
                    env=os.environ | {"OMP_THREAD_LIMIT": "1"},
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except OSError as error:
                raise NoOcrError(f"Tesseract did not start ({error.strerror}). Check {PREFIX}OCR.") from error
            with process:
                return _output(process, out_of_time)


def _output(process: subprocess.Popen[bytes], out_of_time: Callable[[], bool]) -> bytes:
    try:
        while not out_of_time():
            with suppress(subprocess.TimeoutExpired):
                output, complaint = process.communicate(timeout=_POLL_SECONDS)
                if process.returncode:
                    reason = one_line(complaint.decode(errors="replace"), 200) or f"status {process.returncode}"
                    raise NoOcrError(f"Tesseract failed ({reason}). Check {PREFIX}OCR.")
                return output
        raise OutOfTimeError
    finally:
        process.kill()
