"""AnySearch's API, a gateway to sources that it does not name. It can be reached from mainland China.

The reply to a spent quota can hold the password and key of an account that it has just made for us. We neither use
nor keep them.
"""

from collections.abc import Iterator
from typing import Any

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import seconds_until_midnight
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, reported_error
from internet_search.engines.snippets import markdown_snippet


class AnySearch(Backend):
    name = index = "anysearch"
    requests_per_second = 2.0
    max_results = MaxResults(text=10)
    lacks = ("time_filter", "safesearch")
    matches_by_meaning = True
    is_merge_substitute = True

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        body = {"query": query.words or query.text, "max_results": self.max_results.text}
        if locale := query.locale:
            language = locale.tag if locale.language == "zh" else locale.language
            body |= {"zone": "cn" if locale.country == "CN" else "intl", "language": language}
        headers = self._headers(query) | self._bearer() | {"X-Anysearch-Client": "internet-search"}
        reply = ask(Request(self._url("api.anysearch.com", "/v1/search"), headers=headers, json=body))
        yield ResultsPage(usable(_hit(entry, query) for entry in list_at(self._checked(reply), "data", "results")))

    def _checked(self, reply: Reply) -> Any:
        """Only `code` 0 is a success, whatever the status."""
        answer = parse_json(reply.body)
        has_failed = dig(answer, "code") not in (0, None)
        if reply.status == 402 or (has_failed and b"quota_exhausted" in reply.body):
            raise quota_spent(self.name, seconds_until_midnight(reply.received_at))
        check_key(reply, self.name)
        check_status(reply)
        if has_failed:
            raise reported_error()
        return answer


def _hit(entry: object, query: EngineQuery) -> Hit | None:
    text = dig(entry, "snippet") or dig(entry, "description") or dig(entry, "content")
    snippet = markdown_snippet(text, query.words)
    return make_hit(dig(entry, "title"), dig(entry, "url"), snippet, date=dig(entry, "published_at"))
