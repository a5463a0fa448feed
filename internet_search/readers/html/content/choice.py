"""Chooses a page's main content: the model finds it, and rules keep it whole."""

from typing import NamedTuple

import numpy as np
from turbohtml import Node

from internet_search.readers.html.content.blocks import Blocks, blocks_of
from internet_search.readers.html.content.boilerplate import (
    in_boilerplate,
    in_dialog,
    in_masthead,
    in_navigation,
    is_main,
    landmarks,
)
from internet_search.readers.html.content.companions import companions
from internet_search.readers.html.content.features import Features, describe
from internet_search.readers.html.content.footnotes import cited_notes
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.content.link_pages import listed_links
from internet_search.readers.html.content.model import Model
from internet_search.readers.html.content.omissions import omitted_prose
from internet_search.readers.html.content.products import without_extras
from internet_search.readers.html.content.region import Region
from internet_search.readers.html.content.repairs import copies, repair, rows_of_kept_tables
from internet_search.readers.html.content.threads import authors_of_posts
from internet_search.readers.html.markup.tags import BLOCK_TAGS
from internet_search.readers.html.page import HtmlPage

# A block is chosen if its probability passes this share of the F1 that the best choice can expect.
_THRESHOLD = 0.5
# A page with fewer kinds of box and fewer class names than this is a bare document, as few training pages are.
_BARE_PATTERNS, _BARE_NAMES = 20, 10
_SURE = 0.8
_MENU_LINKS = 3
_LIST_TO_TEXT = 2
_MENU_LINK_SHARE = 0.6
_THIN_LETTERS = 200
_THIN_SHARE = 0.04


class Choice(NamedTuple):
    left_out: set[Node]
    # Whether any text is left out.
    omits_text: bool
    # The first paragraph of a substantial run of prose that is left out, or "".
    omitted_prose: str = ""
    # Whether the model chose too little, so that more of the page was taken.
    widened: bool = False


def choose(page: HtmlPage, model: Model) -> Choice:
    blocks = blocks_of(page)
    if blocks is None:
        left_out = landmarks(page.body)
        return Choice(set(left_out), any(any(element.stripped_strings) for element in left_out))
    layout = blocks.layout
    features = describe(layout, page)
    kept, widened = blocks_to_keep(layout, features, model.probabilities(layout, features))
    kept |= cited_notes(page.body, blocks, kept)
    return Choice(_left_out(blocks, kept), not kept.all(), omitted_prose(layout, features, kept), widened)


def blocks_to_keep(layout: Layout, features: Features, probabilities: Array) -> tuple[Array, bool]:
    """Also tells whether the model chose too little to go by."""
    if layout.patterns.max() < _BARE_PATTERNS and len(set(map(str.strip, layout.names))) < _BARE_NAMES:
        return _all_but_boilerplate(layout, features, probabilities), False
    allowed = ~in_dialog(layout, features.headline) & ~in_masthead(layout, features)
    chosen = probabilities * allowed > _threshold(probabilities * allowed, features.lengths)
    allowed &= ~in_navigation(layout, features, chosen)
    chosen, probabilities = chosen & allowed, probabilities * allowed
    if not chosen.any():
        rest = ~in_boilerplate(layout)
        return rest if rest.any() else ~rest, True
    authors = authors_of_posts(layout, features, chosen)
    region = Region(layout, features, chosen, is_thread=bool(authors))
    missed = region.missed_text(probabilities) | listed_links(layout, features, chosen, region.box)
    kept = chosen | (missed & allowed)
    if (wider := _wider_if_thin(layout, features, kept)) is not None:
        return wider & allowed, True
    kept |= companions(layout, features, kept, region.box) & allowed
    kept = repair(layout, features, probabilities, kept)
    if features.is_product:
        kept = without_extras(layout, features, kept)
    if authors:
        kept[authors] = True
    else:
        kept |= rows_of_kept_tables(layout, kept)
    # A manual says the same of many functions, and each time it counts.
    return kept if region.is_manual else kept & ~copies(layout, features, kept), False


def _wider_if_thin(layout: Layout, features: Features, kept: Array) -> Array | None:
    """All but the boilerplate, if the kept text is short and the page has far more."""
    length = features.lengths @ kept
    if length >= max(_THIN_LETTERS, _THIN_SHARE * features.lengths.sum()):
        return None
    wider = kept | ~in_boilerplate(layout)
    available = np.maximum(features.lengths - layout.link_lengths, 0) @ wider
    far_more = max(2 * _THIN_LETTERS, 4 * length if length < _THIN_LETTERS else length / _THIN_SHARE)
    return wider if available > far_more else None


def _threshold(probabilities: Array, lengths: Array) -> float:
    """The less sure the model is of a page, the lower the threshold."""
    order = np.argsort(-probabilities)
    right = (lengths * probabilities)[order].cumsum()
    return _THRESHOLD * float((2 * right / (lengths[order].cumsum() + right[-1])).max())


def _all_but_boilerplate(layout: Layout, features: Features, probabilities: Array) -> Array:
    kept = ~in_boilerplate(layout) | (probabilities > _SURE)
    kept &= ~in_navigation(layout, features, kept) & ~in_masthead(layout, features)
    # Links that come before the first text are a menu, unless the page is a list of links.
    is_headline = kept & (features.levels == 1) & layout.blocks_in(is_main(layout))
    opening = int(np.argmax(is_headline | (layout.link_lengths < _MENU_LINK_SHARE * features.lengths)))
    sizes = features.lengths * kept
    is_a_list = sizes[:opening].sum() > _LIST_TO_TEXT * sizes[opening:].sum()
    if layout.link_counts[:opening].sum() >= _MENU_LINKS and not is_a_list:
        kept[:opening] &= probabilities[:opening] > _THRESHOLD
        # Many manuals give the same menu again after the text.
        kept[-1] &= kept[0] or layout.texts[-1] != layout.texts[0]
    return kept if kept.any() else ~kept


def _left_out(blocks: Blocks, kept: Array) -> set[Node]:
    """The nodes that the writer must skip. A picture needs kept text on both sides, and a frame on one."""
    running = [0, *kept.cumsum().tolist()]
    left_out: set[Node] = {
        element
        for element, tag, start, end in blocks.walk.spans
        if running[start] == running[end] and tag in BLOCK_TAGS
    }
    for block in (~kept).nonzero()[0].tolist():
        left_out.update(blocks.walk.nodes[block])
    flags = kept.tolist()
    flags = [flags[0], *flags, flags[-1]]
    left_out.update(picture for picture, block in blocks.walk.pictures if not (flags[block] and flags[block + 1]))
    left_out.update(frame for frame, block in blocks.walk.frames if not (flags[block] or flags[block + 1]))
    return left_out
