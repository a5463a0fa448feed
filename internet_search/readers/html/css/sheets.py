"""Cuts a page's `<style>` elements into blocks, and keeps those that may bear on its text.

A page may carry a megabyte of CSS, of which a few rules matter. So nothing is parsed here: a sheet is searched for
the properties of interest, and the parser later gets the blocks that an element's style is asked of.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node

from internet_search.readers.html.css.selectors import nested

# Of the properties that most rules set, only the values that hide text or bring it back are watched.
_WATCHED = re.compile(
    rb";\s*+(?:display|visibility|clip|text-decoration|list-style|vertical-align\s*:\s*su"
    rb"|margin-(?:left|right)\s*:\s*+(?!0[^.]|-)|font-size\s*:\s*0(?![.\d])|(?:left|text-indent)\s*:\s*(?:-\d{3}|auto)"
    rb"""|content\s*:\s*["'](?:[^"'\\]|\\0*(?:2[24bd0]|[ab][035]))|font-family\s*:\s*["']?(?:symbol|wingdings)\b)"""
)
_ANY_DECLARATION = re.compile(rb";\s*+[a-z]")
# A run of plain rules, and what follows it up to the brace that opens or closes a group of rules.
_STEP = re.compile(r"(?P<rules>(?:[^{}]*+\{[^{}]*+\})*+)(?P<rest>[^{}]*+)(?P<brace>[{}])")
_NESTED_STEP = re.compile(r"(?P<rules>)(?P<rest>[^{}]*+)(?P<brace>[{}])")
_COMMENT = re.compile(r"/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?")
_QUOTED_BRACE = re.compile(r"""content\s*:\s*(?:"[^"{}]{0,99}[{}][^"]{0,99}"|'[^'{}]{0,99}[{}][^']{0,99}')""")
_ANY_SCREEN = re.compile(r"@media\s*+(?:(?:only\s+)?(?:screen|all)\s*+(?:,[^()]*)?|print\s*,\s*screen\s*)?")
_NO_WIDE_SCREEN = re.compile(
    r"@media(?![^,]*,)(?:\s*+(?:only\s+)?(?:print|speech)|.*(?:max-width:|width ?<=?) ?\d{3}(?!\d))"
)
_LAYERS = re.compile(r"@layer\s++([\w\s,.-]+)")
_MAX_NESTING = 10
_UNLAYERED = 1 << 30


class Context(NamedTuple):
    """What the rules round a block say of it."""

    # The selectors of the rule that it is nested in.
    selectors: str = ""
    layer: int = _UNLAYERED
    # Whether it applies only on some screens.
    is_conditional: bool = False
    # False if it cannot apply on a wide screen.
    applies: bool = True


class Block(NamedTuple):
    selectors: str
    declarations: str
    context: Context


def sheets_in(root: Node) -> list[Element]:
    return list(filter(_is_in_force, root.iter_elements("style")))


def read_blocks(sheets: list[Element], *, every_block: bool) -> list[Block]:
    """In the order of the page."""
    blocks: list[Block] = []
    layers: dict[str, int] = {}
    for style in sheets:
        css = _QUOTED_BRACE.sub("content:''", _COMMENT.sub("", style.text)).strip().removeprefix("<!--")
        for names in _LAYERS.findall(css):
            for name in names.split(","):
                layers.setdefault(name.strip(), len(layers))
        medium = style.attr("media")
        context = _within(Context(), f"@media {medium}", layers) if medium else Context()
        # The added braces end a last rule that was left open, and the sheet.
        blocks += _blocks(css + "}}", context, layers, _ANY_DECLARATION if every_block else _WATCHED)
    return blocks


def _is_in_force(style: Element) -> bool:
    """The styles in a template are for its shadow tree alone."""
    if (style.attr("type") or "text/css").strip().lower() != "text/css":
        return False
    return style.closest("template") is None


def _blocks(css: str, outermost: Context, layers: dict[str, int], wanted: re.Pattern[bytes]) -> Iterator[Block]:
    # As long as the sheet, with a semicolon before every declaration.
    lowered = css.encode("ascii", "replace").lower().replace(b"{", b";")
    stack, at = [outermost], 0
    while found := (_NESTED_STEP if stack[-1].selectors else _STEP).match(css, at):
        context, (start, end), at = stack[-1], found.span("rules"), found.end()
        while context.applies and (watched := wanted.search(lowered, start, end)):
            opening = css.rfind("{", start, watched.start() + 1)
            if opening < 0 or (closing := css.find("}", opening)) < watched.start():
                start = watched.end()
                continue
            selectors = css[max(css.rfind("}", start, opening) + 1, start) : opening]
            yield Block(selectors.rpartition(";")[2], css[opening + 1 : closing], context)
            start = closing + 1
        opens = found["brace"] == "{"
        declarations, _, prelude = found["rest"].rpartition(";") if opens else (found["rest"], "", "")
        if context.selectors and context.applies and declarations.strip():
            yield Block(context.selectors, declarations, context)
        if opens:
            is_too_deep = len(stack) > _MAX_NESTING
            stack.append(Context(applies=False) if is_too_deep else _within(context, prelude.strip(), layers))
        elif len(stack) > 1:
            stack.pop()


def _within(outer: Context, prelude: str, layers: dict[str, int]) -> Context:
    selectors, layer, is_conditional, applies = outer
    lowered = prelude[:300].lower()
    if not prelude.startswith("@"):
        selectors = nested(selectors, prelude)
    elif lowered.startswith("@layer"):
        layer = layers.get(prelude.removeprefix("@layer").strip(), 0)
    elif lowered.startswith("@media"):
        is_conditional |= not _ANY_SCREEN.fullmatch(lowered)
        applies &= not _NO_WIDE_SCREEN.match(lowered)
    else:
        is_conditional |= not lowered.startswith("@supports") or "not" in lowered
        applies &= lowered.startswith(("@supports", "@container"))
    return Context(selectors, layer, is_conditional, applies)
