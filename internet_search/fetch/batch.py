"""Fetches any number of pages side by side, for every caller, and hands them over as they arrive."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Generic, NamedTuple, Self, TypeVar

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import refuse_if_too_late
from internet_search.concurrency.threads import start_in_pool
from internet_search.config.page_arguments import MAX_URLS, Reading, Target
from internet_search.config.settings import PREFIX
from internet_search.core.urls import site_of
from internet_search.errors import DeadlineError, InternetSearchError, RateLimitedError
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.page import FetchedPage
from internet_search.net.retry import NO_RETRIES, RetryPolicy
from internet_search.telemetry.faults import detached

K = TypeVar("K")

_NO_TURN = "The call's time ran out before this page got its turn, so its site was not asked. Ask for it again."


class Arrival(NamedTuple, Generic[K]):
    key: K
    page: FetchedPage
    # Of the page's own time.
    seconds_left: float


class _Started(NamedTuple, Generic[K]):
    key: K
    target: Target
    deadline: Deadline


class Batch(Generic[K]):
    """Each page has `seconds_each` within the `deadline`. Leaving the `with` block stops those that are under way.

    Only a few pages of each host are begun at a time, so memory does not grow with the batch, and a slow host delays
    only its own pages. A patient batch is never refused, and its pages' clocks stand still while they queue.
    By default nothing is retried, since another page is cheaper than waiting out a back-off.
    """

    def __init__(
        self,
        fetcher: Fetcher,
        deadline: Deadline,
        seconds_each: float,
        *,
        retries: RetryPolicy = NO_RETRIES,
        is_patient: bool = False,
    ) -> None:
        self._fetcher = fetcher
        self._deadline = deadline
        self.seconds_each = seconds_each
        self._retries = retries
        self._is_patient = is_patient
        self._most_per_host = max(MAX_URLS, fetcher.settings.max_per_host)
        self._most = fetcher.settings.max_workers + MAX_URLS
        self._waiting: defaultdict[str, deque[tuple[K, Target, Reading]]] = defaultdict(deque)
        self._started: dict[Future[Arrival[K]], _Started[K]] = {}
        self._by_host: Counter[str] = Counter()
        self._unanswered = 0
        self._admission: ExitStack | RateLimitedError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for page in self._started.values():
            page.deadline.stop()
        if isinstance(self._admission, ExitStack):
            self._admission.close()

    def __len__(self) -> int:
        """The pages that have been added and not yet handed over."""
        return self._unanswered

    def __iter__(self) -> Iterator[Arrival[K]]:
        while self:
            yield from self.wait()

    def add(self, key: K, target: Target, reading: Reading) -> None:
        """The page is begun by a later `wait`."""
        self._waiting[site_of(target.url)].append((key, target, reading))
        self._unanswered += 1

    def wait(self, seconds: float = math.inf) -> list[Arrival[K]]:
        """Waits until a page has arrived or failed, or the seconds have passed. Returns all that have."""
        arrivals = self._begin_pages()
        if self._started and not arrivals:
            soonest = min(seconds, *(page.deadline.next_check for page in self._started.values()))
            with self._deadline.child(soonest) as limit, suppress(DeadlineError):
                limit.wait_for(*self._started)
        for outcome, page in list(self._started.items()):
            if outcome.done() or not page.deadline.remaining:
                key, target, deadline = page
                arrivals.append(outcome.result() if outcome.done() else self._failure(key, target, deadline.error))
                page.deadline.stop()
                del self._started[outcome]
                self._by_host -= Counter([site_of(target.url)])
        self._unanswered -= len(arrivals)
        return arrivals

    def _begin_pages(self) -> list[Arrival[K]]:
        """Takes the hosts in turn. Returns the pages that needed no thread: cache hits and refusals."""
        arrivals: list[Arrival[K]] = []
        while len(self._started) < self._most and len(arrivals) < MAX_URLS and (host := self._next_host()) is not None:
            key, target, reading = self._waiting[host].popleft()
            is_only_host = len(self._waiting) == 1
            if queue := self._waiting.pop(host):
                self._waiting[host] = queue
            try:
                if not self._deadline.remaining:
                    raise self._deadline.error if self._deadline.is_cancelled else DeadlineError(_NO_TURN)
                if page := self._fetcher.cached(target, reading):
                    arrivals.append(Arrival(key, page, self.seconds_each))
                else:
                    self._admit(host, is_only_host)
                    self._begin(key, host, target, reading)
            except InternetSearchError as error:
                arrivals.append(self._failure(key, target, error))
        return arrivals

    def _next_host(self) -> str | None:
        idle = next((host for host in self._waiting if not self._by_host[host]), None)
        host = min(self._waiting, key=self._by_host.__getitem__, default=None) if idle is None else idle
        return host if host is not None and self._by_host[host] < self._most_per_host else None

    def _admit(self, host: str, is_only_host: bool) -> None:
        """A page is refused if its own queues are too long. The batch counts as one call, from its first download."""
        if self._is_patient:
            return
        later_wait = self._fetcher.expected_wait(host)
        refuse_if_too_late(later_wait, self._deadline)
        if self._admission is None:
            self._admission = ExitStack()
            place = self._fetcher.limiter.admit(self._deadline, host if is_only_host else None, later_wait=later_wait)
            try:
                self._admission.enter_context(place)
            except RateLimitedError as error:
                self._admission = error
        if isinstance(self._admission, RateLimitedError):
            raise self._admission

    def _begin(self, key: K, host: str, target: Target, reading: Reading) -> None:
        deadline = self._deadline.child(self.seconds_each, is_patient=self._is_patient)
        if self._is_patient and self.seconds_each < self._deadline.remaining:
            deadline.advice = f"Try again later, or raise {PREFIX}FETCH_TIMEOUT."

        def load() -> Arrival[K]:
            return Arrival(key, self._fetcher.load(target, reading, deadline, self._retries), deadline.remaining)

        self._started[start_in_pool(self._fetcher.threads, load)] = _Started(key, target, deadline)
        self._by_host[host] += 1

    def _failure(self, key: K, target: Target, error: InternetSearchError) -> Arrival[K]:
        return Arrival(key, self._fetcher.masked(FetchedPage(error=detached(error)), target), 0.0)
