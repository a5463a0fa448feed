"""Stories on Hacker News, through Algolia's search API."""

import re
from collections.abc import Iterator
from itertools import count

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.wire import Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.keywords import KeywordBackend
from internet_search.engines.replies import check_status, list_at
from internet_search.engines.snippets import html_snippet

_PAGE_SIZE = 30
_HOST = "news.ycombinator.com"


class HackerNews(KeywordBackend):
    name = index = "hackernews"
    requests_per_second = 2.5
    max_results = MaxResults(discussions=300)

    def _pages(self, keywords: list[str], query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = {"query": " ".join(keywords), "tags": "story", "hitsPerPage": str(_PAGE_SIZE)}
        if first_day := query.earliest_day:
            params["numericFilters"] = f"created_at_i>{first_day.timestamp():.0f}"
        for number in count():
            url = self._url("hn.algolia.com", "/api/v1/search")
            reply = ask(Request(url, params | {"page": str(number)}, self._headers(query)))
            check_status(reply)
            answer = parse_json(reply.body)
            yield ResultsPage(usable(_hit(story, query) for story in list_at(answer, "hits")))
            if not isinstance(page_count := dig(answer, "nbPages"), int) or number + 1 >= page_count:
                return


def _hit(story: object, query: EngineQuery) -> Hit | None:
    """A story that is a link has that link as its URL, and the address of its comments at the start of its snippet.

    A text post has its own page as its URL, and so does every story if the domain filter asks for Hacker News.
    """
    if not re.fullmatch(r"[0-9]{1,12}", number := str(dig(story, "objectID"))):
        return None
    thread = f"https://{_HOST}/item?id={number}"
    link = None if query.include_domains and query.allows_host(_HOST) else dig(story, "url")
    text = html_snippet(dig(story, "story_text"), query.words)
    return make_hit(
        dig(story, "title"),
        link or thread,
        f"Comments: {thread} {text}" if link else text,
        date=dig(story, "created_at"),
        source="Hacker News",
        score=dig(story, "points"),
        replies=dig(story, "num_comments"),
    )
