"""Workers start on demand, are killed when they must be, and never outlive their parent."""

import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import DeadlineError, UnsupportedContentError
from internet_search.work.processes import pool as pool_module
from internet_search.work.processes.messages import Message
from internet_search.work.processes.pool import ProcessPool
from tests.standins import hostile
from tests.standins.processes import environment, has_ended
from tests.standins.web import eventually

PATIENCE = 120


@pytest.fixture
def pool():
    with closing(ProcessPool("tests.concurrency.jobs")) as pool:
        yield pool


def run(pool, deadline=None, host="a.test", **fields):
    return pool.run(Message(fields, [b"\n\0data"]), deadline or Deadline(PATIENCE), host)


def pid_in(path):
    assert eventually(path.exists, PATIENCE)
    return int(path.read_text(encoding="ascii"))


def test_a_worker_is_reused_and_gets_no_secrets(pool, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "secret")
    first, second = run(pool), run(pool)
    assert (first.parts, first.fields["pid"]) == ([b"\n\0data"], second.fields["pid"])
    assert "BRAVE_API_KEY" not in first.fields["variables"]
    pool.close()
    assert eventually(lambda: has_ended(first.fields["pid"]), 10)


def test_a_crash_fails_one_job_and_is_logged(pool, caplog):
    with pytest.raises(UnsupportedContentError, match="crashed"):
        run(pool, crash=True)
    assert [(record.message, record.reason) for record in caplog.records] == [("worker_died", "crash")]
    assert run(pool)


def test_a_worker_is_killed_at_the_deadline_or_when_its_call_is_cancelled(pool, tmp_path):
    with pytest.raises(DeadlineError, match="No answer within"):
        run(pool, Deadline(0.5), hang=str(tmp_path / "late"))
    with ThreadPoolExecutor() as threads, Deadline(PATIENCE) as deadline:
        call = threads.submit(run, pool, deadline, hang=str(tmp_path / "pid"))
        pid = pid_in(tmp_path / "pid")
    assert "cancelled" in str(call.exception())
    assert eventually(lambda: has_ended(pid), 10)


@pytest.mark.parametrize("ending", ["cancelled", "killed"])
def test_a_program_that_a_worker_started_ends_with_it(ending, pool, tmp_path):
    worker = psutil.Process(run(pool).fields["pid"])
    with ThreadPoolExecutor() as threads, Deadline(PATIENCE) as deadline:
        threads.submit(run, pool, deadline, start_a_program=True, hang=str(tmp_path / "pid"))
        program = pid_in(tmp_path / "pid")
        deadline.stop() if ending == "cancelled" else worker.kill()
        assert eventually(lambda: has_ended(program), 30)


def test_a_worker_that_has_grown_is_replaced(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "_MAX_IDLE_BYTES", 12_000_000)
    assert run(pool).fields["pid"] != run(pool).fields["pid"]


def test_the_largest_worker_is_killed_when_all_together_pass_the_budget(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(pool_module, "MAX_BYTES", 260_000_000)
    with ThreadPoolExecutor() as threads, Deadline(PATIENCE) as deadline:
        large = threads.submit(run, pool, deadline, hold_bytes=180_000_000, hang=str(tmp_path / "large"))
        pid_in(tmp_path / "large")
        threads.submit(run, pool, deadline, "b.test", hold_bytes=60_000_000, hang=str(tmp_path / "small"))
        assert "more memory than is allowed" in str(large.exception(30))
        assert not has_ended(pid_in(tmp_path / "small"))


def test_an_idle_worker_ends(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "_IDLE_SECONDS", 0.05)
    pid = run(pool).fields["pid"]
    assert eventually(lambda: has_ended(pid), PATIENCE)


def test_a_short_job_goes_only_to_a_worker_that_is_ready(pool):
    job = Message({})
    assert pool.run_if_idle(job, Deadline(PATIENCE)) is None
    pool.start_one(job)
    assert eventually(lambda: pool.run_if_idle(job, Deadline(PATIENCE)), PATIENCE)


@pytest.mark.parametrize("start_a_program", [False, True])
def test_a_busy_worker_does_not_outlive_a_killed_parent(start_a_program, tmp_path):
    job = {"hang": str(tmp_path / "pid"), "start_a_program": start_a_program}
    script = f"""
from internet_search.concurrency.deadline import Deadline
from internet_search.work.processes.messages import Message
from internet_search.work.processes.pool import ProcessPool
ProcessPool("tests.concurrency.jobs").run(Message({job}), Deadline(600), "a.test")
"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        pid = pid_in(tmp_path / "pid")
        parent.kill()
    assert eventually(lambda: has_ended(pid), 30)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
def test_a_script_needs_no_main_guard_and_goes_on_after_a_fork(settings, site, tmp_path):
    url = site.serve("/", hostile.pdf_of_lines(1))
    (tmp_path / "script.py").write_text(f"""
import os
from internet_search import InternetSearch

def read(who):
    print(who, web.fetch_page("{url}?" + who).text[-10:], web.search(who).count, flush=True)

web = InternetSearch(fetch_timeout={PATIENCE}, search_timeout={PATIENCE})
read("parent")
if not os.fork():
    read("child")
    web.close()
    raise SystemExit
os.wait()
read("again")
""")
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], env=environment(settings), text=True)
    assert printed.splitlines() == [f"{who} High tide. 5" for who in ("parent", "child", "again")]


@pytest.mark.parametrize(("name", "value"), [("frozen", True), ("executable", "/opt/editor"), ("orig_argv", [])])
def test_a_frozen_or_embedded_program_reads_in_the_thread_and_that_is_logged_once(name, value, monkeypatch, caplog):
    with (
        closing(ProcessPool("no_such_module")) as pool,
        caplog.at_level(logging.WARNING),
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, name, value, raising=False)
        assert [run(pool), run(pool)] == [None, None]
    assert [record.message for record in caplog.records] == ["workers_unavailable"]


def test_a_frozen_program_reads_a_pdf(web, site, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert web.fetch_page(site.serve("/", hostile.pdf_of_lines(1))).text.endswith("High tide.")


@pytest.fixture
def read_pdf(make_client, site):
    web, url = make_client(fetch_timeout=PATIENCE), site.serve("/", hostile.pdf_of_lines(1))
    return lambda: web.fetch_page(url)


@pytest.mark.parametrize(
    ("start_up", "words"),
    [
        ("import os; os._exit(1)", "did not start"),
        ("import os; os.kill(os.getpid(), 9)", "did not start"),
        ("import internet_search.core.version as on_disk; on_disk.__version__ = '99.0'", "99.0 was installed"),
    ],
    ids=["fails", "is killed", "was upgraded"],
)
def test_a_worker_that_cannot_be_used_fails_one_call_and_says_why(start_up, words, read_pdf, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(start_up, encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        pages = [read_pdf(), read_pdf()]
    assert [(page.text, words in page.error, "restart" in page.error.lower()) for page in pages] == [
        ("", True, True)
    ] * 2
    assert read_pdf().text.endswith("High tide.")


def test_no_document_is_read_in_the_server_when_its_python_has_been_removed(read_pdf, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert "did not start" in read_pdf().error


@pytest.mark.skipif(sys.platform == "win32", reason="Windows removes no working folder")
def test_a_document_is_read_after_the_working_folder_was_removed(web, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    (tmp_path / "gone").rmdir()
    assert web.read(rb"{\rtf1\ansi High tide.\par}", timeout=PATIENCE).text == "High tide."
