import logging
import shutil
import sys

import pytest

from internet_search.config.settings import CommandSettings
from internet_search.telemetry.logs import start_logging
from tests.standins.processes import log_lines
from tests.standins.web import eventually


@pytest.fixture
def log_file(tmp_path, restored_logging):
    path = tmp_path / "logs" / "log"
    start_logging(CommandSettings(log_file=str(path)), "warning")
    yield path
    logging.root.handlers[0].close()


def log(event, **fields):
    logging.getLogger("internet_search").warning(event, extra=fields)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_the_log_stays_private_after_a_rotation(log_file):
    log_file.rename(log_file.with_suffix(".1"))
    log("later")
    assert eventually(lambda: log_lines(log_file))
    assert log_file.stat().st_mode & 0o777 == 0o600


def test_a_number_that_json_lacks_is_logged_as_text(log_file):
    log("call", input={"offset": float("nan")})
    assert eventually(lambda: log_lines(log_file))[0]["input"] == {"offset": "nan"}


def test_a_removed_folder_is_made_again(log_file):
    shutil.rmtree(log_file.parent)
    log("later")
    assert eventually(lambda: log_lines(log_file))[0]["event"] == "later"


def test_lines_that_cannot_be_written_are_counted_once_writing_works_again(log_file):
    shutil.rmtree(log_file.parent)
    log_file.parent.write_text("A file now stands where the folder was.")
    log("lost")
    assert eventually(lambda: logging.root.handlers[0]._dropped)
    log_file.parent.unlink()
    log("kept")
    notice, line = eventually(lambda: log_lines(log_file))
    assert (notice["event"], notice["count"], line["event"]) == ("log_lines_dropped", 1, "kept")
