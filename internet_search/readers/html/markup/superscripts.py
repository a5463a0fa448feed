"""Raised and lowered text, marked so that it cannot be read as part of the word or number beside it."""

import re

from turbohtml import Element, Text

_SIMPLE = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[^\W\d_])|\d?[-−+]|\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|[eè]me|nde|[ºª]", re.IGNORECASE)
_TRADE_MARKS = ("TM", "SM", "(R)", "(TM)", "(C)")
# Cents that follow their separator, a mark that has its brackets, and signs such as * or ®.
_CLEAR_AS_IT_IS = re.compile(r"[.,]\d+|\[.*\]|[^\w+−-]+", re.DOTALL)
_CHEMICAL_SYMBOL = re.compile(r"[A-Z][a-z]?\)?$")
_LOWERED_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SENTENCE = re.compile(r"[^\W\d_]{3}\W* \W*\w+\W* |^.{60}", re.DOTALL)


def marked_script(element: Element, text: str, before: str) -> str:
    """How to write a <sup> or <sub> whose text is `text`. `before` is the end of what precedes it."""
    is_raised, has_base = element.tag == "sup", bool(before[-1:].strip())
    if _CLEAR_AS_IT_IS.fullmatch(text) or text in _TRADE_MARKS:
        return text
    if is_raised and (text == "th" or (before[-1:].isdigit() and _ORDINAL.fullmatch(text))):
        return text
    # A search for CO2 finds CO₂, and would miss CO_2.
    if not is_raised and text.isascii() and text.isdigit() and _CHEMICAL_SYMBOL.search(before):
        return text.translate(_LOWERED_DIGITS)
    sign = "^" if is_raised else "_"
    if _SIMPLE.fullmatch(text) or (has_base and not is_raised and _WORD.fullmatch(text)):
        return f"{sign}({text})" if _runs_into_next(element, text) else sign + text
    # With nothing before it, or as a whole sentence, it is only small print.
    if _SENTENCE.search(text) or (not has_base and _WORD.match(text)):
        return f" {text}" if has_base else text
    return f"{sign}({text})"


def _runs_into_next(element: Element, text: str) -> bool:
    after = element.next_sibling
    first = after.data[:1] if isinstance(after, Text) else ""
    return (first.isdigit() and text[-1].isdigit()) or (first.isalpha() and text[-1].isalpha())
