"""The addresses of links and pictures: absolute, safe to put in Markdown, and only where they lead somewhere."""

import re
from functools import cached_property
from urllib.parse import quote, urljoin, urlsplit

from turbohtml import Element

from internet_search.readers.links import is_route

_MAX_URL_CHARS = 1000
_SCHEMES = ("https://", "http://", "mailto:", "ftp://")
_FILE_NAME = re.compile(r"\w[\w-]*+(?:[./][\w-]++)*+/?(?:#[\w.-]++)?")
_UNSAFE = re.compile(r"[\s()<>`|\\\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BALANCED = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")
_CAMPAIGN = re.compile(r"(?<=[?&])utm_\w+=[^&#]*&?")
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_ICON_PIXELS = 48


class Addresses:
    def __init__(self, page_url: str, base_url: str) -> None:
        self._page, self._base = page_url.partition("#")[0], base_url
        base = urlsplit(base_url)
        self._origin = f"{base.scheme}://{base.netloc}"

    @cached_property
    def _folder(self) -> str:
        return urljoin(self._base, ".")

    def of_link(self, link: Element) -> str | None:
        """None for a link that goes nowhere or runs a script, and "" for one within the page."""
        written = link.attr("href")
        if written is not None and written.startswith("#") and not is_route(written):
            return ""
        url = self.absolute(written) if written else None
        return "" if url and url.partition("#")[0] == self._page and not is_route(url) else url

    def of_picture(self, picture: Element) -> str | None:
        """None for an icon, a tracking pixel or a picture that is written into the page."""
        for side in ("width", "height"):
            size = (picture.attr(side) or "").strip().removesuffix("px")
            if size.isdecimal() and len(size) < 3 and int(size) <= _ICON_PIXELS:
                return None
        return next(filter(None, map(self.absolute, filter(None, map(picture.attr, _SOURCES)))), None)

    def absolute(self, written: str) -> str | None:
        if len(written) > _MAX_URL_CHARS:
            return None
        url = written.strip().replace("\n", "").replace("\t", "")
        if not url.startswith(_SCHEMES):
            url = self._resolved(url)
        if not url.startswith(_SCHEMES) or len(url) > _MAX_URL_CHARS:
            return None
        if "utm_" in url:
            url = _CAMPAIGN.sub("", url).rstrip("?&")
        if _UNSAFE.search(url):
            safe = "()" if _BALANCED.fullmatch(url) else ""
            url = _UNSAFE.sub(lambda found: quote(found[0], safe, errors="replace"), url)
        return url

    def _resolved(self, url: str) -> str:
        # The common forms are resolved here, in a tenth of the time that `urljoin` takes.
        if url.startswith("/") and not url.startswith("//") and "/." not in url:
            return self._origin + url
        if _FILE_NAME.fullmatch(url):
            return self._folder + url
        try:
            scheme, colon, rest = urljoin(self._base, url).partition(":")
        except ValueError:
            return ""
        return scheme.lower() + colon + rest
