import re

from hypothesis import given

from internet_search.excerpts.outline import outline
from tests.excerpts.documents import FILLER, document, documents, sizes

GUIDE = "# Guide\n\n## Install\n\n```sh\n# not a heading\n```\n\n## Use\n\nRun it."


def test_headings_come_with_positions_and_sizes():
    assert outline(document(GUIDE), start_index=0, max_chars=500).text.split("\n") == [
        "# Guide (start_index=0, 63 chars)",
        "## Install (start_index=9, 39 chars)",
        "## Use (start_index=48, 15 chars)",
    ]


@given(documents.filter(lambda page: page.headings), sizes)
def test_continuing_lists_every_heading_once(page, max_chars):
    listed, start = [], 0
    while start is not None:
        excerpt = outline(page, start_index=start, max_chars=max_chars)
        assert 0 < len(excerpt.text) <= max_chars
        listed += map(int, re.findall(r"start_index=(\d+)", excerpt.text))
        start = excerpt.next_start_index
    assert listed == [heading.start for heading in page.headings]


def test_a_page_without_headings_says_so():
    excerpt = outline(document(FILLER), start_index=0, max_chars=8000)
    assert FILLER.startswith(excerpt.text)
    assert "no headings" in excerpt.warnings[0]


def test_the_outline_of_a_partly_read_document_continues():
    assert outline(document(GUIDE, resume_at=3), start_index=0, max_chars=500).next_start_index == len(GUIDE)


def test_a_start_past_the_end():
    assert "past the end" in outline(document(GUIDE), start_index=999, max_chars=500).warnings[0]
