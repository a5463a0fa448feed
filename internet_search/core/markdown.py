"""The little Markdown syntax that must be recognised in finished text: fences, link targets and inline marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Only what looks like an address counts, so that `handlers[i](event)` in source code is no link.
LINK_TARGET = re.compile(r"\]\(<?(?:https?://|mailto:|tel:|ftp://|\.{0,2}/|#)(?:[^()\n]|\([^()\n]*+\)){0,2000}+\)")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]+"

_FENCE = re.compile(
    rf"^(?P<margin>(?:[ \t>]|{LIST_MARKER})*+)(?P<marks>`{{3,}}+(?![^\n]*`)|~{{3,}}+)(?P<info>[^\n]*)", re.MULTILINE
)
_LINK = re.compile(r"!?\[((?:\\.|[^\[\]\\])*+)\]\((?:[^()]|\([^()]*+\))*+\)")
_INLINE = re.compile(
    rf"{ESCAPE.pattern}|(?P<ticks>`++)(?P<code>.+?)(?P=ticks)"
    r"|(?P<mark>\*{1,3}|~~|(?<!\w)_(?!_))(?P<stressed>[^\s*](?:.*?[^\s\\])??)(?P=mark)(?!(?<=_)\w)"
)


class Span(NamedTuple):
    start: int
    end: int


def with_line_feeds(text: str) -> str:
    """The text with a line feed for each lone carriage return, so that no position moves."""
    return re.sub(r"\r(?!\n)", "\n", text)


def fenced_blocks(text: str, within: Span) -> Iterator[Span]:
    """Each fenced code block, from the start of its first line to the end of its last, also in a list or quote."""
    if text.find("```", *within) < 0 and text.find("~~~", *within) < 0:
        return
    opening = None
    for fence in _FENCE.finditer(text, *within):
        if opening is None:
            opening = fence
        elif _closes(fence, opening):
            yield Span(opening.start(), fence.end())
            opening = None
    if opening:
        yield Span(opening.start(), within.end)


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    return (
        fence["marks"].startswith(opening["marks"])
        and not fence["info"].strip()
        and not fence["margin"].strip(" \t>")
        and fence["margin"].count(">") == opening["margin"].count(">")
        and len(fence["margin"]) < len(opening["margin"]) + 4
    )


def visible(text: str) -> str:
    """Markdown without link targets and escapes."""
    return ESCAPE.sub(r"\1", LINK_TARGET.sub("]", text))


def plain(line: str) -> str:
    """One short line of Markdown as it reads, without links, emphasis, code marks or escapes."""
    # Twice, for an image inside a link.
    return _INLINE.sub(_unmarked, _LINK.sub(r"\1", _LINK.sub(r"\1", line)))


def _unmarked(match: re.Match[str]) -> str:
    return match[1] or match["code"] or _INLINE.sub(_unmarked, match["stressed"])
