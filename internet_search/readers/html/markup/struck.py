"""Text that a style strikes through, such as a former price, is marked like the text of an `<s>`."""

from turbohtml import Element

from internet_search.readers.html.markup.classes import ClassIndex

_CLASSES = ("line-through", "text-decoration-line-through", "strikethrough", "strike")


def mark_struck_text(classes: ClassIndex) -> None:
    for element in classes.select(_CLASSES, also="[style*=line-through i]"):
        if element.tag not in ("s", "del", "strike") and not element.select_one("div, p, li, td"):
            element.wrap_children(Element("s"))
