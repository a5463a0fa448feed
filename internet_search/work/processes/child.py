"""The worker's side: answers one message after another until its parent closes the pipe or dies."""

import faulthandler
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from internet_search.core.version import __version__
from internet_search.work.processes import system
from internet_search.work.processes.messages import Message, receive, send

# The memory that all of a client's workers may hold together.
MAX_BYTES = 700_000_000
# The version and the process id follow it. It must never change, since a server may start a worker of a later release.
GREETING = b"internet-search worker "

_GRACE_SECONDS = 2


def serve(answer: Callable[[Message], Message]) -> None:
    # Replies get a descriptor of their own, so that a library that prints cannot corrupt them.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    system.confine_this_process(MAX_BYTES)
    threading.Thread(target=system.exit_with_parent, daemon=True).start()
    replies.write(GREETING + f"{__version__} {os.getpid()}\n".encode())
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
