"""What an element's declarations mean for its text."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from internet_search.readers.symbols import symbol_font

Declarations: TypeAlias = Mapping[str, str]

READ_PROPERTIES = frozenset(
    {
        *("display", "visibility", "clip", "clip-path", "left", "text-indent", "width", "height", "overflow", "font"),
        *("font-size", "font-family", "margin-left", "margin-right", "text-decoration", "text-decoration-line"),
        *("vertical-align", "list-style", "list-style-type", "content", "margin", "padding", "padding-left"),
        *("padding-right", "float", "position", "top", "bottom"),
    }
)
# A quick look at declarations in lower case, which spares the others a parse.
MAY_ALTER_TEXT = re.compile(
    r"display\s*:\s*none|visibility|line-through|clip(?:-path)?\s*:\s*[ri]|height\s*:\s*1px|t\s*:\s*-\d{3}"
    r"|vertical-align\s*:\s*su|font-size\s*:\s*0(?![.\d])|lower-[alr]|upper-[alr]|symbol[\"']?(?![^;])|wingdings"
    r"|content\s*:\s*[\"'](?:[^\"'\\\w$€£¥₹%°]*+[\w$€£¥₹%°]|[-−+.,][\"']|\\0*(?:2[24bd0]|[ab][035]))"
)

SIGNS_OF_NUMBERS = frozenset("-−+.,")

_BLOCKS = ("block", "flex", "grid", "table", "list-item", "flow-root", "-webkit-box")
_ZERO = re.compile(r"0(?:px|pt|r?em|%)?")
_TINY = re.compile(r"[01](?:px)?")
_FAR_OFF = re.compile(r"-(?:\d{4}|\d{3}r?em)")
_NO_AREA = re.compile(r"rect\((?:\s*[01](?:px)?[\s,]*){4}\)|inset\(\s*(?:50|100)%\s*\)")
# A quarter of a letter's height, which is about the width of a space.
_WORD_GAP = re.compile(r"(?:[4-9]|\d\d+)(?:\.\d+)?p[xt]|(?:0?\.(?:25|[3-9])\d*|[1-9][\d.]*)r?em|auto")
_NUMBERING = re.compile(r"(?:lower|upper)-(?:alpha|latin|roman)")
# Words, numbers and the signs of money and of quantities. Other added text is ornament.
_TELLING_TEXT = re.compile(r"""(["'])(?=.*?[\w$€£¥₹%°]|[-−+.,]\1)([^"'\\]{1,100})\1""")
_ESCAPE = re.compile(r"\\0*([\da-fA-F]{2}|2[02][\da-fA-F]{2})(?![\da-fA-F]) ?")
_SHIFT = re.compile(r"(-?)(?:(?:[3-9]|\d\d)(?:\.\d+)?(?:p[xt]|%)|(?:0?\.[2-9]|1)[\d.]*r?e[mx])")


class Style(NamedTuple):
    # "display" if the element has no box, "visibility" if its box is blank, "place" if it lies out of sight, or
    # "font-size". It is "" if the element is shown.
    hidden_by: str = ""
    # Whether a rule for another screen or state shows it.
    may_show: bool = False
    # Whether it is visible even in an invisible parent.
    is_visible: bool = False
    is_block: bool = False
    # Whether its own attribute puts it in the line of the text round it.
    is_inline: bool = False
    # Whether each of its children is a box of its own.
    parts_children: bool = False
    gap_before: bool = False
    gap_after: bool = False
    # Whether it floats or has room at its sides. That parts two numbers, though not a word from its ending.
    is_boxed: bool = False
    # Whether it is moved above the line. That makes a number an exponent, though words are moved to line them up.
    is_raised: bool = False
    # The name of its font, if that is one of symbols.
    symbols: str = ""
    # The tag that means the same: "s", "sup" or "sub".
    tag: str = ""
    # As in `lower-alpha`.
    numbering: str = ""
    text_before: str = ""
    text_after: str = ""


PLAIN = Style()


def style_from(
    certain: Declarations,
    before: Declarations,
    after: Declarations,
    *,
    inline: Declarations,
    possible: list[Declarations],
) -> Style:
    """`before` and `after` are for text added there, and `possible` are the rules of other screens and states."""
    display, hidden_by = certain.get("display", ""), _hidden_by(certain)
    numbering = _NUMBERING.search(certain.get("list-style-type", ""))
    may_show = bool(hidden_by) and not _hidden_by(inline) and any(_undoes(hidden_by, each) for each in possible)
    return Style(
        hidden_by=hidden_by,
        may_show=may_show,
        is_visible=certain.get("visibility") == "visible",
        is_block=display.startswith(_BLOCKS),
        is_inline=inline.get("display") == display == "inline",
        parts_children=display.endswith(("flex", "grid")),
        gap_before=bool(hidden_by or _WORD_GAP.fullmatch(certain.get("margin-left", ""))),
        gap_after=bool(hidden_by or _WORD_GAP.fullmatch(certain.get("margin-right", ""))),
        is_boxed=_is_boxed(certain),
        is_raised=_is_raised(certain),
        symbols=symbol_font(certain.get("font-family", "").strip("\"'")),
        tag=_tag(certain),
        numbering=numbering[0] if numbering else "",
        text_before=_added_text(before),
        text_after=_added_text(after),
    )


def _hidden_by(style: Declarations) -> str:
    if style.get("display") == "none":
        return "display"
    if _is_out_of_sight(style):
        return "place"
    if style.get("visibility") in ("hidden", "collapse"):
        return "visibility"
    return "font-size" if _ZERO.fullmatch(style.get("font-size", "")) else ""


def _is_out_of_sight(style: Declarations) -> bool:
    if any(_FAR_OFF.match(style.get(name, "")) for name in ("left", "margin-left", "text-indent")):
        return True
    if _NO_AREA.fullmatch(style.get("clip", "")) or _NO_AREA.fullmatch(style.get("clip-path", "")):
        return True
    return style.get("overflow") == "hidden" and all(_TINY.fullmatch(style.get(s, "")) for s in ("width", "height"))


def _undoes(hidden_by: str, style: Declarations) -> bool:
    """A link that appears when it has the focus, as "Skip to content" does, is clipped, and is no part of the text."""
    return ("left" if hidden_by == "place" else hidden_by) in style and "clip" not in style and not _hidden_by(style)


def _is_boxed(style: Declarations) -> bool:
    sides = [style.get("padding-left", ""), style.get("padding-right", "")]
    for values in (style[name].split() for name in ("margin", "padding") if name in style):
        sides += values[1::2] or values
    return style.get("float", "none") != "none" or any(map(_WORD_GAP.fullmatch, sides))


def _is_raised(style: Declarations) -> bool:
    ups = {"vertical-align": ""} | ({"top": "-", "bottom": ""} if style.get("position") == "relative" else {})
    if style.get("vertical-align") in ("top", "text-top"):
        return "font-size" in style and "display" not in style
    return any((shift := _SHIFT.fullmatch(style.get(name, ""))) and shift[1] == up for name, up in ups.items())


def _tag(style: Declarations) -> str:
    if "line-through" in style.get("text-decoration-line", ""):
        return "s"
    return {"super": "sup", "sub": "sub"}.get(style.get("vertical-align", ""), "")


def _added_text(style: Declarations) -> str:
    """A rule that names a font of its own draws an icon."""
    text = _TELLING_TEXT.fullmatch(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), style.get("content", "")))
    if not text or _hidden_by(style) or "font-family" in style or "font" in style:
        return ""
    # A sign with any layout of its own is a separator.
    return "" if text[2] in SIGNS_OF_NUMBERS and len(style) > 1 else text[2]
