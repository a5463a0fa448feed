"""What a crawl remembers of a page, so that the next crawl need not download it again."""

import json
import time
import zlib
from typing import NamedTuple, Self

from internet_search.core.document import Link, Relation
from internet_search.core.urls import secrets_in, site_of
from internet_search.fetch.page import FetchedPage

_UNCHECKED_SECONDS = 24 * 3600


class Receipt(NamedTuple):
    url: str
    title: str
    # The headers of a conditional request. There are none if the site gave no validator.
    conditions: dict[str, str]
    links: tuple[Link, ...]
    digest: int
    may_be_stored: bool
    read_at: float

    @classmethod
    def of(cls, page: FetchedPage) -> Self | None:
        """None for a page that was not read whole, or whose links hold a secret."""
        url, document = page.final_url or "", page.document
        host = site_of(url).removeprefix("www.")
        links = dict.fromkeys(
            Link("", link.url, relation=link.relation)
            for link in document.links or ()
            if host in link.url.lower() and link.relation != Relation.TRANSLATION
        )
        urls = " ".join([url, *(link.url for link in links)])
        if page.is_cut_short or document.resume_at is not None:
            return None
        if not page.may_be_stored and (page.shown(urls) != urls or secrets_in(urls)):
            return None
        return cls(url, document.title, page.conditions, (*links,), digest_of(page), page.may_be_stored, time.time())

    @property
    def stands_unchecked(self) -> bool:
        """A page without validators cannot be checked. Its receipt lasts until its crawl has been finished."""
        return not self.conditions and 0 <= time.time() - self.read_at < _UNCHECKED_SECONDS

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps(self).encode())

    @classmethod
    def from_bytes(cls, data: bytes | None) -> Self | None:
        """None for damaged data, which zlib's checksum reveals."""
        try:
            receipt = cls(*json.loads(zlib.decompress(data or b"")))
        except (zlib.error, TypeError):
            return None
        return receipt._replace(links=tuple(map(Link._make, receipt.links)))


def digest_of(page: FetchedPage) -> int:
    return zlib.crc32(page.document.text.encode(errors="replace"))
