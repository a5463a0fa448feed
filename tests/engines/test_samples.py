"""Realistic replies, read whole and mangled. These tests need no outside data."""

import json
import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from internet_search.config.search_arguments import ENGINE_NAMES
from internet_search.errors import InternetSearchError
from tests.engines.samples import QUERY, SAMPLES, first_page
from tests.standins.web import Answer

each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)

DAY, MOMENT, UPLOAD = "2026-03-04T00:00:00+00:00", "2026-03-04T09:15:00+00:00", "2025-04-09T12:43:32+00:00"
AYR = {"title": "Tide tables for Ayr", "url": "https://quay.example/tides"}
PASSAGE = AYR | {"snippet": "Our tide tables give the times of high water for a week, from sill_depth."}
PICTURE = {"url": AYR["url"], "source_url": "https://quay.example/march.png", "width": 700, "height": 444}
VIDEO = {"title": "Tide tables explained", "url": "https://clips.example/watch?v=1"}
PAPER = {"doi": "10.5555/tides.1"}
# For each sample, the values that each of its results must have.
EXPECTED = {
    "anysearch-text": [PASSAGE | {"date": None}, {"title": "潮汐表", "snippet": "未来七天的潮位。", "date": DAY}],
    "arxiv-papers": [
        PAPER
        | {"title": "Tide tables from short records", "authors": ["First Author", "Second Author"], "citations": None}
        | {"pdf_url": "https://preprints.example/pdf/2603.00001v2", "date": "2026-03-04T17:59:46+00:00"}
    ],
    "bing-images": [PICTURE | {"title": "Tide tables for March", "source": "quay.example"}],
    "bing-news": [{"source": "Harbour Gazette", "image": "https://www.bing.com/th?id=OVFT.tide&pid=News"}],
    "bing-text": [AYR | {"date": DAY}, {"url": "https://sailing.example/", "snippet": "What chart datum means."}],
    "bing-videos": [VIDEO | {"duration": 3723, "source": "ClipSite", "date": "2025-04-09T00:00:00+00:00"}],
    "brave-text": [AYR | {"snippet": "The week's tide tables.", "date": MOMENT}],
    "brave-videos": [VIDEO | {"duration": 116, "date": UPLOAD, "thumbnail_url": "https://thumbs.example/1"}],
    "duckduckgo-images": [PICTURE | {"source": "quay.example"}],
    "duckduckgo-news": [{"snippet": "The trust's new tide tables are out.", "date": "2026-03-04T09:00:00+00:00"}],
    "duckduckgo-text": [
        {"title": "Tide tables for Ayr & Troon", "url": "https://quay.example/tides?port=ayr&days=7", "date": MOMENT},
        {"title": "How to read tide tables", "snippet": "", "date": None},
    ],
    "duckduckgo-text-lite": [AYR | {"snippet": "Seven days of tide tables."}, {"snippet": ""}],
    "duckduckgo-videos": [VIDEO | {"duration": 754, "date": UPLOAD, "source": "ClipSite"}],
    "exa-text": [PASSAGE | {"date": DAY}, {"title": "sailing.example", "snippet": "Les marées, expliquées."}],
    "firecrawl-images": [PICTURE],
    "firecrawl-news": [{"date": DAY, "source": "gazette.example", "image": "https://thumbs.example/1"}],
    "firecrawl-text": [PASSAGE],
    "github-discussions": [
        {"snippet": "What happened __init__ ignores summer time.", "score": 12, "replies": 4, "source": "GitHub"}
    ],
    "hackernews-discussions": [
        {"url": "https://blog.example/tides", "snippet": "Comments: https://news.ycombinator.com/item?id=101"},
        {"url": "https://news.ycombinator.com/item?id=102", "snippet": "I'm curious. Who computes them?", "replies": 0},
    ],
    "keenable-text": [PASSAGE | {"date": None}],
    "openalex-papers": [
        PAPER
        | {"title": "Tide tables for Mytilus beds", "snippet": "The tide follows the tide tables.", "citations": 0},
        {"url": "https://openalex.org/W2", "authors": None, "doi": None, "pdf_url": None, "date": None},
    ],
    "parallel-text": [PASSAGE | {"title": "quay.example", "date": DAY}],
    "searxng-text": [AYR],
    "searxng-videos": [VIDEO | {"duration": 754}, {"duration": 185, "thumbnail_url": None}],
    "so360-text": [
        {"url": "https://gangkou.example/chaoxi", "snippet": "未来七天的高潮和低潮时间。", "date": DAY},
        {"title": "潮汐表与推广", "url": "https://baike.example/doc/1.html"},
    ],
    "stackexchange-discussions": [
        {"title": 'Why won\'t my "tide tables" parse?', "snippet": "I read them into a List<Tide>: read(*rows)"}
        | {"score": -1, "replies": 2, "date": MOMENT}
    ],
    "tavily-news": [PASSAGE | {"date": MOMENT}],
    "wikipedia-text": [
        {"url": "https://en.wikipedia.org/wiki/Tide_table_(navigation)", "snippet": 'A tide table lists "high water"'}
    ],
}


def test_every_engine_has_a_sample():
    assert {sample.engine for sample in SAMPLES} == set(ENGINE_NAMES)


@each_sample
def test_a_sample_gives_its_results(sample, engines, web):
    reply = Answer(sample.body)
    engines.script(sample.engine, lambda seen: engines.normal(seen) if seen.path == "/duckduckgo/" else reply)
    results = web.search(QUERY, engines=sample.engine, search_type=sample.search_type).raise_for_error().results
    pairs = zip(results, EXPECTED[sample.name], strict=True)
    assert [{name: result.to_dict()[name] for name in values} for result, values in pairs] == EXPECTED[sample.name]


def check_results_or_our_error(sample, body, status=200, query=QUERY):
    try:
        hits = first_page(sample, body, status, query).hits
    except InternetSearchError:
        return
    for hit in hits:
        assert re.match("https?://", hit.url, re.I)
        assert 0 < len(hit.title) <= 300
        assert len(hit.snippet) <= 500
        assert hit.date is None or datetime.fromisoformat(hit.date).tzinfo


SCRAPS = [b"", b"<", b'"', b"&#", b"\\", b"\xff\x00", b"<![", b"9" * 5000, b"\\ud800", b"`", b"[", b"\n", b"//[", b"-"]
ODD_VALUES = [None, True, -1, 10**400, 1e308, float("nan"), "", "\ud800", "²", "http://[", "0001-01-01", [], [[]], {}]


@each_sample
@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.sampled_from([200, 200, 200, 400, 403, 429]))
def test_a_reply_with_damaged_bytes_gives_results_or_our_error(sample, chance, status):
    body = bytearray(sample.body)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(body) + 1)
        body[start : start + chance.choice([0, 1, 10, 200])] = chance.choice(SCRAPS)
    check_results_or_our_error(sample, bytes(body), status)


def with_each_value_replaced(value, odd):
    yield odd
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner in with_each_value_replaced(value[key], odd):
            yield value | {key: inner} if isinstance(value, dict) else [*value[:key], inner, *value[key + 1 :]]


@pytest.mark.parametrize("sample", [each for each in SAMPLES if each.body[:1] == b"{"], ids=lambda each: each.name)
def test_json_with_any_value_in_any_place_gives_results_or_our_error(sample):
    for odd in ODD_VALUES:
        for answer in with_each_value_replaced(json.loads(sample.body), odd):
            check_results_or_our_error(sample, json.dumps(answer).encode())
