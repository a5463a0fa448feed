"""Starts a task in another thread, with the caller's context variables."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextvars import copy_context
from typing import TypeVar

from internet_search.errors import RateLimitedError

T = TypeVar("T")


class NoThreadError(RateLimitedError):
    def __init__(self) -> None:
        super().__init__(
            "The system has no room for another thread. Make fewer calls at once."
            if threading.main_thread().is_alive()
            else "This Python starts no thread once the main thread has ended. Have the main thread wait for this one."
        )


def start_in_pool(pool: Executor, task: Callable[[], T]) -> Future[T]:
    """Once the main thread has ended, Python's pools refuse work, although the program's other threads still call us.

    A closed client's pools refuse it too. The task then ends at once, because closing has stopped its deadline.
    """
    outcome: Future[T] = Future()
    try:
        pool.submit(copy_context().run, _run, task, outcome)
    except RuntimeError:
        # A pool that cannot start a thread has queued the task all the same.
        if outcome.cancel():
            return start_daemon(task, "internet-search-task")
    return outcome


def start_daemon(task: Callable[[], T], name: str) -> Future[T]:
    """The program does not wait for this thread when it exits, as it does for the threads of a pool."""
    outcome: Future[T] = Future()
    try:
        threading.Thread(target=copy_context().run, args=[_run, task, outcome], name=name, daemon=True).start()
    except RuntimeError:
        raise NoThreadError from None
    return outcome


def _run(task: Callable[[], T], outcome: Future[T]) -> None:
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result(task())
        except Exception as error:  # noqa: BLE001
            outcome.set_exception(error)
