"""Decides what stands between two neighbours that touch in the markup, though a visitor may see them apart."""

import re

from turbohtml import Element, Node, Text

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.css.style import Style
from internet_search.readers.html.markup.prices import is_money
from internet_search.readers.html.markup.tags import HEADING_TAGS
from internet_search.readers.html.writing.line import BREAK, JOIN, SEAM

_HOLDS_PROSE = frozenset({"p", "li", *HEADING_TAGS})
# How a formula goes on after a lowered number, as in H₂O, H₂SO₄ and C₂H₅Cl.
_CHEMICAL_SYMBOLS = re.compile(r"(?:[A-Z][a-z]?){1,4}")
# White space, an opening sign or a mark of punctuation, on its side of a gap.
_NEEDS_NO_GAP = re.compile(r"[\s$€£¥₹(\[].|.[\s.,;:!?)\]%]", re.DOTALL)
_THOUSANDS_GAP = re.compile(r"(?<=\d)\s(?=\d{3})")
_NUMBER = re.compile(r"[-−]?\d")
_FRACTION = re.compile(r"(\d\d?)[/⁄](\d\d?)")
# The classes that show one wording on a narrow screen and another on a wide one.
_FOR_SOME_SCREENS = re.compile(r"\b(?:(?:hidden|visible|d)-(?:xs|sm|md|lg)\b|(?:sm|md|lg|xl):(?:hidden|inline|block))")
_MAX_WRAPPERS = 3


def gap_by_style(left: Element | Text, right: Element | Text, parent: Element, styles: Styles) -> str:
    """A line break, a space or nothing, as the page's own styles have it."""
    if type(left) is Text and type(right) is Text:
        return ""
    before, after = left.text, right.text
    if not after or _NEEDS_NO_GAP.match(before[-1:] + after[0]) or _continues(before, after, right):
        return ""
    if styles.of(parent).parts_children:
        return " "
    closing, opening = _styles_at_edge(left, -1, styles), _styles_at_edge(right, 0, styles)
    if any(style.is_block for style in closing + opening):
        return BREAK
    if any(style.gap_after for style in closing) or any(style.gap_before for style in opening):
        return " "
    return _between_numbers(left, right, styles) if before[-1:].isdigit() and _NUMBER.match(after) else ""


def _between_numbers(left: Element | Text, right: Element | Text, styles: Styles) -> str:
    """Joined by mistake, they would read as one number."""
    after = right.text
    fraction = _FRACTION.fullmatch(after)
    if (fraction and int(fraction[1]) < int(fraction[2])) or (after.isdigit() and _are_cents(left, right)):
        return " "
    if type(right) is Element and right.tag in ("sup", "sub"):
        return ""
    closing, opening = _styles_at_edge(left, -1, styles.complete), _styles_at_edge(right, 0, styles.complete)
    if any(style.is_raised for style in opening) and not any(style.is_raised for style in closing):
        return "^"
    return " " if any(style.is_boxed for style in closing + opening) else ""


def _continues(before: str, after: str, right: Node) -> bool:
    """Whether a word goes on after its large initial or letter by letter, or a price after its point."""
    if len(before) == 1 and before.isalpha():
        return after[0].islower() and (type(right) is Text or len(after) == 1)
    return before[-2:-1].isdigit() and before[-1] in ".," and after.strip(" $€£¥₹\xa0").isdigit()


def _are_cents(left: Element | Text, right: Element | Text) -> bool:
    """Whether two digits that are marked up differently end a sum of money. Editors cut a year into runs too."""
    if type(right) is not Element or len(right.text) != 2:
        return False
    if right.tag in ("sup", "sub") or (
        type(left) is Element and (left.tag, left.attr("class")) == (right.tag, right.attr("class"))
    ):
        return False
    before, after = (node.text.strip() if node else "" for node in (left.previous_sibling, right.next_sibling))
    return is_money(_THOUSANDS_GAP.sub("", before + left.text), after)


def _styles_at_edge(node: Node, side: int, styles: Styles) -> list[Style]:
    found: list[Style] = []
    while type(node) is Element and len(found) < _MAX_WRAPPERS:
        found.append(styles.of(node))
        if not len(node):
            break
        node = node[side]
    return found


def seam_between(left: Element, right: Element, parent: Element, *, in_sentence: bool) -> str:
    """A guess at what a linked style sheet does. `in_sentence` says that the parent has text of its own round them."""
    if left.tag == right.tag == "a" and left.attr("href") != right.attr("href"):
        return " " if "href" in left.attrs and "href" in right.attrs else JOIN
    left_class, right_class = left.attr("class"), right.attr("class")
    if left_class != right_class and all(_FOR_SOME_SCREENS.search(each or "") for each in (left_class, right_class)):
        return " "
    if in_sentence or right.tag in ("sup", "sub"):
        return JOIN
    if left.tag == "sub" and left.text.isdigit() and _CHEMICAL_SYMBOLS.fullmatch(right.text):
        return JOIN
    if parent.tag in _HOLDS_PROSE and left.tag == right.tag and len(parent) == 2 and parent.text.isalpha():
        return JOIN
    if left_class != right_class or "label" in (left.tag, right.tag):
        return SEAM
    # Editors cut a paragraph into runs that are marked up alike, often in the middle of a word.
    if parent.tag in _HOLDS_PROSE:
        return JOIN
    return SEAM if left_class or "class" in parent.attrs or "style" in parent.attrs else JOIN
