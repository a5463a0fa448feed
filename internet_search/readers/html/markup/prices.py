"""Cents that a shop sets in small or raised type, with no decimal point, which would else multiply the price by 100."""

import re

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex

_CENTS_WORDS = ("cents", "-cent ", "_cent ", "centavo", "centime", "fraction", "decimal", "pence")
_CURRENCY = r"(?:[$£€¥₹₩₽₺]|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč)\b)"
PRICE = re.compile(rf"{_CURRENCY}\s?\d|\d\s?{_CURRENCY}")
_SIGN_BEFORE = re.compile(rf"{_CURRENCY}\s?[\d.,]*\d$")
_SIGN_AFTER = re.compile(rf"\s?{_CURRENCY}")
_CENTS = re.compile(rf"\d\d(?:\s?{_CURRENCY})?")
_HAS_CENTS = re.compile(r"[.,]\d\d?$")
_POINT_FOR_THOUSANDS = re.compile(r"\d\.\d{3}$")
_NEARBY_CHARS = 20


def mark_cents(classes: ClassIndex) -> None:
    for element in classes.select(classes.with_parts(_CENTS_WORDS), also="sup, small"):
        if not _CENTS.fullmatch(text := element.text.strip()) or element.select_one("a"):
            continue
        before = _text_before(element)
        if not before[-1:].isdigit() or _HAS_CENTS.search(before):
            continue
        is_named = any(word in f"{element.attr('class')} ".lower() for word in _CENTS_WORDS)
        after = text[2:] or (element.next_sibling.text if element.next_sibling else "")
        if is_named or is_money(before, after):
            element.tag = "span"
            element.set_text(("," if _POINT_FOR_THOUSANDS.search(before) else ".") + text)
            if type(space := element.previous_sibling) is Text:
                space.data = space.data.rstrip()


def is_money(number: str, after: str) -> bool:
    """Whether a text ends in a number that has a currency before it, or in the text `after` it."""
    return bool(_SIGN_BEFORE.search(number[-_NEARBY_CHARS:]) or _SIGN_AFTER.match(after))


def _text_before(element: Element) -> str:
    text = ""
    for node in element.previous_siblings:
        text = node.text[-_NEARBY_CHARS:] + text if isinstance(node, Element | Text) else text
        if len(text) >= _NEARBY_CHARS:
            break
    return text.rstrip()
