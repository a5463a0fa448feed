"""These tests run with hedging and rate limits on. They hold replies back and move the clock, and never time a call."""

import logging
import threading
import time

import pytest

from internet_search.config.search_arguments import ENGINE_NAMES


@pytest.fixture
def settings(settings):
    """Only an engine that a test holds back is silent for this long, however busy the machine is."""
    return settings | {"hedge_after": 30, "search_timeout": 60} | {f"{name}_rate": 500 for name in ENGINE_NAMES}


class WallClock:
    """Replaces `time.time`, by which health and rate limits are kept. Deadlines and hedging use another clock."""

    def __init__(self):
        self._read = time.time
        self._skipped = 0

    def __call__(self):
        return self._read() + self._skipped

    def skip(self, seconds):
        self._skipped += seconds

    def stop(self):
        """From now on, only `skip` moves it."""
        now = self._read()
        self._read = lambda: now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(time, "time", clock := WallClock())
    return clock


@pytest.fixture
def logged(caplog):
    """Gives the log records of an event so far, in order."""
    caplog.set_level(logging.DEBUG, "internet_search")
    return lambda event: [record for record in list(caplog.records) if record.msg == event]


@pytest.fixture
def gate():
    yield (event := threading.Event())
    event.set()
