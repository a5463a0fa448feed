"""Writes log lines in a thread of its own, so that a full pipe or a missing folder never blocks or fails a call."""

import logging
import os
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from pathlib import Path

_MAX_WAITING_LINES = 2000
# Lines that come within this time are written together.
_PAUSE_SECONDS = 0.05
_FLUSH_SECONDS = 0.5
_STDERR = 2


class BackgroundHandler(logging.Handler):
    """Writes to the file at `path`, or to stderr. Lines that cannot be written are dropped, and later counted."""

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._path = path
        self._changed = threading.Condition()
        self._waiting: deque[str] = deque()
        self._is_writing = False
        self._dropped = 0
        # A daemon, because a write to a full pipe must not keep the process from ending.
        threading.Thread(target=self._write_for_ever, name="log-writer", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(Exception), self._changed:
            if len(self._waiting) >= _MAX_WAITING_LINES:
                self._dropped += 1
                return
            self._waiting.append(self.format(record))
            self._changed.notify_all()

    def flush(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._is_writing), _FLUSH_SECONDS)

    def _write_for_ever(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                lines, dropped = list(self._waiting), self._dropped
                self._waiting.clear()
                self._is_writing, self._dropped = True, 0
            notice = [self._notice_of(dropped)] if dropped else []
            was_written = self._write("\n".join([*notice, *lines, ""]).encode(errors="backslashreplace"))
            with self._changed:
                self._is_writing = False
                self._dropped += 0 if was_written else dropped + len(lines)
                self._changed.notify_all()
            time.sleep(_PAUSE_SECONDS)

    def _notice_of(self, dropped: int) -> str:
        fields = {"name": "internet_search", "levelname": "WARNING", "msg": "log_lines_dropped", "count": dropped}
        return self.format(logging.makeLogRecord(fields))

    def _write(self, data: bytes) -> bool:
        """Uses descriptors, since a thread stuck in `sys.stderr` would hold a lock that Python needs at exit."""
        with suppress(OSError), ExitStack() as cleanup:
            descriptor = open_log(self._path) if self._path else os.dup(_STDERR)
            cleanup.callback(os.close, descriptor)
            while data:
                data = data[os.write(descriptor, data) :]
        return not data


def open_log(path: Path) -> int:
    """Each write opens the file anew, so it may be rotated or removed. Queries are private, so it is its owner's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_CREAT | os.O_WRONLY | os.O_APPEND, 0o600)
