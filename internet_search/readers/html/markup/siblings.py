"""An element's neighbours, without the white space and comments between them."""

from collections.abc import Iterable

from turbohtml import Element, Node, Text


def child_elements(element: Element) -> list[Element]:
    return [child for child in element if type(child) is Element]


def element_before(node: Node) -> Element | None:
    return _first_element(node.previous_siblings)


def element_after(node: Node) -> Element | None:
    return _first_element(node.next_siblings)


def has_own_text(element: Element) -> bool:
    return any(type(child) is Text and child.data.strip() for child in element)


def is_amid_text(element: Element) -> bool:
    """Whether the element has words on both sides, and a space before it."""
    before, after = element.previous_sibling, element.next_sibling
    if type(before) is not Text or type(after) is not Text:
        return False
    return bool(before.data.strip() and after.data.strip()) and before.data[-1].isspace()


def _first_element(nodes: Iterable[Node]) -> Element | None:
    return next((node for node in nodes if type(node) is Element), None)
