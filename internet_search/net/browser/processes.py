"""Watches the browser's processes from outside."""

from contextlib import suppress

import psutil

# V8's own limit covers neither a page's binary arrays nor its DOM.
MAX_PROCESS_BYTES = 1_000_000_000


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def descendants(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return process.children(recursive=True)
    return []


def kill_oversized_children(process: psutil.Process) -> None:
    """Each page has a process of its own, so only that page fails."""
    for child in descendants(process):
        with suppress(psutil.Error):
            if child.memory_info().rss > MAX_PROCESS_BYTES:
                child.kill()
