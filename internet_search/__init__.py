"""Web search and clean Markdown pages, with no API key. The names in `__all__` are public; every module is private."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from internet_search.core.version import __version__
from internet_search.errors import InternetSearchError, ValidationError
from internet_search.models import (
    DiscussionResult,
    ImageResult,
    NewsResult,
    PageContent,
    PaperResult,
    Passage,
    ResearchResponse,
    ResearchSource,
    SearchResponse,
    SearchResult,
    VideoResult,
)

if TYPE_CHECKING:
    from internet_search.aio import AsyncInternetSearch
    from internet_search.client import DuckDuckGoSearch, InternetSearch
    from internet_search.tools.schemas import tool_definitions

__all__ = [
    "AsyncInternetSearch",
    "DiscussionResult",
    "DuckDuckGoSearch",
    "ImageResult",
    "InternetSearch",
    "InternetSearchError",
    "NewsResult",
    "PageContent",
    "PaperResult",
    "Passage",
    "ResearchResponse",
    "ResearchSource",
    "SearchResponse",
    "SearchResult",
    "ValidationError",
    "VideoResult",
    "__version__",
    "tool_definitions",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    """The clients load on first use, so that the server can list its tools without the network stack."""
    modules = {
        "AsyncInternetSearch": "aio",
        "DuckDuckGoSearch": "client",
        "InternetSearch": "client",
        "tool_definitions": "tools.schemas",
    }
    if name not in modules:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{modules[name]}"), name)
