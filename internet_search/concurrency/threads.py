"""Starts a task in another thread, with the caller's context variables."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import copy_context


def start_in_pool(pool: Executor, task: Callable[[], object]) -> None:
    """Once the main thread has ended, Python's pools refuse work, although the program's other threads still call us.

    A closed client's pools refuse it too. The task then ends at once, because closing has stopped its deadline.
    """
    try:
        pool.submit(copy_context().run, task)
    except RuntimeError:
        try:
            start_daemon(task, "internet-search-task")
        except RuntimeError:
            # Python 3.12.0 to 3.12.2 start no thread of any kind once the main thread has ended.
            task()


def start_daemon(task: Callable[[], object], name: str) -> None:
    """The program does not wait for this thread when it exits, as it does for the threads of a pool."""
    threading.Thread(target=copy_context().run, args=[task], name=name, daemon=True).start()
