import json
import logging

import pytest

from internet_search.config.settings import CommandSettings
from internet_search.telemetry.logs import start_logging


@pytest.fixture
def log_file(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    path = tmp_path / "log"
    start_logging(CommandSettings(log_file=str(path)), "warning")
    yield path
    logging.root.handlers[0].close()
    logging.captureWarnings(False)


def test_the_log_stays_private_after_a_rotation(log_file):
    log_file.rename(log_file.with_suffix(".1"))
    logging.getLogger("internet_search").warning("later")
    assert log_file.stat().st_mode & 0o777 == 0o600


def test_a_number_that_json_lacks_is_logged_as_text(log_file):
    logging.getLogger("internet_search").warning("call", extra={"input": {"offset": float("nan")}})
    assert json.loads(log_file.read_text())["input"] == {"offset": "nan"}
