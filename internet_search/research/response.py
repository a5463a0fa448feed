"""Makes the response from the pages that were read and their ranked passages."""

from collections.abc import Iterable
from dataclasses import replace

from internet_search.config.research_arguments import ResearchRequest
from internet_search.core.text import one_line
from internet_search.core.urls import redacted
from internet_search.errors import InternetSearchError
from internet_search.excerpts.across import RankedPassages
from internet_search.models import ResearchResponse, error_fields
from internet_search.research.pages import Failure, PagesRead
from internet_search.research.sources import SourceList, json_size

_NO_MATCH = "Nothing on the pages that were read matches the question. Try other words, in the pages' language."
_NO_ROOM = "No source fits in a response of this size, because their URLs are so long. Raise max_chars."
_ONLY_CLOSE = (
    "No word of the question is in these passages. They are only the closest in meaning, and may not answer it."
)
# Warnings are about this many passages, which is roughly what a response holds.
_BEST_PASSAGES = 10
_MAX_WARNING_CHARS = 300
_SHOWN_URL_CHARS = 100
_MAX_ERROR_CHARS = 600
# Warnings may take this share of the room that the question leaves in a response.
_WARNINGS_SHARE = 0.4


def max_size(max_chars: int) -> int:
    """The most characters that a whole response has as JSON."""
    return max_chars * 3 // 2 + 1000


def answered(request: ResearchRequest, read: PagesRead, ranked: RankedPassages) -> ResearchResponse:
    response = ResearchResponse(question=request.question, pages_read=len(read.pages))
    best = ranked.passages[:_BEST_PASSAGES]
    doubts = [] if any(each.has_query_word for each in best) else [_ONLY_CLOSE if best else _NO_MATCH]
    about_sources = [
        f"{_shown(page.url)}: {warning}"
        for page in (read.pages[each.document] for each in best)
        for warning in page.warnings
    ]
    warnings = [*doubts, *read.warnings, *ranked.warnings, *_about_failures(read.failures), *about_sources]
    response = _with_warnings(response, warnings, request, _WARNINGS_SHARE)
    sources = SourceList(read.pages, max_chars=request.max_chars, max_size=_room_in(response, request))
    sources.fill(ranked.passages)
    if best and not sources.sources:
        return _with_warnings(replace(response, warnings=[]), [_NO_ROOM, *warnings], request, 1.0)
    return replace(response, sources=sources.sources)


def unanswered(
    request: ResearchRequest, error: InternetSearchError | None, warnings: Iterable[str]
) -> ResearchResponse:
    response = ResearchResponse(question=request.question)
    if error:
        response = replace(replace(response, **error_fields(error)), error=one_line(str(error), _MAX_ERROR_CHARS))
    return _with_warnings(response, warnings, request, 1.0)


def _with_warnings(
    response: ResearchResponse, warnings: Iterable[str], request: ResearchRequest, share: float
) -> ResearchResponse:
    """The warnings come most important first, and those for which there is no room are counted."""
    lines = list(dict.fromkeys(one_line(warning, _MAX_WARNING_CHARS) for warning in warnings))
    room, kept = share * _room_in(response, request), lines
    for count in reversed(range(len(lines))):
        if json_size(kept) <= room:
            break
        kept = [*lines[:count], f"Warnings left out for lack of room: {len(lines) - count}."]
    return replace(response, warnings=kept)


def _room_in(response: ResearchResponse, request: ResearchRequest) -> int:
    return max_size(request.max_chars) - json_size(response.to_dict())


def _about_failures(failures: list[Failure]) -> list[str]:
    if not failures:
        return []
    url, error = failures[0]
    subject = f"{len(failures)} pages could not be read, such as" if failures[1:] else "One page could not be read,"
    return [f"{subject} {_shown(url)}: {error}"]


def _shown(url: str) -> str:
    return one_line(redacted(url), _SHOWN_URL_CHARS)
