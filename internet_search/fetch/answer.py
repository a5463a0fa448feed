"""The last stage: cuts from a page the part that was asked for, and makes the response."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import PageRequest, Reading, Selection, Target
from internet_search.core.document import Excerpt
from internet_search.core.folding import fold
from internet_search.core.text import encodable, one_line
from internet_search.core.urls import MAX_URL_CHARS, without_credentials
from internet_search.errors import InternetSearchError
from internet_search.excerpts.no_match import ABOUT_THE_PAGE
from internet_search.fetch.page import FetchedPage
from internet_search.models import PageContent, error_fields
from internet_search.telemetry.faults import as_our_error
from internet_search.work.processor import Processor

_QUOTED_CHARS = 400
_NOT_SEARCHED = 'The main view has no match, and the rest of the page could not be searched. Try view="full".'


def answer(
    request: PageRequest,
    page: FetchedPage,
    read_again: Callable[[Reading], FetchedPage],
    processor: Processor,
    deadline: Deadline,
    model_share: float = 1.0,
) -> PageContent:
    """Raises nothing. If the main view has no match, `read_again` gives the rest of the page to look in."""
    try:
        if page.error:
            return _response(request, page)
        excerpt = processor.excerpt(page.document, request.selection, deadline, request.host, model_share)
        if excerpt.matches == 0 and request.selection.view == "main" and page.document.omits_text:
            excerpt = _with_rest_searched(excerpt, request, read_again, processor, deadline)
        return _response(request, page, excerpt)
    except Exception as error:  # noqa: BLE001
        return _response(request, FetchedPage(error=as_our_error(error)))


def whole_page(url: str, page: FetchedPage) -> PageContent:
    request = PageRequest(Target(page.shown(url)), Reading(), Selection(max_chars=len(page.document.text)))
    return _response(request, page, Excerpt(page.document.text, truncated=False))


def _response(request: PageRequest, page: FetchedPage, excerpt: Excerpt | None = None) -> PageContent:
    url, document = request.target.url, page.document
    source: dict[str, Any] = {
        "url": without_credentials(url) if len(url) <= MAX_URL_CHARS else one_line(without_credentials(url), 100),
        "final_url": page.final_url and page.shown(page.final_url),
        "status_code": page.status_code,
        "content_type": page.content_type,
    }
    if page.error or excerpt is None:
        return PageContent(**source | (error_fields(page.error) if page.error else {}))
    is_enough = page.is_enough_for(request.reading)
    warnings = [*page.warnings, *document.warnings, *excerpt.warnings]
    if not is_enough:
        warnings.append(f"Time ran out after page {document.resume_at} of this PDF. Ask again to read further.")
    return PageContent(
        **source,
        title=encodable(document.title),
        author=document.author and encodable(document.author),
        published=document.published,
        language=document.language,
        text=encodable(excerpt.text),
        truncated=excerpt.truncated or not is_enough,
        total_chars=len(document.text) if document.resume_at is None else None,
        next_start_index=excerpt.next_start_index,
        matches=excerpt.matches,
        cached=page.cached,
        image=page.image,
        warnings=[encodable(warning) for warning in warnings],
    )


def _with_rest_searched(
    excerpt: Excerpt,
    request: PageRequest,
    read_again: Callable[[Reading], FetchedPage],
    processor: Processor,
    deadline: Deadline,
) -> Excerpt:
    reading = replace(request.reading, view="full")
    selection = replace(request.selection, view="full", max_chars=_QUOTED_CHARS, start_index=0)
    try:
        full = read_again(reading)
        if full.error:
            return _with_warning(excerpt, _NOT_SEARCHED)
        found = processor.excerpt(full.document, selection, deadline, request.host, model_share=0)
    except InternetSearchError:
        return _with_warning(excerpt, _NOT_SEARCHED)
    if not found.matches or (selection.query and not _has_key_word(found.text, selection.query)):
        return excerpt if full.is_enough_for(reading) else _with_warning(excerpt, _NOT_SEARCHED)
    subject = "No key word of the query is" if selection.query else "This text is not"
    warning = f'{subject} in the main view, but view="full" has a match: {one_line(found.text)}'
    return _with_warning(excerpt, warning)


def _has_key_word(text: str, query: str) -> bool:
    """Ranking by spelling also accepts words that merely look alike, which is too little to send the caller there."""
    from internet_search.excerpts.query import PassageQuery

    key_words = PassageQuery(query).english_key_words
    return key_words is None or bool(key_words.search(fold(text)))


def _with_warning(excerpt: Excerpt, warning: str) -> Excerpt:
    return replace(excerpt, warnings=(warning, *(each for each in excerpt.warnings if each not in ABOUT_THE_PAGE)))
