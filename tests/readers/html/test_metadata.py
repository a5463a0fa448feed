import json

import pytest

from tests.readers.html.pages import read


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
