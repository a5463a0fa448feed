"""Decides which pages are read through a site's official API. A site's code is imported when it first is."""

import re
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import Reading, Target
from internet_search.config.settings import Settings
from internet_search.config.site_registry import SITES
from internet_search.core.agents import api_agent
from internet_search.core.urls import is_web_url, site_of, without_credentials
from internet_search.fetch.pipeline import Pipeline
from internet_search.fetch.privacy import is_private
from internet_search.work.processor import Processor

if TYPE_CHECKING:
    from internet_search.fetch.site_apis.pages import SitePage
    from internet_search.fetch.site_apis.sending import SiteRequests

_HOSTS = {name: re.compile(rf"(?:www\.)?(?:{site.hosts})\.?(?::443|:80)?") for name, site in SITES.items()}


class SearchQuota(Protocol):
    """The rate limit and suspension of the search engine that uses the same API."""

    def wait_for_turn(self, deadline: Deadline) -> None: ...

    def pause(self, seconds: float) -> None: ...


# Gives the quota of the engine with this name.
SearchQuotas = Callable[[str], SearchQuota]


class FetchServices(NamedTuple):
    """What the reading of a site's API shares with ordinary pages and with searches."""

    settings: Settings
    cache: Cache
    pipeline: Pipeline
    processor: Processor
    search_quotas: SearchQuotas


class SiteApis:
    def __init__(self, services: FetchServices) -> None:
        self._services = services
        self._settings = services.settings
        self._lock = threading.Lock()
        self._loaded: dict[str, SiteRequests] = {}

    def page_for(self, target: Target, reading: Reading) -> "SitePage[Any] | None":
        """Returns `None` if the page itself is to be downloaded."""
        host = site_of(target.url)
        names = [name for name, hosts in _HOSTS.items() if hosts.fullmatch(host)]
        if not names or not self._may_use_an_api(target, reading):
            return None

        from internet_search.fetch.site_apis.archive import ArchivePage
        from internet_search.fetch.site_apis.pages import FilePage, ThreadPage
        from internet_search.sites.base import ArchiveRoute, FileRoute, ThreadRoute

        is_public = not is_private(target.url, self._settings.fetch_headers)
        for requests in map(self._requests_to, names):
            match route := requests.site.route(urlsplit(target.url)):
                case ArchiveRoute():
                    return ArchivePage(target, reading, self._services, route, requests)
                case FileRoute() if is_public and reading.view in ("main", "image"):
                    return FilePage(target, reading, self._services, route, requests)
                case ThreadRoute() if is_public and reading.view == "main":
                    return ThreadPage(target, reading, self._services, route, requests)
        return None

    def close(self) -> None:
        with self._lock:
            for requests in self._loaded.values():
                requests.close()

    def _may_use_an_api(self, target: Target, reading: Reading) -> bool:
        """Credentials and a browser are meant for the page itself, and a crawl needs that page's own links."""
        url = target.url
        has_credentials = target.headers or self._settings.fetch_headers.for_url(url) or without_credentials(url) != url
        wants_the_page = has_credentials or target.check_hop or reading.with_links or reading.render == "always"
        return self._settings.site_apis and not wants_the_page and is_web_url(url)

    def _requests_to(self, name: str) -> "SiteRequests":
        from internet_search.fetch.site_apis.sending import SiteRequests

        settings, own = self._settings, self._settings.of_engine(SITES[name].api)
        with self._lock:
            if name not in self._loaded:
                reader = getattr(import_module(f"internet_search.sites.{name}"), SITES[name].class_name)
                site = reader(api_agent(settings.user_agent, settings.contact), own.url, own.api_key, settings.contact)
                self._loaded[name] = SiteRequests(site, self._services)
            return self._loaded[name]
