import re
from urllib.parse import unquote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.research.sites import page, robots, size, texts
from tests.standins.web import Answer, WebServer, redirect

quick = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])

WORDS = st.sampled_from(
    ["otter", "refund", "Parcels", "holt", "退款", "naïve", '"quoted"', "a\\b", "😀", "x" * 70, "end."]
)
SENTENCES = st.lists(WORDS, min_size=1, max_size=40).map(" ".join)
BLOCKS = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0}",
            "## {0}",
            "{0} [{1}](https://example.com/a_(b)/" + "long/" * 30 + ") {0}",
            "[![{1}](https://example.com/p.png)](https://example.com/) {0}",
            "- {0}\n- [{1}](/relative#place)",
            "```\n{0}\n{1}\n```",
            "| Name | Otter |\n|---|---|" + "\n| {0} | {1} |" * 6,
        ]
    ),
    SENTENCES,
    SENTENCES,
)
PAGES = st.lists(st.lists(BLOCKS, min_size=1, max_size=12).map("\n\n".join), min_size=1, max_size=4)


def without_targets(markdown):
    return re.sub(r"[!\[\]]", "", re.sub(r"\]\((?:[^()]|\([^()]*\))*\)", "", markdown))


@quick
@given(PAGES, SENTENCES, st.integers(500, 3000), st.sampled_from([1, 600]))
def test_passages_fit_and_are_the_pages_own_text(web, engines, pages, question, max_chars, name_length):
    question = f"otter {question}"[:500].strip()
    with WebServer() as site:
        folder = f"/{abs(hash(tuple(pages)))}{'n' * name_length}"
        for number, text in enumerate(pages):
            site.serve(f"{folder}/{number}", Answer(f"Otter.\n\n{text}", content_type="text/markdown; charset=utf-8"))
        links = [("Next", f"{folder}/{number}") for number in range(len(pages) + 1)]
        response = web.research(
            question, site=site.serve(f"{folder}/", page("Start", links=links)), max_chars=max_chars
        )
        assert sum(map(len, texts(response))) <= max_chars
        assert size(response) <= 1.2 * max_chars + 1000
        assert response.sources or response.warnings[0].startswith("No source fits")
        for source in response.sources:
            ends_at = 0
            for passage in source.passages:
                there = web.fetch_page(source.url, start_index=passage.start_index, max_chars="all").text
                assert without_targets(there).startswith(without_targets(passage.text))
                assert "](" not in passage.text
                assert passage.start_index >= ends_at
                ends_at = passage.start_index + len(passage.text)


INSIDE = ["/docs/", "/docs/a", "/docs/b", "/docs/c/", "/docs/c/d", "/docs/e", "/docs/f", "/docs/staff/g"]
LINKS = st.sampled_from(
    [
        *INSIDE,
        *["/", "/docs-old/a", "/blog/a", "../blog/a", "/docs/../blog/a", "/docs/%2e%2e/blog/a", "/docs/..%2fblog/a"],
        *["/docs/..\\blog/a", "/DOCS/a", "OTHER/docs/a", "/docs/a?page=2", "/docs/missing", "/docs/c/../staff/g"],
    ]
)


@quick
@given(st.lists(st.one_of(st.lists(LINKS, min_size=3), LINKS), min_size=7, max_size=7), st.integers(1, 8))
def test_a_crawl_keeps_to_its_folder_and_its_limits(make_client, plan, max_pages):
    """Each page of the plan is a list of links, or the place that it redirects to."""
    with WebServer() as site, WebServer() as other, make_client(cache_ttl=0) as web:
        site.serve("/robots.txt", robots("Disallow: /docs/staff/"))
        for path, links in zip(INSIDE, [INSIDE, *plan], strict=True):
            if isinstance(links, str):
                site.serve(path, redirect(links.replace("OTHER", other.url)))
            else:
                site.serve(path, page(path, links=[("Otters", link.replace("OTHER", other.url)) for link in links]))
        response = web.research("otters", site=f"{site.url}/docs/", max_pages=max_pages)
    asked = [unquote(seen.path) for seen in site.seen if seen.path not in ("/robots.txt", "/sitemap.xml", "/llms.txt")]
    assert 1 <= response.pages_read <= max_pages
    assert len(site.seen) <= max_pages + 10
    assert all(path.startswith("/docs/") and ".." not in path and "staff" not in path for path in asked)
    assert not other.seen


@pytest.mark.parametrize("failure", [Answer(status=403), Answer(status=503), redirect("/a0")])
def test_failing_pages_use_up_no_more_than_ten_spare_requests(web, site, failure):
    links = [(f"Otters {letter}", site.serve(f"/a{letter}", failure)) for letter in "0bcdefghijklmnopqrstuvwxyz"]
    response = web.research("otters", site=site.serve("/", page("Start", links=links)), max_pages=5)
    assert response.pages_read == 1
    assert len(site.seen) == 15
    assert "could not be read" in response.warnings[-1]


def test_warnings_keep_within_the_size_of_the_response(make_client, engines):
    engines.script("searxng", lambda seen: engines.normal(seen) if "good" in seen.params["q"] else Answer(status=400))
    engines.result_url = lambda engine, number: f"{engines.url}/searxng/missing"
    web = make_client(search_engines="searxng")
    response = web.research('"' * 500, queries=["good", *(f"{n} {'long ' * 90}" for n in range(4))], max_chars=500)
    assert size(response) <= 1600
    assert any(warning.startswith("Warnings left out") for warning in response.warnings)
