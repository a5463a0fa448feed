"""Decides which pages are read through a site's official API. The sites' code is imported when one first is."""

import re
import threading
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from internet_search.config.page_arguments import Reading, Target
from internet_search.core.agents import api_agent
from internet_search.core.urls import is_web_url, site_of
from internet_search.fetch.privacy import is_private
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

    def page_for(self, target: Target, reading: Reading) -> "SitePage | None":
        """Returns `None` if the page itself is to be downloaded."""
        host = _HOSTS.fullmatch(site_of(target.url))
        if not host or not self._may_use_an_api(target, reading):
            return None
        requests = self._requests_to(str(host.lastgroup))
        if not (route := requests.site.route(urlsplit(target.url))):
            return None

        from internet_search.fetch.site_apis.pages import FilePage, ThreadPage
        from internet_search.sites.base import FileRoute

        if isinstance(route, FileRoute):
            return FilePage(target, reading, self._services, route)
        return None if reading.view == "image" else ThreadPage(target, reading, self._services, route, requests)

    def close(self) -> None:
        with self._lock:
            for requests in self._loaded.values():
                requests.close()

    def _may_use_an_api(self, target: Target, reading: Reading) -> bool:
        """Credentials and a browser are meant for the page itself, and a crawl needs that page's own links."""
        is_secret = target.headers or is_private(target.url, self._settings.fetch_headers)
        wants_the_page = is_secret or target.check_hop or reading.with_links or reading.render == "always"
        has_view = reading.view in ("main", "image")
        return self._settings.site_apis and has_view and not wants_the_page and is_web_url(target.url)

    def _requests_to(self, name: str) -> "SiteRequests":
        from internet_search.fetch.site_apis.sending import SiteRequests

        settings, own = self._settings, self._settings.of_engine(name)
        with self._lock:
            if name not in self._loaded:
                agent = api_agent(settings.user_agent, settings.contact)
                site = getattr(import_module(f"internet_search.sites.{name}"), _CLASS_NAMES[name])
                self._loaded[name] = SiteRequests(site(agent, own.url, own.api_key), self._services)
            return self._loaded[name]
