"""Measures the prose that the main view leaves out, so that the reader can warn of a large omission."""

import numpy as np

from internet_search.readers.html.content.boilerplate import SITE_NAME, TITLED_TAGS, matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout

# About three paragraphs. Teasers, an author's biography and most legal notices are shorter.
SUBSTANTIAL_LETTERS = 800
_PARAGRAPH_LETTERS = 100
_LINK_SHARE = 0.3
# A run of prose goes on across a few other blocks, such as a heading or a comment's name and date.
_GAP_BLOCKS = 5


def omitted_prose(layout: Layout, features: Features, kept: Array) -> str:
    """The first paragraph of the longest run of prose that is left out, or "" if no run is substantial."""
    lengths = features.lengths
    prose = ~kept & features.ends_a_sentence & (lengths >= _PARAGRAPH_LETTERS)
    prose &= layout.link_lengths < _LINK_SHARE * lengths
    if lengths @ prose < SUBSTANTIAL_LETTERS:
        return ""
    suspects = (layout.totals(prose) > 0) & (layout.totals(kept) == 0)
    site = matching(layout, suspects & ~layout.has_tag(*TITLED_TAGS), SITE_NAME)
    prose &= ~layout.blocks_in(site | (suspects & layout.has_tag("nav", "footer", "dialog")))
    shown = {layout.texts[block] for block in kept.nonzero()[0].tolist()}
    blocks = np.array([block for block in prose.nonzero()[0].tolist() if _is_a_loss(layout.texts[block], shown)])
    if not len(blocks):
        return ""
    runs = (np.diff(blocks, prepend=blocks[0]) > _GAP_BLOCKS).cumsum()
    sizes = np.bincount(runs, lengths[blocks])
    return layout.texts[blocks[np.argmax(runs == sizes.argmax())]] if sizes.max() >= SUBSTANTIAL_LETTERS else ""


def _is_a_loss(text: str, shown: set[str]) -> bool:
    """A copy of kept text is no loss, and a teaser, which trails off, is not prose."""
    return text not in shown and not text.endswith("...")
