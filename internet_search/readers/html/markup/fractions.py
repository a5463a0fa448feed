"""Fractions that are set as a raised and a lowered part, which would else read as a power or as two numbers."""

import re
from itertools import islice

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex

_ONE_TERM = re.compile(r"[\w.,]+")


def write_fractions(classes: ClassIndex) -> None:
    for top in classes.select(("num", "numerator"), also="sup"):
        match list(islice(top.next_siblings, 2)):
            case [slash, Element() as bottom] if slash.text.strip() in ("/", "⁄") and _are_terms(top, bottom):
                slash.extract()
                bottom.extract()
                top.replace_with(Element("span", children=[_term(top), Text("/"), _term(bottom)]))


def _are_terms(top: Element, bottom: Element) -> bool:
    return bottom.matches(".den, .denominator") or (bottom.tag == "sub" and (top.text + bottom.text).isdigit())


def _term(part: Element) -> Element:
    brackets = ("", "") if _ONE_TERM.fullmatch(part.text.strip()) else "()"
    return Element("span", children=[Text(brackets[0]), *part.children, Text(brackets[1])])
