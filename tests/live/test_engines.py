"""Asks the real engines, to notice a change of markup. Opt-in: `make test-live`."""

import pytest

from internet_search import InternetSearch, ValidationError
from internet_search.config.search_arguments import ENGINE_NAMES

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def web():
    with InternetSearch(cache_location="memory") as client:
        yield client


@pytest.mark.parametrize("search_type", ["text", "news", "images"])
@pytest.mark.parametrize("engine", ENGINE_NAMES)
def test_an_engine_gives_relevant_results(engine, search_type, web):
    try:
        response = web.search("solar power", engines=[engine], search_type=search_type)
    except ValidationError as error:
        pytest.skip(str(error))
    if response.error_type == "rate_limited":
        pytest.skip(response.error)
    assert any("solar" in result.title.lower() for result in response.raise_for_error().results)


def test_a_real_page_is_read(web):
    assert "TaskGroup" in web.fetch_page("https://docs.python.org/3/library/asyncio-task.html", find="TaskGroup").text
