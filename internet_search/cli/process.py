"""How the server's process starts quickly, stays small and ends promptly."""

import ctypes
import gc
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from internet_search.config.settings import CommandSettings, Settings

if TYPE_CHECKING:
    from internet_search.server.service import Service

_EXIT_GRACE_SECONDS = 1.0
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


@contextmanager
def running_service(settings: Settings, command_settings: CommandSettings) -> Iterator["Service"]:
    # What the SDK builds on import lives as long as the process, so collecting it is wasted time, now and later.
    gc.disable()
    from internet_search.server.service import Service

    gc.freeze()
    gc.enable()
    _return_freed_memory()
    warnings.filterwarnings("default", category=DeprecationWarning, module="internet_search")
    service = Service(settings, command_settings)
    try:
        if "://" in (settings.cache_location or ""):
            # A Redis that cannot be used at all should stop start-up rather than the first call.
            service.client()
        yield service
    finally:
        service.close()
    # Python waits for every pool thread at exit, and a thread in a name lookup cannot be interrupted.
    last_resort = threading.Timer(_EXIT_GRACE_SECONDS, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def warm_up(service: "Service") -> None:
    """Loads the client and the HTML reader, since many calls may arrive as soon as a shared server listens."""
    from internet_search.core.document import Source
    from internet_search.readers.reader import read

    service.client()
    read(Source("https://example.com/", b"<p>Ready.</p>"), view="main", format="markdown")
    gc.freeze()


def _return_freed_memory() -> None:
    """Left alone, glibc keeps the largest page's worth of memory in each of many per-thread heaps for good."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        mallopt(_M_ARENA_MAX, 1)
        # What an ordinary page needs is kept, or the next page would have to get it from the system again.
        mallopt(_M_TRIM_THRESHOLD, 8 << 20)
