"""Lists, which look the same in both formats."""

import re
from collections.abc import Callable

from turbohtml import Element, Node

from internet_search.readers.html.writing.styles import HEADING_MARK

_LINE_START = re.compile(r"\n(?=[^\n])")


class _List(str):
    """A finished list. Within an item it follows the text without an empty line."""

    __slots__ = ()


def as_list(element: Element, write_child: Callable[[Node], list[str]], *, flat: bool) -> list[str]:
    """The blocks for a list, given a way to write each of its children."""
    items: list[tuple[str, list[str]]] = []
    number = _number(element, "start", 1)
    for child in element:
        blocks = write_child(child)
        is_item = isinstance(child, Element) and child.tag == "li"
        if blocks and items and not is_item and isinstance(blocks[0], _List):
            items[-1][1].extend(blocks)
        elif blocks or is_item:
            number = _number(child, "value", number) if isinstance(child, Element) else number
            if blocks:
                items.append((f"{number}. " if element.tag == "ol" else "- ", blocks))
            number += 1
    if flat:
        return ["; ".join(" ".join(blocks) for _, blocks in items)] if items else []
    # Items with headings are sections, such as posts or cards, and read better unindented.
    if any(block.startswith(HEADING_MARK) for _, blocks in items for block in blocks[:3]):
        return [block for _, blocks in items for block in blocks]
    return [_List("\n".join(_item(marker, blocks) for marker, blocks in items))] if items else []


def _item(marker: str, blocks: list[str]) -> str:
    text = blocks[0] + "".join(("\n" if isinstance(block, _List) else "\n\n") + block for block in blocks[1:])
    return marker + _LINE_START.sub("\n" + " " * len(marker), text)


def _number(element: Element, attribute: str, default: int) -> int:
    value = (element.attr(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default
