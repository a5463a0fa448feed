"""Bing, through its pages for browsers.

Its web, image and video searches often answer 200 with well-formed results for some other query (a decoy), which only
their content reveals. A web search draws one unless it has both the home page's cookies and the `form` that Bing's own
search box sends; a `count` draws one too. It repeats a page past the end of its results, and to put programs off.
"""

import base64
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count

from bs4 import BeautifulSoup, Tag

from internet_search.core.dates import displayed_date
from internet_search.core.loose_json import dig, parse_json
from internet_search.core.regions import Locale
from internet_search.core.urls import host_of, is_within
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage, ScrapedBackend
from internet_search.engines.hits import Hit, make_hit, size_in, unreadable, usable
from internet_search.engines.replies import attribute_of, check_not_blocked, parameter_of, soup_of, text_of

_WEB_AGES = {"d": "ez1", "w": "ez2", "m": "ez3"}
# These follow the labels in Bing's own menu, which has no entry for a year.
_NEWS_AGES = {"d": 7, "w": 8, "m": 9}
_AGE_MINUTES = {"d": 1440, "w": 10080, "m": 43200, "y": 525600}
# Naming one of these countries from an address outside it draws decoys.
_COUNTRIES_NOT_SENT = ("US", "CN", "RU")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Bing(ScrapedBackend):
    name = index = "bing"
    requests_per_second = 2.0
    max_results = MaxResults(text=100, news=100, images=350, videos=350)

    def home_page(self, query: EngineQuery) -> Request | None:
        # All searches share the session, so it must not take on this one's language.
        neutral = EngineQuery(text="", words="")
        return self._request(neutral, "/", {}) if query.search_type == "text" else None

    def may_follow(self, url: str) -> bool:
        """From China, www.bing.com leads to cn.bing.com."""
        return url.startswith(f"{self.base_url}/") if self.base_url else is_within(host_of(url), "bing.com")

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        by_type = {
            "text": self._web_pages,
            "news": self._news_pages,
            "images": self._image_pages,
            "videos": self._video_pages,
        }
        return by_type[query.search_type](query, ask)

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        if query.search_type != "news":
            return ()
        return ("time_filter", "safesearch") if query.time_filter == "y" else ("safesearch",)

    def _web_pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = {"q": query.with_operators(), "form": "QBRE", "adlt": query.safesearch}
        if locale := query.locale:
            params["setlang"] = _language(locale)
            params |= {} if locale.country in _COUNTRIES_NOT_SENT else {"cc": locale.country.lower()}
        if query.time_filter:
            today = int(time.time() // 86400)
            params["filters"] = f'ex1:"{_WEB_AGES.get(query.time_filter, f"ez5_{today - 365}_{today}")}"'
        for first in count(1, 10):
            paging = {"first": str(first)} if first > 1 else {}
            reply = ask(self._request(query, "/search", params | paging))
            page = _checked_page(reply)
            # Beside its notice that nothing was found, it may fill the page with results for something else.
            items = [] if (is_empty := page.select_one("li.b_no")) else page.select("#b_results > li.b_algo")
            hits = [hit for item in items if (hit := _web_hit(item, reply.received_at))]
            if not hits and not is_empty:
                raise unreadable()
            yield ResultsPage(hits, may_be_decoy=True)

    def _news_pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = {"q": query.with_operators(), "InfiniteScroll": "1", "form": "PTFTNR"}
        if locale := query.locale:
            # There is no news for mainland China's market.
            params["mkt"] = "en-HK" if locale.country == "CN" else locale.tag
        if query.time_filter in _NEWS_AGES:
            params["qft"] = f'interval="{_NEWS_AGES[query.time_filter]}"'
        for number in count():
            paging = {"first": str(10 * number + 1), "SFX": str(number)}
            reply = ask(self._request(query, "/news/infinitescrollajax", params | paging))
            yield ResultsPage(usable(_news_hit(item, locale, reply.received_at) for item in _items(reply, ".newsitem")))

    def _image_pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        # Operators draw unrelated, even explicit, pictures.
        params = {"q": query.words or query.text, "async": "1", "count": "35", "adlt": query.safesearch}
        params |= {"mkt": query.locale.tag} if query.locale else {}
        params |= {"qft": f"filterui:age-lt{_AGE_MINUTES[query.time_filter]}"} if query.time_filter else {}
        for first in count(1, 35):
            reply = ask(self._request(query, "/images/async", params | {"first": str(first)}))
            yield ResultsPage(usable(map(_image_hit, _items(reply, "a.iusc")), "images"), may_be_decoy=True)

    def _video_pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = {"q": query.with_operators(), "async": "content", "count": "35", "adlt": query.safesearch}
        params |= {"mkt": query.locale.tag} if query.locale else {}
        if query.time_filter:
            # The leading space is part of the value.
            params |= {"form": "VRFLTR", "qft": f" filterui:videoage-lt{_AGE_MINUTES[query.time_filter]}"}
        for first in count(1, 35):
            reply = ask(self._request(query, "/videos/asyncv2", params | {"first": str(first)}))
            items = _items(reply, "div[id^=mc_vtvc_video]")
            yield ResultsPage(usable(_video_hit(item, reply.received_at) for item in items), may_be_decoy=True)

    def _request(self, query: EngineQuery, path: str, params: dict[str, str]) -> Request:
        return Request(self._url("www.bing.com", path), params, self._headers(query))


def _language(locale: Locale) -> str:
    """Chinese is the one language that Bing will not take without its script."""
    if locale.language != "zh":
        return locale.language
    return "zh-hans" if locale.country == "CN" else "zh-hant"


def _checked_page(reply: Reply) -> BeautifulSoup:
    page = soup_of(reply)
    has_challenge = page.select_one("div.captcha, #turnstile-widget") and not page.select_one("li.b_algo")
    check_not_blocked(reply, has_challenge=bool(has_challenge))
    return page


def _items(reply: Reply, selector: str) -> list[Tag]:
    """News, images and videos come as HTML fragments. One with no text, link or picture means "nothing found"."""
    page = _checked_page(reply)
    items = page.select(selector)
    if not items and (page.get_text().strip() or page.select_one("a, img")) and not page.select_one(".b_no"):
        raise unreadable()
    return list(items)


def _web_hit(item: Tag, now: float) -> Hit | None:
    for decoration in item.select("span.algoSlug_icon"):
        decoration.decompose()
    link = attribute_of(item, "h2 a", "href")
    if re.match(r"(https?://(\w+\.)?bing\.com)?/ck/a\?", link):
        try:
            link = base64.urlsafe_b64decode((parameter_of(link, "u") or "")[2:] + "==").decode()
        except ValueError:
            return None
    if re.match(r"https?://(\w+\.)?bing\.com/acli?c?k", link):
        return None
    snippet = text_of(item, ".b_caption p") or text_of(item, "p")
    return make_hit(text_of(item, "h2 a"), link, snippet, date=displayed_date(text_of(item, "span.news_dt"), now))


def _news_hit(item: Tag, locale: Locale | None, now: float) -> Hit | None:
    picture = attribute_of(item, "a.imagelink img", "data-src-hq") or attribute_of(item, "a.imagelink img", "src")
    age = ".source span[aria-label]"
    return make_hit(
        item.get("data-title") or text_of(item, "a.title"),
        item.get("url") or item.get("data-url"),
        text_of(item, ".snippet"),
        date=_calendar_date(attribute_of(item, age, "aria-label"), locale) or _time_ago(text_of(item, age), now),
        source=item.get("data-author"),
        thumbnail=f"https://www.bing.com{picture}" if picture.startswith("/th") else picture,
    )


def _calendar_date(label: str, locale: Locale | None) -> str | None:
    """The order of day and month follows the market, unless only the other order is a date."""
    if not (match := re.fullmatch(r"(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})\.?", label.strip())):
        return None
    first, second, third = int(match[1]), int(match[3]), int(match[4])
    readings = [(third, second, first), (third, first, second)]
    if match[2] == "/" and (locale is None or locale.country in ("US", "PH")):
        readings.reverse()
    for year, month, day in [(first, second, third)] if first > 31 else readings:
        try:
            return datetime(year, month, day, tzinfo=UTC).isoformat() if year > 1900 else None
        except ValueError:
            continue
    return None


def _time_ago(age: str, now: float) -> float | None:
    match = re.fullmatch(r"(\d{1,3}) ?(s|m|h|d)(in)?\.?", age.strip())
    return now - int(match[1]) * _UNIT_SECONDS[match[2]] if match else None


def _video_hit(item: Tag, now: float) -> Hit | None:
    details = parse_json(attribute_of(item, "div.vrhdata", "vrhm"))
    return make_hit(
        dig(details, "vt"),
        dig(details, "murl"),
        date=displayed_date(text_of(item, "span.meta_pd_content"), now),
        source=text_of(item, "span:has(+ span.mc_vtvc_meta_row_channel)"),
        thumbnail=attribute_of(item, "img.rms_img", "data-src-hq") or attribute_of(item, "img.rms_img", "src"),
        duration=dig(details, "du"),
    )


def _image_hit(link: Tag) -> Hit | None:
    details = parse_json(str(link.get("m")))
    href = str(link.get("href"))
    tile = link.find_parent("li") or link
    size = (parameter_of(href, "expw"), parameter_of(href, "exph"))
    return make_hit(
        dig(details, "t"),
        dig(details, "purl"),
        dig(details, "desc"),
        source=text_of(tile, ".lnkw a"),
        thumbnail=dig(details, "turl"),
        picture=dig(details, "murl"),
        size=size if all(size) else size_in(text_of(tile, ".img_info span.nowrap")),
    )
