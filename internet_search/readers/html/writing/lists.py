"""Lists, which look the same in both formats."""

import re
from collections.abc import Callable
from string import ascii_lowercase

from turbohtml import Element, Node

from internet_search.readers.html.markup.tags import ITEM_MARK
from internet_search.readers.html.writing.styles import HEADING_MARK

_LINE_START = re.compile(r"\n(?=[^\n])")
_INTEGER = re.compile(r"\s*[-+]?\d{1,8}\s*")
# A style, as in `list-style-type: lower-alpha`, or a class, as in Sphinx's `loweralpha`.
_NAMED_NUMBERING = re.compile(r"(lower|upper)-?(alpha|latin|roman)", re.IGNORECASE)
_ROMAN_DIGITS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_MAX_ROMAN = 3999
_UNNUMBERED_HEADING = re.compile(rf"{HEADING_MARK}\d(?:#+ )?+(?!\W*\d)")
_BULLET = "- "


class _List(str):
    """A finished list. Within an item it follows the text without an empty line."""

    __slots__ = ()


def as_list(element: Element, write_child: Callable[[Node], list[str]], *, flat: bool) -> list[str]:
    """The blocks for a list, given a way to write each of its children."""
    items = _items(element, write_child)
    if not items:
        return []
    if flat:
        return ["; ".join(marker.removeprefix(_BULLET) + " ".join(blocks) for marker, blocks in items)]
    # Items with headings are sections, such as posts or cards, and read better unindented.
    if any(block.startswith(HEADING_MARK) for _, blocks in items for block in blocks[:3]):
        # A class usually takes the numbers away, as in a list of comments.
        shows_numbers = element.tag == "ol" and ("class" not in element.attrs or "reversed" in element.attrs)
        return [block for marker, blocks in items for block in (_numbered(marker, blocks) if shows_numbers else blocks)]
    return [_List("\n".join([_item(marker, blocks) for marker, blocks in items]))]


def _items(element: Element, write_child: Callable[[Node], list[str]]) -> list[tuple[str, list[str]]]:
    items: list[tuple[str, list[str]]] = []
    numbering = _numbering(element, "1") if element.tag == "ol" else ""
    step = -1 if numbering and "reversed" in element.attrs else 1
    number = _number(element, "start", len(element.select(":scope > li")) if step < 0 else 1)
    for child in element:
        blocks = write_child(child)
        if type(child) is Element and child.tag == "li":
            number = _number(child, "value", number) if numbering else 0
            if blocks:
                marker = _marker(number, _numbering(child, numbering)) if numbering else _BULLET
                state = child.attr(ITEM_MARK)
                items.append((f"{marker}{state} " if state in ("[x]", "[ ]", "✓", "✗") else marker, blocks))
            number += step
        elif blocks and items and (numbering or isinstance(blocks[0], _List)):
            items[-1][1].extend(blocks)
        elif blocks:
            items.append((_BULLET, blocks))
    return items


def _item(marker: str, blocks: list[str]) -> str:
    text = blocks[0]
    if len(blocks) > 1:
        text += "".join([("\n" if isinstance(block, _List) else "\n\n") + block for block in blocks[1:]])
    return marker + (_LINE_START.sub("\n" + " " * (marker.index(" ") + 1), text) if "\n" in text else text)


def _numbered(marker: str, blocks: list[str]) -> list[str]:
    heading = _UNNUMBERED_HEADING.match(blocks[0])
    return [heading[0] + marker + blocks[0][heading.end() :], *blocks[1:]] if heading else blocks


def _numbering(element: Element, default: str) -> str:
    """One of the values of the `type` attribute: 1, a, A, i or I."""
    if not element.attrs:
        return default
    if named := _NAMED_NUMBERING.search(f"{element.attr('style')} {element.attr('class')}"):
        letter = "i" if named[2].lower() == "roman" else "a"
        return letter.upper() if named[1].lower() == "upper" else letter
    written = (element.attr("type") or "").strip()
    return written if written in ("1", "a", "A", "i", "I") else default


def _marker(number: int, numbering: str) -> str:
    if numbering == "1" or not 0 < number <= _MAX_ROMAN:
        return f"{number}. "
    letters = _roman(number) if numbering in "iI" else _alphabetic(number)
    return f"{letters.upper() if numbering.isupper() else letters}. "


def _roman(number: int) -> str:
    letters = ""
    for value, digit in _ROMAN_DIGITS:
        count, number = divmod(number, value)
        letters += digit * count
    return letters


def _alphabetic(number: int) -> str:
    rest, last = divmod(number - 1, len(ascii_lowercase))
    return (_alphabetic(rest) if rest else "") + ascii_lowercase[last]


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.attr(attribute)
    return int(value) if value and _INTEGER.fullmatch(value) else default
