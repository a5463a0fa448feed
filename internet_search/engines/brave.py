"""The Brave Search API, which needs a key."""

import re
from collections.abc import Iterator
from typing import Any

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.regions import Locale
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, QuotaError, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_status, list_at, without_markup
from internet_search.errors import AuthError, RateLimitedError

_PAGE_SIZES = {"text": 20, "news": 50, "videos": 50}
_PAGES = 10
# A country or language that is not on these lists is refused rather than ignored.
_COUNTRIES = (
    "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"
)
_LANGUAGES = "ar bg ca cs da de en es et fi fr he hr hu is it ko lt lv ms nb nl pl ro ru sk sl sv th tr uk vi"
_OWN_LANGUAGE_NAMES = {
    "en-GB": "en-gb",
    "ja-JP": "jp",
    "pt-BR": "pt-br",
    "pt-PT": "pt-pt",
    "zh-CN": "zh-hans",
    "zh-HK": "zh-hant",
    "zh-TW": "zh-hant",
}
_SPENT = ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED", "CREDIT_EXHAUSTED")


class Brave(Backend):
    name = index = "brave"
    # This is the rate of the old free plan. A reply's headers can raise it.
    requests_per_second = 1.0
    max_results = MaxResults(text=200, news=500, images=200, videos=500)

    def missing_setting(self) -> str | None:
        return None if self.key else "BRAVE_API_KEY"

    def obstacle(self, query: EngineQuery) -> str | None:
        return None if _fits(query.text) else "takes a query of at most 400 characters and 50 words"

    def advertised_rate(self, reply: Reply) -> float | None:
        return next(iter(_numbers(reply, "x-ratelimit-limit")), None) or None

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params: dict[str, str | int] = {"q": query.with_operators(_fits), "safesearch": query.safesearch}
        if query.search_type == "images":
            params |= {
                "count": min(200, query.skip + 50),
                "safesearch": "off" if query.safesearch == "off" else "strict",
            }
            yield self._page(query, params, ask)[0]
            return
        size = _PAGE_SIZES[query.search_type]
        params |= {"freshness": f"p{query.time_filter}"} if query.time_filter else {}
        params |= {"text_decorations": "false", "result_filter": "web"} if query.search_type == "text" else {}
        # Brave's `offset` counts pages.
        for number in range(query.skip // size, _PAGES):
            page, answer = self._page(query, params | {"count": size, "offset": number}, ask, skipped=number * size)
            yield page
            if not dig(answer, "query", "more_results_available") and len(page.hits) < size:
                return

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        lacks_region = ("region",) if _locale_params(query.locale)["country"] == "ALL" else ()
        return ("time_filter", *lacks_region) if query.search_type == "images" else lacks_region

    def _page(
        self, query: EngineQuery, params: dict[str, str | int], ask: Ask, skipped: int = 0
    ) -> tuple[ResultsPage, Any]:
        kind = "web" if query.search_type == "text" else query.search_type
        url = self._url("api.search.brave.com", f"/res/v1/{kind}/search")
        headers = self._headers(query) | {"Accept": "application/json", "X-Subscription-Token": self.key or ""}
        reply = ask(Request(url, params | _locale_params(query.locale), headers))
        warnings: tuple[str, ...] = ()
        if reply.status == 422 and re.search(rb'"(country|search_lang)"', reply.body):
            reply = ask(Request(url, params, headers))
            warnings = ("brave did not accept the region, so it was not applied.",)
        answer = _checked(reply)
        found_nothing = dig(answer, "type") == "search" and dig(answer, "web") is None
        entries = [] if found_nothing else list_at(dig(answer, "web") if kind == "web" else answer, "results")
        return ResultsPage(usable(map(_hit, entries), query.search_type), skipped, warnings=warnings), answer


def _fits(text: str) -> bool:
    return len(text) <= 400 and len(text.split()) <= 50


def _locale_params(locale: Locale | None) -> dict[str, str]:
    """With no country, Brave assumes the United States."""
    if locale is None:
        return {"country": "ALL"}
    language = _OWN_LANGUAGE_NAMES.get(locale.tag) or (locale.language in _LANGUAGES.split() and locale.language)
    country = locale.country if locale.country in _COUNTRIES.split() else "ALL"
    return {"country": country} | ({"search_lang": language} if language else {})


def _numbers(reply: Reply, header: str) -> list[float]:
    """Rate-limit headers hold a figure for the second, then one for the month."""
    return [float(number) for number in re.findall(r"\d{1,9}", reply.headers.get(header, ""))]


def _checked(reply: Reply) -> Any:
    """A bad key comes as 422, so the error's code decides rather than the status."""
    answer = parse_json(reply.body)
    code = dig(answer, "error", "code")
    resets = _numbers(reply, "x-ratelimit-reset")
    if code == "OPTION_NOT_IN_PLAN":
        raise AuthError("The plan of BRAVE_API_KEY does not cover this search. Use a key for the Search plan.")
    names_the_key = reply.status == 422 and b"x-subscription-token" in reply.body.lower()
    if code == "SUBSCRIPTION_TOKEN_INVALID" or reply.status in (401, 403) or names_the_key:
        raise AuthError("It refused the key. Check BRAVE_API_KEY.")
    if code in _SPENT or reply.status == 402:
        raise QuotaError("The key's quota is spent.", retry_after=resets[1] if resets[1:] else 3600)
    if reply.status == 429 and reply.retry_after is None and (resets or code == "RATE_LIMITED"):
        raise RateLimitedError("Too many requests (HTTP 429).", retry_after=resets[0] if resets else 1, transient=True)
    check_status(reply)
    return answer


def _hit(entry: object) -> Hit | None:
    return make_hit(
        without_markup(dig(entry, "title")),
        dig(entry, "url"),
        without_markup(dig(entry, "description")),
        date=dig(entry, "page_age"),
        source=dig(entry, "source") or dig(entry, "video", "publisher") or dig(entry, "meta_url", "hostname"),
        thumbnail=dig(entry, "thumbnail", "src"),
        picture=dig(entry, "properties", "url"),
        size=(dig(entry, "properties", "width"), dig(entry, "properties", "height")),
        duration=dig(entry, "video", "duration"),
    )
