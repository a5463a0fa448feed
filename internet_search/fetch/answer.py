"""Makes the response for a page: its excerpt, and a look at the rest of the page if the main view has no match."""

from collections.abc import Callable
from dataclasses import replace

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Excerpt
from internet_search.core.folding import fold
from internet_search.core.text import one_line
from internet_search.errors import InternetSearchError
from internet_search.excerpts.no_match import ABOUT_THE_PAGE
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.processor import Processor
from internet_search.models import PageContent
from internet_search.telemetry.faults import as_our_error

_QUOTED_CHARS = 400
_NOT_SEARCHED = 'The main view has no match, and the rest of the page could not be searched. Try view="full".'


def answer(
    request: PageRequest,
    page: Callable[[], FetchedPage],
    other_view: Callable[[PageRequest], FetchedPage],
    processor: Processor,
    deadline: Deadline,
    pages_to_follow: int = 0,
) -> PageContent:
    """Every failure of `page` or of the excerpt comes back in the response."""
    try:
        fetched = page()
        if fetched.error:
            return fetched.response(request)
        # The passage model would otherwise spend on one long page the time that the others need.
        excerpt = processor.excerpt(fetched.document, request, deadline, model_share=1 / (1 + pages_to_follow))
        if excerpt.matches == 0 and request.view == "main" and fetched.document.omits_text:
            excerpt = _with_rest_searched(excerpt, request, other_view, processor, deadline)
        return fetched.response(request, excerpt)
    except Exception as error:  # noqa: BLE001
        return FetchedPage(error=as_our_error(error)).response(request)


def _with_rest_searched(
    excerpt: Excerpt,
    request: PageRequest,
    other_view: Callable[[PageRequest], FetchedPage],
    processor: Processor,
    deadline: Deadline,
) -> Excerpt:
    in_full = replace(request, view="full", max_chars=_QUOTED_CHARS, start_index=0, refresh=False)
    try:
        full = other_view(in_full)
        if full.error:
            raise full.error
        found = processor.excerpt(full.document, in_full, deadline, model_share=0)
    except InternetSearchError:
        return _with_warning(excerpt, _NOT_SEARCHED)
    if not found.matches or (request.query and not _has_key_word(found.text, request.query)):
        return excerpt if full.is_enough_for(in_full) else _with_warning(excerpt, _NOT_SEARCHED)
    subject = "No key word of the query is" if request.query else "This text is not"
    warning = f'{subject} in the main view, but view="full" has a match: {one_line(found.text)}'
    return _with_warning(excerpt, warning)


def _has_key_word(text: str, query: str) -> bool:
    """Ranking by spelling also accepts words that merely look alike, which is too little to send the caller there."""
    from internet_search.excerpts.query import PassageQuery

    key_words = PassageQuery(query).english_key_words
    return key_words is None or bool(key_words.search(fold(text)))


def _with_warning(excerpt: Excerpt, warning: str) -> Excerpt:
    return replace(excerpt, warnings=(warning, *(each for each in excerpt.warnings if each not in ABOUT_THE_PAGE)))
