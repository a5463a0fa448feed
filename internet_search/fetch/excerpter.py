"""Cuts from a document the part that a request asks for, within the deadline."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Document, Excerpt
from internet_search.excerpts.window import window
from internet_search.fetch.turns import LARGE_SIZE, Turns

if TYPE_CHECKING:
    from internet_search.excerpts.passages import PassageFinder

# A page this short is searched at once, and even after the deadline, since that takes milliseconds.
_QUICK_SEARCH_CHARS = 50_000


class Excerpter:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._huge_searches = ThreadPoolExecutor(1, thread_name_prefix="internet-search-excerpt")

    def excerpt(self, document: Document, request: PageRequest, deadline: Deadline) -> Excerpt:
        """A search cannot be interrupted, so a huge page's runs in another thread, which the caller can leave."""
        searched_chars = len(document.text) if request.query or request.find else 0
        if searched_chars <= _QUICK_SEARCH_CHARS:
            return self._cut(document, request)

        def search_in_turn() -> Excerpt:
            with self._turns.take(searched_chars, deadline):
                return self._cut(document, request)

        if searched_chars <= LARGE_SIZE:
            return search_in_turn()
        deadline.check()
        search = self._huge_searches.submit(search_in_turn)
        deadline.wait_for(search)
        return search.result()

    def close(self) -> None:
        self._huge_searches.shutdown(wait=False, cancel_futures=True)

    def _cut(self, document: Document, request: PageRequest) -> Excerpt:
        """Each way is imported on first use, so that plain paging does not load numpy."""
        place = {"start_index": request.start_index, "max_chars": request.max_chars}
        if request.query:
            return self._passages.best(document, request.query, max_chars=request.max_chars)
        if request.find:
            from internet_search.excerpts.find import find

            return find(document, request.find, **place)
        if request.view == "outline":
            from internet_search.excerpts.outline import outline

            return outline(document, **place)
        return window(document, **place)

    @cached_property
    def _passages(self) -> "PassageFinder":
        from internet_search.excerpts.passages import PassageFinder

        return PassageFinder()
