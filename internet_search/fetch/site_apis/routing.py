"""Decides which pages are read through a site's official API. The sites' code is imported when one first is."""

import re
import threading
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from internet_search.config.page_arguments import PageRequest
from internet_search.core.agents import api_agent
from internet_search.core.urls import is_web_url, site_of, without_credentials
from internet_search.fetch.page import reader_view
from internet_search.fetch.site_apis.services import FetchServices

if TYPE_CHECKING:
    from internet_search.fetch.site_apis.pages import SitePage
    from internet_search.fetch.site_apis.sending import SiteRequests

# Each group is named for a module in `sites`, and for the search engine whose settings that module shares.
_HOSTS = re.compile(
    r"(?:(?P<stackexchange>(?:[a-z0-9-]+\.)*"
    r"(?:(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net))"
    r"|(?P<github>(?:www\.)?github\.com)|(?P<hackernews>news\.ycombinator\.com))\.?(?::443|:80)?"
)
_CLASS_NAMES = {"stackexchange": "StackExchange", "github": "GitHub", "hackernews": "HackerNews"}


class SiteApis:
    def __init__(self, services: FetchServices) -> None:
        self._services = services
        self._settings = services.settings
        self._lock = threading.Lock()
        self._loaded: dict[str, SiteRequests] = {}

    def page_for(self, request: PageRequest) -> "SitePage | None":
        """Returns `None` if the page itself is to be downloaded."""
        host = _HOSTS.fullmatch(site_of(request.url))
        if not host or not self._may_use_an_api(request):
            return None
        requests = self._requests_to(str(host.lastgroup))
        if not (route := requests.site.route(urlsplit(request.url))):
            return None

        from internet_search.fetch.site_apis.pages import FilePage, ThreadPage
        from internet_search.sites.base import FileRoute

        if isinstance(route, FileRoute):
            return FilePage(request, self._services, route)
        return None if request.view == "image" else ThreadPage(request, self._services, route, requests)

    def close(self) -> None:
        with self._lock:
            for requests in self._loaded.values():
                requests.close()

    def _may_use_an_api(self, request: PageRequest) -> bool:
        """Credentials and a browser are meant for the page itself, and a crawl needs that page's own links."""
        has_headers = request.headers or self._settings.fetch_headers.for_url(request.url)
        has_credentials = has_headers or without_credentials(request.url) != request.url
        is_crawled = request.before_hop or request.with_links
        wants_the_page = has_credentials or is_crawled or request.render == "always"
        has_view = reader_view(request) in ("main", "image")
        return self._settings.site_apis and has_view and not wants_the_page and is_web_url(request.url)

    def _requests_to(self, name: str) -> "SiteRequests":
        from internet_search.fetch.site_apis.sending import SiteRequests

        settings, own = self._settings, self._settings.of_engine(name)
        with self._lock:
            if name not in self._loaded:
                agent = api_agent(settings.user_agent, settings.contact)
                site = getattr(import_module(f"internet_search.sites.{name}"), _CLASS_NAMES[name])
                self._loaded[name] = SiteRequests(site(agent, own.url, own.api_key), self._services)
            return self._loaded[name]
