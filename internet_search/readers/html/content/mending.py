"""The model judges blocks by their words' worth. These rules restore the structure that a reader needs round them."""

import re

import numpy as np

from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout

_POSSIBLE, _PLAUSIBLE = 0.05, 0.2
_MOST = 0.5
_CARDS = 6
_LINK_SHARE = 0.3
_ECHO_LETTERS = 80
_SPEAKER = re.compile(r"user-?_?name|author|creator|\b(?:hn)?user\b")
_NAME_LETTERS = 30
_NEARBY_BLOCKS = 12
_POSTS = 3


def mend(layout: Layout, features: Features, probabilities: Array, chosen: Array) -> Array:
    levels, count = features.levels, len(chosen)
    is_listing = np.array([" pre" in tags for tags in layout.tags[:count]])
    is_linked = layout.link_lengths > _LINK_SHARE * features.lengths
    is_table = np.array([" table" in tags for tags in layout.tags[:count]]) & ~is_linked
    before, after = np.append(False, chosen[:-1]), np.append(chosen[1:], False)
    amid = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
    patterns = layout.patterns[:count]
    # What is kept of most cards in a list, such as the price, is kept of all.
    is_usual = (np.bincount(patterns, chosen) >= _MOST * np.maximum(np.bincount(patterns), _CARDS))[patterns]
    # A thread's replies are marked up like its first post, whereas a blog's comments are not like its article.
    is_like_the_bulk = patterns == np.bincount(patterns, chosen * features.lengths).argmax()

    kept: Array = chosen | _in_chosen_lists(layout, chosen)
    kept |= is_listing & (before | after | amid)
    kept |= (levels > 0) & after & (probabilities > _PLAUSIBLE)
    kept |= (is_listing | is_table | is_like_the_bulk | (is_usual & before & after)) & (probabilities > _POSSIBLE)
    kept[_speakers(layout, features, kept)] = True
    kept[_echoes(layout, kept & ~is_listing & (features.lengths > _ECHO_LETTERS))] = False
    kept &= ~_heads_nothing(kept, (levels > 1) & ~is_linked & ~is_usual)
    kept[_headline(layout, features, kept)] = True
    return kept


def _headline(layout: Layout, features: Features, kept: Array) -> list[int]:
    """If no <h1> is kept: the one that is like the title, or else one shortly before the text that is no link."""
    is_h1, text = features.levels == 1, kept.nonzero()[0]
    if (kept & is_h1).any():
        return []
    if is_h1[features.headline] and features.headline < text[-1]:
        return [features.headline]
    nearby = range(max(text[0] - _NEARBY_BLOCKS, 0), text[0])
    return [block for block in nearby if is_h1[block] and not layout.link_counts[block]][-1:]


def _heads_nothing(kept: Array, is_heading: Array) -> Array:
    """Headings after the last kept text, such as that of comments which were left out."""
    text = (kept & ~is_heading).nonzero()[0]
    return np.asarray(is_heading & (np.arange(len(kept)) > (text[-1] if len(text) else len(kept))))


def _in_chosen_lists(layout: Layout, chosen: Array) -> Array:
    """A list that is mostly chosen is kept whole."""
    is_list = np.array([" ul" in tags or " ol" in tags for tags in layout.tags])
    mostly_chosen = layout.totals(chosen) >= _MOST * (layout.ends - layout.starts)
    return np.asarray((is_list & mostly_chosen)[layout.parents[: len(chosen)]])


def _speakers(layout: Layout, features: Features, kept: Array) -> list[int]:
    """In a thread, the name before each post, without which nobody could tell where a post ends."""
    short = (features.lengths < _NAME_LETTERS).nonzero()[0].tolist()
    named = [block for block in short if _SPEAKER.search(layout.names[block])]
    posts = np.setdiff1d(kept.nonzero()[0], named, assume_unique=True)
    by_pattern: dict[int, dict[int, int]] = {}
    for block in named[: np.searchsorted(named, posts.max(initial=0))]:
        post = posts[posts.searchsorted(block)]
        if post - block <= _NEARBY_BLOCKS:
            by_pattern.setdefault(layout.patterns[block], {}).setdefault(post, block)
    names = max(by_pattern.values(), key=len, default={})
    return list(names.values()) if len(names) >= _POSTS else []


def _echoes(layout: Layout, among: Array) -> list[int]:
    """Blocks that repeat an earlier one in other markup, as a page's copy for small screens does."""
    first_patterns: dict[str, int] = {}
    blocks = among.nonzero()[0]
    return [
        block
        for block, pattern in zip(blocks.tolist(), layout.patterns[blocks].tolist(), strict=True)
        if first_patterns.setdefault(layout.texts[block], pattern) != pattern
    ]
