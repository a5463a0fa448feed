"""360 Search (so.com), through its pages for browsers. It can be reached from mainland China.

It has no API and gives no permission for automated use. It challenges an address after a few quick searches.
"""

from collections.abc import Iterator
from itertools import count

from bs4 import BeautifulSoup, Tag

from internet_search.core.dates import displayed_date
from internet_search.core.urls import host_of
from internet_search.core.wire import Reply, Request
from internet_search.engines.base import Ask, EngineQuery, MaxResults, ResultsPage, ScrapedBackend
from internet_search.engines.hits import Hit, make_hit, unreadable
from internet_search.engines.replies import check_not_blocked, soup_of, text_of
from internet_search.errors import ChallengeError

# A block is reported to lift after 20 to 40 minutes without a request.
_BLOCK_SECONDS = 1800
_SNIPPETS = ("[data-result-summary]", ".res-list-summary", "p.res-desc")


class So360(ScrapedBackend):
    name = index = "so360"
    requests_per_second = 0.25
    max_results = MaxResults(text=50)
    is_merge_substitute = True
    keeps_cookies = True

    def may_follow(self, url: str) -> bool:
        """It sets its cookie with a redirect to the same search."""
        return url.startswith(self._url("www.so.com", "/s?")) and "noresult" not in url

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        params = {"q": query.with_operators()} | ({"adv_t": query.time_filter} if query.time_filter else {})
        headers = self._headers(query) | {"Accept-Language": "zh-CN,zh;q=0.9"}
        for number in count(1):
            reply = ask(Request(self._url("www.so.com", "/s"), params | {"pn": str(number)}, headers))
            if "noresult" in (reply.location or "") and not _leads_to_captcha(reply):
                yield ResultsPage([], may_be_block=True)
                return
            page = _checked_page(reply)
            # A card that is not closed can wrap the results, so we start from their headings.
            links = page.select("li.res-list h3.res-title > a")
            hits = [hit for link in links if (hit := _hit(link, reply.received_at))]
            if not hits and "未找到相关搜索结果" not in page.get_text():
                raise unreadable()
            yield ResultsPage(hits)

    def _lacking(self, query: EngineQuery) -> tuple[str, ...]:
        return ("safesearch",) if query.region == "cn-zh" else ("region", "safesearch")


def _leads_to_captcha(reply: Reply) -> bool:
    return host_of(reply.location or "") == "qcaptcha.so.com"


def _checked_page(reply: Reply) -> BeautifulSoup:
    page = soup_of(reply)
    if _leads_to_captcha(reply) or text_of(page, "title").strip() == "访问异常页面":
        raise ChallengeError("It blocked the search with a CAPTCHA challenge.", retry_after=_BLOCK_SECONDS)
    check_not_blocked(reply, has_challenge=False)
    if not reply.body.strip():
        message = "It blocked the search with an empty reply, as it does for some addresses outside China."
        raise ChallengeError(message, retry_after=_BLOCK_SECONDS)
    return page


def _hit(link: Tag, now: float) -> Hit | None:
    item = link.find_parent("li") or link
    url = str(link.get("data-mdurl") or link.get("href"))
    # The query's words are in `em` and `b`, so a search for these words does not make its results adverts.
    is_advert = any(label.string in ("广告", "推广") and not label.find(True) for label in item.select("span, i"))
    if is_advert or "so.com/link?" in url:
        return None
    for decoration in item.select("[data-result-summary-ignore]"):
        decoration.extract()
    snippet = next(filter(None, (text_of(item, selector) for selector in _SNIPPETS)), "")
    return make_hit(link.get_text(), url, snippet, date=displayed_date(text_of(item, "p.res-desc > span.gray"), now))
