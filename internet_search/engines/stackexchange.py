"""The Stack Exchange API. It searches Stack Overflow, or the site of the network that the domain filter names."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from internet_search.config.settings import key_setting
from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import stack_exchange_pause
from internet_search.core.urls import is_within
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.keywords import KeywordBackend
from internet_search.engines.replies import check_status, list_at, quota_spent, without_empty, without_markup
from internet_search.engines.snippets import html_snippet
from internet_search.errors import AuthError, RateLimitedError

_PAGE_SIZE = 30
_DEFAULT_SITE = "stackoverflow.com"
_DOMAINS = (_DEFAULT_SITE, "stackexchange.com", "superuser.com", "serverfault.com", "askubuntu.com", "mathoverflow.net")


class StackExchange(KeywordBackend):
    name = index = "stackexchange"
    requests_per_second = 5.0
    max_results = MaxResults(discussions=300)

    def obstacle(self, query: EngineQuery) -> str | None:
        return super().obstacle(query) if query.allows_host(_site(query)) else "is outside the domains asked for"

    def requested_pause(self, reply: Reply) -> float | None:
        return pause.seconds if (pause := stack_exchange_pause(reply)) else None

    def _pages(self, keywords: list[str], query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        site = _site(query)
        params = without_empty(
            {
                "q": " ".join(keywords),
                "site": "stackoverflow" if site == _DEFAULT_SITE else site,
                "sort": "relevance",
                "order": "desc",
                "pagesize": _PAGE_SIZE,
                # The question's body is the only source of a snippet.
                "filter": "withbody",
                "fromdate": query.earliest_day and int(query.earliest_day.timestamp()),
                "key": self.key,
            }
        )
        url = self._url("api.stackexchange.com", "/2.3/search/advanced")
        source = "Stack Overflow" if site == _DEFAULT_SITE else site
        for number in count(1):
            answer = self._checked(ask(Request(url, params | {"page": number}, self._headers(query))))
            yield ResultsPage(usable(_hit(question, source, query) for question in list_at(answer, "items")))
            if not dig(answer, "has_more"):
                return

    def _checked(self, reply: Reply) -> Any:
        if (pause := stack_exchange_pause(reply)) and pause.is_refusal:
            if pause.is_spent:
                raise quota_spent(self.name, pause.seconds)
            raise RateLimitedError("Too many requests.", retry_after=pause.seconds)
        answer = parse_json(reply.body)
        if self.key and "key" in str(dig(answer, "error_message")):
            raise AuthError(f"It refused the key. Check {key_setting(self.name)}.")
        check_status(reply)
        return answer


def _site(query: EngineQuery) -> str:
    hosts = [host.removeprefix("www.") for host in query.include_domains if host != "stackexchange.com"]
    return next((host for host in hosts if any(is_within(host, domain) for domain in _DOMAINS)), _DEFAULT_SITE)


def _hit(question: object, source: str, query: EngineQuery) -> Hit | None:
    return make_hit(
        without_markup(dig(question, "title")),
        dig(question, "link"),
        html_snippet(dig(question, "body"), query.words),
        date=dig(question, "creation_date"),
        source=source,
        score=dig(question, "score"),
        replies=dig(question, "answer_count"),
    )
