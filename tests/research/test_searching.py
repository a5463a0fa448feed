import asyncio
import threading

import pytest

from internet_search import AsyncInternetSearch, ValidationError
from internet_search.concurrency.calls import Call, current_call
from tests.research.sites import ANSWER, QUESTION, filler, has_the_answer, page, texts
from tests.standins import markup
from tests.standins.web import HANG, Answer, eventually, plain, redirect


@pytest.fixture
def settings(settings, engines, site):
    engines.result_url = lambda engine, number: f"{site.url}/{number}"
    for number in range(1, 30):
        site.serve(f"/{number}", page(f"Page {number}"))
    return settings | {"search_engines": "searxng", "max_retries": 0}


def test_the_best_passage_of_all_the_pages_comes_first(web, site):
    site.serve("/2", page("Parcels", "Parcels leave the depot every morning, whatever the weather may be."))
    site.serve("/7", page("Help", ANSWER))
    response = web.research(QUESTION)
    best = response.sources[0]
    assert (best.url, best.title) == (f"{site.url}/7", "Help")
    assert ANSWER in best.passages[0].text
    assert best.passages[0].section == "Help"
    assert (response.question, response.pages_read, response.warnings, response.error) == (QUESTION, 8, [], None)
    assert len(site.seen) == 8


def test_queries_run_together_and_their_results_are_fused(web, engines, site):
    both_arrived = threading.Barrier(2)

    def results(seen):
        both_arrived.wait(10)
        query = seen.params["q"]
        paths = {"refund delay": ["/1", "/3"], "parcel money": ["/2", "/3"]}[query]
        return markup.searxng([(query, site.url + path, query) for path in paths])

    engines.script("searxng", results, results, markup.searxng([]))
    site.serve("/3", page("Help", ANSWER))
    assert has_the_answer(web.research(QUESTION, queries=["refund delay", "parcel money"], max_pages=1))
    assert [seen.path for seen in site.seen] == ["/3"]


def test_words_of_the_queries_count_in_the_ranking(web, site):
    site.serve("/1", page("Help", ANSWER))
    assert has_the_answer(web.research("Wann kommt mein Geld zurück?", queries="refunds of parcels"))


@pytest.mark.parametrize(
    ("operators", "query", "paths"),
    [
        ("site:shop.test/help", "refunds", ["/help/1"]),
        ("site:shop.test/help OR site:shop.test/blog", "refunds", ["/blog/1", "/help/1"]),
        ("-site:shop.test/help", "refunds", ["/blog/1", "/news/1"]),
        ("site:shop.test/help", "refunds site:shop.test/news", ["/news/1"]),
        ("site:shop.test/help", "refunds " * 62, ["/help/1"]),
    ],
)
def test_site_operators_in_the_question_hold_for_queries_without_any(web, engines, site, dns, operators, query, paths):
    dns["shop.test"] = ["127.0.0.1"]
    results = []
    for path in ("/help/1", "/blog/1", "/news/1"):
        site.serve(path, page(path))
        results.append(("Refunds", f"http://shop.test:{site.port}{path}", "About refunds."))
    engines.script("searxng", markup.searxng(results), markup.searxng([]))
    web.research(f"{QUESTION} {operators}", queries=[query])
    assert sorted(seen.path for seen in site.seen) == paths


def test_a_failed_page_is_replaced_by_the_next_result(make_client, site):
    site.serve("/1", Answer(status=500))
    site.serve("/2", redirect("/3"))
    site.serve("/5", page("Help", ANSWER))
    response = make_client().research(QUESTION, max_pages=3)
    assert has_the_answer(response)
    assert response.pages_read == 3
    warning = response.warnings[0]
    assert f"{site.url}/1" in warning
    assert "HTTP 500" in warning


def test_copies_are_dropped_but_another_figure_is_kept(web, site):
    long = f"{ANSWER} The clerk then writes to the buyer, and the bank needs %d more days to pass the money on."
    for number, text in enumerate([long % 2, long % 2, "Note: " + long.upper().replace("%D", "2"), long % 5], 1):
        site.serve(f"/{number}", page("Help", text))
    found = " ".join(texts(web.research(QUESTION))).lower()
    assert (found.count("needs 2 more"), found.count("needs 5 more")) == (1, 1)


def test_filters_reach_the_engine(web, engines):
    response = web.research(QUESTION, time_filter="Week", search_type="news", exclude_domains="127.0.0.1")
    params = engines.asked("searxng")[0].params
    assert (params["time_range"], params["categories"]) == ("week", "news")
    assert (response.pages_read, response.error) == (0, None)
    assert response.warnings[0] == "The search found nothing."


def test_pages_that_match_nothing_give_no_passages(web):
    response = web.research("xylophone quartz")
    assert (response.sources, response.pages_read) == ([], 8)
    assert "Nothing on the pages" in response.warnings[0]


