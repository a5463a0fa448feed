"""Tavily's search API, with a key or in its keyless mode."""

from collections.abc import Iterator
from typing import Any

from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, Page, Query, Reach
from internet_search.engines.hits import make_hit, usable
from internet_search.engines.replies import check_status, dig, json_of, list_at
from internet_search.errors import AuthError, RateLimitedError

_MAX_RESULTS = 20
_TIME_RANGES = {"d": "day", "w": "week", "m": "month", "y": "year"}


class Tavily(Backend):
    name = index = "tavily"
    requests_per_second = 1.0
    reach = Reach(text=_MAX_RESULTS, news=_MAX_RESULTS)

    def ignored_arguments(self, query: Query) -> list[str]:
        ignored = {"region": query.locale, "safesearch": query.safesearch == "strict"}
        return [name for name, applies in ignored.items() if applies]

    def pages(self, query: Query, ask: Ask) -> Iterator[Page]:
        access = {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}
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
        fields = {name: value for name, value in body.items() if value}
        reply = ask(Request(self._url("api.tavily.com", "/search"), headers=self._headers(query) | access, json=fields))
        yield Page(
            usable(
                make_hit(
                    dig(entry, "title"), dig(entry, "url"), dig(entry, "content"), date=dig(entry, "published_date")
                )
                for entry in list_at(_checked(reply), "results")
            )
        )


def _checked(reply: Reply) -> Any:
    """No word of an error's body is passed on: it holds instructions to pay and sign up, addressed to agents."""
    answer = json_of(reply.body)
    if reply.status in (401, 403):
        raise AuthError("It refused the key, or its keyless mode. Check TAVILY_API_KEY.")
    if dig(answer, "error", "code") == "daily_cap_reached":
        seconds = dig(answer, "error", "retry_after_seconds")
        wait = reply.retry_after or (seconds if isinstance(seconds, int) and 0 < seconds <= 86400 else 3600)
        raise RateLimitedError("The daily allowance without a key is spent. TAVILY_API_KEY lifts it.", retry_after=wait)
    if reply.status in (432, 433):
        raise RateLimitedError("The key's quota is spent.", retry_after=reply.retry_after or 3600)
    check_status(reply)
    return answer
