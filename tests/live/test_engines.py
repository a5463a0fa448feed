"""Asks the real engines, to notice a change of format. Opt-in: `make test-live`.

Each engine is asked once for each of its search types. The environment's keys and SEARXNG_URL are used, if set.
"""

import pytest

from internet_search import InternetSearch, ValidationError
from internet_search.config.engine_registry import DEFAULT_ORDERS

pytestmark = pytest.mark.live

# Each query comes with a word that some result's title must have.
ENGLISH = ("solar power", "solar")
CHINESE = ("太阳能发电", "太阳能")
QUERIES = {"discussions": ("How do I cancel a task in asyncio?", "asyncio")}
SEARCHES = [
    *((engine, kind, *QUERIES.get(kind, ENGLISH)) for kind, order in DEFAULT_ORDERS.items() for engine in order),
    ("anysearch", "text", *CHINESE),
    ("so360", "text", *CHINESE),
]


@pytest.fixture(scope="module")
def web():
    with InternetSearch(cache_location="memory") as client:
        yield client


@pytest.mark.parametrize(("engine", "search_type", "query", "word"), SEARCHES)
def test_an_engine_gives_relevant_results(engine, search_type, query, word, web):
    try:
        response = web.search(query, engines=[engine], search_type=search_type)
    except ValidationError as error:
        pytest.skip(str(error))
    if response.error_type == "rate_limited":
        pytest.skip(response.error)
    assert any(word in result.title.lower() for result in response.raise_for_error().results)


def test_a_real_page_is_read(web):
    assert "TaskGroup" in web.fetch_page("https://docs.python.org/3/library/asyncio-task.html", find="TaskGroup").text
