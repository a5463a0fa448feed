"""Whole pages of four kinds, each beside the Markdown that its main view must give."""

from pathlib import Path

import pytest

from tests.readers.html.pages import read

EXAMPLES = Path(__file__).with_name("examples")


@pytest.mark.parametrize("kind", ["article", "forum", "manual", "shop"])
def test_a_realistic_page(kind):
    markup, expected = ((EXAMPLES / f"{kind}{suffix}").read_text(encoding="utf-8") for suffix in (".html", ".md"))
    document = read(markup)
    assert f"{document.text}\n" == expected
    assert document.warnings == ()
