import asyncio
from itertools import pairwise
from random import Random
from string import ascii_lowercase
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from internet_search import AsyncInternetSearch, ValidationError
from tests.research.sites import ANSWER, QUESTION, dull_pages, has_the_answer, page, paths, robots, sitemap
from tests.research.test_properties import INSIDE, LINKS, quick
from tests.standins.web import HANG, Answer, WebServer, eventually, redirect


def by_path(site, pages):
    return {each.url.removeprefix(site.url): each for each in pages}


def test_each_page_comes_once_and_whole_with_the_failures(web, site):
    links = ["long", "long#place", "moved", "gone", "index.html", "/outside", "staff", "logo.png", "flaky"]
    front = page("Manual", links=zip(links, links, strict=True))
    site.serve("/robots.txt", robots("Disallow: /docs/staff"))
    site.serve("/docs/index.html", front)
    site.serve("/docs/long", page("Long", *[f"Paragraph {number} is on **{ANSWER}**" for number in range(700)]))
    site.serve("/docs/moved", redirect("/docs/"))
    site.serve("/docs/flaky", Answer(status=502), page("Flaky"))
    site.serve("/sitemap.xml", sitemap([site.serve("/docs/orphan", page("Orphan"))]))
    pages = list(web.crawl(site.serve("/docs/", front), format="text"))
    assert sorted(each.url.removeprefix(f"{site.url}/docs/") for each in pages) == [
        "",
        "flaky",
        "gone",
        "long",
        "orphan",
    ]
    assert [each.status_code for each in pages if each.error] == [404]
    long = by_path(site, pages)["/docs/long"]
    assert long.text.startswith("Long")
    assert "Paragraph 699" in long.text
    assert not long.truncated
    assert not {"/outside", "/docs/staff", "/docs/logo.png"} & set(paths(site))


def test_a_crawl_fills_the_site_index(web, site):
    site.serve("/zz", page("Money", ANSWER))
    url = site.serve("/", page("Manual", links=[*dull_pages(site, 8), ("Topic", "zz")]))
    assert len(list(web.crawl(url))) == 10
    assert has_the_answer(web.research(QUESTION, site=url, max_pages=2))


def test_it_goes_on_only_as_pages_are_taken_and_says_when_max_pages_ended_it(web, site):
    pages = web.crawl(site.serve("/", page("Manual", links=dull_pages(site, 40))), max_pages=20)
    next(pages), next(pages)
    assert len(site.requests_for("/docs/")) <= 8
    assert list(pages)[-1].warnings == ["The crawl stopped at max_pages, with 21 more URLs known."]
    assert len(site.requests_for("/docs/")) == 19


def test_it_keeps_to_crawl_delay_also_in_a_redirect(web, site):
    site.serve("/robots.txt", robots("Crawl-delay: 0.3"))
    site.serve("/moved", redirect("/a")), site.serve("/a", page("A"))
    assert len(list(web.crawl(site.serve("/", page("Manual", links=[("A", "/moved")]))))) == 2
    seen = list(site.seen)[1:]
    assert len(seen) == 5
    assert all(later.at - seen[0].at >= 0.3 * number for number, later in enumerate(seen))


def test_it_waits_as_long_as_a_429_asks(web, site):
    site.serve("/a", Answer(status=429, headers={"Retry-After": "0.3"}), page("A"))
    pages = list(web.crawl(site.serve("/", page("Manual", links=[("A", "/a")]))))
    assert [each.title for each in pages] == ["Manual", "A"]
    assert all(later.at - earlier.at >= 0.3 for earlier, later in pairwise(site.requests_for("/a")))


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "3600"}])
def test_it_ends_when_the_site_keeps_refusing(web, site, headers):
    links = [("A", site.serve(f"/a{'x' * size}", Answer(status=429, headers=headers))) for size in range(30)]
    _, last = web.crawl(site.serve("/", page("Manual", links=links)))
    assert (last.error_type, last.error[:21]) == ("rate_limited", "The crawl ended early")
    assert len(site.requests_for("/a")) <= 12


