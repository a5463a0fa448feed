"""Finds and reads a site's sitemaps."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote, urljoin

from internet_search.readers.links import web_address
from internet_search.readers.sitemaps import INDEX_TITLE
from internet_search.research.folder import Folder
from internet_search.research.mentions import Mention, listed_in
from internet_search.research.site_downloads import SiteDownloads

_MAX_SITEMAPS = 5


def sitemap_entries(
    front_url: str, folder: Folder, named: Sequence[str], downloads: SiteDownloads
) -> Iterator[list[Mention]]:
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
        sitemap = downloads.get(url, whole_site, view="links").document
        if sitemap.title == INDEX_TITLE:
            waiting += [entry.url for entry in listed_in(sitemap) if whole_site.holds(entry.url)]
        else:
            yield list(listed_in(sitemap))
