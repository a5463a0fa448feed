import pytest

from internet_search.core.document import Document, Link
from internet_search.crawl.editions import Editions
from internet_search.crawl.folder import page_key
from tests.research.sites import page, paths, texts
from tests.standins.web import Answer

QUESTION = "What does a night on the pontoon cost?"
LANGUAGES = ["de", "fr", "es", "it", "nl", "pl", "pt-br", "ru", "sv", "tr", "ja", "ko", "zh-cn", "eo"]
PRICES = {"de": "Eine Nacht am Steg kostet 31 Pfund.", "": "A night on the pontoon costs 31 pounds."}


@pytest.fixture
def translated(site):
    """The answer is two links from the front page."""
    links = {"": ["pontoon", "harbour", "tides"], "pontoon": [], "harbour": ["money"], "tides": [], "money": []}
    for name, targets in links.items():
        urls = {code: f"/docs/{code}/{name}" for code in LANGUAGES} | {"en": f"/docs/{name}"}
        head = "".join(f'<link rel="alternate" hreflang="{code}" href="{url}">' for code, url in urls.items())
        for code, url in urls.items():
            words = [PRICES.get(code.replace("en", ""), "31")] if name == "money" else []
            body = page(f"{name} {code}", *words, links=zip(targets, targets, strict=True), menu=urls.items()).body
            site.serve(url, Answer(f'<html lang="{code}">{head}{body}'))
    return f"{site.url}/docs/"


def test_translations_come_last(web, site, translated):
    response = web.research(QUESTION, site=translated, max_pages=20)
    assert PRICES[""] in texts(response)[0]
    read = [path for path in paths(site) if "." not in path]
    assert set(read[:4]) == {"/docs/", "/docs/pontoon", "/docs/harbour", "/docs/tides"}
    assert "/docs/money" in read[:8]


def test_the_questions_language_comes_first(web, site, translated):
    response = web.research("Was kostet eine Nacht, und wie zahle ich?", site=translated, max_pages=12)
    assert response.sources[0].url == f"{site.url}/docs/de/money"


@pytest.mark.parametrize(("ending", "figure"), [("?", "31 pounds"), (" in version 1.2?", "12 pounds")])
def test_the_current_version_comes_first_unless_the_question_names_another(web, site, ending, figure):
    site.serve("/docs/fees", page("Fees", "Visitors pay 31 pounds a night on the pontoon."))
    old = [("Pontoon cost per night", f"/docs/1.{number}/fees") for number in range(5)]
    for number, (title, path) in enumerate(old):
        body = page(title, "This is no longer maintained.", f"A night on the pontoon will cost 1{number} pounds.").body
        site.serve(path, Answer(f'<link rel="canonical" href="/docs/fees">{body}'))
    response = web.research(QUESTION[:-1] + ending, site=site.serve("/docs/", page("Manual", menu=old)))
    assert figure in " ".join(passage.text for passage in response.sources[0].passages)


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("a.example/3.12/os.html", "a.example/3.9/os.html"),
        ("a.example/docs/current/x a.example/docs/stable/x", "a.example/docs/15/x a.example/docs/devel/x"),
        ("a.example/en/stable/x", "a.example/en/latest/x a.example/fr/stable/x a.example/en/v2/x"),
        ("en.a.example/x", "de.a.example/x"),
        ("a.example/x", "a.example/x?hl=ja a.example/x.pt-br.html a.example/zh-Hans/x"),
        ("a.example/it/help a.example/hr/leave a.example/releases/ a.example/releases/1.2/", ""),
        ("a.example/lesson/1/quiz a.example/lesson/2/quiz a.example/2023/05/x a.example/2024/05/x", ""),
        (
            "a.example/2.0/a a.example/2.0/b a.example/2.0/c",
            "a.example/1.0/a a.example/1.0/b a.example/1.0/c a.example/1.0/old",
        ),
    ],
)
def test_editions_are_known_by_the_shape_of_their_urls(first, last):
    keys = {page_key(f"https://{url}"): url for url in f"{first} {last}".split()}
    editions = Editions(QUESTION, {"en"})
    editions.learn("https://a.example/", Document("", language="en"))
    for key in keys:
        editions.add(key)
    assert {keys[key] for key in editions.set_back(keys)} == set(last.split())


@pytest.mark.parametrize(("canonical", "is_followed"), [("/docs/fees", True), ("/docs/", False)])
def test_a_canonical_link_counts_only_if_it_names_the_same_page(canonical, is_followed):
    links = (Link("", f"https://a.example{canonical}", relation="canonical"),)
    better = Editions(QUESTION, ()).learn("https://a.example/docs/archive/fees", Document("", links=links))
    assert bool(better) == is_followed
