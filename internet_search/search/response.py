"""Turns what a search came to into the response that callers see."""

from dataclasses import replace

from internet_search.config.search_arguments import SearchRequest
from internet_search.engines.hits import Hit
from internet_search.models import ImageResult, NewsResult, PageContent, SearchResponse, SearchResult, error_fields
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
    return replace(response, results=read + response.results[len(read) :])


def _result(hit: Hit, rank: int, search_type: str) -> SearchResult | ImageResult:
    if search_type == "images":
        return ImageResult(
            rank=rank,
            title=hit.title,
            url=hit.url,
            source_url=hit.picture or hit.url,
            thumbnail_url=hit.thumbnail,
            width=hit.width,
            height=hit.height,
            source=hit.source,
        )
    if search_type == "news":
        return NewsResult(
            rank=rank,
            title=hit.title,
            url=hit.url,
            snippet=hit.snippet,
            date=hit.date,
            source=hit.source,
            image=hit.thumbnail,
        )
    return SearchResult(rank=rank, title=hit.title, url=hit.url, snippet=hit.snippet)
