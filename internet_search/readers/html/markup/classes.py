"""Finds elements by class, without searching the tree for classes that the page does not use."""

import re
from collections.abc import Iterable
from typing import cast

from turbohtml import Element

_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*")
_MAX_NAMES = 50


class ClassIndex:
    """Each class in a selector costs a pass over every class attribute, and most pages have none that we look for."""

    def __init__(self, body: Element) -> None:
        self._body = body
        attributes = cast("list[str]", body.xpath("descendant::*/@class"))
        self.names = set(" ".join(set(attributes)).split())
        self._lowered = f"{' '.join(self.names)} ".lower()

    def select(self, names: Iterable[str], also: str = "") -> list[Element]:
        """The elements that have one of these classes or match the selector `also`, in the order of the page."""
        selector = self.selector(names, also)
        return self._body.select(selector) if selector else []

    def selector(self, names: Iterable[str], also: str = "") -> str:
        return ", ".join(filter(None, [also, *(f".{name}" for name in self.names.intersection(names))]))

    def with_parts(self, parts: Iterable[str]) -> list[str]:
        """The page's class names that hold one of these parts, in any case. A space stands for a name's end."""
        names = (name for part in parts if part in self._lowered for name in self.names if part in f"{name.lower()} ")
        return sorted(filter(_PLAIN_NAME.fullmatch, names))[:_MAX_NAMES]


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()
