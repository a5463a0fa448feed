"""Every engine, in the default order."""

from internet_search.config.settings import Settings
from internet_search.engines.base import Backend
from internet_search.engines.bing import Bing
from internet_search.engines.brave import Brave
from internet_search.engines.duckduckgo import DuckDuckGo
from internet_search.engines.searxng import SearXNG
from internet_search.engines.tavily import Tavily
from internet_search.engines.wikipedia import Wikipedia


def backends_for(settings: Settings) -> dict[str, Backend]:
    agent = settings.user_agent
    backends = [
        DuckDuckGo(settings.of_engine("duckduckgo").url, None, agent),
        # A browser's agent invites further checks from SearXNG's limiter.
        SearXNG(settings.of_engine("searxng").url),
        Brave(settings.of_engine("brave").url, settings.of_engine("brave").api_key, agent),
        Bing(settings.of_engine("bing").url, None, agent),
        Tavily(settings.of_engine("tavily").url, settings.of_engine("tavily").api_key, agent),
        Wikipedia(settings.of_engine("wikipedia").url, None, agent),
    ]
    return {backend.name: backend for backend in backends}
