"""The engines that need every word to match, and the syntax that a query must not smuggle into them."""

import pytest

from internet_search import ValidationError
from internet_search.config.search_arguments import ENGINE_NAMES
from tests.standins.engines import MAIN_TYPES
from tests.standins.web import Answer

QUESTION = "How do I stop asyncio.gather from cancelling the other tasks when one fails?"


@pytest.mark.parametrize("engine", ["stackexchange", "github", "hackernews", "arxiv"])
def test_a_question_written_as_a_sentence_finds_something(engine, engines, web):
    engines.known_words = {"asyncio.gather", "tasks"}
    response = web.search(QUESTION, engines=engine, search_type=MAIN_TYPES[engine])
    assert (response.count, len(engines.seen)) == (5, 3)
    assert response.warnings == [f"{engine} needs every word to match, so it was searched for: asyncio.gather tasks"]


@pytest.mark.parametrize(
    ("query", "tries"),
    [
        ("yield from", ["yield from"]),
        ("What do people think about using SQLite in production?", ["SQLite production"]),
        ("attention is all you need", ["attention is all you need", "attention"]),
        ("Why doesn’t .NET support C++, or C#?", [".NET support C++ C#", ".NET C++ C#", "C++ C#"]),
        ('what does "borrowed value" mean (rust)?', ['"borrowed value" rust']),
        ("?:", ["?:"]),
    ],
)
def test_fewer_keywords_are_tried_until_none_is_left_to_drop(query, tries, engines, web):
    engines.depth = 0
    web.search(query, engines="hackernews", search_type="discussions").raise_for_error()
    assert [seen.params["query"] for seen in engines.seen] == tries


@pytest.mark.parametrize(
    "query", ["secret is:private", "secret OR is:private", "a -is:public", 'x" is:private "', "(a OR b) NOT is:public"]
)
def test_a_token_never_brings_private_issues(query, make_client):
    response = make_client(github_api_key="ghp_1").search(query, engines="github", search_type="discussions")
    assert response.count == 5
    assert not [result for result in response.results if "/private/" in result.url]


def test_an_issue_that_github_marks_as_private_is_dropped(engines, web):
    issue = {"title": "Secret", "html_url": "https://github.com/a/b/issues/1", "repository": {"private": True}}
    engines.script("github", Answer({"items": [issue]}))
    assert web.search("tea", engines="github", search_type="discussions").raise_for_error().results == []


def test_a_query_can_name_a_repository_or_a_site_of_the_network(engines, web):
    web.search("leak repo:psf/requests", engines="github", search_type="discussions")
    web.search("grub", include_domains="askubuntu.com", search_type="discussions", engines="stackexchange,github")
    assert engines.seen[0].params["q"] == "is:issue is:public leak repo:psf/requests"
    assert ({seen.params["site"] for seen in engines.asked("stackexchange")}, len(engines.asked("github"))) == (
        {"askubuntu.com"},
        1,
    )


def test_asking_for_hacker_news_gives_its_threads_rather_than_their_links(web):
    response = web.search("tea site:news.ycombinator.com", search_type="discussions")
    assert (response.provider, response.results[0].url) == ("hackernews", "https://news.ycombinator.com/item?id=0")


@pytest.mark.parametrize("engine", ENGINE_NAMES)
def test_no_query_is_sent_in_a_form_that_its_engine_refuses(engine, engines, web):
    engines.depth = 1
    queries = [
        "site:github.com site:stackoverflow.com site:arxiv.org",
        '"',
        'a:b [c] (d "e',
        "-",
        "é" * 500,
        "ab " * 160,
    ]
    for query in queries:
        try:
            response = web.search(query, engines=engine, search_type=MAIN_TYPES[engine])
        except ValidationError:
            continue
        assert response.error is None, query
