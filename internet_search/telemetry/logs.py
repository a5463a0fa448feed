"""JSON log lines for the command. The library only emits records, and leaves their handling to its host."""

import logging
import math
import os
import sys
from io import TextIOWrapper
from logging.handlers import WatchedFileHandler
from pathlib import Path
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from internet_search.config.settings import CommandSettings
from internet_search.core.text import printable
from internet_search.core.urls import redacted
from internet_search.errors import ValidationError

_LONGEST_TEXT = 10_000


class _Formatter(JsonFormatter):
    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        return {name: _scrubbed(value) for name, value in log_data.items()}


class _PrivateFileHandler(WatchedFileHandler):
    """Queries are private, so the file is created for its owner alone, after a rotation too."""

    def _open(self) -> TextIOWrapper:
        os.close(os.open(self.baseFilename, os.O_CREAT | os.O_WRONLY | os.O_APPEND, 0o600))
        return super()._open()


def _scrubbed(value: Any) -> Any:
    if isinstance(value, dict):
        return {_scrubbed(name): _scrubbed(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scrubbed(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return redacted(printable(value))[:_LONGEST_TEXT] if isinstance(value, str) else value


def start_logging(settings: CommandSettings, default_level: str) -> None:
    handler = _file_handler(settings.log_file) if settings.log_file else logging.StreamHandler(sys.stderr)
    names = {"message": "event", "levelname": "level", "name": "logger"}
    handler.setFormatter(_Formatter(list(names), rename_fields=names, timestamp="ts", json_ensure_ascii=False))
    level = logging.getLevelNamesMapping()[(settings.log_level or default_level).upper()]
    # Below warnings, other libraries log whole URLs and messages.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    logging.getLogger("internet_search").setLevel(level)
    logging.captureWarnings(True)


def _file_handler(name: str) -> logging.Handler:
    try:
        path = Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        return _PrivateFileHandler(path, encoding="utf-8")
    except (OSError, RuntimeError) as error:
        raise ValidationError(f"LOG_FILE must be a file that can be written: {error}.") from None
