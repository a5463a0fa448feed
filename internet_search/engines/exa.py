"""Exa, which has its own index: its MCP endpoint without a key, and its REST API, with filters, with a key."""

import re
from collections.abc import Iterator

from internet_search.config.settings import key_setting
from internet_search.core.loose_json import dig, items_at, parse_json
from internet_search.core.quotas import seconds_until_midnight
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage, pages_by_count
from internet_search.engines.hits import Hit, make_hit, unreadable, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, reported_error, without_empty
from internet_search.engines.snippets import markdown_snippet
from internet_search.engines.tool_calls import message_in, text_in, tool_call
from internet_search.errors import AuthError, HTTPError

# Page text has `---` lines too, so one separates results only if a title and a URL follow.
_SEPARATOR = re.compile(r"\n\n---\n\n(?=Title: [^\n]*\nURL: )")
_RESULT = re.compile(r"Title: ([^\n]*)\nURL: ([^\n]*)(?:\nPublished: ([^\n]*))?")
_PAGE_TEXT = re.compile(r"^(?:Highlights|Text):(.*)", re.M | re.S)
# A longer `Retry-After` is the daily cap, and a shorter one the limit of two requests a second.
_BRIEF_LIMIT_SECONDS = 60


class Exa(Backend):
    name = index = "exa"
    requests_per_second = 2.0
    max_results = MaxResults(text=50, news=50)
    matches_by_meaning = True
    is_merge_substitute = True

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        search = self._search_with_key if self.key else self._search_without_key
        return pages_by_count(query, self.max_results.text, lambda count: search(query, count, ask))

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return () if self.key else ("region", "time_filter", "safesearch")

    def _search_with_key(self, query: EngineQuery, count: int, ask: Ask) -> list[Hit]:
        body = {
            "query": query.words or query.text,
            "numResults": count,
            "contents": {"highlights": True},
            "category": "news" if query.search_type == "news" else None,
            "startPublishedDate": query.earliest_day and query.earliest_day.isoformat(),
            "includeDomains": query.include_domains,
            "excludeDomains": query.exclude_domains,
            "userLocation": query.locale and query.locale.country,
            "moderation": query.safesearch != "off",
        }
        headers = self._headers(query) | {"x-api-key": self.key or ""}
        reply = ask(Request(self._url("api.exa.ai", "/search"), headers=headers, json=without_empty(body)))
        check_key(reply, self.name)
        check_status(reply)
        return usable(_json_hit(entry, query) for entry in list_at(parse_json(reply.body), "results"))

    def _search_without_key(self, query: EngineQuery, count: int, ask: Ask) -> list[Hit]:
        words = ("category:news " if query.search_type == "news" else "") + (query.words or query.text)
        arguments = {"query": words, "objective": query.with_operators(), "numResults": count}
        reply = ask(tool_call(self._url("mcp.exa.ai", "/mcp"), self._headers(query), "web_search_exa", arguments))
        text = self._checked_text(reply)
        if text.startswith("No search results found"):
            return []
        if "URL:" not in text:
            raise HTTPError("It sent a message instead of results.")
        return usable(_text_hit(block, query) for block in _SEPARATOR.split(text))

    def _checked_text(self, reply: Reply) -> str:
        """The limit can come as a successful result, whose text tells the model to get a key."""
        message = message_in(reply)
        text = text_in(message)
        if dig(message, "result", "_meta", "ai.exa/rateLimited") or text.startswith("You've hit Exa's"):
            raise quota_spent(self.name, reply.retry_after or seconds_until_midnight(reply.received_at))
        if reply.status == 429 and (wait := reply.retry_after or 0) > _BRIEF_LIMIT_SECONDS:
            raise quota_spent(self.name, wait)
        check_key(reply, self.name)
        check_status(reply)
        if dig(message, "error", "code") == -32000:
            raise quota_spent(self.name, reply.retry_after or _BRIEF_LIMIT_SECONDS)
        if dig(message, "result", "isError") and "error (401)" in text:
            raise AuthError(f"It refused use without a key. Set {key_setting(self.name)}.")
        if dig(message, "result", "isError") or dig(message, "error"):
            raise reported_error()
        if not text:
            raise unreadable()
        return text


def _text_hit(block: str, query: EngineQuery) -> Hit | None:
    if not (head := _RESULT.match(block)):
        return None
    title, url, date = (None if value == "N/A" else value for value in head.groups())
    page_text = _PAGE_TEXT.search(block)
    return make_hit(title, url, markdown_snippet(page_text and page_text[1], query.words), date=date)


def _json_hit(entry: object, query: EngineQuery) -> Hit | None:
    highlights = "\n".join(each for each in items_at(entry, "highlights") if isinstance(each, str))
    snippet = markdown_snippet(highlights, query.words)
    return make_hit(dig(entry, "title"), dig(entry, "url"), snippet, date=dig(entry, "publishedDate"))
