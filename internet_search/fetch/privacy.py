"""Which pages are private, and how their secrets are kept out of the text that leaves the product.

A private page is cached in this process alone. No engine, site API or site index hears of it.
"""

from collections.abc import Callable
from dataclasses import replace

from internet_search.config.headers import HeadersByOrigin
from internet_search.core.urls import secrets_in, without_credentials
from internet_search.fetch.page import FetchedPage, reworded

_WARNING = "The page repeats a header's value or a password that was sent to it. Asterisks stand in its place."


def is_private(url: str, headers: HeadersByOrigin) -> bool:
    """Whether a request for this URL carries a secret. A page is private if any request on the way to it does."""
    return bool(headers.for_url(url)) or without_credentials(url) != url or bool(secrets_in(url))


def masked(page: FetchedPage, mask: Callable[[str], str]) -> FetchedPage:
    """The text is masked before anything is cut from it. The URLs that a crawl follows stay whole until `shown`."""
    document = page.document
    hidden = replace(
        document,
        text=mask(document.text),
        title=mask(document.title),
        author=document.author and mask(document.author),
        published=document.published and mask(document.published),
        language=document.language and mask(document.language),
        headings=tuple(heading._replace(title=mask(heading.title)) for heading in document.headings),
        anchors=tuple(anchor._replace(name=mask(anchor.name)) for anchor in document.anchors),
        warnings=tuple(map(mask, document.warnings)),
    )
    return replace(
        page,
        document=hidden,
        content_type=page.content_type and mask(page.content_type),
        warnings=(*map(mask, page.warnings), *[_WARNING] * (hidden != document)),
        error=page.error and reworded(page.error, mask(str(page.error))),
        shown=mask,
    )
