"""Keeps what stands beside the text and completes it: a warning, a table of data, and a product's price."""

import numpy as np

from internet_search.readers.html.content.boilerplate import CLUTTER_NAME, CLUTTER_TAGS, NOTE_NAME, is_main, matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.content.products import prices

_NOTE_BLOCKS = 12
_NOTE_LETTERS = 12


def companions(layout: Layout, features: Features, kept: Array, region: int) -> Array:
    """The blocks to add. They are looked for as far out as the headline, and the model may have rejected them."""
    lengths, count = features.lengths, len(kept)
    inside = layout.inside(_box_with_headline(layout, features, region))
    left = inside[:count] & ~kept & (3 * layout.link_lengths < lengths)
    has_text, has_kept = layout.totals(np.array([left & (lengths > _NOTE_LETTERS), kept])) > 0
    notes = matching(layout, inside & has_text & (layout.ends - layout.starts <= _NOTE_BLOCKS), NOTE_NAME)
    tables = (inside & layout.has_tag("table"))[:count] & (layout.link_counts == 0)
    found = layout.blocks_in(notes) | tables
    found[:-1] |= tables[1:] & (features.levels[:-1] > 0)
    if found.any():
        around = (layout.totals(found) > 0) & ~has_kept
        found &= ~layout.blocks_in(matching(layout, around, CLUTTER_NAME) | (around & layout.has_tag(*CLUTTER_TAGS)))
    found[prices(layout, features, inside)] = True
    return np.asarray(found)


def _box_with_headline(layout: Layout, features: Features, region: int) -> int:
    """The smallest box that holds the region and the headline, if the page declares it to be content."""
    box = region
    while layout.starts[box] > features.headline:
        box = layout.parents[box]
    return box if box == region or is_main(layout)[layout.holding(box)].any() else region
