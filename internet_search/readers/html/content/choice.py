"""Choosing a page's main content: the model's verdict on each block, mended so that the structure survives."""

from typing import NamedTuple

import numpy as np
from turbohtml import Node

from internet_search.readers.html.content.blocks import Blocks, blocks_of
from internet_search.readers.html.content.boilerplate import in_dialog, in_frame, landmarks
from internet_search.readers.html.content.features import Features, describe
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.content.mending import mend
from internet_search.readers.html.content.model import Model
from internet_search.readers.html.markup.tags import BLOCK_TAGS
from internet_search.readers.html.page import HtmlPage

# The odds at which a block is worth keeping, as a share of the F1 that the best choice can expect. A half would
# be right for exact probabilities; a lost fact costs a reader more than a spare line does.
_BAR = 0.42
# A page with fewer kinds of box and fewer class names than this is a bare document, which training pages never are.
_BARE_PATTERNS, _BARE_NAMES = 20, 10
_SURE = 0.8
_MENU_LINKS = 3
_MENU_LINK_SHARE = 0.6
_THIN_LETTERS = 200
_THIN_SHARE = 0.04


class Choice(NamedTuple):
    left_out: set[Node]
    # Whether the model's choice was too thin, and more of the page was taken.
    widened: bool = False


def choose(page: HtmlPage, model: Model) -> Choice:
    blocks = blocks_of(page)
    if blocks is None:
        return Choice(set(landmarks(page.body)))
    layout = blocks.layout
    features = describe(layout, page.metadata, page.url)
    kept, widened = settle(layout, features, model.probabilities(layout, features))
    return Choice(_left_out(blocks, kept), widened)


def settle(layout: Layout, features: Features, probabilities: Array) -> tuple[Array, bool]:
    """Which blocks to keep, and whether that is more than the model would have."""
    if layout.patterns.max() < _BARE_PATTERNS and len(set(map(str.strip, layout.names))) < _BARE_NAMES:
        return _all_but_frame(layout, features, probabilities), False
    lengths = features.lengths
    probabilities = probabilities * ~in_dialog(layout, features.headline)
    kept = probabilities > _bar(probabilities, lengths)
    chosen = lengths @ kept
    if chosen < max(_THIN_LETTERS, _THIN_SHARE * lengths.sum()):
        wider = kept | ~in_frame(layout)
        if not chosen:
            return wider if wider.any() else ~wider, True
        on_offer = np.maximum(lengths - layout.link_lengths, 0) @ wider
        if on_offer > max(2 * _THIN_LETTERS, 4 * chosen if chosen < _THIN_LETTERS else chosen / _THIN_SHARE):
            return wider, True
    return mend(layout, features, probabilities, kept), False


def _bar(probabilities: Array, lengths: Array) -> float:
    """The less sure the model is of a page, the more of it is kept."""
    order = np.argsort(-probabilities)
    right = (lengths * probabilities)[order].cumsum()
    return _BAR * float((2 * right / (lengths[order].cumsum() + right[-1])).max())


def _all_but_frame(layout: Layout, features: Features, probabilities: Array) -> Array:
    kept = ~in_frame(layout) | (probabilities > _SURE)
    # Links that come before the first text are a menu, unless the page is a list of links.
    opening = int(np.argmax(layout.link_lengths < _MENU_LINK_SHARE * features.lengths))
    if layout.link_counts[:opening].sum() >= _MENU_LINKS:
        kept[:opening] &= probabilities[:opening] > _BAR
    return kept if kept.any() else ~kept


def _left_out(blocks: Blocks, kept: Array) -> set[Node]:
    running = [0, *np.cumsum(kept).tolist()]
    left_out: set[Node] = {
        element for element, tag, start, end in blocks.spans if running[start] == running[end] and tag in BLOCK_TAGS
    }
    for block in np.flatnonzero(~kept).tolist():
        left_out.update(blocks.nodes[block])
    amid = (np.append(kept[0], kept) & np.append(kept, kept[-1])).tolist()
    left_out.update(picture for picture, block in blocks.pictures if not amid[block])
    return left_out
