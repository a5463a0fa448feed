"""Reads pages in parallel under one deadline."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from internet_search.admission import Admission
from internet_search.deadline import Deadline
from internet_search.errors import DeadlineError, RateLimitedError
from internet_search.faults import as_our_error
from internet_search.fetching.excerpter import Excerpter
from internet_search.fetching.lanes import Lanes
from internet_search.fetching.loader import Loader
from internet_search.fetching.reading import Reading, wanted_chars
from internet_search.fetching.turns import Turns
from internet_search.flights import Flights, Ticket
from internet_search.models import PageContent
from internet_search.net.cache.cache import Cache
from internet_search.net.retry import RetryPolicy
from internet_search.settings import Settings
from internet_search.urls import site_of
from internet_search.validation import PageRequest


class Fetcher:
    def __init__(self, settings: Settings, cache: Cache, admission: Admission) -> None:
        turns = Turns()
        self._loader = Loader(settings, cache, turns)
        self._excerpter = Excerpter(turns)
        self._lanes = Lanes(settings.max_workers, settings.max_per_host)
        self._flights: Flights[Reading] = Flights()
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

    def _start(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> Ticket[Reading]:
        return self._flights.join(
            (self._loader.key(request), request.refresh, wanted_chars(request)),
            deadline,
            partial(self._loader.load, request, deadline, retries),
            partial(self._lanes.submit, site_of(request.url)),
        )

    def _page(self, request: PageRequest, pending: Reading | Ticket[Reading], deadline: Deadline) -> PageContent:
        try:
            reading = pending if isinstance(pending, Reading) else pending.wait()
            excerpt = None if reading.error else self._excerpter.excerpt(reading.document, request, deadline)
            return reading.response(request, excerpt)
        except Exception as error:  # noqa: BLE001
            return Reading(error=as_our_error(error)).response(request)


def _next_ready(pending: dict[int, Reading | Ticket[Reading]], deadline: Deadline) -> int:
    """Pages are taken as they arrive, so that a slow one does not use up the time for searching the others."""
    arrivals = {number: each.arrival for number, each in pending.items() if isinstance(each, Ticket)}
    if len(arrivals) == len(pending):
        with suppress(DeadlineError):
            deadline.wait_for(*arrivals.values())
    return min(pending, key=lambda number: number in arrivals and not arrivals[number].done())
