"""The registry of engines: the one place that names them.

It holds names only, so that settings and tool schemas can be built without importing an engine.
"""

from typing import NamedTuple


class RegisteredEngine(NamedTuple):
    """The backend is the class `class_name` in the module `internet_search.engines.<the engine's name>`."""

    class_name: str
    takes_key: bool = False


ENGINES = {
    "duckduckgo": RegisteredEngine("DuckDuckGo"),
    "searxng": RegisteredEngine("SearXNG"),
    "brave": RegisteredEngine("Brave", takes_key=True),
    "bing": RegisteredEngine("Bing"),
    "tavily": RegisteredEngine("Tavily", takes_key=True),
    "keenable": RegisteredEngine("Keenable", takes_key=True),
    "parallel": RegisteredEngine("Parallel", takes_key=True),
    "exa": RegisteredEngine("Exa", takes_key=True),
    "firecrawl": RegisteredEngine("Firecrawl", takes_key=True),
    "anysearch": RegisteredEngine("AnySearch", takes_key=True),
    "so360": RegisteredEngine("So360"),
    "wikipedia": RegisteredEngine("Wikipedia"),
    "openalex": RegisteredEngine("OpenAlex", takes_key=True),
    "arxiv": RegisteredEngine("Arxiv"),
    "stackexchange": RegisteredEngine("StackExchange", takes_key=True),
    "github": RegisteredEngine("GitHub", takes_key=True),
    "hackernews": RegisteredEngine("HackerNews"),
}

# For each search type, the engines that are asked when the user names none.
DEFAULT_ORDERS = {
    "text": (
        "duckduckgo", "searxng", "brave", "bing", "tavily", "keenable", "parallel", "exa", "firecrawl", "anysearch",
        "wikipedia",
    ),
    # DuckDuckGo's news, images and videos come from Bing, and are blocked more often.
    "news": ("searxng", "brave", "bing", "duckduckgo", "tavily", "firecrawl", "exa"),
    "images": ("searxng", "brave", "bing", "duckduckgo", "firecrawl"),
    "videos": ("searxng", "brave", "bing", "duckduckgo"),
    "papers": ("openalex", "arxiv"),
    "discussions": ("stackexchange", "github", "hackernews"),
}  # fmt: skip

# In a text search in Chinese, these follow Bing.
CHINESE_ENGINES = ("anysearch", "so360")
