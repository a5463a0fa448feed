"""Parallel, which has its own index: its MCP endpoint without a key, and its REST API, with filters, with a key."""

import textwrap
import uuid
from collections.abc import Iterator
from typing import Any

from internet_search.core.loose_json import dig, items_at, parse_json
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, reported_error, without_empty
from internet_search.engines.snippets import markdown_snippet
from internet_search.engines.tool_calls import message_in, text_in, tool_call

# The free tier counts requests by session, so a process keeps to one.
_SESSION_ID = uuid.uuid4().hex
_SEARCH_QUERY_CHARS = 200
# The limit is unpublished and comes with no `Retry-After`. Users have seen it clear in under four minutes.
_LIMIT_SECONDS = 300


class Parallel(Backend):
    name = index = "parallel"
    requests_per_second = 1.0
    max_results = MaxResults(text=20)
    matches_by_meaning = True
    is_merge_substitute = True

    def obstacle(self, query: EngineQuery) -> str | None:
        return "gives only 10 results without a key" if query.skip >= 10 and not self.key else None

    def requests_per_minute(self) -> int | None:
        return None if self.key else 8

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        keywords = textwrap.wrap(query.words or query.text, _SEARCH_QUERY_CHARS)[0]
        arguments = {"objective": query.with_operators(), "search_queries": [keywords]}
        if self.key:
            body = arguments | {"mode": "fast", "advanced_settings": self._advanced_settings(query)}
            headers = self._headers(query) | {"x-api-key": self.key}
            request = Request(self._url("api.parallel.ai", "/v1/search"), headers=headers, json=body)
        else:
            url = self._url("search.parallel.ai", "/mcp")
            request = tool_call(url, self._headers(query), "web_search", arguments | {"session_id": _SESSION_ID})
        yield ResultsPage(usable(_hit(entry, query) for entry in list_at(self._checked(ask(request)), "results")))

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return ("safesearch",) if self.key else ("region", "time_filter", "safesearch")

    def _advanced_settings(self, query: EngineQuery) -> dict[str, Any]:
        sources = {
            "include_domains": query.include_domains,
            "exclude_domains": query.exclude_domains,
            "after_date": query.earliest_day and query.earliest_day.date().isoformat(),
        }
        return without_empty(
            {
                "max_results": self.max_results.text,
                "location": query.locale and query.locale.country.lower(),
                "source_policy": without_empty(sources),
            }
        )

    def _checked(self, reply: Reply) -> Any:
        """The free tier's limit can come with status 200."""
        message = message_in(reply)
        check_key(reply, self.name)
        is_tool_error = dig(message, "result", "isError")
        is_limit = dig(message, "error", "code") == -32000 or (is_tool_error and "rate limit" in text_in(message))
        if is_limit or (reply.status == 429 and not self.key):
            raise quota_spent(self.name, reply.retry_after or _LIMIT_SECONDS)
        check_status(reply)
        if is_tool_error or dig(message, "error"):
            raise reported_error()
        return dig(message, "result", "structuredContent") or parse_json(text_in(message)) or message


def _hit(entry: object, query: EngineQuery) -> Hit | None:
    excerpts = "\n".join(each for each in items_at(entry, "excerpts") if isinstance(each, str))
    snippet = markdown_snippet(excerpts, query.words)
    return make_hit(dig(entry, "title"), dig(entry, "url"), snippet, date=dig(entry, "publish_date"))
