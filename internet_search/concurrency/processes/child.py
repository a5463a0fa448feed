"""The worker's side: answers one message after another until its parent closes the pipe or dies."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from internet_search.concurrency.processes.messages import Message, receive, send
from internet_search.core.version import __version__

# The memory that all of a client's workers may hold together.
MAX_BYTES = 700_000_000
GREETING = f"internet-search worker {__version__}\n".encode()

_PARENT_CHECK_SECONDS = 0.25
_GRACE_SECONDS = 2
_NICENESS = 5


def serve(answer: Callable[[Message], Message]) -> None:
    # Replies get a descriptor of their own, so that a library that prints cannot corrupt them.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Ctrl-C reaches the whole process group, and the parent may still want this job's result.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_memory()
    # When every core is busy, the parent must still get its turn to answer pings and to refuse calls.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    replies.write(GREETING)
    replies.flush()
    with suppress(EOFError, BrokenPipeError):
        while True:
            send(_answer_in_time(receive(sys.stdin.buffer), answer), replies)


def _answer_in_time(message: Message, answer: Callable[[Message], Message]) -> Message:
    """If the parent is gone, this timer ends the process. It works even while C code holds the GIL."""
    faulthandler.dump_traceback_later(message.fields["seconds"] + _GRACE_SECONDS, exit=True)
    try:
        return answer(message)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _limit_memory() -> None:
    """The parent watches the sum at intervals. This also stops a single sudden allocation."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A limit that is lower already cannot be raised.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
