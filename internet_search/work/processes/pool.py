"""A few worker processes that start on demand, die at their job's deadline and share one memory budget."""

import logging
import threading
import time
from contextlib import suppress

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import refuse_if_too_late
from internet_search.concurrency.slots import Slots
from internet_search.concurrency.threads import NoThreadError, start_daemon
from internet_search.errors import InternetSearchError, UnsupportedContentError
from internet_search.telemetry.events import log_event
from internet_search.work.processes.child import MAX_BYTES
from internet_search.work.processes.messages import Message
from internet_search.work.processes.worker import NoWorkersError, Worker, WorkerDiedError

_MAX_WORKERS = 4
_MAX_WORKERS_PER_HOST = 2
_IDLE_SECONDS = 60.0
_BUSY_CHECK_SECONDS = 0.025
_START_SECONDS = 60.0
# A process seldom gives memory back, so one that has grown past this is replaced.
_MAX_IDLE_BYTES = 120_000_000


class ProcessPool:
    """Each `run` method returns `None` if no worker took the job, and the caller then does it in its own thread.

    `run` does so only in a frozen or embedded program. Elsewhere a worker that does not start fails its one job.
    """

    def __init__(self, module: str) -> None:
        self._module = module
        # Only a slot's holder starts a worker, and only if none is idle. So there are never more workers than slots.
        self._slots = Slots(_MAX_WORKERS, _MAX_WORKERS_PER_HOST)
        self._changed = threading.Condition()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Deadline] = {}
        self._is_watching = False
        self._is_usable = True
        self._lifetime = Deadline(float("inf"))

    def run(self, job: Message, deadline: Deadline, host: str) -> Message | None:
        refuse_if_too_late(self._slots.expected_wait(host), deadline)
        with self._slots.hold(deadline, host):
            return self._run_on(self._take_idle(), job, deadline)

    def run_if_idle(self, job: Message, deadline: Deadline) -> Message | None:
        """For a job that is too short to wait for a worker, or for one to start."""
        with self._slots.hold_if_free() as has_slot:
            worker = self._take_idle() if has_slot else None
            return self._run_on(worker, job, deadline) if worker else None

    def start_one(self, first_job: Message) -> None:
        """Starts a worker in the background, unless one is idle or there is no room for another."""

        def start() -> None:
            with self._slots.hold_if_free() as has_slot, self._lifetime.child(_START_SECONDS) as deadline:
                if has_slot and not self._idle:
                    with suppress(InternetSearchError, OSError):
                        self._run_on(None, first_job, deadline)

        with suppress(NoThreadError):
            start_daemon(start, "internet-search-worker-start")

    def close(self) -> None:
        self._lifetime.stop()
        with self._changed:
            idle, self._idle = self._idle, []
            for worker in self._busy:
                worker.kill("closed")
            self._changed.notify()
        for worker in idle:
            worker.close()

    def _take_idle(self) -> Worker | None:
        with self._changed:
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                worker.close()
        return None

    def _run_on(self, worker: Worker | None, job: Message, deadline: Deadline) -> Message | None:
        try:
            return self._exchange(worker or Worker(self._module), job, deadline) if self._is_usable else None
        except NoWorkersError as error:
            with self._changed:
                was_usable, self._is_usable = self._is_usable, False
            if was_usable:
                log_event("workers_unavailable", level=logging.WARNING, cause=str(error))
            return None

    def _exchange(self, worker: Worker, job: Message, deadline: Deadline) -> Message:
        answered = False
        try:
            self._begin(worker, deadline)
            reply = worker.exchange(job, deadline)
            answered = True
            return reply
        except WorkerDiedError:
            reason = worker.killed_for or "crash"
            level = logging.WARNING if self._lifetime.remaining else logging.DEBUG
            log_event("worker_died", level=level, pid=worker.pid, reason=reason, status=worker.close())
            deadline.check()
            raise too_costly(reason == "memory") from None
        finally:
            self._end(worker, is_reusable=answered and worker.resident_bytes <= _MAX_IDLE_BYTES)

    def _begin(self, worker: Worker, deadline: Deadline) -> None:
        with self._changed:
            if not self._busy:
                self._changed.notify()
            self._busy[worker] = deadline
            if not self._is_watching:
                start_daemon(self._watch, "internet-search-worker-watch")
                self._is_watching = True

    def _end(self, worker: Worker, *, is_reusable: bool) -> None:
        with self._changed:
            del self._busy[worker]
            if is_reusable and worker.is_alive and self._lifetime.remaining:
                worker.idle_since = time.monotonic()
                self._idle.append(worker)
                return
        worker.close()

    def _watch(self) -> None:
        """Runs while there are workers. It kills those that are out of time or memory, and ends the long idle."""
        while True:
            with self._changed:
                while self._idle and time.monotonic() - self._idle[0].idle_since >= _IDLE_SECONDS:
                    self._idle.pop(0).close()
                self._is_watching = bool(self._busy or self._idle)
                if not self._is_watching:
                    return
                self._changed.wait(_BUSY_CHECK_SECONDS if self._busy else _IDLE_SECONDS / 4)
                for worker, deadline in self._busy.items():
                    if not deadline.remaining:
                        worker.kill("deadline")
                living = [worker for worker in (*self._busy, *self._idle) if not worker.killed_for]
            sizes = {worker: worker.resident_bytes for worker in living}
            if sum(sizes.values()) > MAX_BYTES:
                max(sizes, key=sizes.__getitem__).kill("memory")


def too_costly(is_memory: bool) -> UnsupportedContentError:
    """A process that reaches its own memory limit usually aborts, which looks like any other crash."""
    cause = "took more memory than is allowed" if is_memory else "crashed its reader, or took too much memory"
    return UnsupportedContentError(f"Reading this page {cause}. Try another source.")
