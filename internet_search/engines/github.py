"""GitHub's search for issues. A token raises the rate limit, and the results still come from public repositories."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.quotas import github_pause
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, QuotaError, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.keywords import KeywordBackend
from internet_search.engines.replies import check_key, check_status, list_at
from internet_search.engines.snippets import markdown_snippet
from internet_search.errors import RateLimitedError

_PAGE_SIZE = 30
_MAX_QUERY_CHARS = 256
# A query may narrow the search with these. Other qualifiers, and the operators, could widen it to private repositories.
_SAFE_QUALIFIER = re.compile(r"(?:repo|org|user|author|label|language|state|in):[\w./+#-]+|is:(?:open|closed)")


class GitHub(KeywordBackend):
    name = index = "github"
    requests_per_second = 5.0
    max_results = MaxResults(discussions=300)

    def obstacle(self, query: EngineQuery) -> str | None:
        return super().obstacle(query) if query.allows_host("github.com") else "is outside the domains asked for"

    def requests_per_minute(self) -> int | None:
        return 30 if self.key else 10

    def requested_pause(self, reply: Reply) -> float | None:
        return pause.seconds if (pause := github_pause(reply)) else None

    def _pages(self, keywords: list[str], query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        text = "is:issue is:public" + (f" created:>={query.earliest_day.date()}" if query.earliest_day else "")
        for keyword in keywords:
            if (room := _MAX_QUERY_CHARS - len(text) - len(' ""')) > 0:
                text += f" {_as_text(keyword[:room])}"
        headers = self._headers(query) | self._bearer() | {"Accept": "application/vnd.github+json"}
        for number in count(1):
            params = {"q": text, "per_page": str(_PAGE_SIZE), "page": str(number)}
            reply = ask(Request(self._url("api.github.com", "/search/issues"), params, headers))
            issues = list_at(self._checked(reply), "items")
            public = [issue for issue in issues if not dig(issue, "repository", "private")]
            yield ResultsPage(usable(_hit(issue, query) for issue in public))
            if len(issues) < _PAGE_SIZE:
                return

    def _checked(self, reply: Reply) -> Any:
        if (pause := github_pause(reply)) and pause.is_refusal:
            if pause.is_spent:
                raise QuotaError("Its searches for this minute are spent.", retry_after=pause.seconds)
            raise RateLimitedError(f"Too many requests (HTTP {reply.status}).", retry_after=pause.seconds)
        check_key(reply, self.name)
        check_status(reply)
        return parse_json(reply.body)


def _as_text(keyword: str) -> str:
    """Quotes whatever GitHub could read as syntax. Only a safe qualifier keeps its meaning."""
    if _SAFE_QUALIFIER.fullmatch(keyword):
        return keyword
    if re.fullmatch(r"-?\w[\w.+#-]*", keyword):
        return keyword.lower() if keyword in ("AND", "OR", "NOT") else keyword
    return '"' + re.sub(r'["\\:]', " ", keyword).strip() + '"'


def _hit(issue: object, query: EngineQuery) -> Hit | None:
    """Its `score` is the search's own measure of relevance, so the reactions are given instead."""
    return make_hit(
        dig(issue, "title"),
        dig(issue, "html_url"),
        markdown_snippet(dig(issue, "body"), query.words),
        date=dig(issue, "created_at"),
        source="GitHub",
        score=dig(issue, "reactions", "total_count"),
        replies=dig(issue, "comments"),
    )
