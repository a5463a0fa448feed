"""Gets one page by the right way: from the cache, through its site's API, or through the pipeline."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.limiter import CallLimiter
from internet_search.concurrency.threads import start_in_pool
from internet_search.config.page_arguments import Reading, Target
from internet_search.config.settings import Settings
from internet_search.errors import InternetSearchError
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.fetch.pipeline import Pipeline
from internet_search.fetch.privacy import is_private, masked
from internet_search.fetch.robots import RobotsRules
from internet_search.fetch.site_apis.routing import FetchServices, SearchQuotas, SiteApis
from internet_search.fetch.status import with_archive_offered
from internet_search.net.origin_headers import HeaderMask
from internet_search.net.retry import RetryPolicy
from internet_search.telemetry.events import log_event, masking_log
from internet_search.telemetry.faults import as_our_error
from internet_search.work.processor import Processor


class Fetcher:
    """Every page and error that it gives is masked. `Batch` runs it in threads."""

    def __init__(
        self, settings: Settings, cache: Cache, processor: Processor, limiter: CallLimiter, quotas: SearchQuotas
    ) -> None:
        self.settings = settings
        self.limiter = limiter
        # Each batch limits its own pages, so that none queues here behind a page that waits for a slow host.
        self.threads = ThreadPoolExecutor(sys.maxsize, thread_name_prefix="internet-search-page")
        self._processor = processor
        self._pipeline = Pipeline(settings, cache, processor)
        self._downloader = self._pipeline.downloader
        self._site_apis = SiteApis(FetchServices(settings, cache, self._pipeline, processor, quotas))

    def cached(self, target: Target, reading: Reading) -> FetchedPage | None:
        """The page, if a fresh text of it goes far enough. Nothing is sent or read."""
        page = None
        if not target.refresh:
            site_page = self._site_apis.page_for(target, reading)
            page = site_page.cached() if site_page else self._pipeline.texts.for_target(target, reading)
        if page and page.is_enough_for(reading):
            page = self.masked(page, target)
            log_event("cache", decision="hit", url=page.shown(target.url))
            return page
        return None

    def load(self, target: Target, reading: Reading, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        """Raises nothing."""
        with masking_log(self._mask_of(target)):
            log_event("cache", decision="refresh" if target.refresh else "miss", url=target.url)
            try:
                if site_page := self._site_apis.page_for(target, reading):
                    page = site_page.load(deadline, retries)
                else:
                    page = self._pipeline.load(target, reading, deadline, retries)
            except Exception as error:  # noqa: BLE001
                page = FetchedPage(error=as_our_error(error))
        if page.error and not (page.is_private or is_private(target.url, self._downloader.headers_for(target))):
            page = replace(page, error=with_archive_offered(page.error, target.url, self.settings.fetch_allow_private))
        return self.masked(page, target)

    def masked(self, page: FetchedPage, target: Target) -> FetchedPage:
        mask = self._mask_of(target) if page.is_private or page.error else None
        return masked(page, mask) if mask else page

    def robots_of(self, target: Target, deadline: Deadline) -> RobotsRules:
        """Raises if the site's robots.txt cannot be read in a page's time."""
        headers, mask = self._downloader.headers_for(target), self._mask_of(target)
        with deadline.child(self.settings.fetch_timeout, is_patient=True) as own, masking_log(mask):
            rules = start_in_pool(self.threads, lambda: self._downloader.robots.rules_for(target.url, headers, own))
            own.wait_for(rules)
        try:
            return rules.result()
        except InternetSearchError as error:
            raise reworded(error, mask(str(error))) from None

    def key_of(self, target: Target) -> str:
        return self._downloader.key_of(target)

    def expected_wait(self, host: str) -> float:
        """A page waits to be downloaded and then to be read, and those ahead in the first queue need the second."""
        downloads = self._downloader.hops.slots
        to_be_read = self._processor.slots.expected_wait(also_coming=downloads.ahead_of(host))
        return max(downloads.expected_wait(host), to_be_read)

    def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        self._pipeline.close()
        self._site_apis.close()

    def _mask_of(self, target: Target) -> Callable[[str], str]:
        return target.mask or HeaderMask(self._downloader.headers_for(target), target.url)
