"""DuckDuckGo, through its pages for browsers without scripts and the JSON behind its other tabs.

None of this is an official API. Being challenged is routine, and a block attaches to the IP address.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.regions import NO_REGION
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage, ScrapedBackend
from internet_search.engines.hits import Hit, make_hit, unreadable, usable
from internet_search.engines.replies import (
    attribute_of,
    check_not_blocked,
    list_at,
    parameter_of,
    soup_of,
    text_of,
    with_commands_quoted,
    without_markup,
)
from internet_search.errors import ChallengeError, ParseError

_MAX_QUERY_CHARS = 499
_SAFESEARCH = {"strict": "1", "moderate": "-1", "off": "-2"}
_IMAGE_AGES = {"d": "Day", "w": "Week", "m": "Month", "y": "Year"}
_IMAGE_COOKIES = {"strict": {"Cookie": "p=1"}, "moderate": {}, "off": {"Cookie": "p=-2"}}
_NOT_A_RESULT = re.compile(
    r"(https?:)?//((\w+\.)?duckduckgo\.com/y\.js|www\.google\.com/search\?|www\.bing\.com/aclick)"
)
_NAVIGATION = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-User": "?1",
}
_SCRIPT_CALL = {
    "Referer": "https://duckduckgo.com/",
    "Sec-Fetch-Dest": "empty",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Site": "same-origin",
}


class DuckDuckGo(ScrapedBackend):
    name = "duckduckgo"
    index = "bing"
    requests_per_second = 1.0
    max_results = MaxResults(text=145, news=270, images=900, videos=540)

    def obstacle(self, query: EngineQuery) -> str | None:
        return None if _fits(query.text) else f"takes a query of at most {_MAX_QUERY_CHARS} characters"

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return ("time_filter",) if (query.search_type, query.time_filter) == ("videos", "y") else ()

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        if query.search_type != "text":
            yield from self._json_pages(query, ask)
            return
        pages = self._text_pages(query, ask, "html", _html_hits)
        try:
            first = next(pages)
        except ParseError:
            pages = self._text_pages(query, ask, "lite", _lite_hits)
            first = next(pages)
        yield first
        yield from pages

    def _text_pages(
        self, query: EngineQuery, ask: Ask, site: str, read: Callable[[Tag], list[Hit]]
    ) -> Iterator[ResultsPage]:
        host = f"{site}.duckduckgo.com"
        headers = self._headers(query) | _NAVIGATION | {"Referer": f"https://{host}/"}
        filters = {"kp": _SAFESEARCH[query.safesearch]} | ({"df": query.time_filter} if query.time_filter else {})
        form: dict[str, str] | None = {"q": _text(query), "b": "", "kl": query.region}
        while form:
            page = _checked_page(ask(Request(self._url(host, f"/{site}/"), headers=headers, form=filters | form)))
            yield ResultsPage(read(page))
            form = _next_form(page, after=_offset_in(form))

    def _json_pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        headers = self._headers(query)
        text = _text(query)
        home = ask(Request(self._url("duckduckgo.com", "/"), {"q": text}, headers | _NAVIGATION))
        params = {"q": text, "vqd": _token(home), "o": "json", "l": query.region}
        headers |= _SCRIPT_CALL
        if query.search_type == "news":
            path, step, read = "/news.js", 30, _news_hit
            params |= {"noamp": "1", "p": _SAFESEARCH[query.safesearch]}
            params |= {"df": query.time_filter} if query.time_filter else {}
        elif query.search_type == "videos":
            path, step, read = "/v.js", 60, _video_hit
            age = f"publishedAfter:{query.time_filter}" if query.time_filter in ("d", "w", "m") else ""
            params |= {"p": _SAFESEARCH[query.safesearch], "f": f"{age},,,"}
        else:
            path, step, read = "/i.js", 100, _image_hit
            params |= {"p": "-1" if query.safesearch == "off" else "1"}
            params |= {"f": f"time:{_IMAGE_AGES[query.time_filter]},,,,,"} if query.time_filter else {}
            params |= {"ct": query.region[:2].upper()} if query.region != NO_REGION else {}
            headers |= _IMAGE_COOKIES[query.safesearch]
        while True:
            answer = _checked_json(ask(Request(self._url("duckduckgo.com", path), dict(params), headers)))
            yield ResultsPage(usable(map(read, list_at(answer, "results")), query.search_type))
            if not answer.get("next"):
                return
            params["s"] = parameter_of(str(answer["next"]), "s") or str(_offset_in(params) + step)


def _quoted(text: str) -> str:
    """A word such as `!g` would send us to another site, and a leading backslash to the first result."""
    return with_commands_quoted(text, r"!|^\\")


def _fits(text: str) -> bool:
    return len(_quoted(text)) <= _MAX_QUERY_CHARS


def _text(query: EngineQuery) -> str:
    return _quoted(query.with_operators(_fits))


def _checked_page(reply: Reply) -> BeautifulSoup:
    page = soup_of(reply)
    check_not_blocked(reply, has_challenge=bool(page.select_one("#challenge-form, [class*=anomaly-modal]")))
    if not reply.body.strip():
        raise ChallengeError("It blocked the search with an empty reply.")
    return page


def _checked_json(reply: Reply) -> dict[str, Any]:
    answer = parse_json(reply.body)
    if not isinstance(answer, dict):
        _checked_page(reply)
        raise unreadable()
    check_not_blocked(reply, has_challenge=reply.status == 200 and "results" not in answer)
    return answer


def _token(reply: Reply) -> str:
    if reply.status == 200 and (token := re.search(rb"""vqd=["']?(\d+-[\d-]+)""", reply.body)):
        if b"anomaly-modal" in reply.body:
            _checked_page(reply)
        return token[1].decode()
    _checked_page(reply)
    raise unreadable()


