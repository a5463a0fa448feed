"""Keeps the links of a page whose content is links, such as a table of contents. The model takes them for a menu."""

import numpy as np

from internet_search.readers.html.content.boilerplate import CONTENTS_NAME, in_boilerplate, is_main, matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout

_LINK_SHARE = 0.6
_LEAST_LINKS = 8
# A list that calls itself a table of contents is content if it is this share of the text. Above a long text it is not.
_CONTENTS_SHARE = 0.25


def listed_links(layout: Layout, features: Features, chosen: Array, region: int) -> Array:
    """The blocks from the first chosen one to the end of the content, or none if the page is not a list of links."""
    lengths = features.lengths
    is_link = (layout.link_lengths > _LINK_SHARE * lengths) & (layout.pictures == 0)
    inside = np.zeros(len(chosen), bool)
    text = lengths @ (chosen & ~is_link)
    if lengths @ (is_link & ~chosen) == 0 or lengths @ is_link < _CONTENTS_SHARE * text:
        return inside
    box = _widened(layout, region, layout.totals(lengths), 2 * (lengths @ chosen))
    inside[max(layout.starts[box], chosen.argmax()) : layout.ends[box]] = True
    links = inside & is_link & layout.blocks_in(layout.has_tag("ul", "ol", "dl", "table"))
    if lengths @ links < _CONTENTS_SHARE * text or layout.link_counts @ links < _LEAST_LINKS:
        return np.zeros_like(chosen)
    inside &= ~in_boilerplate(layout)
    links &= inside
    if layout.link_counts @ links >= _LEAST_LINKS and lengths @ links > max(text, lengths @ inside / 2):
        return inside
    contents = inside & layout.blocks_in(matching(layout, layout.inside(box), CONTENTS_NAME))
    return contents if lengths @ (links & contents) > _CONTENTS_SHARE * text else np.zeros_like(chosen)


def _widened(layout: Layout, box: int, sizes: Array, enough: float) -> int:
    """The model may have chosen only an introduction, so the list can lie outside its box."""
    main = is_main(layout)
    while box != layout.parents[box] and not main[box] and sizes[box] < enough:
        box = layout.parents[box]
    return box
