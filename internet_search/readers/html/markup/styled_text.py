"""Puts into the markup what styles do to text: they strike, raise, lower and number it, and add to it."""

import re
from collections.abc import Mapping

from turbohtml import Element, Text

from internet_search.readers.html.css.style import SIGNS_OF_NUMBERS, Style
from internet_search.readers.html.markup.classes import ClassIndex, classes_of
from internet_search.readers.html.markup.tags import BLOCK_TAGS
from internet_search.readers.symbols import in_unicode, symbol_font

_TAG_FOR_CLASS = {
    **dict.fromkeys(("line-through", "text-decoration-line-through", "strikethrough", "strike"), "s"),
    **dict.fromkeys(("superscript", "align-super"), "sup"),
    **dict.fromkeys(("subscript", "align-sub"), "sub"),
}
_STRUCK_TAGS = ("del", "s", "strike")
_BLOCKS = ", ".join(sorted(BLOCK_TAGS))
# Text that was pasted after a bullet may have kept the bullet's font.
_LATIN_WORD = re.compile("[a-z]{4}")
# These two are far more often typed for what they are than for what Symbol has in their places.
_MAYBE_SYMBOLS = re.compile("[^µ×]+")


def apply_styles(styles: Mapping[Element, Style], classes: ClassIndex) -> None:
    tags = {element: _tag_by_class(element) for element in classes.select(_TAG_FOR_CLASS, also=", ".join(_STRUCK_TAGS))}
    for element, style in styles.items():
        if style.tag:
            tags[element] = style.tag
        if style.numbering and element.tag == "ol":
            element.attrs["style"] = f"list-style-type: {style.numbering}"
        if style.is_inline and element.tag == "div" and not element.select_one(_BLOCKS):
            element.tag = "span"
        if style.text_before or style.text_after:
            _add_text(element, style)
        if style.symbols:
            _translate(element, style.symbols)
    for element, tag in tags.items():
        if not any(tags.get(outer) == tag for outer in element.ancestors if type(outer) is Element):
            _mark(element, tag)


def translate_symbol_fonts(body: Element) -> None:
    for element in body.iter_elements("font"):
        if font := symbol_font(element.attr("face") or ""):
            _translate(element, font)


def _translate(element: Element, font: str) -> None:
    pending = [] if _LATIN_WORD.search(element.text) else list(element.children)
    for node in pending:
        if type(node) is Text:
            node.data = _MAYBE_SYMBOLS.sub(lambda found: in_unicode(found[0], font), node.data)
        elif type(node) is Element and not node.matches("[face], [style*=font-family i]"):
            pending += node.children


def _tag_by_class(element: Element) -> str:
    return next(filter(None, map(_TAG_FOR_CLASS.get, classes_of(element))), "s")


def _mark(element: Element, tag: str) -> None:
    if not len(element) or (tag != "s" and element.closest(tag)):
        return
    if element.select_one(_BLOCKS):
        # Marks cannot reach across paragraphs, so each piece of the text gets its own.
        for text in [node for node in element.descendants if type(node) is Text] if tag == "s" else ():
            if text.data.strip():
                text.wrap(Element(tag))
        if element.tag in _STRUCK_TAGS:
            element.tag = "span"
    elif element.tag == "span" and not element.select_one(tag):
        element.tag = tag
    elif tag == "s" and element.tag not in _STRUCK_TAGS:
        element.wrap_children(Element(tag))


def _add_text(element: Element, style: Style) -> None:
    """An empty element with added text is an icon, and code must stay as it can be copied."""
    if any(element.stripped_strings) and not element.closest("pre, code"):
        if style.text_before and not _is_ornament(style.text_before, element):
            element.insert(0, Text(_spaced(style.text_before, "{} ", style.text_before[-1])))
        if style.text_after and style.text_after not in SIGNS_OF_NUMBERS:
            element.append(Text(_spaced(style.text_after, " {}", style.text_after[0])))


def _is_ornament(before: str, element: Element) -> bool:
    """A dash is a bullet unless a number in the line follows it, and a point must stand between digits."""
    if before not in SIGNS_OF_NUMBERS:
        return False
    if before in ".," and not (element.previous_sibling and element.previous_sibling.text[-1:].isdigit()):
        return True
    return not element.text[0].isdigit() or (element.tag in BLOCK_TAGS and element.tag != "td")


def _spaced(text: str, form: str, edge: str) -> str:
    return form.format(text) if edge.isalnum() or edge == ":" else text
