"""Starts a task in another thread, with the caller's context variables."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import copy_context

from internet_search.errors import RateLimitedError


class NoThreadError(RateLimitedError):
    def __init__(self) -> None:
        super().__init__(
            "The system has no room for another thread. Make fewer calls at once."
            if threading.main_thread().is_alive()
            else "This Python starts no thread once the main thread has ended. Have the main thread wait for this one."
        )


def start_in_pool(pool: Executor, task: Callable[[], object]) -> None:
    """Once the main thread has ended, Python's pools refuse work, although the program's other threads still call us.

    A closed client's pools refuse it too. The task then ends at once, because closing has stopped its deadline.
    """
    # A pool that cannot start a thread has queued the task all the same, and may still run it.
    claim = threading.Lock()

    def run_once() -> None:
        if claim.acquire(blocking=False):
            task()

    try:
        pool.submit(copy_context().run, run_once)
    except RuntimeError:
        if claim.acquire(blocking=False):
            start_daemon(task, "internet-search-task")


def start_daemon(task: Callable[[], object], name: str) -> None:
    """The program does not wait for this thread when it exits, as it does for the threads of a pool."""
    try:
        threading.Thread(target=copy_context().run, args=[task], name=name, daemon=True).start()
    except RuntimeError:
        raise NoThreadError from None