@pytest.mark.parametrize(
    ("path", "answer", "cause"), [("/robots.txt", Answer(status=503), "robots.txt"), ("/a", HANG, "longer timeout")]
)
def test_a_crawl_that_ends_early_says_why(web, site, path, answer, cause):
    site.serve(path, answer)
    web.fetch_page(url := site.serve("/", page("Manual", links=[("A", "/a")])))
    *_, last = web.crawl(url, timeout=1.5)
    assert last.error.startswith("The crawl ended early")
    assert cause in last.error


def test_a_calendar_is_given_up(web, site):
    site.serve("/calendar", lambda seen: page("Month", "Nothing.", links=[("Next", f"?month={len(site.seen)}")]))
    pages = list(web.crawl(site.serve("/", page("Manual", links=[("Events", "/calendar")]))))
    assert len(pages) < 10
    assert ["no more are read" in warning for each in pages for warning in each.warnings] == [True]


def test_numbered_parts_are_read_and_a_loop_of_folders_is_given_up_with_a_warning(web, site):
    for path in ("/law/1/1/1", "/a/", "/a/a/", "/a/a/a/"):
        site.serve(path, page(path, links=[("More", "a/")] if path.endswith("/") else []))
    pages = by_path(site, web.crawl(site.serve("/", page("Laws", links=[("One", "/law/1/1/1"), ("A", "a/")]))))
    assert set(pages) == {"/", "/law/1/1/1", "/a/", "/a/a/"}
    assert [path for path, each in pages.items() if "was not followed" in "".join(each.warnings)] == ["/a/a/"]


def test_a_wiki_is_read_to_its_end_although_its_words_run_out(web, site):
    words = [first + second for first in ascii_lowercase for second in "aeiou"]
    site.serve("/wiki", lambda seen: page("Article", " ".join(Random(seen.params["id"]).sample(words, 20))))
    links = [("Article", f"/wiki?id={number}") for number in range(60)]
    assert len(list(web.crawl(site.serve("/", page("Wiki", links=links))))) == 61


def test_a_bad_argument_is_refused_at_once(web):
    with pytest.raises(ValidationError, match="max_pages"):
        web.crawl("https://quay.example/", max_pages=20_001)


def test_the_async_crawl_yields_pages_and_stops_when_it_is_cancelled(settings, site):
    site.serve("/slow", HANG)
    titles = []

    async def main():
        async with AsyncInternetSearch(**settings) as web:
            assert [each.title async for each in web.crawl(site.serve("/a/", page("Alone")))] == ["Alone"]

            async def crawl():
                async for each in web.crawl(site.serve("/", page("Manual", links=[("Slow", "/slow")]))):
                    titles.extend([each.title])

            task = asyncio.create_task(crawl())
            assert await asyncio.to_thread(eventually, lambda: site.requests_for("/slow"))
            task.cancel()
            assert await asyncio.to_thread(site.requests_for("/slow")[0].hung_up.wait, 10)

    asyncio.run(main())
    assert titles == ["Manual"]


@quick
@given(st.lists(st.one_of(st.lists(LINKS, min_size=3), LINKS), min_size=7, max_size=7), st.integers(1, 12))
def test_a_crawl_never_leaves_its_folder(make_client, plan, max_pages):
    """Each page of the plan is a list of links, or the place that it redirects to."""
    with WebServer() as site, WebServer() as other, make_client(cache_ttl=0) as web:
        site.serve("/robots.txt", robots("Disallow: /docs/staff/"))
        site.serve("/sitemap.xml", sitemap([f"{site.url}/blog/a", f"{other.url}/docs/a"]))
        for path, links in zip(INSIDE, [INSIDE, *plan], strict=True):
            if isinstance(links, str):
                site.serve(path, redirect(links.replace("OTHER", other.url)))
            else:
                site.serve(path, page(path, links=[("Otters", link.replace("OTHER", other.url)) for link in links]))
        pages = list(web.crawl(f"{site.url}/docs/", max_pages=max_pages))
    asked = [unquote(path) for path in paths(site) if path not in ("/robots.txt", "/sitemap.xml", "/llms.txt")]
    read = [each.final_url for each in pages if not each.error]
    assert 1 <= len(read) == len(set(read))
    assert len(pages) <= max_pages + 1
    assert all(path.startswith("/docs/") and ".." not in path and "staff" not in path for path in asked)
    assert not other.seen
