"""Word's fields that store no result, so that what they show must be worked out from their instruction."""

import re
from collections.abc import Sequence

from internet_search.readers.office.fonts import Font
from internet_search.readers.symbols import in_unicode

_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,4})\b(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_BUTTON = re.compile(r"\s*(?:MACROBUTTON|GOTOBUTTON)\s+\S+\s+(.*)", re.IGNORECASE)
_EQUATION = re.compile(r"\s*EQ\s+(.*)", re.IGNORECASE)
# The old formats write a word with its pronunciation above it as an equation.
_RUBY = re.compile(r".*?\\o\s*(?:\\a\w\s*)?\(\\s\s*\\(?:up|do)\s*\d+\s*\([^()]*\)\s*[,;](.*)\)", re.IGNORECASE)
_FRACTION = re.compile(r"\\f\s*\(([\w.]+)[,;]\s*([\w.]+)\)\s*", re.IGNORECASE)
_SCRIPT = re.compile(r"\\s\s*\\(up|do)\s*\d*\s*\(([^()\\]*)\)\s*", re.IGNORECASE)


def field_text(instruction: str, choice: int = 0, entries: Sequence[str] = ()) -> str:
    """`choice` is 1 for a ticked box, or the index of a list's chosen entry."""
    if "FORMCHECKBOX" in instruction:
        return "☒" if choice else "☐"
    if "FORMDROPDOWN" in instruction:
        return entries[choice] if 0 <= choice < len(entries) else ""
    if symbol := _SYMBOL.match(instruction):
        return in_unicode(chr(max(int(symbol[1]), 32)), symbol[2] or "")
    if button := _BUTTON.match(instruction):
        return button[1].strip()
    return _equation(found[1].strip()) if (found := _EQUATION.match(instruction)) else ""


def _equation(code: str) -> str:
    """Any but the simplest is given as it is written."""
    if ruby := _RUBY.match(code[:1000]):
        return ruby[1]
    if fraction := _FRACTION.fullmatch(code):
        return f" {fraction[1]}/{fraction[2]}"
    if script := _SCRIPT.fullmatch(code):
        return Font(alignment="superscript" if script[1].lower() == "up" else "subscript").marked(script[2])
    return f"[Equation: {code}]"
