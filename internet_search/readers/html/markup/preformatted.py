"""Finds text whose lines matter although it is in no `<pre>`: code becomes one, and prose keeps its line breaks."""

import re

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex, classes_of
from internet_search.readers.html.markup.tags import BLOCK_TAGS

_EDITOR_CLASSES = frozenset({"cm-content", "CodeMirror-code", "w3-code", "ace_text-layer"})
_CODE_CLASSES = frozenset({"code", "codeblock", "code-block", "programlisting", "sourcecode", "fragment"})
_MONOSPACE_CLASSES = frozenset({"font-mono", "font-monospace", "text-monospace"})
_SPACING_CLASSES = frozenset({"whitespace-pre", "whitespace-pre-wrap", "whitespace-pre-line"})
_ALL_CLASSES = _EDITOR_CLASSES | _CODE_CLASSES | _MONOSPACE_CLASSES | _SPACING_CLASSES
_CANDIDATES = "xmp, listing, code, [style]:is([style*=white-space i], [style*=mono i], [style*=courier i])"
_WHITE_SPACE = re.compile(r"white-?space(?:\s*:\s*|-)(pre-wrap|pre-line|pre|break-spaces)", re.IGNORECASE)
_MONOSPACE = re.compile(r"font(?:-family)?\s*:[^;]*(?:mono\b|monospace|courier|consolas|menlo)", re.IGNORECASE)
_NOT_IN_CODE = "pre, table, ul, ol, h1, h2, h3, h4, h5, h6, img"
# Longer lines are prose that the browser wraps.
_CODE_WIDTH = 120
_NOT_RETAGGED = ("td", "th", "li", "table", "tbody", "tr")


def find_preformatted(classes: ClassIndex) -> None:
    for element in classes.select(_ALL_CLASSES, also=_CANDIDATES):
        if element.tag == "code":
            if _is_listing(element):
                element.tag = "pre"
        elif element.tag in ("xmp", "listing") or not _EDITOR_CLASSES.isdisjoint(classes_of(element)):
            element.tag = "pre"
        elif not element.closest("pre, code"):
            _follow_style(element)


def _is_listing(code: Element) -> bool:
    """Whether a <code> is a block of several lines that no <pre> holds."""
    if len(code) == 1 and "\n" not in code.text and type(code[0]) is Text:
        return False
    if code.matches("pre code, code code") or not _stands_alone(code):
        return False
    if code.select_one("br, div, pre, .line"):
        return True
    # In a link, a term or a cell, a new line is only the wrapping of the page's source.
    parent = code.parent
    is_in_block = isinstance(parent, Element) and parent.tag in BLOCK_TAGS and parent.tag not in ("dt", "td", "th")
    return is_in_block and "\n" in code.text.strip()


def _stands_alone(element: Element) -> bool:
    neighbours = (element.previous_sibling, element.next_sibling)
    return not any(isinstance(node, Text) and node.data.strip() for node in neighbours)


def _follow_style(element: Element) -> None:
    names, style = classes_of(element), element.attr("style") or ""
    spacing = _WHITE_SPACE.search(f"{style} {' '.join(_SPACING_CLASSES.intersection(names))}")
    has_newlines = "\n" in element.text.strip()
    if _is_code(element, names, style, spacing[1].lower() if spacing else "", has_newlines):
        if element.tag in _NOT_RETAGGED:
            element.wrap_children(Element("pre"))
        else:
            element.tag = "pre"
    elif spacing and has_newlines and not element.select_one("div, p, li, pre"):
        for text in [node for node in element.descendants if type(node) is Text and "\n" in node.data]:
            first, *others = map(Text, text.data.split("\n"))
            text.replace_with(first, *(node for line in others for node in (Element("br"), line)))


def _is_code(element: Element, names: list[str], style: str, spacing: str, has_newlines: bool) -> bool:
    is_monospace = bool(_MONOSPACE.search(style)) or not _MONOSPACE_CLASSES.isdisjoint(names)
    is_named = not _CODE_CLASSES.isdisjoint(names) and ("fragment" not in names or bool(element.select_one(".line")))
    if not (is_monospace or is_named or spacing) or element.select_one(_NOT_IN_CODE):
        return False
    if not _is_block(element):
        return bool(spacing) and is_monospace and has_newlines
    has_line_elements = bool(element.select_one("br, div + div"))
    if spacing and (is_monospace or is_named or element.select_one(":scope > code:only-child")):
        return has_newlines or has_line_elements
    if spacing:
        return spacing != "pre-line" and _is_indented(element.text) and not element.select_one("p, div, a")
    if element.select_one("p"):
        return False
    if is_named:
        return bool(element.select_one("br, .line")) or (has_newlines and not element.select_one("div, a, button"))
    # A typewriter's font alone may be a matter of taste. Indented lines are not.
    return has_line_elements and any(line.startswith(("\xa0\xa0", "\xa0 ")) for line in element.strings)


def _is_indented(text: str) -> bool:
    lines = text.strip().split("\n")
    return any(line.startswith(("  ", "\t")) and line.strip() for line in lines) and max(map(len, lines)) <= _CODE_WIDTH


def _is_block(element: Element) -> bool:
    return element.tag in BLOCK_TAGS or _stands_alone(element)
