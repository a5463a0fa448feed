"""`query` and `find` through the public API."""

import pytest

from internet_search.model.loading import PassageModel
from tests.excerpts.documents import FILLER, entries
from tests.standins.model import write_model
from tests.standins.web import Answer, plain

ANSWER = "The refund takes ten days."
HELP = f"{FILLER}{ANSWER}\n\n{FILLER}"
SHOP = Answer(
    '<title>Shop</title><nav><a href="/contact">Contact</a> <a href="/refund">Refund</a></nav>'
    f"<article><h1>Shop</h1>{''.join(f'<p>{line}</p>' for line in HELP.splitlines() if line)}</article>"
    "<footer><p>The warehouse is in Valparaiso.</p></footer>"
)


@pytest.fixture
def with_model(make_client, tmp_path):
    return make_client(passage_model=write_model(tmp_path / "model"), fetch_timeout=60)


def test_meaning_serves_several_pages_and_the_links_view(with_model, site):
    urls = [site.serve("/shop", SHOP), site.serve("/help", plain(HELP))]
    pages = with_model.fetch_pages(urls, query="reimbursement", max_chars=200)
    assert [ANSWER in page.text for page in pages] == [True, True]
    assert with_model.fetch_page(urls[0], view="links", query="reimbursement").text.startswith("- [Refund]")


def test_meaning_serves_the_content_of_search_results(with_model, site, engines):
    engines.result_url = lambda engine, number: site.serve("/help", plain(HELP))
    response = with_model.search("reimbursement", fetch_content=True, content_chars=200, max_results=1, timeout=60)
    assert ANSWER in response.results[0].content


@pytest.mark.parametrize("argument", ["query", "find"])
def test_a_match_outside_the_main_view_is_quoted_in_a_warning(web, site, argument):
    page = web.fetch_page(site.serve("/", SHOP), max_chars=200, **{argument: "valparaiso"})
    [warning] = page.warnings
    assert page.matches == 0
    assert 'view="full"' in warning
    assert "The warehouse is in Valparaiso." in warning


def test_that_warning_does_not_hide_that_the_passages_are_only_the_closest(with_model, site):
    page = with_model.fetch_page(site.serve("/", SHOP), query="Where is the warehouse?", max_chars=200)
    elsewhere, closest = page.warnings
    assert (page.matches, "Valparaiso" in elsewhere, "closest in meaning" in closest) == (0, True, True)


def test_a_word_that_only_looks_alike_is_no_match_in_either_view(with_model, site):
    page = with_model.fetch_page(site.serve("/", SHOP), query="farmhouse stakes", max_chars=200)
    assert (page.matches, ["closest in meaning" in warning for warning in page.warnings]) == (0, [True])


def test_a_short_page_without_the_words_is_no_match(with_model, site):
    page = with_model.fetch_page(site.serve("/", plain(ANSWER)), query="zebra quartz")
    assert (page.matches, page.text) == (0, ANSWER)


def test_a_huge_page_is_narrowed_by_spelling_and_then_ranked_by_meaning(with_model, site):
    table = "| part | days |\n|---|---|\n| otter | ten |\n| price | ten |\n\n"
    filler = "Ordinary prose fills this part, and nobody would ever look here twice. " * 9000
    url = site.serve("/", plain(f"{filler}\n\nThe contact takes ten days.\n\n{FILLER}{ANSWER}\n\n{table}{filler}"))
    arguments = {"query": "reimbursement takes", "max_chars": 100, "timeout": 60}
    page = with_model.fetch_page(url, **arguments)
    assert page.warnings == []
    [(start, text), *_] = [entry for entry in entries(page) if ANSWER in entry[1]]
    assert with_model.fetch_page(url, start_index=start).text.startswith(text)
    assert "| part | days |\n|---|---|\n| otter" in with_model.fetch_page(url, **arguments | {"query": "otter"}).text


def test_each_of_several_pages_leaves_the_others_their_time(with_model, site, monkeypatch):
    allowances, embedder = [], PassageModel.embedder
    monkeypatch.setattr(PassageModel, "embedder", lambda self, left: allowances.append(left) or embedder(self, left))
    urls = [site.serve(f"/{number}", plain(HELP)) for number in range(3)]
    with_model.fetch_pages(urls, query="refund", max_chars=200, timeout=300)
    first, second, last = allowances
    assert first <= 100 < second <= 150 < last


def test_find_in_a_long_repetitive_file(web, site):
    url = site.serve("/zeros.csv", Answer("0,0,0,0,0,0,0,0,0,0,0,0\n" * 60_000 + "0," * 30 + "1\n", 200, "text/csv"))
    page = web.fetch_page(url, find="0,0,0,0,0,0,0,0,0,0,1", timeout=60)
    assert (page.matches, page.text.rstrip().endswith("0,0,1")) == (1, True)
