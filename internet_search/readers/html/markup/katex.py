"""Recovers TeX from KaTeX's drawing of a formula, for pages that keep neither its source nor its MathML.

The drawing stacks the parts of a fraction or a script in a `vlist`, from the bottom up, so its plain text is out of
order: (a+1)/b reads "ba+1".
"""

from itertools import zip_longest

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import classes_of
from internet_search.readers.html.markup.siblings import child_elements

_MAX_DEPTH = 60
# KaTeX's font keeps the stroke through "not equal" at a private code point.
_SIGNS = str.maketrans({"{": "\\{", "}": "\\}", "\u200b": "", "\ue020": "\\not "})
_COMMANDS = ("overline", "underline", "mathbb", "mathbf", "mathcal", "text")
_ACCENTS = {"^": "hat", "ˉ": "bar", "~": "tilde", "˙": "dot", "¨": "ddot"}


def tex_from_drawing(element: Element, depth: int = 0) -> str:
    if depth > _MAX_DEPTH:
        return element.text
    names = [name.removeprefix("katex-") for name in classes_of(element)]
    if "sqrt" in names:
        root = element.select_one(":scope > :is(.root, .katex-root)")
        radicand = "".join(_stack(element.select_one(":scope > .vlist-t") or element, depth))
        return f"\\sqrt[{''.join(_stack(root, depth))}]{{{radicand}}}" if root else f"\\sqrt{{{radicand}}}"
    if "mtable" in names:
        columns = [_levels(column, depth) for column in element.select(":scope > [class*=col-align]")]
        return "\\begin{matrix}" + " \\\\ ".join(map(" & ".join, zip_longest(*columns, fillvalue=""))) + "\\end{matrix}"
    if {"mfrac", "msupsub", "op-limits"}.intersection(names):
        return _stacked(element, names, _stack(element, depth))
    if "accent" in names:
        base, *accent = _stack(element, depth) or [""]
        # The arrow of a vector is a drawing, and has no text.
        return f"\\{_ACCENTS.get(accent[0], f'overset{{{accent[0]}}}') if accent else 'vec'}{{{base}}}"
    tex = "".join(
        child.data.translate(_SIGNS) if isinstance(child, Text) else tex_from_drawing(child, depth + 1)
        for child in element
        if isinstance(child, Text | Element)
    )
    # KaTeX draws a very tall bracket and a long arrow, and does not say which one.
    if "x-arrow" in names:
        return f"\\text{{[arrow]}}{{{tex}}}"
    if "delimsizing" in names and element.select_one("svg"):
        return "\\text{[bracket]}"
    command = next((name for name in names if name in _COMMANDS), None)
    return f"\\{command}{{{tex}}}" if command else tex


def _levels(element: Element, depth: int) -> list[str]:
    stack = element.select_one(".vlist")
    return [tex_from_drawing(level, depth + 1) for level in child_elements(stack)] if stack else []


def _stack(element: Element, depth: int) -> list[str]:
    return list(filter(None, _levels(element, depth)))


def _stacked(element: Element, names: list[str], levels: list[str]) -> str:
    # Only a stack that reaches below the baseline has this class.
    is_lowered = element.select_one(":scope > .vlist-t2") is not None
    match levels:
        case [below, above] if "mfrac" in names:
            has_line = element.select_one(":scope > * > * > .vlist > * > .frac-line")
            return f"\\frac{{{above}}}{{{below}}}" if has_line else f"{{{above} \\atop {below}}}"
        case [below, above] if "msupsub" in names:
            return f"_{{{below}}}^{{{above}}}"
        case [script] if "msupsub" in names:
            return f"{'_' if is_lowered else '^'}{{{script}}}"
        case [below, operator, above]:
            return f"{operator}_{{{below}}}^{{{above}}}"
        case [first, second]:
            return f"{second}_{{{first}}}" if is_lowered else f"{first}^{{{second}}}"
    return "".join(levels)
