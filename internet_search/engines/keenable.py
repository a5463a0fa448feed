"""Keenable's search API, which is meant to be used without a key. It has its own index, and matches by meaning."""

import re
from collections.abc import Iterator
from typing import Any

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import seconds_until
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage, pages_by_count
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, without_empty
from internet_search.engines.snippets import markdown_snippet

# These fields are recent, so a server may not know them yet.
_OPTIONAL_FIELDS = ("exclude_domains", "moderation", "disable_cards")


class Keenable(Backend):
    name = index = "keenable"
    requests_per_second = 5.0
    max_results = MaxResults(text=50)
    matches_by_meaning = True
    is_merge_substitute = True

    def requested_pause(self, reply: Reply) -> float | None:
        return _time_until_reset(reply)

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        body = without_empty(
            {
                "query": query.words or query.text,
                "site": query.include_domains[0] if len(query.include_domains) == 1 else None,
                "exclude_domains": query.exclude_domains,
                "published_after": query.earliest_day and query.earliest_day.date().isoformat(),
                "moderation": query.safesearch if query.safesearch != "off" and not _is_url(query) else None,
                # Cards are results that the vendor writes, whose URLs stop working after a day.
                "disable_cards": True,
            }
        )
        is_moderated = "moderation" in body

        def search(count: int) -> list[Hit]:
            reply = ask(self._request(query, body | {"max_results": count}))
            while (refused := _refused_field(reply)) in body:
                del body[refused]
                reply = ask(self._request(query, body | {"max_results": count}))
            return usable(_hit(entry, query) for entry in list_at(self._checked(reply), "results"))

        for page in pages_by_count(query, self.max_results.text, search):
            lost_filter = query.safesearch == "strict" and is_moderated and "moderation" not in body
            yield ResultsPage(page.hits, warnings=("safesearch was not applied by keenable.",) if lost_filter else ())

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return ("region", "safesearch") if _is_url(query) else ("region",)

    def _request(self, query: EngineQuery, body: dict[str, Any]) -> Request:
        url = self._url("api.keenable.ai", "/v1/search" if self.key else "/v1/search/public")
        access = {"X-API-Key": self.key} if self.key else {"X-Keenable-Title": "internet-search"}
        return Request(url, headers=self._headers(query) | access, json=body)

    def _checked(self, reply: Reply) -> Any:
        check_key(reply, self.name)
        if reply.status == 429 and (seconds := _time_until_reset(reply)):
            raise quota_spent(self.name, seconds)
        check_status(reply)
        return parse_json(reply.body)


def _is_url(query: EngineQuery) -> bool:
    """Keenable refuses to moderate a query that is a URL."""
    return bool(re.fullmatch(r"https?://\S+", query.words, re.I))


def _refused_field(reply: Reply) -> str:
    field = dig(parse_json(reply.body), "param") if reply.status == 400 else None
    return str(field) if field in _OPTIONAL_FIELDS else ""


def _time_until_reset(reply: Reply) -> float | None:
    is_spent = reply.headers.get("x-ratelimit-remaining") == "0"
    return seconds_until(reply.headers.get("x-ratelimit-reset"), reply.received_at) if is_spent else None


def _hit(entry: object, query: EngineQuery) -> Hit | None:
    """`acquired_at` is when the page was crawled, so it is not used as the date."""
    snippet = markdown_snippet(dig(entry, "snippet") or dig(entry, "description"), query.words)
    return make_hit(dig(entry, "title"), dig(entry, "url"), snippet, date=dig(entry, "published_at"))
