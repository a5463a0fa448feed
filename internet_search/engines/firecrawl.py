"""Firecrawl's search API for the web, news and images. Without a key it has a daily cap for each IPv4 address."""

from collections.abc import Iterator
from typing import Any

from internet_search.config.settings import key_setting
from internet_search.core.dates import displayed_date
from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import seconds_in, seconds_until_midnight
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, QuotaError, ResultsPage, pages_by_count
from internet_search.engines.hits import Hit, make_hit, unreadable, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, reported_error, without_empty
from internet_search.engines.snippets import markdown_snippet


class Firecrawl(Backend):
    name = index = "firecrawl"
    requests_per_second = 1.0
    max_results = MaxResults(text=100, news=100, images=100)
    is_merge_substitute = True

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        source = "web" if query.search_type == "text" else query.search_type
        filters = {
            "tbs": query.time_filter and f"qdr:{query.time_filter}",
            "country": query.locale and query.locale.country,
            "safe": query.safesearch != "off",
            # It takes only one of the two lists.
            "includeDomains": query.include_domains,
            "excludeDomains": not query.include_domains and query.exclude_domains,
        }
        # With highlights, each description would be the whole page.
        body = {"query": query.words or query.text, "sources": [{"type": source}], "highlights": False}
        url, headers = self._url("api.firecrawl.dev", "/v2/search"), self._headers(query) | self._bearer()

        def search(count: int) -> list[Hit]:
            reply = ask(Request(url, headers=headers, json=body | without_empty(filters) | {"limit": count}))
            lists = self._checked(reply)
            entries = list_at(lists, source) if source in lists else []
            return usable((_hit(entry, query, reply.received_at) for entry in entries), query.search_type)

        return pages_by_count(query, self.max_results.text, search)

    def _checked(self, reply: Reply) -> dict[str, Any]:
        answer = parse_json(reply.body)
        rest_of_day = seconds_until_midnight(reply.received_at)
        if reply.status == 429 and dig(answer, "reason") in ("requests", "credits"):
            wait = seconds_in(dig(answer, "retry_after_seconds")) or reply.retry_after
            raise quota_spent(self.name, wait or rest_of_day)
        if reply.status == 403 and "IP address" in str(dig(answer, "error")):
            advice = f"as it does for VPNs and proxies. Set {key_setting(self.name)}."
            raise QuotaError(f"It refuses this address without a key, {advice}", retry_after=rest_of_day)
        check_key(reply, self.name)
        check_status(reply)
        if dig(answer, "success") is False:
            raise reported_error()
        if not isinstance(lists := dig(answer, "data"), dict):
            raise unreadable()
        return lists


def _hit(entry: object, query: EngineQuery, now: float) -> Hit | None:
    is_image = query.search_type == "images"
    return make_hit(
        dig(entry, "title"),
        dig(entry, "url"),
        markdown_snippet(dig(entry, "description") or dig(entry, "snippet"), query.words),
        date=displayed_date(dig(entry, "date"), now),
        thumbnail=None if is_image else dig(entry, "imageUrl"),
        picture=dig(entry, "imageUrl") if is_image else None,
        size=(dig(entry, "imageWidth"), dig(entry, "imageHeight")),
    )
