"""A semaphore that serves waiters in order, obeys their deadlines, and can estimate the wait."""

import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from internet_search.concurrency.deadline import Deadline

_DURATIONS_KEPT = 64
# Fewer say too little, since the first jobs also pay for imports and connections.
_DURATIONS_NEEDED = 16


class Slots:
    """At most `total` are held at once, and at most `per_host` for one host. A full host holds up no other."""

    def __init__(self, total: int, per_host: int | None = None) -> None:
        self.total = total
        self._per_host = per_host or total
        self._lock = threading.Lock()
        self._held: Counter[str | None] = Counter()
        self._waiting: dict[Future[None], str | None] = {}
        # How long slots were held lately: under `None` all of them, and under each host that is still in use its own.
        self._durations: defaultdict[str | None, deque[float]] = defaultdict(lambda: deque(maxlen=_DURATIONS_KEPT))

    @property
    def held(self) -> int:
        with self._lock:
            return self._held.total()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @contextmanager
    def hold(self, deadline: Deadline, host: str | None = None) -> Iterator[None]:
        granted: Future[None] = Future()
        with self._lock:
            if self._is_free(host):
                self._grant(granted, host)
            else:
                self._waiting[granted] = host
        began_at = None
        try:
            if not granted.done():
                with deadline.queueing():
                    deadline.wait_for(granted)
            deadline.check()
            began_at = time.monotonic()
            yield
        finally:
            self._leave(granted, host, began_at)

    @contextmanager
    def hold_if_free(self) -> Iterator[bool]:
        """Takes a slot without waiting, and yields whether there was one. The time is not measured."""
        granted: Future[None] = Future()
        with self._lock:
            if self._is_free(None):
                self._grant(granted, None)
        try:
            yield granted.done()
        finally:
            self._leave(granted, None, None)

    def ahead_of(self, host: str | None) -> int:
        """The waiters that compete with a newcomer. Those whose own host is full hold up nobody else."""
        with self._lock:
            return sum(each in (host, None) or self._held[each] < self._per_host for each in self._waiting.values())

    def expected_wait(self, host: str | None = None, *, also_coming: int = 0) -> float:
        """Seconds until a newcomer would get a slot, going by how long slots were held lately."""
        if not self._waiting and not also_coming:
            return 0.0
        ahead = self.ahead_of(host) + also_coming
        with self._lock:
            same_host = list(self._waiting.values()).count(host) if host else 0
            return max(ahead / self.total * self._usual(None), same_host / self._per_host * self._usual(host))

    def _usual(self, host: str | None) -> float:
        """Without the longest eighth, so that a few stalls do not make the server refuse what it could serve."""
        durations = sorted(self._durations.get(host, ()))
        usual = durations[: len(durations) * 7 // 8]
        return sum(usual) / len(usual) if len(durations) >= _DURATIONS_NEEDED else 0.0

    def _is_free(self, host: str | None) -> bool:
        return self._held.total() < self.total and (host is None or self._held[host] < self._per_host)

    def _grant(self, granted: Future[None], host: str | None) -> None:
        self._held[host] += 1
        granted.set_result(None)

    def _leave(self, granted: Future[None], host: str | None, began_at: float | None) -> None:
        with self._lock:
            if not granted.done():
                self._waiting.pop(granted, None)
                return
            self._held[host] -= 1
            if began_at is not None:
                for key in {None, host}:
                    self._durations[key].append(time.monotonic() - began_at)
            if following := next((each for each, its_host in self._waiting.items() if self._is_free(its_host)), None):
                self._grant(following, self._waiting.pop(following))
            if host and not self._held[host]:
                del self._held[host]
                self._durations.pop(host, None)
