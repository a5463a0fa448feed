"""How the server's process starts quickly and ends promptly."""

import gc
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from internet_search.settings import CommandSettings, Settings

if TYPE_CHECKING:
    from internet_search.server.service import Service

_EXIT_GRACE_SECONDS = 1.0


@contextmanager
def running_service(settings: Settings, command_settings: CommandSettings) -> Iterator["Service"]:
    # What the SDK builds on import lives as long as the process, so collecting it is wasted time, now and later.
    gc.disable()
    from internet_search.server.service import Service

    gc.freeze()
    gc.enable()
    warnings.filterwarnings("default", category=DeprecationWarning, module="internet_search")
    service = Service(settings, command_settings)
    try:
        if "://" in (settings.cache_location or ""):
            # A Redis that cannot be used at all should stop start-up rather than the first call.
            service.client()
        yield service
    finally:
        service.close()
    # Exit waits for every worker, and a name lookup cannot be interrupted.
    last_resort = threading.Timer(_EXIT_GRACE_SECONDS, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()
