"""Tavily's search API, with a key or in its keyless mode."""

from collections.abc import Iterator
from typing import Any

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import seconds_in
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, QuotaError, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_status, list_at, without_empty
from internet_search.engines.snippets import markdown_snippet
from internet_search.errors import AuthError

_MAX_RESULTS = 20
_TIME_RANGES = {"d": "day", "w": "week", "m": "month", "y": "year"}


class Tavily(Backend):
    name = index = "tavily"
    requests_per_second = 1.0
    max_results = MaxResults(text=_MAX_RESULTS, news=_MAX_RESULTS)
    lacks = ("region", "safesearch")
    matches_by_meaning = True

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        access = self._bearer() or {"X-Tavily-Access-Mode": "keyless"}
        body = {
            "query": query.words or query.text,
            # It has no paging, and a search costs the same whatever its size.
            "max_results": _MAX_RESULTS,
            "topic": "news" if query.search_type == "news" else "general",
            "search_depth": "basic",
            "time_range": _TIME_RANGES.get(query.time_filter or ""),
            "include_domains": query.include_domains,
            "exclude_domains": query.exclude_domains,
        }
        headers = self._headers(query) | access
        reply = ask(Request(self._url("api.tavily.com", "/search"), headers=headers, json=without_empty(body)))
        yield ResultsPage(usable(_hit(entry, query) for entry in list_at(_checked(reply), "results")))


def _checked(reply: Reply) -> Any:
    answer = parse_json(reply.body)
    if reply.status in (401, 403):
        raise AuthError("It refused the key, or its keyless mode. Check TAVILY_API_KEY.")
    # There are hourly, daily and monthly caps. Only the body can name a wait of more than a day.
    if str(dig(answer, "error", "code")).endswith("cap_reached"):
        wait = seconds_in(dig(answer, "error", "retry_after_seconds")) or reply.retry_after or 3600
        raise QuotaError("Its quota without a key is spent. TAVILY_API_KEY lifts it.", retry_after=wait)
    if reply.status in (432, 433):
        raise QuotaError("The key's quota is spent.", retry_after=reply.retry_after or 3600)
    check_status(reply)
    return answer


def _hit(entry: object, query: EngineQuery) -> Hit | None:
    snippet = markdown_snippet(dig(entry, "content"), query.words)
    return make_hit(dig(entry, "title"), dig(entry, "url"), snippet, date=dig(entry, "published_date"))
