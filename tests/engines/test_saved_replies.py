"""Every reply that a real engine once gave, served to a whole search."""

import csv
import re
from datetime import datetime

import pytest

from tests.standins.engines import MAIN_TYPES
from tools.corpus import CORPUS_DIR

SOURCES = CORPUS_DIR / "engines" / "SOURCES.tsv"
ROWS = (
    list(csv.DictReader(SOURCES.read_text(encoding="utf-8").splitlines(), delimiter="\t")) if SOURCES.exists() else []
)
FAILURES = {
    "captcha|error_429|rate_limited": "rate_limited",
    "decoy": "parse_error",
    "_key": "auth_error",
    "error_40[03]|all_engines_failed": "http_error",
}
# The listed count includes entries that have the very URL of an earlier one, which a search gives only once.
REPEATS = {"searxng/images.json": 2, "videos/bing_async.html": 1}


# These are the APIs' replies for one page, and not for a search.
NOT_SEARCHES = ("github/issue.json", "github/issue_comments_old.json", "stackexchange/answers_trimmed.json")


@pytest.mark.parametrize("row", [row for row in ROWS if row["file"] not in NOT_SEARCHES], ids=lambda row: row["file"])
def test_a_saved_reply_gives_its_results_or_its_failure(row, saved, engines, make_client):
    engine, name = row["file"].split("/")
    if engine == "videos":
        engine, name = re.match("[a-z]+", name)[0], "videos"
    status = re.match(r"error_(\d+)", name)
    reply = saved(row["file"], int(status[1]) if status else 200)
    engines.script(engine, lambda seen: engines.normal(seen) if seen.path == "/duckduckgo/" else reply)
    search_type = next((kind for kind in ("news", "images", "videos") if kind in name), MAIN_TYPES[engine])
    web = make_client(max_retries=0)

    responses = [
        web.search(row["query"] or "q", engines=[engine], search_type=search_type, max_results=50, offset=offset)
        for offset in range(0, max(int(row["organic_results"]), 1), 50)
    ]

    failure = next((kind for pattern, kind in FAILURES.items() if re.search(pattern, name)), None)
    results = [result for response in responses for result in response.results]
    assert responses[0].error_type == failure
    assert len(results) == (0 if failure else int(row["organic_results"]) - REPEATS.get(row["file"], 0))
    assert [result.url for result in results[:1]] == ([row["first_organic_url"]] if results else [])
    for result in results:
        assert not re.search("</?(b|strong|span)|&#|&amp;|[\ue000\ue001\n]", result.title + result.get("snippet", ""))
        assert result.get("date") is None or datetime.fromisoformat(result.date).tzinfo


def test_news_has_its_date_publisher_and_picture(saved, engines, web):
    engines.script("bing", saved("bing/news_ajax.html"))
    first = web.search("rust programming", search_type="news", engines="bing").results[0]
    assert (first.date, first.source) == ("2022-07-28T00:00:00+00:00", "ZDNet")
    assert list(first.to_dict()) == ["rank", "title", "url", "snippet", "date", "source", "image"]


@pytest.mark.parametrize("name", ["bing/images_async.html", "searxng/images.json", "duckduckgo/images.json"])
def test_images_have_their_picture_size_and_site(name, saved, engines, web):
    engine = name.split("/")[0]
    engines.script(engine, lambda seen: engines.normal(seen) if seen.path == "/duckduckgo/" else saved(name))
    for image in web.search("rust programming", search_type="images", engines=engine).raise_for_error().results:
        assert image.width > 0 < image.height
        assert image.source_url != image.url
        assert image.thumbnail_url.startswith("https://")
        assert "." in image.source


def test_a_reply_with_videos_too_gives_exactly_what_was_asked(saved, engines, web):
    engines.script("brave", saved("brave/web_hello_world.json"))
    response = web.search("hello world", engines="brave", max_results=3)
    assert (response.count, response.truncated, [result.rank for result in response.results]) == (3, True, [1, 2, 3])
