"""Documents to take excerpts from, and the reading of an excerpt's entries."""

import re

from hypothesis import strategies as st

from internet_search.core.document import Document
from internet_search.readers.headings import markdown_headings

FILLER = "Ordinary prose fills this part. Nobody would ever look here twice.\n\n" * 60
_LABEL = re.compile(r"(?:\A|\n\n)\[(?:[^\n]* \| )?start_index=(\d+)\]\n")
_FRAGMENTS = [
    *("\n", "\n\n", "\r\n", " ", " " * 700, "\n# ", "\n\n## Otter habits\n\n", "\n```\n", "\n- ", "\n> ", "**", "\\_"),
    *("otter ", "Otters swim well. ", "river bank " * 30, "x" * 650, "[otter](https://example.org/otter) "),
    *(
        "\n| a | otter |\n|---|---|\n",
        "| 1 | 2 |\n",
        "水獭在河里游泳。",
        "ऊदबिलाव। ",
        "Straße ",
        "İ",
        "e\u0301",
        "ﬃ",
        "😅",
    ),
]


def document(text, **fields):
    return Document(text, headings=markdown_headings(text), **fields)


def buried(text):
    return document(f"{FILLER}{text}\n\n{FILLER}")


def entries(excerpt):
    """The position and the text of each passage or match."""
    _, *parts = _LABEL.split(excerpt.text)
    return [(int(start), text) for start, text in zip(parts[::2], parts[1::2], strict=True)]


documents = (
    st.lists(st.sampled_from(_FRAGMENTS) | st.text(max_size=4), min_size=8, max_size=60).map("".join).map(document)
)
sought = st.sampled_from(["otter", "river bank", "水獭", "STRASSE", "x", "2", "é", "fi"]) | st.text(
    min_size=1, max_size=6
)
sizes = st.integers(100, 1500)
