import json

import pytest

from internet_search.core.document import Source
from internet_search.readers.html.reader import read_html
from tests.readers.html.pages import STORY, read


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("markup", "field", "value"),
    [
        ("<title> A\n  title </title>", "title", "A title"),
        ('<meta property="og:title" content="Shared">', "title", "Shared"),
        ("<svg><title>Icon</title></svg><h1>Heading</h1>", "title", "Heading"),
        (f"<title>{'a' * 60_000}</title>", "title", "a" * 199 + "…"),
        ('<META NAME="Author" CONTENT="By Ann Lee">', "author", "Ann Lee"),
        (f'<meta name="author" content="{"a" * 999}">', "author", "a" * 199 + "…"),
        ('<meta property="article:author" content="https://o.example/ann"><a rel="author">Ann</a>', "author", "Ann"),
        (json_ld({"@type": "Article", "author": [{"name": "Ann"}, "Bo"]}), "author", "Ann, Bo"),
        (json_ld([{"@type": ["Article"], "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann"}]), "author", "Ann"),
        (json_ld({"@type": {}, "author": 5, "@graph": 1}), "author", None),
        ('<script type="application/ld+json">{"broken</script>', "author", None),
        (json_ld({"@type": "BlogPosting", "datePublished": "2024-03-09T08:00:00Z"}), "published", "2024-03-09"),
        ('<meta name="citation_date" content="2021/7/4">', "published", "2021-07-04"),
        ('<meta name="date" content="2020-13-45"><time datetime="2020-01-02"></time>', "published", "2020-01-02"),
        ("", "published", None),
        ('<html lang=" PT_br ">', "language", "pt-BR"),
        ('<meta http-equiv="content-language" content="zh-hant, en">', "language", "zh-Hant"),
        ('<html lang="{{locale}}">', "language", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_field(markup, field, value):
    assert getattr(read(f"{markup}<p>Text."), field) == value


def time(day, attributes=""):
    return f'<time datetime="{day}" {attributes}>then</time>'


def article(inner):
    return f"<article><h1>Tide mill</h1>{inner}</article>"


OWN, OTHER = "2021-03-03", "2026-12-01"
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
CARD = f'<div class="item"><h2><a href="/a">Regatta</a></h2>{time(OTHER)}</div>'


@pytest.mark.parametrize(
    ("markup", "day"),
    [
        (f"<aside>{time(OTHER)}</aside>" + article(f"Published {time(OWN)}"), OWN),
        (f"<div>Today is {time(OTHER)}</div>" + article(f"{BODY}<footer>{time(OWN)}</footer>"), OWN),
        (article(f"<p>Updated {time(OTHER)}, posted {time(OWN)}</p>"), OWN),
        (article(f'<div id="comments">{time(OTHER, "itemprop=datePublished")}</div>'), None),
        (article(f"<p>The regatta starts on {time(OTHER)}.</p>"), None),
        (article(BODY) + f"<div>{time(OTHER)}</div>", None),
        (f"<h1>News</h1>{CARD * 2}", None),
        (
            f'<h1>Oar</h1><div itemtype="https://schema.org/Review"><meta itemprop="datePublished" content="{OTHER}">',
            None,
        ),
        (json_ld([{"@type": "Product"}, {"@type": "Review", "datePublished": OTHER}]), None),
        (json_ld({"@type": "Article", "url": "/other", "datePublished": OTHER}) + article(time(OWN)), OWN),
        (json_ld({"@type": "Article", "datePublished": "March 3, 2021"}), OWN),
        ('<meta property="article:published_time" content="Mi., 3. März 2021">', OWN),
        ('<meta name="date" content="03/04/2021">', None),
    ],
)
def test_published_is_the_pages_own_date(markup, day):
    assert read(f"{markup}<p>Text.").published == day


@pytest.mark.parametrize(
    ("path", "markup", "day"),
    [
        ("2018/05/18/mill", time("2018-05-07", "itemprop=datePublished"), "2018-05-07"),
        ("news/2018/5/18/mill.html", '<span class="dt-published">7 May 2018</span>', "2018-05-07"),
        ("2018/05/18/mill", "", "2018-05-18"),
        ("api/2012-08-10/mill?from=2018/05/18/a", "", None),
    ],
)
def test_a_date_in_the_address_comes_last(path, markup, day):
    source = Source(f"https://harbour.example/{path}", article(markup).encode())
    assert read_html(source, view="main", format="text").published == day


@pytest.mark.parametrize(
    "markup",
    [
        '<header><time datetime="2026-12-31">Thursday</time></header><h1>Fees</h1>',
        '<h1>Fees</h1><p>Effective <time datetime="2027-01-01">1 January</time></p>',
        '<meta property="article:published_time" content="2564-03-03"><h1>Fees</h1>',
    ],
    ids=["today", "in force", "another era"],
)
def test_another_date_is_not_given_as_published(markup):
    assert read(f"{markup}<p>They rose.</p>").published is None