def _html_hits(page: Tag) -> list[Hit]:
    results = page.select(".web-result:not(.result--ad):has(a.result__a)")
    hits = [
        _hit(
            text_of(result, "a.result__a"),
            attribute_of(result, "a.result__a", "href"),
            text_of(result, ".result__snippet"),
            text_of(result, ".result__extras__url > span:not([class])").strip(),
        )
        for result in results
    ]
    if not any(hits) and not page.select_one(".result--no-result, .no-results"):
        raise unreadable()
    return [hit for hit in hits if hit]


def _lite_hits(page: Tag) -> list[Hit]:
    """A result is a row with a link and, sometimes, a later row with a snippet."""
    cells = page.select("a.result-link, td.result-snippet")
    hits = [
        _hit(cell.get_text(), str(cell.get("href")), following.get_text() if following.name == "td" else "")
        for cell, following in zip(cells, [*cells[1:], page], strict=False)
        if cell.name == "a" and not cell.find_parent(class_="result-sponsored")
    ]
    if not any(hits) and not page.find(string=re.compile(r"^\s*No (more )?results( found)?\b")):
        raise unreadable()
    return [hit for hit in hits if hit]


def _hit(title: str, link: str, snippet: str, date: str = "") -> Hit | None:
    """Unwraps a redirect link before it looks for adverts, since an advert's link can be inside one."""
    is_wrapped = re.match(r"((https?:)?//(\w+\.)?duckduckgo\.com)?/l/\?", link)
    url = (parameter_of(link, "uddg") if is_wrapped else link) or ""
    return None if _NOT_A_RESULT.match(url) else make_hit(title, url, snippet, date=date)


def _next_form(page: Tag, after: int) -> dict[str, str] | None:
    """The hidden inputs go back unchanged: asking for a later page without their token marks the address as a bot."""
    forms = [
        {str(field["name"]): str(field.get("value", "")) for field in form.select("input[type=hidden][name]")}
        for form in page.select(".nav-link form, form.next_form")
    ]
    return max((form for form in forms if _offset_in(form) > after), key=_offset_in, default=None)


def _offset_in(fields: dict[str, str]) -> int:
    return int(fields["s"]) if re.fullmatch(r"[0-9]{1,6}", fields.get("s", "")) else 0


def _news_hit(entry: object) -> Hit | None:
    return make_hit(
        without_markup(dig(entry, "title")),
        dig(entry, "url"),
        without_markup(dig(entry, "excerpt")),
        date=dig(entry, "date"),
        source=dig(entry, "source"),
        thumbnail=dig(entry, "image"),
    )


def _video_hit(entry: object) -> Hit | None:
    return make_hit(
        dig(entry, "title"),
        dig(entry, "content"),
        dig(entry, "description"),
        date=dig(entry, "published"),
        source=dig(entry, "publisher"),
        thumbnail=dig(entry, "images", "medium"),
        duration=dig(entry, "duration"),
    )


def _image_hit(entry: object) -> Hit | None:
    """Its `source` is always "Bing", so the page's host is given instead."""
    return make_hit(
        dig(entry, "title"),
        dig(entry, "url"),
        thumbnail=dig(entry, "thumbnail"),
        picture=dig(entry, "image"),
        size=(dig(entry, "width"), dig(entry, "height")),
    )
