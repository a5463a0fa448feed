"""Makes the response from the pages that were read and their ranked passages."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from internet_search.config.research_arguments import ResearchRequest
from internet_search.core.markdown import Span
from internet_search.core.text import one_line
from internet_search.core.urls import redacted
from internet_search.errors import InternetSearchError
from internet_search.models import ResearchResponse, error_fields
from internet_search.research.pages import Failure, PagesRead
from internet_search.research.quoting import QuotedPage

if TYPE_CHECKING:
    from internet_search.excerpts.passages import Findings

_NO_MATCH = "Nothing on the pages that were read matches the question. Try other words, in the pages' language."
_NO_ROOM = "No source fits in a response of this size, because its URL and title are so long. Raise max_chars."
_ONLY_CLOSE = (
    "No word of the question is in these passages. They are only the closest in meaning, and may not answer it."
)
# A reply that probably has no answer is no longer than this.
_DOUBTFUL_CHARS = 2000
_MAX_SNIPPETS = 3
_MAX_WARNING_CHARS = 300
_SHOWN_URL_CHARS = 100
_MAX_ERROR_CHARS = 600
# Warnings may take this share of the room that the question leaves in a response.
_WARNINGS_SHARE = 0.4


def max_size(max_chars: int) -> int:
    """The most characters that a whole response has as JSON."""
    return max_chars * 6 // 5 + 1000


def answered(request: ResearchRequest, read: PagesRead, found: "Findings") -> ResearchResponse:
    from internet_search.excerpts.selection import Selection, Size

    response = ResearchResponse(question=request.question, pages_read=len(read.pages))
    warnings = [*_doubts(found), *read.warnings, *found.ranking.warnings, *_about_failures(read.failures)]
    pages = [QuotedPage(page) for page in read.quotable]

    def about(number: int) -> list[str]:
        page = pages[number].page
        return [one_line(f"{_shown(page.url)}: {warning}", _MAX_WARNING_CHARS) for warning in page.warnings]

    def measure(number: int, spans: list[Span]) -> Size:
        source = pages[number].source(spans)
        chars = sum(len(passage.text) for passage in source.passages)
        return Size(chars, _json_size([source.to_dict()]) + (_json_size(about(number)) if about(number) else 0))

    response = _with_warnings(response, warnings, request, _WARNINGS_SHARE)
    max_chars = min(request.max_chars, _DOUBTFUL_CHARS) if any(found.doubts) else request.max_chars
    limit = Size(max_chars, _room_in(response, request))
    selection = Selection([page.document for page in read.quotable], measure, limit)
    documents = dict.fromkeys(each.document for each in found.ranking.pieces)
    surplus = [number for number in documents if pages[number].page.is_snippet][_MAX_SNIPPETS:]
    selection.fill(
        (each for each in found.ranking.pieces if each.document not in surplus), found.query, by_paragraphs=True
    )
    spans = selection.spans
    if found.ranking.pieces and not spans:
        return _with_warnings(replace(response, warnings=[]), [_NO_ROOM, *warnings], request, 1.0)
    return replace(
        response,
        sources=[pages[number].source(own) for number, own in spans.items()],
        warnings=[*response.warnings, *(warning for number in spans for warning in about(number))],
    )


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
        if _json_size(kept) <= room:
            break
        kept = [*lines[:count], f"Warnings left out for lack of room: {len(lines) - count}."]
    return replace(response, warnings=kept)


def _room_in(response: ResearchResponse, request: ResearchRequest) -> int:
    return max_size(request.max_chars) - _json_size(response.to_dict())


def _json_size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _doubts(found: "Findings") -> list[str]:
    doubts, warnings = found.doubts, []
    if doubts.missing:
        warnings.append(
            f"No page that was read mentions {doubts.missing}, so any passages may be about something else."
        )
    if doubts.language:
        warnings.append(f"The pages are in {doubts.language}, and the question is not. Give queries in that language.")
    elif not found.ranking.pieces:
        warnings.append(_NO_MATCH)
    elif not found.ranking.has_query_word:
        warnings.append(_ONLY_CLOSE)
    return warnings


def _about_failures(failures: list[Failure]) -> list[str]:
    if not failures:
        return []
    url, error = failures[0]
    subject = f"{len(failures)} pages could not be read, such as" if failures[1:] else "One page could not be read,"
    return [f"{subject} {_shown(url)}: {error}"]


def _shown(url: str) -> str:
    return one_line(redacted(url), _SHOWN_URL_CHARS)
