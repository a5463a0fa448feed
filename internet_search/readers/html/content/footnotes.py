"""Keeps each note that kept text points to, whatever element holds it and wherever on the page it is."""

import re
from itertools import chain, islice
from urllib.parse import unquote

import numpy as np
from turbohtml import Element, Node

from internet_search.readers.html.content.blocks import Blocks
from internet_search.readers.html.content.layout import Array
from internet_search.readers.html.markup.tags import BLOCK_TAGS

# The text of a link to a note: "1", "[a]", "(iv)", "*", "[note 2]", or a name in square brackets.
_MARK = re.compile(r"\W{0,3}(?:\d{1,3}|[a-z]|[ivx]{2,4}|[*†‡⁰¹²³⁴-⁹]{1,3})\W{0,3}|\[[^\[\]]{1,30}\]")
_MARK_CHARS = 40
# A link from a longer block is part of a sentence. A shorter one may be a count of comments or a slide's number.
_CITING_CHARS = 12
_NOTE_BLOCKS = 12
_LEVELS_UP = 12


def cited_notes(body: Element, blocks: Blocks, kept: Array) -> Array:
    """For each block, whether it belongs to a note that a kept block links to."""
    notes = np.zeros_like(kept)
    marks = [link for link in blocks.walk.fragment_links if _is_mark(link)]
    if not marks:
        return notes
    layout = blocks.layout
    spans: dict[Node, tuple[int, int]] = {
        element: (start, end) for element, tag, start, end in blocks.walk.spans if tag in BLOCK_TAGS
    }
    names = set()
    for mark in marks:
        start, end = _span_round(mark, spans)
        if end > start and kept[start] and len(layout.texts[start]) - layout.link_lengths[start] > _CITING_CHARS:
            names.add(unquote((mark.attr("href") or "")[1:]))
    for target in body.select("[id], a[name]") if names else ():
        if target.attr("id") in names or target.attr("name") in names:
            start, end = _note_at(target, spans)
            if 0 < end - start <= _NOTE_BLOCKS:
                # Some notes have their number in a heading or a term of its own, and their text after it.
                is_only_a_number = end - start == 1 and _MARK.fullmatch(layout.texts[start])
                notes[start : end + bool(is_only_a_number)] = True
    return notes


def _is_mark(link: Element) -> bool:
    text = link.text
    return link.attr("role") == "doc-noteref" or (len(text) < _MARK_CHARS and bool(_MARK.fullmatch(text.strip())))


def _note_at(target: Element, spans: dict[Node, tuple[int, int]]) -> tuple[int, int]:
    """An empty anchor may stand just before its note."""
    if not len(target):
        following = next((node for node in islice(target.next_siblings, 2) if node.text.strip()), None)
        if following in spans:
            return spans[following]
    return _span_round(target, spans)


def _span_round(element: Element, spans: dict[Node, tuple[int, int]]) -> tuple[int, int]:
    """The blocks of the nearest block element that is or holds this one."""
    nearest = chain([element], islice(element.ancestors, _LEVELS_UP))
    return next((spans[node] for node in nearest if node in spans), (0, 0))
