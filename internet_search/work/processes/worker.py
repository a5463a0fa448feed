"""The parent's side of one worker process."""

import logging
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from internet_search.concurrency.deadline import Deadline
from internet_search.core.version import __version__
from internet_search.errors import InternetSearchError
from internet_search.telemetry.events import log_event
from internet_search.work.processes import system
from internet_search.work.processes.child import GREETING
from internet_search.work.processes.messages import Message, receive, send

# A worker parses what strangers wrote, so it gets what Python needs to run and none of the keys.
_INHERITED_VARIABLES = (
    *("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "TEMP", "TMPDIR"),
    "TESSDATA_PREFIX",
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class NoWorkersError(Exception):
    """This program is frozen or embedded, and cannot start Python processes."""


class WorkerDiedError(Exception):
    pass


class Worker:
    def __init__(self, module: str) -> None:
        if getattr(sys, "frozen", False) or not re.search("python|pypy", Path(sys.executable or "").name, re.I):
            raise NoWorkersError("this program is not run by a Python interpreter")
        environment = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        try:
            # With -m the worker never imports the caller's script, which therefore needs no `__main__` guard.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(_search_path())},
                **system.START_OPTIONS,
            )
        except OSError as error:
            raise _failed_start(error.strerror) from error
        assert self._process.stdin
        assert self._process.stdout
        self._jobs, self._replies = self._process.stdin, self._process.stdout
        # It is known from the greeting. In a virtual environment on Windows, `_process` is only its launcher.
        self._interpreter: psutil.Process | None = None
        self.pid = self._process.pid
        self.idle_since = time.monotonic()
        self.killed_for: str | None = None

    @property
    def is_alive(self) -> bool:
        return self.killed_for is None and self._process.poll() is None

    @property
    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._interpreter.memory_info().rss if self._interpreter else 0
        return 0

    def exchange(self, job: Message, deadline: Deadline) -> Message:
        """Blocks until the worker answers or dies. The pool kills it when the deadline passes."""
        try:
            self._interpreter = self._interpreter or self._await_greeting()
            send(Message({**job.fields, "seconds": deadline.remaining}, job.parts), self._jobs)
            return receive(self._replies)
        except (EOFError, OSError, ValueError, psutil.NoSuchProcess):
            raise WorkerDiedError from None

    def kill(self, reason: str) -> None:
        self.killed_for = self.killed_for or reason
        system.kill(self._process)

    def close(self) -> int:
        """Ends the process, and returns its exit status. No exchange may be under way."""
        system.kill(self._process)
        for pipe in (self._jobs, self._replies):
            with suppress(OSError):
                pipe.close()
        return self._process.wait()

    def _await_greeting(self) -> psutil.Process:
        # A `sitecustomize` may print before the worker does.
        greeting = next((line for line in self._replies if GREETING in line), None)
        if self.killed_for:
            raise EOFError
        if greeting is None:
            raise _failed_start(f"it ended with status {self._process.wait()}")
        version, _, pid = greeting.rpartition(GREETING)[2].decode().strip().partition(" ")
        if version != __version__:
            raise InternetSearchError(
                f"internet-search {version} was installed while {__version__} was running. "
                "Restart the server or the program to read this page."
            )
        return psutil.Process(int(pid))


def _search_path() -> Iterator[str]:
    for entry in sys.path:
        # A relative entry leads nowhere once the working folder has been removed.
        with suppress(FileNotFoundError):
            yield str(Path(entry).absolute())


def _failed_start(cause: str | None) -> Exception:
    """Only a program that embeds Python, and so has no command line of Python's, may go on without workers."""
    if not sys.orig_argv:
        return NoWorkersError("the Python that this program names does not start")
    log_event("worker_not_started", level=logging.WARNING, cause=cause)
    return InternetSearchError(
        f"The process that reads such pages did not start ({cause}). Try again. "
        "If internet-search was upgraded or moved meanwhile, restart the server or the program."
    )
