"""Finds and reads a site's sitemaps."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote, urljoin

from internet_search.config.page_arguments import Reading
from internet_search.core.document import Link
from internet_search.crawl.folder import Folder
from internet_search.crawl.visit import Visit
from internet_search.readers.links import web_address
from internet_search.readers.sitemaps import INDEX_TITLE

_MAX_SITEMAPS = 5
# A site that answers every URL with its application's shell has no sitemap that a browser would show.
_LINKS = Reading(view="links", render="never")


def sitemap_entries(front_url: str, folder: Folder, named: Sequence[str], visit: Visit) -> Iterator[Sequence[Link]]:
    """The entries of each sitemap that robots.txt has `named`, or else of those in the usual places.

    A sitemap may lie anywhere on the host. Of many, those whose URLs name the folder are read first.
    """
    whole_site = folder.whole_site
    usual = [urljoin(front_url, f"{quote(each.path)}sitemap.xml") for each in (folder, whole_site)]
    waiting = [url for url in (web_address(url, front_url) for url in named) if whole_site.holds(url)] or usual
    names = set(filter(None, folder.path.split("/")))
    tried: set[str] = set()
    while (waiting := [url for url in waiting if url not in tried]) and len(tried) < _MAX_SITEMAPS:
        url = max(waiting, key=lambda url: sum(name in url.split("/", 3)[-1] for name in names))
        tried.add(url)
        sitemap = visit.get(url, whole_site, _LINKS).document
        if sitemap.title == INDEX_TITLE:
            waiting += [entry.url for entry in sitemap.links or () if whole_site.holds(entry.url)]
        else:
            yield sitemap.links or ()
