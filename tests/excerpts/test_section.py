import pytest

from internet_search.core.document import Anchor, Document
from internet_search.excerpts.section import fragment_warning, section
from internet_search.excerpts.window import window
from tests.excerpts.documents import FILLER

PARTS = {
    "intro": FILLER,
    "Fees": "## Fees\n\nTen pounds.\n\n",
    "fees": "## More fees\n\n" + FILLER,
    "größe 2": "## Größe\n\nNeun Meter.\n\n",
    "page=3": "The third page.\n\n",
    "user-content-install": "## Install\n\n",
    "empty": "",
    "50%25": "Half.",
}


def page(**fields):
    text, anchors = "", []
    for name, part in PARTS.items():
        anchors.append(Anchor(name, len(text), len(text + part)))
        text += part
    return Document(text, anchors=tuple(anchors), **fields)


@pytest.mark.parametrize(
    ("fragment", "name"),
    [
        ("Fees", "Fees"),
        ("#Fees", "Fees"),
        ("fees", "fees"),
        ("FEES", "Fees"),
        ("Fees:~:text=pounds", "Fees"),
        ("gr%C3%B6%C3%9Fe%202", "größe 2"),
        ("GRÖSSE 2", "größe 2"),
        ("page=3", "page=3"),
        ("zoom=50&Page=03", "page=3"),
        ("install", "user-content-install"),
        ("50%25", "50%25"),
    ],
)
def test_a_fragment_gives_its_section_alone(fragment, name):
    excerpt = section(page(), fragment, start_index=0, max_chars=5000)
    assert (excerpt.text, excerpt.truncated, excerpt.next_start_index) == (PARTS[name], False, None)
    assert not excerpt.warnings


def test_a_long_section_is_paged_in_the_positions_of_the_whole_text():
    texts, start = [], 0
    while start is not None:
        excerpt = section(page(), "fees", start_index=start, max_chars=300)
        assert not start or page().text.startswith(excerpt.text, start)
        texts.append(excerpt.text)
        start = excerpt.next_start_index
    assert "".join(texts) == PARTS["fees"]
    assert max(map(len, texts)) <= 300


@pytest.mark.parametrize(
    ("fragment", "resume_at", "cause"),
    [("tolls", None, "no section #tolls"), ("", None, "no #fragment"), ("page=30", 4, "read so far")],
)
def test_an_unknown_fragment_gives_the_beginning_with_a_warning(fragment, resume_at, cause):
    excerpt = section(page(resume_at=resume_at), fragment, start_index=0, max_chars=300)
    assert excerpt.text == window(page(), start_index=0, max_chars=300).text
    assert cause in excerpt.warnings[0]


@pytest.mark.parametrize(("fragment", "cause"), [("intro", f"from 0 to {len(FILLER)}"), ("empty", "has no text")])
def test_an_empty_window_is_explained(fragment, cause):
    excerpt = section(page(), fragment, start_index=len(FILLER), max_chars=300)
    assert (excerpt.text, excerpt.next_start_index) == ("", None)
    assert cause in excerpt.warnings[0]


def test_a_window_says_where_a_section_outside_it_begins():
    def warning(fragment, start):
        excerpt = window(page(), start_index=start, max_chars=300)
        return fragment_warning(page(), fragment, start_index=start, excerpt=excerpt)

    assert f"start_index={len(FILLER)}." in warning("Fees", 0)
    assert f"start_index={len(FILLER)}." in warning("Fees", len(FILLER) + 500)
    assert warning("Fees", len(FILLER) - 100) is warning("tolls", 0) is warning("", 0) is None
