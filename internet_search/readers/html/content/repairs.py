"""Restores structure that a score on words does not reward: the headline, headings, whole lists and code."""

import numpy as np

from internet_search.readers.html.content.boilerplate import SITE_NAME, matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout, between

_POSSIBLE, _PLAUSIBLE = 0.05, 0.2
_MOST = 0.5
_SAME_WORDS = 0.9
_CARDS = 6
_LONG_TABLE_ROWS, _TABLE_SHARE = 8, 0.25
_LINK_SHARE = 0.3
_DUPLICATE_LETTERS = 80
_NEARBY_BLOCKS = 12
_SECTIONS, _BRIEF_LETTERS = 3, 200


def repair(layout: Layout, features: Features, probabilities: Array, chosen: Array) -> Array:
    levels, count = features.levels, len(chosen)
    is_code = layout.has_tag("pre")[:count]
    is_linked = layout.link_lengths > _LINK_SHARE * features.lengths
    is_table = layout.has_tag("table")[:count] & ~is_linked
    is_table &= ~matching(layout, is_table & ~chosen, SITE_NAME)
    padded = np.zeros(count + 2, bool)
    padded[1:-1] = chosen
    before, after = padded[:-2], padded[2:]
    patterns = layout.patterns[:count]
    # What is kept of most cards in a list, such as the price, is kept of all.
    is_usual = (np.bincount(patterns, chosen) >= _MOST * np.maximum(np.bincount(patterns), _CARDS))[patterns]
    # A thread's replies are marked up like its first post, whereas a blog's comments are not like its article.
    is_like_the_bulk = patterns == np.bincount(patterns, chosen * features.lengths).argmax()

    kept: Array = chosen | _in_chosen_lists(layout, chosen)
    kept |= is_code & (before | after | between(chosen))
    kept |= (levels > 0) & after & (probabilities > _PLAUSIBLE)
    is_wanted = is_code | is_table | (is_like_the_bulk & ~is_linked) | (is_usual & before & after)
    kept |= is_wanted & (probabilities > _POSSIBLE)
    kept |= _missed_sections(layout, features, kept)
    kept[_titles_in_buttons(layout, kept)] = True
    # Headings after the last text, such as that of comments which were left out, have nothing under them.
    text = (kept & ((levels <= 1) | is_linked | is_usual)).nonzero()[0]
    if len(text):
        kept[text[-1] + 1 :] = False
    kept[_headline(layout, features, kept)] = True
    kept[_standfirst(features, probabilities, kept)] = True
    # A headline or a button may hold several blocks, such as a method and a path, and is read as one.
    return np.asarray(kept | layout.blocks_in(layout.has_tag("h1", "button") & (layout.totals(kept) > 0)))


def _missed_sections(layout: Layout, features: Features, kept: Array) -> Array:
    """In a series of sections that are marked up alike, every heading, and the few words under one that has no others.

    The model doubts what a reference repeats in each section, such as the statuses that an operation returns. Headings
    that lead to a link are left alone, since they are the titles of cards and teasers.
    """
    count = len(kept)
    patterns, is_heading = layout.patterns[:count], (features.levels > 1) & between(kept)
    # For each block, the last heading or kept block up to it.
    opener = np.maximum.accumulate(np.where(kept | is_heading, np.arange(count), 0))
    letters, links = (np.bincount(opener, each, count) for each in (features.lengths, layout.link_counts))
    in_all, of_them_kept, with_links = (np.bincount(patterns, is_heading * each) for each in (1, kept, links))
    headings = is_heading & ((in_all >= _SECTIONS) & (of_them_kept > 0) & (with_links == 0))[patterns]
    return np.asarray(headings | (between(kept) & (headings & (letters <= _BRIEF_LETTERS))[opener]))


def _headline(layout: Layout, features: Features, kept: Array) -> list[int]:
    """If no <h1> is kept: the one that is like the title, or else one shortly before the text.

    An <h1> that is a link is usually the site's name, unless it opens the same box as the text.
    """
    is_h1, text = layout.blocks_in(layout.has_tag("h1")), kept.nonzero()[0]
    if (kept & is_h1).any():
        return []
    first, parents = text[0], layout.parents
    if first and is_h1[first - 1] and parents[first - 1] == parents[first]:
        return [first - 1]
    if is_h1[features.headline] and features.headline < text[-1]:
        return [features.headline]
    nearby = range(max(first - _NEARBY_BLOCKS, 0), first)
    return [block for block in nearby if features.levels[block] == 1 and not layout.link_counts[block]][-1:]


def _standfirst(features: Features, probabilities: Array, kept: Array) -> list[int]:
    """The line under the headline, if the page also gives it as its description."""
    block = features.headline + 1
    if block == len(kept) or not kept[block - 1] or features.levels[block - 1] != 1:
        return []
    return (
        [block]
        if features.measures["description match"][block] > _SAME_WORDS and probabilities[block] > _PLAUSIBLE
        else []
    )


def _titles_in_buttons(layout: Layout, kept: Array) -> list[int]:
    """Buttons that open kept text, such as an FAQ's questions. Unlike "Reply", each of a kind says something else."""
    by_pattern: dict[int, list[int]] = {}
    for block in (layout.has_tag("button")[: len(kept) - 1] & kept[1:]).nonzero()[0].tolist():
        by_pattern.setdefault(layout.patterns[block], []).append(block)
    titles = (
        blocks for blocks in by_pattern.values() if len({layout.texts[each] for each in blocks}) == len(blocks) > 1
    )
    return [block for blocks in titles for block in blocks]


def _in_chosen_lists(layout: Layout, chosen: Array) -> Array:
    """A list that is mostly chosen is kept whole."""
    mostly_chosen = layout.totals(chosen) >= _MOST * (layout.ends - layout.starts)
    return np.asarray((layout.has_tag("ul", "ol") & mostly_chosen)[layout.parents[: len(chosen)]])


def rows_of_kept_tables(layout: Layout, kept: Array) -> Array:
    """The gaps in a long table that was judged row by row, because its headings made it look like a layout."""
    rows = np.bincount(layout.parents, minlength=len(layout.parents))
    tables = layout.has_tag("tbody") & (rows >= _LONG_TABLE_ROWS)
    if not tables.any():
        return np.zeros_like(kept)
    tables &= layout.totals(kept) >= _TABLE_SHARE * (layout.ends - layout.starts)
    return np.asarray(layout.blocks_in(tables) & between(kept))


def copies(layout: Layout, features: Features, kept: Array) -> Array:
    """Kept blocks that repeat an earlier one in other markup, as a page's copy for small screens does."""
    is_long = (features.lengths > _DUPLICATE_LETTERS) & ~layout.has_tag("pre")[: len(kept)]
    blocks, found = (kept & is_long).nonzero()[0], np.zeros_like(kept)
    first_patterns: dict[str, int] = {}
    found[blocks] = [
        first_patterns.setdefault(layout.texts[block], pattern) != pattern
        for block, pattern in zip(blocks.tolist(), layout.patterns[blocks].tolist(), strict=True)
    ]
    return found
