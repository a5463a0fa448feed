"""OpenAlex, an open catalogue of scholarly works in all fields. Without a key it allows 100 searches a day."""

import re
from collections.abc import Iterator
from itertools import count

from internet_search.core.loose_json import dig, items_at, parse_json
from internet_search.core.openalex import WORK_FIELDS, abstract_of
from internet_search.core.quotas import seconds_until_midnight
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_key, check_status, list_at, quota_spent, without_empty, without_markup
from internet_search.engines.snippets import best_stretch

_PAGE_SIZE = 25


class OpenAlex(Backend):
    name = index = "openalex"
    requests_per_second = 5.0
    max_results = MaxResults(papers=1050)
    lacks = ("region", "safesearch")

    def obstacle(self, query: EngineQuery) -> str | None:
        is_allowed = query.allows_host("doi.org") or query.allows_host("openalex.org")
        return None if is_allowed else "links to doi.org, which is outside the domains asked for"

    def requested_pause(self, reply: Reply) -> float | None:
        is_spent = reply.headers.get("x-ratelimit-remaining") == "0"
        return seconds_until_midnight(reply.received_at) if is_spent else None

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = without_empty(
            {
                # These marks are wildcards and operators in its query language.
                "search": " ".join(re.sub(r"[?*!|]", " ", query.words).split()) or query.text,
                "select": WORK_FIELDS,
                "per_page": _PAGE_SIZE,
                "filter": query.earliest_day and f"from_publication_date:{query.earliest_day.date()}",
                "api_key": self.key,
            }
        )
        for number in count(query.skip // _PAGE_SIZE):
            url = self._url("api.openalex.org", "/works")
            reply = ask(Request(url, params | {"page": number + 1}, self._headers(query)))
            if reply.status == 429 and (rest_of_day := self.requested_pause(reply)):
                raise quota_spent(self.name, reply.retry_after or rest_of_day)
            check_key(reply, self.name)
            check_status(reply)
            works = list_at(parse_json(reply.body), "results")
            yield ResultsPage(usable(_hit(work, query) for work in works), number * _PAGE_SIZE)
            if len(works) < _PAGE_SIZE:
                return


def _hit(work: object, query: EngineQuery) -> Hit | None:
    return make_hit(
        without_markup(dig(work, "title")),
        dig(work, "doi") or dig(work, "id"),
        best_stretch(abstract_of(work), query.words),
        date=dig(work, "publication_date"),
        authors=(dig(each, "author", "display_name") for each in items_at(work, "authorships")),
        doi=dig(work, "doi"),
        pdf_url=dig(work, "open_access", "oa_url"),
        citations=dig(work, "cited_by_count"),
    )
