import pytest

from internet_search.concurrency.deadline import Deadline
from internet_search.core.document import Link
from internet_search.crawl.folder import Folder
from internet_search.crawl.frontier import Frontier
from tests.research.sites import ANSWER, QUESTION, dull_pages, filler, has_the_answer, page, paths, sitemap, texts
from tests.standins.model import write_model
from tests.standins.web import Answer


def front_page(site, markup):
    links = "".join(f'<li><a href="{url}">{text}</a></li>' for text, url in dull_pages(site, 30, "/"))
    site.serve(
        "/", Answer(f"<title>Manual</title><main><h1>Manual</h1><p>{filler('x')}</p><ul>{links}</ul>{markup}</main>")
    )


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<p><a href="/p">A refunded parcel</a></p>', "/p"),
        ('<p><a href="/parcel-refunds.html">Read on</a></p>', "/parcel-refunds.html"),
        ('<p><a href="/p#refunds">Read on</a></p>', "/p"),
        ('<p>The rules for the refund of a parcel are long, and they are set out <a href="/p">here</a>.</p>', "/p"),
        ('<dl><dt><a href="/p">rp(1)</a></dt><dd>Ask for the refund of a parcel that was lost.</dd></dl>', "/p"),
        ('<p>Further matters are these.</p><ul><li>Refunds<ul><li><a href="/p">Overview</a></li></ul></li></ul>', "/p"),
    ],
    ids=["label", "address", "fragment", "sentence", "definition", "parent item"],
)
def test_each_kind_of_clue_leads_to_the_page(web, site, markup, path):
    front_page(site, markup)
    site.serve(path, page("Money", ANSWER))
    assert has_the_answer(web.research(QUESTION, site=site.url, max_pages=2))


def test_links_in_menus_are_followed(web, site):
    site.serve("/", page("Manual", *map(filler, "abcdef"), menu=[*dull_pages(site, 30, "/"), ("Refunds", "/money")]))
    site.serve("/money", page("Money", ANSWER))
    assert has_the_answer(web.research(QUESTION, site=site.url, max_pages=2))


def test_links_are_chosen_in_a_language_without_spaces(web, site):
    front_page(site, '<p><a href="/p">包裹退款说明</a></p>')
    site.serve("/p", page("退款", "包裹的退款需要十一个工作日，从包裹到达仓库的那一天开始计算。"))
    assert "十一个工作日" in texts(web.research("退款要等多久？", site=site.url, max_pages=2))[0]


def test_with_a_model_links_and_passages_are_chosen_by_meaning(make_client, site, tmp_path):
    site.serve("/", page("Contact", "Opening hours.", links=[("Price", "/a"), ("Otters", "/b"), ("Refund", "/c")]))
    site.serve("/c", page("Refund", "The refund takes ten days."))
    web = make_client(passage_model=write_model(tmp_path / "model"))
    response = web.research("reimbursement", site=site.url, max_pages=2)
    assert "ten days" in " ".join(texts(response))
    assert "only the closest in meaning" in response.warnings[0]
    assert not {"/a", "/b"} & set(paths(site))


def test_an_index_is_read_early_and_not_quoted(web, site):
    front_page(site, '<p><a href="/list">General index</a></p>')
    entries = [(f"Entry {number}", f"/entry-{number}") for number in range(120)]
    site.serve("/list", page("Index", links=[*entries, ("refunds, of parcels, delayed", "/p")]))
    site.serve("/p", page("Money", ANSWER))
    response = web.research(QUESTION, site=site.url, max_pages=5)
    assert has_the_answer(response)
    assert f"{site.url}/list" not in [source.url for source in response.sources]


@pytest.mark.parametrize(("question", "expected"), [(QUESTION, "/guide"), ("Which release added refunds?", "/release")])
def test_release_notes_come_last_unless_they_are_asked_for(web, site, question, expected):
    site.serve("/", page("Manual", links=[("Refunds", "/release"), ("Refunds", "/guide")]))
    site.serve("/release", page("Notes")), site.serve("/guide", page("Guide"))
    web.research(question, site=site.url, max_pages=2)
    assert paths(site)[-1] == expected


def test_pictures_and_archives_are_not_requested(web, site):
    site.serve("/", page("Manual", links=[("Refunds", "/refunds.PNG"), ("Parcels", "/parcels.tar.gz?x=1")]))
    assert web.research(QUESTION, site=site.url).pages_read == 1
    assert sorted(paths(site)) == ["/", "/llms.txt", "/robots.txt", "/sitemap.xml"]


def test_a_huge_sitemap_is_searched_to_its_end(web, site):
    site.serve("/", page("Manual"))
    urls = [f"{site.url}/item-{number}" for number in range(5100)]
    site.serve("/sitemap.xml", sitemap([*urls, site.serve("/refunds", page("Money", ANSWER))]))
    assert has_the_answer(web.research(QUESTION, site=site.url, max_pages=2))


ENDLESS = {
    "a calendar in the query": lambda n: f"/calendar?month={n}",
    "a calendar in the path": lambda n: f"/calendar/{2000 + n // 12}/{n % 12 + 1}",
    "parameters": lambda n: "/list?" + "&".join(f"{letter}=on" for letter in "abcdefgh"[: n % 8 + 1]) + "x" * (n // 8),
    "a growing path": lambda n: "/more" * (n + 1),
}


@pytest.mark.parametrize("address", ENDLESS.values(), ids=ENDLESS)
def test_endless_pages_are_given_up_however_promising_they_look(web, site, address):
    def endless(seen):
        number = len(site.seen)
        return page(
            "Refunds", "No parcels today.", links=[("Refunds of parcels", address(n)) for n in range(number + 3)]
        )

    for number in range(100):
        site.serve(address(number).partition("?")[0], endless)
    site.serve("/", page("Manual", links=[("Refunds of parcels", address(0)), ("Shop", "/shop")]))
    site.serve("/shop", page("Shop", links=[("Terms", "/terms")]))
    site.serve("/terms", page("Terms", ANSWER))
    response = web.research(QUESTION, site=site.url)
    assert has_the_answer(response)
    assert response.pages_read <= 13


def test_real_pages_behind_one_script_are_no_trap(web, site):
    def article(seen):
        number = int(seen.params["id"])
        words = [filler(f"{number}{letter}") for letter in "abcdef"]
        return page("Article", *words, *[ANSWER] * (number == 12), links=[("Next", f"/read.php?id={number + 1}")])

    site.serve("/read.php", article)
    assert has_the_answer(web.research(QUESTION, site=f"{site.url}/read.php?id=1", max_pages=12))


def test_the_routes_of_a_single_page_application_are_pages():
    site = "https://app.example/"
    frontier = Frontier("refunds", (), lambda texts: [0.0] * len(texts), Folder.around(site), 40, Deadline(60))
    links = ["#/setup", "#/money?id=refunds", "#/money", "#/", "#top"]
    frontier.add_links([*(Link("", site + link) for link in links), Link("", "https://app.example:port/refunds")])
    assert sorted(urls := list(frontier.take())) == [site, f"{site}#/money", f"{site}#/setup"]
    assert urls[0] == f"{site}#/money"
