import json

import pytest

from internet_search.crawl import frontier
from internet_search.readers.search_indexes import MAX_BYTES
from tests.research.sites import ANSWER, QUESTION, dull_pages, has_the_answer, page, paths, robots, sitemap
from tests.standins.web import HANG, Answer, eventually, plain

SPHINX = "Search.setIndex(" + json.dumps({"docnames": ["a", "x/index"], "terms": {"refund": 1, "delai": [0, 1]}}) + ")"
MKDOCS = json.dumps({"docs": [{"location": "a/", "text": "Otters"}, {"location": "x/#place", "text": ANSWER}]})
MDBOOK = json.dumps({"doc_urls": ["x.html#place"], "index": {"documentStore": {"docs": {"0": {"body": ANSWER}}}}})


def front_page(site, head, ending="", more=()):
    links = [(text, path + ending) for text, path in dull_pages(site, 20)]
    site.serve("/docs/", Answer(head + page("Manual", links=[*links, *more]).body))
    return f"{site.url}/docs/"


@pytest.mark.parametrize(
    ("script", "ending", "index", "text", "path"),
    [
        ("_static/doctools.js", ".html", "/docs/searchindex.js", SPHINX, "/docs/x/index.html"),
        ("_static/doctools.js", "/", "/docs/searchindex.js", SPHINX, "/docs/x/"),
        ("search/main.js", "/", "/docs/search/search_index.json", MKDOCS, "/docs/x/"),
        ("book.js", "", "/docs/searchindex.js", f"Object.assign(window.search, {MDBOOK});", "/docs/x.html"),
        ("app.js", "", "/docs/llms.txt", "# Post\n- [X](x.md): Refunds of parcels", "/docs/x.md"),
        ("app.js", "", "/llms.txt", "# Post\n- [X](/docs/x): Refunds\n- [Y](/y): Delayed refunds", "/docs/x"),
    ],
    ids=["Sphinx", "Sphinx with folders", "MkDocs", "mdBook", "llms.txt", "llms.txt of the host"],
)
def test_the_sites_own_index_chooses_the_page(web, site, script, ending, index, text, path):
    site.serve(index, plain(text))
    site.serve(path, page("Money", ANSWER))
    url = front_page(site, f'<script src="{script}"></script>', ending)
    assert has_the_answer(web.research(QUESTION, site=url, max_pages=2))
    assert "/y" not in paths(site)


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: Answer(status=500),
        lambda _: plain(SPHINX[:-9]),
        lambda _: page("Home", links=[("Refunds of parcels delayed", "/docs/wrong")]),
        lambda _: plain(SPHINX + " " * MAX_BYTES),
    ],
    ids=["failing", "malformed", "a page", "huge"],
)
def test_a_bad_index_costs_only_its_request(web, site, answer):
    site.serve("/docs/searchindex.js", answer), site.serve("/docs/llms.txt", answer)
    site.serve("/docs/refunds", page("Money", ANSWER))
    url = front_page(site, '<script src="_static/doctools.js"></script>', more=[("Refunds", "refunds")])
    response = web.research(QUESTION, site=url, max_pages=2)
    assert has_the_answer(response)
    assert not response.warnings
    assert paths(site).count("/docs/searchindex.js") == 1
    assert len(site.seen) <= 12


def test_an_index_that_hangs_is_not_waited_for(web, site, monkeypatch):
    monkeypatch.setattr("internet_search.research.guided_crawl._GUIDES_SECONDS", 0.2)
    site.serve("/docs/llms.txt", HANG)
    site.serve("/docs/refunds", page("Money", ANSWER))
    response = web.research(QUESTION, site=front_page(site, "", more=[("Refunds", "refunds")]), max_pages=3)
    assert has_the_answer(response)
    assert not response.warnings
    assert eventually(site.requests_for("/docs/llms.txt")[0].hung_up.is_set)


@pytest.mark.parametrize("name", ["sitemap-index.xml", "sitemap.xml"])
def test_the_folders_own_sitemap_is_always_read(web, site, name):
    others = [site.serve(f"/map-{number}.xml", sitemap([])) for number in range(8)]
    site.serve("/robots.txt", robots(*(f"Sitemap: {url}" for url in others)))
    head = f'<link rel="sitemap" href="/docs/{name}">' * (name != "sitemap.xml")
    site.serve("/docs/", Answer(head + page("Manual").body))
    part = site.serve("/docs/part.xml", sitemap([site.serve("/docs/x", page("Money", ANSWER))]))
    site.serve(f"/docs/{name}", sitemap([part], "sitemapindex"))
    response = web.research(QUESTION, site=f"{site.url}/docs/")
    assert has_the_answer(response)
    assert not response.warnings


def test_a_word_that_is_in_every_url_of_a_sitemap_adds_no_candidates(web, site, monkeypatch):
    monkeypatch.setattr(frontier, "_MANY_CANDIDATES", 50)
    made = []
    monkeypatch.setattr(frontier, "family_of", lambda url: made.append(url) or url)
    urls = [f"{site.url}/parcels/item-{number}" for number in range(2000)]
    site.serve("/sitemap.xml", sitemap([*urls, site.serve("/refunds", page("Money", ANSWER))]))
    assert has_the_answer(web.research(QUESTION, site=site.serve("/", page("Shop")), max_pages=2))
    assert len(made) < 200


@pytest.mark.parametrize(("inside", "is_warned"), [("Older posts", True), (QUESTION, False)])
def test_a_warning_says_that_the_best_links_lead_outside_the_folder(web, site, inside, is_warned):
    links = [(inside, "/blog/page/2"), ("Why refunds of parcels are delayed", "/post/fees"), ("About", "/about")]
    site.serve("/blog/page/2", page("More"))
    response = web.research(QUESTION, site=site.serve("/blog/", page("Blog", links=links)))
    warning = f"The best links lead outside /blog/, such as {site.url}/post/fees. A shorter site takes in more."
    assert (warning in response.warnings) == is_warned
    assert not site.requests_for("/post")
