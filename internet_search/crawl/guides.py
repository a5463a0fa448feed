"""Finds and downloads the files that list a site's pages: its sitemaps, its search index and llms.txt."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import quote, urljoin

from internet_search.config.page_arguments import Reading
from internet_search.core.document import Link, Relation
from internet_search.crawl.visit import Entry, Outcome, Visit
from internet_search.errors import InternetSearchError
from internet_search.readers.links import web_address
from internet_search.readers.sitemaps import INDEX_TITLE

# A site that answers every URL with its application's shell has no such file that a browser would show.
SITEMAP = Reading(view="links", render="never")
SEARCH_INDEX = Reading(view="index", render="never")

_MAX_NAMED = 1000
_SPHINX_ENDING = re.compile(r"(?:/index)?\.html$")


class Guides:
    """They may lie anywhere on the host, and are downloaded beside the pages."""

    def __init__(self, visit: Visit, entry: Entry, max_sitemaps: int) -> None:
        front_url, links, folder, robots = entry
        self._visit = visit
        self._folder = folder
        self._tried: set[str] = set()
        self._kinds_under_way: set[Reading] = set()

        def usual(name: str) -> list[str]:
            return [urljoin(front_url, quote(each.path) + name) for each in (folder, folder.whole_site)]

        def declared(relation: Relation) -> list[str]:
            return [link.url for link in links if link.relation == relation and folder.whole_site.holds(link.url)]

        own, of_the_host = usual("sitemap.xml")
        named = self._closest(web_address(url, front_url) for url in robots.sitemaps)
        own_ones = declared(Relation.SITEMAP) or ([] if any(map(folder.holds, named)) else [own])
        indexes = [*declared(Relation.SEARCH_INDEX)[:1], *usual("llms.txt")]
        self._waiting = {SEARCH_INDEX: indexes, SITEMAP: [*own_ones, *(named or [of_the_host])]}
        self._left = {SEARCH_INDEX: len(indexes), SITEMAP: max_sitemaps}
        paths = [link.url.partition("#")[0] for link in links if folder.holds(link.url) and not link.relation]
        self._pages_are_folders = sum(path.endswith("/") - path.endswith(".html") for path in paths) > 0

    @property
    def under_way(self) -> int:
        return len(self._kinds_under_way)

    def start(self, room: int = 2) -> None:
        """Asks for up to `room` more files: one of each kind at a time, since each may make the next needless."""
        for kind, waiting in self._waiting.items():
            while waiting and room > 0 and kind not in self._kinds_under_way and self._left[kind]:
                if (url := waiting.pop(0)) not in self._tried:
                    self._tried.add(url)
                    self._left[kind] -= 1
                    with suppress(InternetSearchError):
                        self._visit.start(url, self._folder.whole_site, kind)
                        self._kinds_under_way.add(kind)
                        room -= 1

    def entries(self, outcome: Outcome) -> Sequence[Link]:
        """The pages that a file lists. There are none in one that failed, or that lists further sitemaps."""
        self._kinds_under_way.remove(outcome.reading)
        links = outcome.page.document.links or ()
        if outcome.reading == SEARCH_INDEX and links:
            self._waiting[SEARCH_INDEX].clear()
            # Sphinx's index does not say how its pages' URLs end.
            if self._pages_are_folders and outcome.url.endswith("/searchindex.js"):
                return [link._replace(url=_SPHINX_ENDING.sub("/", link.url)) for link in links]
        elif outcome.page.document.title == INDEX_TITLE:
            self._waiting[SITEMAP] = self._closest([*(link.url for link in links), *self._waiting[SITEMAP]])
            return ()
        return links

    def _closest(self, urls: Iterable[str]) -> list[str]:
        """Of many sitemaps, those whose URLs name the folder are read first."""
        names = set(filter(None, self._folder.path.split("/")))
        closest = sorted(urls, key=lambda url: -sum(name in url.split("/", 3)[-1] for name in names))
        return list(filter(self._folder.whole_site.holds, closest[:_MAX_NAMED]))
