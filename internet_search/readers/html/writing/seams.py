"""Decides what stands between two elements that touch, without the style sheet that may set them apart."""

import re

from turbohtml import Element

from internet_search.readers.html.markup.tags import HEADING_TAGS
from internet_search.readers.html.writing.line import JOIN, SEAM

_HOLDS_PROSE = frozenset({"p", "li", *HEADING_TAGS})
# How a formula goes on after a lowered number, as in H₂O, H₂SO₄ and C₂H₅Cl.
_CHEMICAL_SYMBOLS = re.compile(r"(?:[A-Z][a-z]?){1,4}")


def seam_between(left: Element, right: Element, parent: Element, *, in_sentence: bool) -> str:
    """`in_sentence` says that the parent has text of its own round them."""
    if left.tag == right.tag == "a" and left.attr("href") != right.attr("href"):
        return " " if "href" in left.attrs and "href" in right.attrs else JOIN
    if in_sentence or right.tag in ("sup", "sub"):
        return JOIN
    if left.tag == "sub" and left.text.isdigit() and _CHEMICAL_SYMBOLS.fullmatch(right.text):
        return JOIN
    left_class, right_class = left.attr("class"), right.attr("class")
    if parent.tag in _HOLDS_PROSE and left.tag == right.tag and len(parent) == 2 and parent.text.isalpha():
        return JOIN
    if left_class != right_class or "label" in (left.tag, right.tag):
        return SEAM
    # Editors cut a paragraph into runs that are marked up alike, often in the middle of a word.
    if parent.tag in _HOLDS_PROSE:
        return JOIN
    return SEAM if left_class or "class" in parent.attrs or "style" in parent.attrs else JOIN
