"""Choosing a page's main content: the model's verdict on each block, mended so that the structure survives."""

from typing import NamedTuple

import numpy as np
from turbohtml import Node

from internet_search.pages.html.content.blocks import Blocks, cut_into_blocks
from internet_search.pages.html.content.chrome import in_frame, landmarks
from internet_search.pages.html.content.features import Features, describe
from internet_search.pages.html.content.layout import Array, Layout
from internet_search.pages.html.content.model import Model
from internet_search.pages.html.markup.tags import BLOCK_TAGS
from internet_search.pages.html.page import Page

# F1 is highest when blocks are kept at somewhat under even odds, and a lost fact costs a reader more than a spare line.
KEEP_ABOVE = 0.4
# Pages with fewer kinds of box than this are bare documents, which the model's training pages never are.
_BARE_PATTERNS = 20
_THIN_LETTERS = 200
_THIN_SHARE = 0.04


class Choice(NamedTuple):
    left_out: set[Node]
    # Whether the model's choice was too thin, and more of the page was taken.
    widened: bool = False


def choose(page: Page, model: Model) -> Choice:
    if page.is_huge:
        return Choice(set(landmarks(page.body)))
    blocks = cut_into_blocks(page.body)
    layout = blocks.layout
    features = describe(layout, page.metadata, page.url)
    kept, widened = settle(layout, features, model.chances(layout, features))
    return Choice(_left_out(blocks, kept), widened)


def settle(layout: Layout, features: Features, chances: Array) -> tuple[Array, bool]:
    """Which blocks to keep, and whether that is more than the model would have."""
    kept, lengths = chances > KEEP_ABOVE, features.lengths
    if layout.patterns.max() < _BARE_PATTERNS:
        content = ~in_frame(layout)
        return content if content.any() else ~content, False
    chosen = lengths @ kept
    if chosen < max(_THIN_LETTERS, _THIN_SHARE * lengths.sum()):
        wider = kept | ~in_frame(layout)
        unlinked = np.maximum(lengths - layout.link_lengths, 0)
        if not chosen:
            return wider if wider.any() else ~wider, True
        if unlinked @ wider > max(2 * _THIN_LETTERS, chosen / _THIN_SHARE if chosen > _THIN_LETTERS else 4 * chosen):
            return wider, True
    return _mend(layout, features, chances, kept), False


def _mend(layout: Layout, features: Features, chances: Array, kept: Array) -> Array:
    """Keep the headline, and the listings, tables and headings that belong to kept text."""
    levels, count = features.levels, len(kept)
    before, after = np.append(False, kept[:-1]), np.append(kept[1:], False)
    tags = layout.tags[:count]
    listings = np.array([" pre" in each for each in tags])
    near = np.convolve(kept, np.ones(5))[2:-2] > 0
    kept = kept | (listings & (near | (chances > 0.05)))
    kept |= (levels > 0) & after & (chances > 0.15)
    kept |= before & after & (chances > 0.2)
    headline = features.headline
    if levels[headline] == 1 and not (kept & (levels == 1)).any() and kept[headline:].any():
        kept[headline] = True
    last = np.flatnonzero(kept & (levels == 0))
    if len(last):
        kept[last[-1] + 1 :] &= layout.link_lengths[last[-1] + 1 :] > 0
    return kept


def _left_out(blocks: Blocks, kept: Array) -> set[Node]:
    running = [0, *np.cumsum(kept).tolist()]
    left_out: set[Node] = {
        element for element, tag, start, end in blocks.holders if running[start] == running[end] and tag in BLOCK_TAGS
    }
    for block in np.flatnonzero(~kept).tolist():
        left_out.update(blocks.nodes[block])
    amid = (np.append(kept[0], kept) & np.append(kept, kept[-1])).tolist()
    left_out.update(picture for picture, block in blocks.pictures if not amid[block])
    return left_out
