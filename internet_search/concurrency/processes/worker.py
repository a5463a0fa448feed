"""The parent's side of one worker process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.processes.child import GREETING
from internet_search.concurrency.processes.messages import Message, receive, send

# A worker parses what strangers wrote, so it gets what Python needs to run and none of the keys.
_INHERITED_VARIABLES = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "TEMP", "TMPDIR")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class NoWorkersError(Exception):
    """This program cannot start Python processes, as when it is frozen or embedded."""


class WorkerDiedError(Exception):
    pass


class Worker:
    def __init__(self, module: str) -> None:
        if getattr(sys, "frozen", False) or not Path(sys.executable or "").name.lower().startswith(("python", "pypy")):
            raise NoWorkersError("this program is not run by a Python interpreter")
        environment = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        try:
            # With -m the worker never imports the caller's script, which therefore needs no `__main__` guard.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment | _ONE_THREAD | {"PYTHONPATH": search_path},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (FileNotFoundError, PermissionError) as error:
            raise NoWorkersError(f"{sys.executable} cannot be run") from error
        assert self._process.stdin
        assert self._process.stdout
        self._jobs, self._replies = self._process.stdin, self._process.stdout
        self._usage = psutil.Process(self._process.pid)
        self._has_greeted = False
        self.pid = self._process.pid
        self.idle_since = time.monotonic()
        self.killed_for: str | None = None

    @property
    def is_alive(self) -> bool:
        return self.killed_for is None and self._process.poll() is None

    @property
    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._usage.memory_info().rss
        return 0

    def exchange(self, job: Message, deadline: Deadline) -> Message:
        """Blocks until the worker answers or dies. The pool kills it when the deadline passes."""
        try:
            self._await_greeting()
            send(Message({**job.fields, "seconds": deadline.remaining}, job.parts), self._jobs)
            return receive(self._replies)
        except (EOFError, OSError, ValueError):
            raise WorkerDiedError from None

    def kill(self, reason: str) -> None:
        self.killed_for = self.killed_for or reason
        self._process.kill()

    def close(self) -> int:
        """Ends the process, and returns its exit status. No exchange may be under way."""
        self._process.kill()
        for pipe in (self._jobs, self._replies):
            with suppress(OSError):
                pipe.close()
        return self._process.wait()

    def _await_greeting(self) -> None:
        # A `sitecustomize` may print before the worker does.
        while not self._has_greeted:
            line = self._replies.readline()
            self._has_greeted = line.endswith(GREETING)
            if not line and not self.killed_for and self._process.wait() >= 0:
                raise NoWorkersError("the worker did not start")
            if not line:
                raise EOFError
