"""Counts and latencies of one client, for `stats()`."""

import threading
from collections import Counter, defaultdict, deque
from typing import Any

_LATENCIES_KEPT = 1000


class Metrics:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: Counter[str] = Counter()
        self._requests: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._latencies: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_LATENCIES_KEPT))

    def record_call(self, kind: str, *, cached: bool, failed: bool) -> None:
        with self._lock:
            self._calls.update({kind: 1, "cached": cached, "failed": failed})

    def record_request(self, engine: str, seconds: float) -> None:
        with self._lock:
            self._requests[engine] += 1
            self._latencies[engine].append(seconds)

    def record_error(self, engine: str) -> None:
        with self._lock:
            self._errors[engine] += 1

    def snapshot(self) -> dict[str, Any]:
        with self._lock:
            calls = self._calls["searches"] + self._calls["fetches"]
            return {
                "searches": self._calls["searches"],
                "fetches": self._calls["fetches"],
                "cache_hit_rate": self._calls["cached"] / calls if calls else 0.0,
                "error_rate": self._calls["failed"] / calls if calls else 0.0,
                "engines": {engine: self._engine_figures(engine) for engine in self._requests},
            }

    def _engine_figures(self, engine: str) -> dict[str, float]:
        latencies = sorted(self._latencies[engine])
        return {
            "requests": self._requests[engine],
            "errors": self._errors[engine],
            "p50_ms": round(1000 * latencies[len(latencies) // 2], 1),
            "p95_ms": round(1000 * latencies[len(latencies) * 95 // 100], 1),
        }
