"""Turns an answer into the response that callers see."""

from dataclasses import replace
from typing import Any

from internet_search.config.search_arguments import SearchRequest
from internet_search.engines.hits import Hit
from internet_search.models import (
    DiscussionResult,
    ImageResult,
    NewsResult,
    PageContent,
    PaperResult,
    SearchResponse,
    SearchResult,
    VideoResult,
    error_fields,
)
from internet_search.search.answer import Answer


def search_response(request: SearchRequest, answer: Answer) -> SearchResponse:
    hits = answer.hits[: request.max_results]
    results = [_result(hit, rank, request.search_type) for rank, hit in enumerate(hits, start=request.offset + 1)]
    response = SearchResponse(
        query=request.query,
        results=results,
        count=len(results),
        truncated=len(answer.hits) > len(hits),
        search_type=request.search_type,
        region=request.region,
        time_filter=request.time_filter,
        safesearch=request.safesearch,
        offset=request.offset,
        cached=answer.cached,
        provider=answer.provider,
        engines_tried=list(answer.tried),
        warnings=list(answer.warnings),
    )
    return replace(response, **error_fields(answer.error)) if answer.error else response


def with_content(response: SearchResponse, pages: list[PageContent]) -> SearchResponse:
    read = [
        replace(
            result,
            content=None if page.error else page.text,
            content_truncated=page.truncated,
            content_error=page.error,
        )
        for result, page in zip(response.results, pages, strict=False)
    ]
    warnings = [*response.warnings, *_warnings_about(pages, first_rank=response.offset + 1)]
    return replace(response, results=read + response.results[len(read) :], warnings=warnings)


def _warnings_about(pages: list[PageContent], first_rank: int) -> list[str]:
    """Each of the pages' warnings once, with the ranks of the results that it is about."""
    ranks: dict[str, list[str]] = {}
    for rank, page in enumerate(pages, first_rank):
        for warning in page.warnings:
            ranks.setdefault(warning, []).append(str(rank))
    return [f"The content of result {', '.join(numbers)}: {warning}" for warning, numbers in ranks.items()]


def _result(hit: Hit, rank: int, search_type: str) -> SearchResult | ImageResult:
    common: dict[str, Any] = {"rank": rank, "title": hit.title, "url": hit.url}
    if search_type == "images":
        return ImageResult(
            **common,
            source_url=hit.picture or hit.url,
            thumbnail_url=hit.thumbnail,
            width=hit.width,
            height=hit.height,
            source=hit.source,
        )
    common |= {"snippet": hit.snippet, "date": hit.date}
    if search_type == "news":
        return NewsResult(**common, source=hit.source, image=hit.thumbnail)
    if search_type == "videos":
        return VideoResult(**common, duration=hit.duration, source=hit.source, thumbnail_url=hit.thumbnail)
    if search_type == "papers":
        authors = list(hit.authors) or None
        return PaperResult(**common, authors=authors, doi=hit.doi, pdf_url=hit.pdf_url, citations=hit.citations)
    if search_type == "discussions":
        return DiscussionResult(**common, source=hit.source, score=hit.score, replies=hit.replies)
    return SearchResult(**common)
