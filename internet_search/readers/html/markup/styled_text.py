"""Text that a style strikes through, raises or lowers gets the tag that means the same."""

import re

from turbohtml import Element

from internet_search.readers.html.markup.classes import ClassIndex, classes_of

_TAG_FOR_CLASS = {
    **dict.fromkeys(("line-through", "text-decoration-line-through", "strikethrough", "strike"), "s"),
    **dict.fromkeys(("superscript", "align-super"), "sup"),
    **dict.fromkeys(("subscript", "align-sub"), "sub"),
}
_CANDIDATES = "[style]:is([style*=line-through i], [style*=vertical-align i])"
_STYLE = re.compile(r"(?P<s>line-through)|vertical-align\s*:\s*(?:(?P<sup>super)|(?P<sub>sub))", re.IGNORECASE)


def tag_styled_text(classes: ClassIndex) -> None:
    for element in classes.select(_TAG_FOR_CLASS, also=_CANDIDATES):
        styled = _STYLE.search(element.attr("style") or "")
        tag = styled.lastgroup if styled else next(filter(None, map(_TAG_FOR_CLASS.get, classes_of(element))), None)
        if not tag or not len(element) or element.closest(tag) or element.select_one(f"div, p, li, td, {tag}"):
            continue
        if element.tag == "span":
            element.tag = tag
        elif tag == "s":
            element.wrap_children(Element(tag))
