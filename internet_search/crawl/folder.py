"""The part of a site that a crawl may read, and which URLs are one page of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urlsplit

from internet_search.core.urls import host_of, identity, is_web_url

_USUAL_PORTS = (None, 80, 443)
_FILE_ENDING = re.compile(r"\.[A-Za-z]{2,5}$")
_LEADS_UPWARD = re.compile(r"(?:^|/)\.\.(?:[/;]|$)")
_PAGE_ENDING = re.compile(r"(?:/index(?=\.))?(?:\.html?)?(?:\.md)?(?=\?)")
_NO_TEXT_FILE = re.compile(
    r"\.(?:png|jpe?g|gif|bmp|tiff?|svg|webp|avif|ico|mp[34]|webm|ogg|wav|mov|zip|t?gz|bz2|xz|7z|tar|whl|jar|deb|rpm"
    r"|exe|msi|dmg|iso|css|m?js|woff2?|ttf)$|/_sources/",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Folder:
    """A host and a path that ends in a slash. Sites redirect freely between http and https, and to and from www."""

    host: str
    path: str

    @classmethod
    def around(cls, url: str) -> Self:
        path = _path(url)
        return cls(_host(url), path[: path.rfind("/") + 1])

    @classmethod
    def of(cls, url: str, linked: Iterable[str] | None) -> Self:
        """`/docs` is a folder if its page leads to anything under `/docs/`. Otherwise it is a page of `/`.

        `linked` is None if the page could not be read. The narrower meaning is then taken, unless it is a file's name.
        """
        own = cls(_host(url), f"{_path(url).rstrip('/')}/")
        if linked is None:
            return cls.around(url) if _FILE_ENDING.search(_path(url)) else own
        return own if any(own.holds(link) and _path(link).startswith(own.path) for link in linked) else cls.around(url)

    @property
    def whole_site(self) -> Self:
        return type(self)(self.host, "/")

    def holds(self, url: str) -> bool:
        if not is_web_url(url) or _host(url) != self.host:
            return False
        path = _path(url)
        return f"{path}/".startswith(self.path) and not _LEADS_UPWARD.search(path)

    def holds_a_page_at(self, url: str) -> bool:
        return self.holds(url) and not _NO_TEXT_FILE.search(urlsplit(url).path)


def page_key(url: str) -> str:
    """Like `identity`, and also equal for `a/`, `a/index.html`, `a.html` and `a.md`, which are usually one page."""
    try:
        return _PAGE_ENDING.sub("", identity(url))
    except ValueError:
        return url


def page_and_place(link: str) -> tuple[str, str]:
    """The page's URL, and the place on it. A route such as `#/guide?id=setup` is a page, with the place `setup`."""
    url, _, fragment = link.partition("#")
    if not fragment.startswith(("/", "!")):
        return url, fragment
    route, _, place = fragment.partition("?id=")
    return (url if route in ("/", "!", "!/") else f"{url}#{route}"), place


def _host(url: str) -> str:
    try:
        port = urlsplit(url).port
    except ValueError:
        return ""
    host = host_of(url).removeprefix("www.")
    return host if port in _USUAL_PORTS else f"{host}:{port}"


def _path(url: str) -> str:
    """The path as the most lenient server would read it."""
    return unquote(urlsplit(url).path).replace("\\", "/") or "/"
