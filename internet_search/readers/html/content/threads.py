"""Finds who wrote each post of a thread. Without the names, nobody could tell where a post ends."""

import re

import numpy as np

from internet_search.readers.html.content.features import Features
from internet_search.readers.html.content.layout import Array, Layout

_USER = re.compile(r"user-?_?name|\b(?:hn)?user\b")
_NAME_LETTERS = 30
_NEARBY_BLOCKS = 12
_POSTS = 3


def authors_of_posts(layout: Layout, features: Features, chosen: Array) -> list[int]:
    """The block with the name before each chosen post, or none if the page is not a thread."""
    short = (features.lengths < _NAME_LETTERS).nonzero()[0].tolist()
    names = {name for name in {layout.names[block] for block in short} if _mentions_an_author(name)}
    named = [block for block in short if layout.names[block] in names] if names else []
    if len(named) < _POSTS:
        return []
    posts = np.setdiff1d(chosen.nonzero()[0], named, assume_unique=True)
    by_pattern: dict[int, dict[int, int]] = {}
    for block in named[: np.searchsorted(named, posts.max(initial=0))]:
        post = posts[posts.searchsorted(block)]
        if post - block <= _NEARBY_BLOCKS:
            by_pattern.setdefault(layout.patterns[block], {}).setdefault(post, block)
    authors = max(by_pattern.values(), key=len, default={})
    return list(authors.values()) if len(authors) >= _POSTS else []


def _mentions_an_author(names: str) -> bool:
    return "author" in names or "creator" in names or ("user" in names and bool(_USER.search(names)))
