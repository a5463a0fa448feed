"""The cookies of an engine that expects them back. They stay in memory, and are forgotten after an hour."""

import threading
import time
from collections.abc import Iterable
from dataclasses import replace

from internet_search.core.wire import Reply, Request

_LIFETIME_SECONDS = 3600


class EngineCookies:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: dict[str, str] = {}
        self._expires_at = 0.0

    def added_to(self, request: Request) -> Request:
        with self._lock:
            header = "; ".join(f"{name}={value}" for name, value in self._current().items())
        return replace(request, headers={**request.headers, "Cookie": header}) if header else request

    def remember(self, replies: Iterable[Reply]) -> None:
        with self._lock:
            self._current().update((each.name, each.value or "") for reply in replies for each in reply.cookies)

    def _current(self) -> dict[str, str]:
        if time.time() >= self._expires_at:
            self._values, self._expires_at = {}, time.time() + _LIFETIME_SECONDS
        return self._values
