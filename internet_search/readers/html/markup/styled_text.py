"""Puts into the markup what styles do to text: they strike, raise, lower and number it, and add to it."""

from collections.abc import Mapping

from turbohtml import Element, Text

from internet_search.readers.html.css.style import Style
from internet_search.readers.html.markup.classes import ClassIndex, classes_of
from internet_search.readers.html.markup.tags import BLOCK_TAGS

_TAG_FOR_CLASS = {
    **dict.fromkeys(("line-through", "text-decoration-line-through", "strikethrough", "strike"), "s"),
    **dict.fromkeys(("superscript", "align-super"), "sup"),
    **dict.fromkeys(("subscript", "align-sub"), "sub"),
}
_STRUCK_TAGS = ("del", "s", "strike")
_BLOCKS = ", ".join(sorted(BLOCK_TAGS))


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
    for element, tag in tags.items():
        if not any(tags.get(outer) == tag for outer in element.ancestors if type(outer) is Element):
            _mark(element, tag)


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
        if style.text_before:
            element.insert(0, Text(_spaced(style.text_before, "{} ", style.text_before[-1])))
        if style.text_after:
            element.append(Text(_spaced(style.text_after, " {}", style.text_after[0])))


def _spaced(text: str, form: str, edge: str) -> str:
    return form.format(text) if edge.isalnum() or edge == ":" else text
