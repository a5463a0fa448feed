import os

import pytest

from internet_search import InternetSearch, ValidationError
from internet_search.config.settings import Settings


def test_a_keyword_wins_over_the_prefixed_name_and_that_over_the_bare_one():
    both = {"CACHE_TTL": "1", "INTERNET_SEARCH_CACHE_TTL": " 2 "}
    sources = [
        ({"cache_ttl": 0}, both),
        ({"cache_ttl": None}, both),
        ({}, both | {"INTERNET_SEARCH_CACHE_TTL": ""}),
        ({}, {}),
    ]
    assert [Settings.load(*each).cache_ttl for each in sources] == [0, 2, 1, 300]


def test_a_hosts_own_variables_do_no_harm():
    assert Settings.load({}, {"DEFAULT_REGION": "eu-west-1", "MAX_WORKERS": "many", "USER_AGENT": "x"}) == Settings()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CACHE_TTL", "-1"),
        ("INTERNET_SEARCH_SEARCH_TIMEOUT", "0"),
        ("SEARCH_ENGINES", "google"),
        ("SEARXNG_URL", "me:hunter2@localhost:8080"),
        ("SEARXNG_URL", "http://me:hunter2@localhost:port"),
        ("BRAVE_API_KEY", "hunter2\nX-Other: 1"),
        ("INTERNET_SEARCH_CACHE_LOCATION", "postgres://me:hunter2@db"),
        ("INTERNET_SEARCH_FETCH_ALLOW_PRIVATE", "10.0.0.0/99"),
        *(("INTERNET_SEARCH_FETCH_ALLOW_PRIVATE", each) for each in ("*.corp.example", "True", "10.0.0.1-10.0.0.9")),
        ("INTERNET_SEARCH_USER_AGENT", "a\r\nb"),
    ],
)
def test_a_bad_value_is_one_line_that_names_it_and_no_secret(name, value):
    with pytest.raises(ValidationError, match=f"^{name} must be [^\n]*$") as caught:
        Settings.load({}, {name: value})
    assert "hunter2" not in str(caught.value)


def test_loaded_settings_load_as_themselves_and_show_no_secret():
    settings = Settings.load({"fetch_allow_private": "wiki, ::1, 10.0.0.0/8", "brave_api_key": "hunter2"}, {})
    assert Settings.load(vars(settings), {}) == settings
    assert "hunter2" not in repr(settings)


def test_an_unknown_keyword_lists_the_known_ones():
    with pytest.raises(ValidationError, match=r"log_level.*cache_ttl"):
        InternetSearch(log_level="debug")


@pytest.mark.parametrize("location", ["redis://127.0.0.1:1/0?colour=red", "~no-such-user/cache"])
def test_a_cache_location_that_cannot_work_is_refused_at_once(location, make_client):
    if location.startswith("~") and os.name == "nt":
        pytest.skip("Windows has no list of home folders")
    with pytest.raises(ValidationError, match="CACHE_LOCATION"):
        make_client(cache_location=location)
