import json
import time

import pytest

from tests.standins.sites import STACK_KEY, answer, question
from tests.standins.web import Answer

URL = "http://stackoverflow.com/questions/1/why-does-a-b-fail"
OTHER_URL = "http://stackoverflow.com/questions/2"
THROTTLED = Answer(
    {"error_id": 502, "error_message": "too many requests from 203.0.113.9, more requests available in 4021 seconds"},
    400,
)


@pytest.fixture(autouse=True)
def _second_question(sites):
    sites.questions["stackoverflow.com", 2] = (question(title="Another"), [answer(21, "<p>Yes.</p>")])


def test_a_question_comes_with_its_answers_votes_authors_and_licences(web, sites):
    page = web.fetch_page(URL)
    assert page.text == (
        '# Why does "a \\< b" fail?\n\n'
        "Asked by Renée | 2020-09-13 | 12 votes | 2 answers | tags: python, list | CC BY-SA 4.0\n\n"
        "I compare two lists.\n\n```\na < b\n```\n\n"
        "## Answer by user12 (40 votes)\n\n2020-09-13 | CC BY-SA 3.0 | https://stackoverflow.com/a/12\n\n"
        "### Short answer\n\nLists compare element by element.\n\n"
        "## Accepted answer by user11 (3 votes)\n\n2020-09-13 | CC BY-SA 3.0 | https://stackoverflow.com/a/11\n\n"
        "Convert them to tuples first.\n\n"
        "Source: https://stackoverflow.com/q/1 through the Stack Exchange API, without the comments."
    )
    assert (page.title, page.author, page.published) == ('Why does "a < b" fail?', "Renée", "2020-09-13")
    assert (page.url, page.final_url, page.warnings) == (URL, "https://stackoverflow.com/questions/1", [])
    assert sites.asked("stackexchange") == ["/2.3/questions/1", "/2.3/questions/1/answers"]
    assert not sites.pages_asked()


def test_the_saved_replies(web, sites, corpus):
    folder = corpus / "engines" / "stackexchange"
    answers = json.loads((folder / "answers_trimmed.json").read_bytes()) | {"has_more": False}
    sites.script("stackexchange", Answer((folder / "search_trimmed.json").read_bytes()), Answer(answers))
    page = web.fetch_page("https://stackoverflow.com/questions/231767/what-does-the-yield-keyword-do-in-python")
    assert page.title == 'What does the "yield" keyword do in Python?'
    assert "## Accepted answer by an unknown user (18318 votes)\n\n2008-10-23 | edited 2024-03-24 | CC BY" in page.text
    assert "### Iterables" in page.text
    assert ">>> for i in mylist:\n...    print(i)" in page.text


@pytest.mark.parametrize(
    "url",
    [
        "https://stackoverflow.com/q/1",
        "https://stackoverflow.com/q/1/998877",
        "https://www.stackoverflow.com/questions/1/",
        "HTTPS://StackOverflow.com:443/questions/1/old-title/?answertab=votes&utm_source=x#question",
        "  https://stackoverflow.com./questions/1/why ",
    ],
)
def test_every_spelling_of_the_url_is_the_same_page(url, web):
    first, second = web.fetch_page(URL), web.fetch_page(url)
    assert (second.text, second.cached) == (first.text, True)


@pytest.mark.parametrize(
    "host", ["unix.stackexchange.com", "ru.stackoverflow.com", "askubuntu.com", "mathoverflow.net"]
)
def test_sister_sites(host, web, sites):
    sites.questions[host, 1] = (question(title="On a sister site", closed_reason="Duplicate"), [])
    page = web.fetch_page(f"https://{host}/questions/1/x")
    assert page.title == "On a sister site"
    assert "0 answers | closed: Duplicate" in page.text
    assert len(sites.asked("stackexchange")) == 1


@pytest.mark.parametrize("path", ["a/11", "a/11/4242", "questions/1/why/11#11"])
def test_the_answer_that_a_url_names_comes_first(path, web):
    text = web.fetch_page(f"https://stackoverflow.com/{path}").text
    assert text.index("I compare") < text.index("Convert them") < text.index("element by element")


def test_a_named_answer_that_is_gone_gets_a_warning(web):
    assert "may have been deleted" in web.fetch_page("https://stackoverflow.com/questions/1/why/99").warnings[0]


