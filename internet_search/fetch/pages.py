"""Answers requests for pages: fetches them as a batch, and cuts each one in the caller's thread as it arrives."""

import math
import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from internet_search.cache.cache import STALE_SECONDS, Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import MAX_URLS, PageRequest, Reading, Target
from internet_search.fetch.answer import answer
from internet_search.fetch.batch import Arrival, Batch
from internet_search.fetch.fetcher import Fetcher
from internet_search.fetch.page import FetchedPage
from internet_search.models import PageContent
from internet_search.net.retry import RetryPolicy
from internet_search.work.processor import Processor

_CHANGED = "The page has changed since it was last read, so start_index may not fit any more. Read it from the start."
_REMEMBERED_TEXTS = 1000
_SECONDS_TO_CUT_AGAIN = 1.0


class PageAnswer(NamedTuple):
    """`number` is the request's place. `cut_again` takes another `max_chars`, and keeps the page in memory."""

    number: int
    content: PageContent
    cut_again: Callable[[int], PageContent]


class Pages:
    def __init__(self, fetcher: Fetcher, processor: Processor, cache: Cache) -> None:
        self._fetcher = fetcher
        self._processor = processor
        self._cache = cache
        self._lock = threading.Lock()
        # The version of each text that a caller may be paging through. The cache has them too, for other processes.
        self._versions: LRUCache[str, str] = LRUCache(_REMEMBERED_TEXTS)

    def answer(
        self,
        requests: Sequence[PageRequest],
        deadline: Deadline,
        seconds_each: float,
        retries: RetryPolicy,
        *,
        is_patient: bool = False,
    ) -> Generator[PageAnswer, None, None]:
        def read_again(target: Target, within: Deadline, reading: Reading) -> FetchedPage:
            with Batch[None](self._fetcher, within, seconds_each, retries=retries, is_patient=True) as other:
                other.add(None, replace(target, refresh=False), reading)
                return next(iter(other)).page

        def cut_again(arrival: Arrival[int], max_chars: int) -> PageContent:
            """A page that never came may have used up the time, which must not cost the pages that did."""
            has_time = deadline.remaining > _SECONDS_TO_CUT_AGAIN or deadline.is_cancelled
            within = deadline if has_time else Deadline(_SECONDS_TO_CUT_AGAIN)
            return cut(arrival._replace(seconds_left=math.inf), within, 1 / len(requests), max_chars)

        def cut(arrival: Arrival[int], within: Deadline, model_share: float, max_chars: int) -> PageContent:
            target, reading, selection = requests[arrival.key]
            request = PageRequest(target, reading, replace(selection, max_chars=max_chars))
            with within.child(arrival.seconds_left, is_patient=is_patient) as own:
                return answer(
                    request, arrival.page, partial(read_again, target, own), self._processor, own, model_share
                )

        with Batch[int](self._fetcher, deadline, seconds_each, retries=retries, is_patient=is_patient) as batch:
            for number, request in enumerate(requests):
                batch.add(number, request.target, request.reading)
            for done, arrival in enumerate(batch):
                request = requests[arrival.key]
                # The passage model would otherwise spend on one long page the time that the others need.
                model_share = 1 / min(len(requests) - done, MAX_URLS) if math.isfinite(deadline.remaining) else 1.0
                noted = arrival._replace(page=self._with_change_noted(arrival.page, request))
                content = cut(noted, deadline, model_share, request.selection.max_chars)
                yield PageAnswer(arrival.key, content, partial(cut_again, noted))

    def _with_change_noted(self, page: FetchedPage, request: PageRequest) -> FetchedPage:
        """Positions from one version of a text repeat or skip words in another."""
        target, reading, selection = request
        if not page.version or not (target.is_paging or len(page.document.text) > selection.max_chars):
            return page
        key = key_for("paging", self._fetcher.key_of(target), target.route, reading.view, reading.format)
        with self._lock:
            earlier, self._versions[key] = self._versions.get(key), page.version
        if earlier == page.version:
            return page
        if not earlier and target.is_paging and (entry := self._cache.get(EntryKind.URLS, key, grace=STALE_SECONDS)):
            earlier = entry.value.decode()
        entry = Entry(time.time(), page.version.encode())
        self._cache.put(EntryKind.URLS, key, entry, grace=STALE_SECONDS, is_private=not page.may_be_stored)
        has_changed = target.is_paging and earlier and set(earlier.split()).isdisjoint(page.version.split())
        return replace(page, warnings=(_CHANGED, *page.warnings)) if has_changed else page
