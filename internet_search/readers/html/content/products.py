"""A shop's page: its price and options belong to the product, and other goods and customers' reviews do not."""

import numpy as np

from internet_search.readers.html.content.boilerplate import OTHER_GOODS_NAME, REVIEWS_NAME, matching
from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout
from internet_search.readers.html.markup.prices import PRICE

_PRICE_CHARS = 60
# How far below the headline a price may be.
_PRICE_BLOCKS = 10
_LEAST_GOODS = 3
# What must be left of the page without its other goods, and without its reviews.
_TITLE_LETTERS, _DESCRIPTION_LETTERS = 50, 200


def prices(layout: Layout, features: Features, inside: Array) -> list[int]:
    """Under the headline, the first short line that gives a sum of money, and any options that have their prices."""
    texts = layout.texts
    below = range(features.headline + 1, min(features.headline + 1 + _PRICE_BLOCKS, len(texts)))
    lines = [block for block in below if inside[block] and not layout.link_counts[block]]
    first = [block for block in lines if len(texts[block]) < _PRICE_CHARS and PRICE.search(texts[block])][:1]
    return first + [block for block in lines if " / " in texts[block] and len(PRICE.findall(texts[block])) > 1]


def without_extras(layout: Layout, features: Features, kept: Array) -> Array:
    """Reviews are to a product what comments are to an article, and their omission is warned of in the same way."""
    below = (layout.starts > features.headline) & (layout.totals(kept) > 0)
    is_priced = layout.texts_where(kept | (layout.link_counts > 0), lambda text: bool(PRICE.search(text)))
    has_goods = layout.totals(np.array([layout.link_counts, is_priced])).min(0) >= _LEAST_GOODS
    for boxes, least in (
        (matching(layout, below & has_goods, OTHER_GOODS_NAME), _TITLE_LETTERS),
        (matching(layout, below, REVIEWS_NAME), _DESCRIPTION_LETTERS),
    ):
        rest = kept & ~layout.blocks_in(boxes)
        kept = rest if features.lengths @ rest > least else kept
    return kept
