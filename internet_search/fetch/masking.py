"""Keeps the values of headers out of what a fetch returns, so that a site cannot show a model the operator's token."""

from dataclasses import replace

from internet_search.core.document import Document
from internet_search.fetch.page import FetchedPage
from internet_search.net.origin_headers import HeaderMask

_WARNING = "The page repeats the value of a header that was sent to it. Asterisks stand in its place."


def masked(page: FetchedPage, mask: HeaderMask) -> FetchedPage:
    if page.error:
        page.error.args = (mask(str(page.error)),)
    return replace(
        page,
        document=_masked_document(page.document, mask),
        final_url=page.final_url and mask(page.final_url),
        content_type=page.content_type and mask(page.content_type),
        warnings=tuple(map(mask, page.warnings)),
    )


def _masked_document(document: Document, mask: HeaderMask) -> Document:
    """A meta refresh's target stays as it is, because it is requested and never shown."""
    result = replace(
        document,
        text=mask(document.text),
        title=mask(document.title),
        author=document.author and mask(document.author),
        headings=tuple(heading._replace(title=mask(heading.title)) for heading in document.headings),
        anchors=tuple(anchor._replace(name=mask(anchor.name)) for anchor in document.anchors),
        warnings=tuple(map(mask, document.warnings)),
    )
    if result == document or _WARNING in result.warnings:
        return result
    return replace(result, warnings=(*result.warnings, _WARNING))
