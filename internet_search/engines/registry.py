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
        DuckDuckGo(settings.duckduckgo_url, None, agent),
        # A browser's agent invites further checks from SearXNG's limiter.
        SearXNG(settings.searxng_url),
        Brave(settings.brave_url, settings.brave_api_key, agent),
        Bing(settings.bing_url, None, agent),
        Tavily(settings.tavily_url, settings.tavily_api_key, agent),
        Wikipedia(settings.wikipedia_url, None, agent),
    ]
    return {backend.name: backend for backend in backends}
