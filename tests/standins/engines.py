"""Every engine on one local server. Each refuses what the real one is known to refuse."""

import re
import zlib
from contextlib import suppress

from internet_search.config.engine_registry import DEFAULT_ORDERS
from internet_search.config.search_arguments import ENGINE_NAMES
from tests.standins import markup
from tests.standins.specialists import SpecialistEngines
from tests.standins.vendors import VendorEngines
from tests.standins.web import Answer, WebServer, next_in, redirect

BRAVE_KEY = "brave-secret-0123"
_BRAVE_COUNTRIES = (
    "ALL AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"
)
_BRAVE_LANGUAGES = (
    "ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa pl "
    "pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
)
# Each engine, with the first search type that it serves.
MAIN_TYPES = dict.fromkeys(ENGINE_NAMES, "text") | {
    name: search_type for search_type in ("papers", "discussions") for name in DEFAULT_ORDERS[search_type]
}
_AGES = ("", "day", "week", "month", "year")


class Engines(VendorEngines, SpecialistEngines, WebServer):
    """Each engine knows `depth` results for any query. `script` replaces its answers."""

    def __init__(self, **options):
        super().__init__(**options)
        self.depth = 300
        self.scripts = {}
        self.refusals = []
        # Requests for Bing's home page are listed here, and not in `seen`. `bing_home` is as a script.
        self.home_visits, self.bing_home, self.bing_sessions = [], [self.open_bing_session], set()
        self.result_url = lambda engine, number: f"https://{engine}.example/{number}"

    def settings(self):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ENGINE_NAMES}
        return urls | {f"{name}_rate": 0 for name in ENGINE_NAMES} | {"brave_api_key": BRAVE_KEY}

    def script(self, engine, *answers):
        """As for `serve`. `self.normal` stands for the engine's usual answer."""
        self.scripts[engine] = list(answers)

    def asked(self, engine):
        return self.requests_for(f"/{engine}/")

    def answer(self, seen):
        if seen.path == "/bing/":
            with suppress(ValueError):
                self.seen.remove(seen)
            self.home_visits.append(seen)
            return next_in(self.bing_home, seen)
        return next_in(self.scripts.get(seen.path.split("/")[1], [self.normal]), seen)

    def normal(self, seen):
        _, engine, path = seen.path.split("/", 2)
        return getattr(self, f"_{engine}")(f"/{path}", seen.params, seen.headers)

    def open_bing_session(self, seen):
        self.bing_sessions.add(cookie := f"MUID=visitor{len(self.home_visits)}")
        return Answer("<form></form>", headers={"Set-Cookie": f"{cookie}; Path=/"})

    def results(self, engine, query, start=0, count=10):
        numbers = range(start + 1, min(start + count, self.depth) + 1)
        return [(f"{query}, part {n}", self.result_url(engine, n), f"All about {query}.") for n in numbers]

    def _refuse(self, reason, answer):
        self.refusals.append(reason)
        return answer

    def _is_honest(self, headers):
        return not headers["user-agent"].startswith(("Mozilla/", "python-requests"))

    def _so360(self, path, params, headers):
        valid = path == "/s" and params.get("adv_t", "d") in "dwmy" and int(params["pn"]) >= 1
        if not valid or "Chrome/" not in headers["user-agent"] or not headers["accept-language"].startswith("zh-CN"):
            return self._refuse("not a browser's request", markup.SO360_CHALLENGE)
        return markup.so360(self.results("so360", params["q"], 10 * (int(params["pn"]) - 1)))

    def _duckduckgo(self, path, params, headers):
        query, start = params["q"], int(params.get("s", 0))
        token = f"4-{zlib.crc32(query.encode())}"
        if "Chrome/" not in headers["user-agent"] or "accept-language" not in headers or len(query) > 499:
            return self._refuse("not a browser's request", Answer(status=403))
        if re.search(r"(^|\s)!", query):
            return self._refuse("a bang", redirect("https://elsewhere.example/", 303))
        if path == "/":
            return Answer(f'<script>var vqd="{token}";</script>')
        needs_token = start or path.endswith(".js")
        if (needs_token and params.get("vqd") != token) or "referer" not in headers or params.get("kl") == "br-br":
            return self._refuse("no token, referrer or region", markup.DUCKDUCKGO_CHALLENGE)
        size = {"/news.js": 30, "/i.js": 100, "/v.js": 60}.get(path, 15 if start else 10)
        results, more = self.results("duckduckgo", query, start, size), start + size < self.depth
        if path == "/v.js":
            if not re.fullmatch(r"(publishedAfter:[dwm])?,,,", params["f"]):
                return self._refuse("a bad filter", Answer(status=403))
            return markup.duckduckgo_videos(results, more and f"v.js?s={start + size}")
        if path.endswith(".js"):
            return markup.duckduckgo_json(results, more and f"{path}?s={start + size}")
        form = {"q": query, "s": start + size, "dc": start + size + 1, "vqd": token, "kl": params["kl"]}
        return {"/html/": markup.duckduckgo_html, "/lite/": markup.duckduckgo_lite}[path](results, more and form)

    def _bing(self, path, params, headers):
        start = int(params.get("first", 1)) - 1
        if path == "/search":
            decoy = markup.bing_web(self.results("bing", "pension funds"))
            if params.get("cc") in ("us", "cn", "ru") or {"mkt", "count"} & set(params) or params.get("form") != "QBRE":
                return self._refuse("parameters that draw decoys", decoy)
            if not self.bing_sessions & set(headers.get("cookie", "").split("; ")):
                return decoy
            return markup.bing_web(self.results("bing", params["q"], start))
        if path == "/images/async":
            return markup.bing_images(self.results("bing", params["q"], start, 35))
        if path == "/videos/asyncv2":
            return markup.bing_videos(self.results("bing", params["q"], start, 35))
        if path != "/news/infinitescrollajax" or params.get("mkt") == "zh-CN":
            return self._refuse("no such news", Answer(status=404))
        return markup.bing_news(self.results("bing", params["q"], start))

    def _searxng(self, path, params, headers):
        if not path.endswith("/search") or path.endswith("/search/search"):
            return self._refuse("a wrong path", Answer(status=404))
        if "python-requests" in headers["user-agent"] or "accept-language" not in headers or headers["accept"] != "*/*":
            return self._refuse("the limiter", Answer("Too Many Requests", 429))
        if re.search(r"(^|\s)([!:]\S|<\d)", params["q"]):
            return self._refuse("a command", redirect("https://elsewhere.example/"))
        valid = (
            re.fullmatch(r"all|[a-z]{2,3}(-[A-Z]{2})?", params["language"])
            and params["safesearch"] in ("0", "1", "2")
            and params.get("time_range", "") in _AGES
            and params["categories"] in ("general", "news", "images", "videos")
            and params["format"] == "json"
        )
        if not valid:
            return self._refuse("a bad parameter", Answer({"error": "Invalid value"}, 400))
        return markup.searxng(self.results("searxng", params["q"], 15 * (int(params["pageno"]) - 1), 15))

    def _brave(self, path, params, headers):
        kind = re.fullmatch(r"/res/v1/(web|news|images|videos)/search", path)[1]
        if headers.get("x-subscription-token") != BRAVE_KEY:
            return markup.brave_error(422, "SUBSCRIPTION_TOKEN_INVALID")
        count, page = int(params["count"]), int(params.get("offset", 0))
        valid = (
            count <= {"web": 20, "news": 50, "images": 200, "videos": 50}[kind]
            and page <= 9
            and len(params["q"]) <= 400
            and len(params["q"].split()) <= 50
            and params.get("country", "US") in _BRAVE_COUNTRIES.split()
            and params.get("search_lang", "en") in _BRAVE_LANGUAGES.split()
            and params.get("freshness", "pd") in ("pd", "pw", "pm", "py")
            and (kind != "images" or (params["safesearch"] != "moderate" and not {"offset", "freshness"} & set(params)))
        )
        if not valid:
            return self._refuse("a bad parameter", markup.brave_error(422, "VALIDATION"))
        return markup.brave(
            self.results("brave", params["q"], page * count, count), kind, (page + 1) * count < self.depth
        )

    def _tavily(self, path, params, headers):
        if "authorization" not in headers and headers.get("x-tavily-access-mode") != "keyless":
            return self._refuse("no key", Answer({"detail": {"error": "Unauthorized"}}, 401))
        if path != "/search" or params["max_results"] > 20 or params.get("time_range", "") not in _AGES:
            return self._refuse("a bad parameter", Answer({"detail": {"error": "Bad value"}}, 400))
        return markup.tavily(self.results("tavily", params["query"], 0, params["max_results"]))

    def _wikipedia(self, path, params, headers):
        if path != "/w/api.php" or not self._is_honest(headers) or params["list"] != "search":
            return self._refuse("no honest agent", Answer(status=403))
        start, count = int(params["sroffset"]), int(params["srlimit"])
        return markup.wikipedia(self.results("wikipedia", params["srsearch"], start, count), start + count < self.depth)
