"""Reads pages in parallel under one deadline."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.host_pool import HostLimitedPool
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.single_flight import SharedResult, SingleFlight
from internet_search.config.page_arguments import PageRequest
from internet_search.config.settings import Settings
from internet_search.core.urls import site_of
from internet_search.errors import DeadlineError, RateLimitedError
from internet_search.fetch.excerpter import Excerpter
from internet_search.fetch.loader import Loader
from internet_search.fetch.reading import Reading, wanted_chars
from internet_search.fetch.turns import Turns
from internet_search.models import PageContent
from internet_search.net.retry import RetryPolicy
from internet_search.telemetry.faults import as_our_error


class Fetcher:
    def __init__(self, settings: Settings, cache: Cache, admission: CallLimiter) -> None:
        turns = Turns()
        self._loader = Loader(settings, cache, turns)
        self._excerpter = Excerpter(turns)
        self._lanes = HostLimitedPool(settings.max_workers, settings.max_per_host)
        self._flights: SingleFlight[Reading] = SingleFlight()
        self._admission = admission

    def fetch(
        self,
        requests: Sequence[PageRequest],
        deadline: Deadline,
        retries: RetryPolicy,
        progress: Callable[[int, int], None],
    ) -> list[PageContent]:
        at_hand = [self._at_hand(request) for request in requests]
        sites = {site_of(request.url) for request, reading in zip(requests, at_hand, strict=True) if not reading}
        with ExitStack() as admitted:
            try:
                if sites:
                    admitted.enter_context(self._admission.admit(sites.pop() if len(sites) == 1 else None))
            except RateLimitedError as error:
                at_hand = [reading or Reading(error=error) for reading in at_hand]
            pending = {n: at_hand[n] or self._start(request, deadline, retries) for n, request in enumerate(requests)}
            pages = {}
            while pending:
                number = _next_ready(pending, deadline)
                pages[number] = self._page(requests[number], pending.pop(number), deadline)
                progress(len(pages), len(requests))
        return [pages[number] for number in sorted(pages)]

    def close(self) -> None:
        self._lanes.close()
        self._excerpter.close()
        self._loader.close()

    def _at_hand(self, request: PageRequest) -> Reading | None:
        reading = self._loader.cached(request)
        return reading if reading and reading.is_enough_for(request) else None

    def _start(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> SharedResult[Reading]:
        return self._flights.join(
            (self._loader.key(request), request.refresh, wanted_chars(request)),
            deadline,
            partial(self._loader.load, request, deadline, retries),
            partial(self._lanes.submit, site_of(request.url)),
        )

    def _page(self, request: PageRequest, pending: Reading | SharedResult[Reading], deadline: Deadline) -> PageContent:
        try:
            reading = pending if isinstance(pending, Reading) else pending.wait()
            excerpt = None if reading.error else self._excerpter.excerpt(reading.document, request, deadline)
            return reading.response(request, excerpt)
        except Exception as error:  # noqa: BLE001
            return Reading(error=as_our_error(error)).response(request)


def _next_ready(pending: dict[int, Reading | SharedResult[Reading]], deadline: Deadline) -> int:
    """Pages are taken as they arrive, so that a slow one does not use up the time for searching the others."""
    arrivals = {number: each.arrival for number, each in pending.items() if isinstance(each, SharedResult)}
    if len(arrivals) == len(pending):
        with suppress(DeadlineError):
            deadline.wait_for(*arrivals.values())
    return min(pending, key=lambda number: number in arrivals and not arrivals[number].done())
