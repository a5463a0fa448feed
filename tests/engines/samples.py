"""The replies in `replies/`, which are named `<engine>-<search type>`."""

from pathlib import Path
from typing import NamedTuple

from internet_search.config.settings import Settings
from internet_search.core.body import Body
from internet_search.core.wire import Reply
from internet_search.engines.base import EngineQuery
from internet_search.search.engine_state import load_backend

QUERY = "tide tables"
_SETTINGS = Settings(searxng_url="https://searxng.example")


class Sample(NamedTuple):
    name: str
    engine: str
    search_type: str
    body: bytes


SAMPLES = [
    Sample(path.stem, *path.stem.split("-")[:2], path.read_bytes())
    for path in sorted((Path(__file__).parent / "replies").glob("*-*"))
]


def first_page(sample, body, status=200, query=QUERY):
    """What the sample's engine makes of a reply, with no network."""

    def ask(request):
        is_token_page = request.url == "https://duckduckgo.com/"
        return Reply(request.url, 200, Body(b"vqd=4-1")) if is_token_page else Reply(request.url, status, Body(body))

    asked = EngineQuery(text=query, words=query, search_type=sample.search_type)
    return next(load_backend(sample.engine, _SETTINGS).pages(asked, ask))
