"""Finds elements by class, without searching the tree for classes that the page does not use."""

from collections.abc import Iterable
from typing import cast

from turbohtml import Element


class ClassIndex:
    """Each class in a selector costs a pass over every class attribute, and most pages have none that we look for."""

    def __init__(self, body: Element) -> None:
        self._body = body
        attributes = cast("list[str]", body.xpath("descendant::*/@class"))
        self._used = set(" ".join(set(attributes)).split())

    def select(self, names: Iterable[str], also: str = "") -> list[Element]:
        """The elements that have one of these classes or match the selector `also`, in the order of the page."""
        selector = self.selector(names, also)
        return self._body.select(selector) if selector else []

    def selector(self, names: Iterable[str], also: str = "") -> str:
        return ", ".join(filter(None, [also, *(f".{name}" for name in self._used.intersection(names))]))


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()