def test_one_failed_search_is_a_warning(web, engines, site):
    engines.script("searxng", lambda seen: Answer(status=400) if "broken" in seen.params["q"] else engines.normal(seen))
    site.serve("/1", page("Help", ANSWER))
    response = web.research(QUESTION, queries=["refunds", "broken"])
    assert has_the_answer(response)
    assert response.warnings[0].startswith('The search for "broken" failed.')


def test_when_every_search_fails_the_call_fails(web, engines):
    engines.script("searxng", Answer(status=429, headers={"Retry-After": "120"}))
    response = web.research(QUESTION)
    assert (response.error_type, response.sources) == ("rate_limited", [])
    assert response.retry_after > 0


def test_the_snippet_of_a_page_that_cannot_be_read_is_a_passage(web, engines, site):
    results = [
        ("Refunds of parcels", site.serve("/1", Answer(status=403)), f"Yes. It is true. {ANSWER}"),
        ("Other", f"{site.url}/2", ""),
    ]
    engines.script("searxng", lambda seen: markup.searxng(results))
    response = web.research(QUESTION)
    [source] = response.sources
    assert [passage.to_dict() for passage in source.passages] == [
        {"text": results[0][2], "section": "Search snippet", "start_index": 0, "link": f"{site.url}/1"}
    ]
    assert (source.title, response.pages_read, response.error) == ("Refunds of parcels", 1, None)
    assert response.warnings[-1].startswith(f"{site.url}/1: Its passage is only a search snippet")
    assert "403" in response.warnings[-1]


def test_when_every_page_fails_and_no_snippet_helps_the_call_fails(web, engines, site):
    engines.script("searxng", lambda seen: markup.searxng([(QUESTION, f"{site.url}/1", "")]))
    site.routes.clear()
    response = web.research(QUESTION)
    assert response.error_type == "http_error"
    assert "404" in response.error


def test_at_its_deadline_the_call_returns_what_it_has(web, site):
    site.serve("/1", page("Help", ANSWER))
    web.research(QUESTION, max_pages=1)
    site.serve("/2", HANG)
    response = web.research(QUESTION, max_pages=2, timeout=2)
    assert has_the_answer(response)
    assert response.warnings[0] == "Time ran out after 1 of 2 pages."
    assert eventually(site.requests_for("/2")[0].hung_up.is_set)


def test_a_search_that_never_answers_is_a_timeout(make_client, engines):
    engines.script("searxng", HANG)
    assert make_client(research_timeout=0.5).research(QUESTION).error_type == "timeout"


def test_progress_counts_the_pages(web):
    reports = []
    token = current_call.set(Call(progress=lambda done, total: reports.append((done, total))))
    web.research(QUESTION, max_pages=3)
    current_call.reset(token)
    assert reports == [(1, 3), (2, 3), (3, 3)]


def test_a_single_worker_is_enough(make_client, site):
    site.serve("/4", page("Help", filler("help"), ANSWER))
    assert has_the_answer(make_client(max_workers=1).research(QUESTION, queries=["refunds", "parcels"]))


@pytest.mark.anyio
async def test_cancelling_stops_the_downloads(settings, site):
    site.serve("/1", HANG)
    async with AsyncInternetSearch(**settings | {"fetch_timeout": 100, "research_timeout": 100}) as web:
        call = asyncio.ensure_future(web.research(QUESTION, max_pages=1))
        [seen] = await asyncio.to_thread(eventually, lambda: site.requests_for("/1"))
        call.cancel()
        assert await asyncio.to_thread(eventually, seen.hung_up.is_set)
    assert len(site.seen) == 1


@pytest.mark.parametrize(
    "arguments",
    [{"question": " "}, {"queries": list("abcdef")}, {"max_chars": 499}, {"max_pages": 101}, {"site": "ftp://a.b/"}],
)
def test_a_bad_argument_is_named(web, arguments):
    with pytest.raises(ValidationError, match=next(iter(arguments))):
        web.research(**{"question": QUESTION} | arguments)


def test_more_results_are_asked_for_when_the_first_ones_fail(web, site):
    for number in range(1, 17):
        site.serve(f"/{number}", Answer(status=404))
    site.serve("/18", page("Help", ANSWER))
    response = web.research(QUESTION, max_pages=2)
    assert has_the_answer(response)
    assert response.warnings[0].startswith("16 pages could not be read")


def test_of_many_long_pages_the_relevant_one_is_ranked_wherever_it_stands(web, site):
    for number in range(1, 8):
        site.serve(f"/{number}", plain("\n\n".join([filler(str(number))] * 800)))
    site.serve("/8", plain("\n\n".join([*[filler("8")] * 800, ANSWER])))
    assert has_the_answer(web.research(QUESTION))
