"""A SearXNG instance of the user's own, through its JSON API."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from internet_search.core.agents import product_agent
from internet_search.core.loose_json import dig, items_at, parse_json
from internet_search.core.text import one_line
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, size_in, usable
from internet_search.engines.replies import check_status, with_commands_quoted
from internet_search.errors import AuthError, HTTPError, ParseError, RateLimitedError

_CATEGORIES = {"text": "general", "news": "news", "images": "images", "videos": "videos"}
_TIME_RANGES = {"d": "day", "w": "week", "m": "month", "y": "year"}
_SAFESEARCH = {"off": 0, "moderate": 1, "strict": 2}


class SearXNG(Backend):
    name = index = "searxng"
    requests_per_second = 0.0
    max_results = MaxResults(text=200, news=200, images=1000, videos=200)

    def missing_setting(self) -> str | None:
        return None if self.base_url else "SEARXNG_URL"

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        url = (self.base_url or "").removesuffix("/search") + "/search"
        params: dict[str, str | int] = {
            # These words would redirect, or set the engine, the language or a timeout.
            "q": with_commands_quoted(query.with_operators(), r"[!:]\S|<\d"),
            "format": "json",
            "categories": _CATEGORIES[query.search_type],
            "safesearch": _SAFESEARCH[query.safesearch],
            "language": query.locale.tag if query.locale else "all",
        }
        params |= {"time_range": _TIME_RANGES[query.time_filter]} if query.time_filter else {}
        for number in count(1):
            answer = _checked(ask(Request(url, params | {"pageno": number}, self._headers(query))))
            entries = answer["results"]
            hits = usable((_hit(entry, query.search_type) for entry in entries), query.search_type)
            if number == 1 and query.search_type == "text" and not hits:
                hits = [hit for box in items_at(answer, "infoboxes") if (hit := _infobox_hit(box))]
            # A later page that is empty is the end of the results, whichever of its engines are suspended.
            if number == 1 and not hits and (failures := _unresponsive_engines(answer)):
                raise HTTPError(f"Its own engines did not answer: {failures}.")
            is_from_bing = {str(dig(entry, "engine")) for entry in entries} <= {"bing", "bing images", "bing videos"}
            yield ResultsPage(hits, may_be_decoy=bool(entries) and is_from_bing)

    def _agent(self) -> str:
        """A browser's agent would invite further checks from SearXNG's limiter."""
        return product_agent(self.contact)


def _checked(reply: Reply) -> dict[str, Any]:
    answer = parse_json(reply.body)
    if reply.status == 403:
        raise HTTPError("It refused JSON (HTTP 403). Add `json` under `search.formats` in its settings.yml.")
    if reply.status == 401:
        raise AuthError("It asked for a password (HTTP 401). Check the user and password in SEARXNG_URL.")
    if reply.status == 400:
        raise HTTPError(f"It refused the request (HTTP 400): {one_line(str(dig(answer, 'error')), 100)}.")
    if reply.status == 404:
        raise HTTPError("It answered HTTP 404. Check that SEARXNG_URL is the address of the instance.")
    if reply.status == 302 and reply.location == "/":
        raise RateLimitedError("Its limiter turned the search away. Switch the limiter off, or pass-list this address.")
    check_status(reply)
    if not isinstance(answer, dict) or not isinstance(answer.get("results"), list):
        raise ParseError(
            "Its reply is not SearXNG's JSON. Check SEARXNG_URL, and any login or bot wall in front of it."
        )
    return answer


def _unresponsive_engines(answer: dict[str, Any]) -> str:
    pairs = [pair if isinstance(pair, list) else [pair] for pair in items_at(answer, "unresponsive_engines")]
    return one_line(", ".join(": ".join(map(str, pair)) for pair in pairs), 300)


def _infobox_hit(box: object) -> Hit | None:
    """SearXNG gives an encyclopedia's article as an infobox, and not as a result."""
    urls = [dig(box, "id"), *(dig(link, "url") for link in items_at(box, "urls"))]
    return next(filter(None, (make_hit(dig(box, "infobox"), url, dig(box, "content")) for url in urls)), None)


def _hit(entry: object, search_type: str) -> Hit | None:
    # For Bing's news, `metadata` is the date and the publisher, joined by a bar.
    publisher = dig(entry, "source") or str(dig(entry, "metadata") or "").partition("|")[2]
    return make_hit(
        dig(entry, "title"),
        dig(entry, "url"),
        dig(entry, "content"),
        date=dig(entry, "publishedDate") or dig(entry, "pubdate"),
        source=publisher if search_type == "news" else None,
        thumbnail=dig(entry, "thumbnail_src") or dig(entry, "thumbnail"),
        picture=dig(entry, "img_src"),
        size=size_in(dig(entry, "resolution")),
        duration=dig(entry, "length"),
    )
