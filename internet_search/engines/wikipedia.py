"""Wikipedia's search API: stable and keyless, but only an encyclopedia, so it is asked as the last resort."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count
from urllib.parse import quote

from internet_search.core.loose_json import dig, parse_json
from internet_search.core.text import encodable, one_line
from internet_search.core.wire import Request
from internet_search.engines.base import Ask, Backend, EngineQuery, MaxResults, ResultsPage
from internet_search.engines.hits import Hit, make_hit, usable
from internet_search.engines.replies import check_status, list_at, without_markup
from internet_search.errors import HTTPError

_PAGE_SIZE = 50
_MAX_QUERY_CHARS = 300
# Scripts are named by the first word of a character's Unicode name. Each gets its largest Wikipedia.
_SCRIPT_LANGUAGES = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru", "DEVANAGARI": "hi",
    "ETHIOPIC": "am", "GEORGIAN": "ka", "GREEK": "el", "GUJARATI": "gu", "GURMUKHI": "pa", "HANGUL": "ko",
    "HEBREW": "he", "HIRAGANA": "ja", "KANNADA": "kn", "KATAKANA": "ja", "KHMER": "km", "LAO": "lo",
    "MALAYALAM": "ml", "MYANMAR": "my", "SINHALA": "si", "TAMIL": "ta", "TELUGU": "te", "THAI": "th",
}  # fmt: skip
# Letters that only a smaller language of their script uses.
_TELLING_LETTERS = {"uk": "іїєґ", "fa": "پچژگ", "vi": "ơưạảấầậếềệốồộớờợứừự"}


class Wikipedia(Backend):
    name = index = "wikipedia"
    requests_per_second = 3.0
    max_results = MaxResults(text=1050)
    lacks = ("time_filter", "safesearch")
    is_last_resort = True

    def obstacle(self, query: EngineQuery) -> str | None:
        if not query.allows_host(_host(query)):
            return "is outside the domains asked for"
        if not 0 < len(query.words) <= _MAX_QUERY_CHARS:
            return f"takes a query of 1 to {_MAX_QUERY_CHARS} characters"
        return None

    def requests_per_minute(self) -> int | None:
        """Wikimedia allows ten requests a minute to a client that gives no contact address."""
        return None if self.contact or self.user_agent else 10

    def pages(self, query: EngineQuery, ask: Ask) -> Iterator[ResultsPage]:
        host = _host(query)
        params = {"action": "query", "list": "search", "srsearch": query.words, "format": "json"}
        for offset in count(query.skip, _PAGE_SIZE):
            paging = {"srlimit": str(_PAGE_SIZE), "sroffset": str(offset)}
            reply = ask(Request(self._url(host, "/w/api.php"), params | paging, self._headers(query)))
            check_status(reply)
            answer = parse_json(reply.body)
            if dig(answer, "error"):
                raise HTTPError(f"It refused the search ({one_line(str(dig(answer, 'error', 'code')), 60)}).")
            hits = usable(_hit(entry, host) for entry in list_at(answer, "query", "search"))
            yield ResultsPage(
                hits, offset, warnings=(f"These results are from Wikipedia ({host}) only, not the whole web.",)
            )
            if not dig(answer, "continue"):
                return


def _host(query: EngineQuery) -> str:
    language = query.locale.language if query.locale else _language_of(query.words)
    return f"{'no' if language == 'nb' else language}.wikipedia.org"


def _language_of(text: str) -> str:
    for language, letters in _TELLING_LETTERS.items():
        if not set(letters).isdisjoint(text.lower()):
            return language
    languages = Counter(_SCRIPT_LANGUAGES.get(unicodedata.name(char, "?").split()[0], "en") for char in text)
    del languages["en"]
    # Japanese mixes kana with Chinese characters, and a lone Greek letter is usually a symbol.
    if "ja" in languages:
        return "ja"
    language, letter_count = next(iter(languages.most_common(1)), ("en", 0))
    return "en" if language == "el" and letter_count == 1 else language


def _hit(entry: object, host: str) -> Hit | None:
    if not isinstance(title := dig(entry, "title"), str):
        return None
    path = quote(encodable(title).replace(" ", "_"), safe="/:(),")
    return make_hit(title, f"https://{host}/wiki/{path}", without_markup(dig(entry, "snippet")))
