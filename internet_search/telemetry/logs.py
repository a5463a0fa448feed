"""JSON log lines for the command. The library only emits records, and leaves their handling to its host."""

import logging
import math
import os
from pathlib import Path
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from internet_search.config.settings import CommandSettings
from internet_search.core.text import printable
from internet_search.core.urls import redacted
from internet_search.errors import ValidationError
from internet_search.telemetry.log_writer import BackgroundHandler, open_log

_LONGEST_TEXT = 10_000


class _Formatter(JsonFormatter):
    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        return {name: _scrubbed(value) for name, value in log_data.items()}


def _scrubbed(value: Any) -> Any:
    if isinstance(value, dict):
        return {_scrubbed(name): _scrubbed(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scrubbed(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return redacted(printable(value))[:_LONGEST_TEXT] if isinstance(value, str) else value


def start_logging(settings: CommandSettings, default_level: str) -> None:
    handler = BackgroundHandler(_writable(settings.log_file) if settings.log_file else None)
    names = {"message": "event", "levelname": "level", "name": "logger"}
    handler.setFormatter(_Formatter(list(names), rename_fields=names, timestamp="ts", json_ensure_ascii=False))
    level = logging.getLevelNamesMapping()[(settings.log_level or default_level).upper()]
    # Other libraries log whole URLs and messages below the level of a warning.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    logging.getLogger("internet_search").setLevel(level)
    logging.captureWarnings(True)


def _writable(name: str) -> Path:
    try:
        path = Path(name).expanduser().absolute()
        os.close(open_log(path))
    except (OSError, RuntimeError) as error:
        raise ValidationError(f"LOG_FILE must be a file that can be written: {error}.") from None
    return path
