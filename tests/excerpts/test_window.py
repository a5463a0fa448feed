import subprocess
import sys

from hypothesis import given

from internet_search.excerpts.window import window
from tests.excerpts.documents import FILLER, document, documents, sizes


@given(documents, sizes)
def test_windows_join_to_give_the_whole_text(page, max_chars):
    parts, start = [], 0
    while start is not None:
        excerpt = window(page, start_index=start, max_chars=max_chars)
        assert len(excerpt.text) <= max_chars
        assert excerpt.truncated == (excerpt.next_start_index is not None)
        parts.append(excerpt.text)
        start = excerpt.next_start_index
    assert "".join(parts) == page.text


def test_a_window_ends_at_a_paragraph_if_one_is_near():
    assert window(document(FILLER), start_index=0, max_chars=1000).text.endswith("twice.\n\n")


def test_a_start_past_the_end_gives_the_length():
    excerpt = window(document("short"), start_index=9, max_chars=100)
    assert (excerpt.text, excerpt.next_start_index) == ("", None)
    assert "has 5 characters" in excerpt.warnings[0]


def test_a_partly_read_document_always_continues():
    page = document("short", resume_at=1)
    assert [window(page, start_index=start, max_chars=100).next_start_index for start in (0, 9)] == [5, 9]


def test_paging_loads_no_heavy_library():
    script = (
        "import sys, internet_search.excerpts.window, internet_search.readers.reader;"
        "print({'numpy', 'pypdfium2', 'turbohtml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