def test_answers_are_paged(web, sites):
    sites.questions["stackoverflow.com", 1] = (question(), [answer(n, f"<p>Idea {n}.</p>") for n in range(350)])
    page = web.fetch_page(URL, max_chars="all")
    assert all(f"Idea {n}." in page.text for n in range(300))
    assert page.warnings == ["Only the first 300 answers are given."]


@pytest.mark.parametrize("path", ["questions/404/gone", "a/404"])
def test_a_deleted_post_is_named_as_the_cause(path, web, sites):
    sites.page = Answer("Page not found", 404)
    page = web.fetch_page(f"http://stackoverflow.com/{path}")
    assert (page.error_type, page.status_code) == ("http_error", 404)
    assert "may be deleted" in page.error


def test_a_long_backoff_sends_the_next_page_to_the_site_in_every_client(make_client, sites):
    sites.script("stackexchange", sites.normal_with(backoff=600), sites.normal)
    assert "Convert them" in make_client().fetch_page(URL).text
    page = make_client().fetch_page(OTHER_URL)
    assert page.title == "The page itself"
    assert "not asked for another 10 minutes" in page.warnings[0]
    assert len(sites.asked("stackexchange")) == 2


def test_a_short_backoff_is_waited_out(web, sites):
    sites.script("stackexchange", sites.normal, sites.normal_with(backoff=1), sites.normal)
    web.fetch_page(URL)
    assert web.fetch_page(OTHER_URL, timeout=60).title == "Another"
    assert sites.seen[2].at - sites.seen[1].at >= 1


def test_a_backoff_between_pages_of_answers_ends_the_list_with_a_warning(web, sites):
    sites.questions["stackoverflow.com", 1] = (question(), [answer(n, "<p>Idea.</p>") for n in range(150)])
    sites.script("stackexchange", sites.normal, sites.normal_with(backoff=600))
    assert web.fetch_page(URL).warnings[0].startswith("Only the first 100 answers could be read.")
    assert len(sites.asked("stackexchange")) == 2


@pytest.mark.parametrize("refusal", [THROTTLED, Answer(status=429), Answer("<h1>Too Many Requests</h1>", 503)])
def test_a_spent_quota_stops_reading_and_searching(refusal, web, sites):
    sites.script("stackexchange", refusal)
    first, second = web.fetch_page(URL), web.fetch_page(OTHER_URL)
    found = web.search("lists", search_type="discussions", engines=["stackexchange"])
    assert first.title == second.title == "The page itself"
    assert "quota is spent. A key in INTERNET_SEARCH_STACKEXCHANGE_API_KEY" in first.warnings[0]
    assert "203.0.113.9" not in first.warnings[0]
    assert found.error_type == "rate_limited"
    assert len(sites.asked("stackexchange")) == 1


def test_a_quota_that_a_search_found_spent_stops_reading(web, sites):
    sites.script("stackexchange", THROTTLED)
    web.search("lists", search_type="discussions", engines=["stackexchange"])
    assert web.fetch_page(URL).title == "The page itself"
    assert len(sites.asked("stackexchange")) == 1


def test_nothing_is_sent_after_the_last_request_of_the_day(web, sites, monkeypatch):
    noon, began = (time.time() // 86400 + 1) * 86400 + 43_200, time.monotonic()
    monkeypatch.setattr(time, "time", lambda: noon + time.monotonic() - began)
    sites.script("stackexchange", sites.normal, sites.normal_with(quota_remaining=0))
    assert "Convert them" in web.fetch_page(URL).text
    assert "another 12 hours" in web.fetch_page(OTHER_URL).warnings[0]
    assert len(sites.asked("stackexchange")) == 2


def test_the_key_is_sent_and_a_wrong_one_is_named(make_client, sites):
    assert not make_client(stackexchange_api_key=STACK_KEY).fetch_page(URL).warnings
    assert {seen.params["key"] for seen in sites.seen} == {STACK_KEY}
    page = make_client(stackexchange_api_key="mistyped").fetch_page(OTHER_URL)
    assert "Check INTERNET_SEARCH_STACKEXCHANGE_API_KEY" in page.warnings[0]
