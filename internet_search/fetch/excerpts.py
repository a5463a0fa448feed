"""Cuts from a document the part that a request asks for. Each way is imported on first use."""

from typing import TYPE_CHECKING

from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Document, Excerpt
from internet_search.excerpts.window import window

if TYPE_CHECKING:
    from internet_search.excerpts.passages import PassageFinder


def cut_excerpt(document: Document, request: PageRequest, finder: "PassageFinder | None" = None) -> Excerpt:
    place = {"start_index": request.start_index, "max_chars": request.max_chars}
    if request.query:
        from internet_search.excerpts.passages import PassageFinder

        return (finder or PassageFinder()).best(document, request.query, max_chars=request.max_chars)
    if request.find:
        from internet_search.excerpts.find import find

        return find(document, request.find, **place)
    if request.view == "outline":
        from internet_search.excerpts.outline import outline

        return outline(document, **place)
    return window(document, **place)
