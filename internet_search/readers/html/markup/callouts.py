"""Marks the boxes that set a note or a warning apart, and takes each one's title as its label."""

import re

from turbohtml import Element

from internet_search.readers.html.markup.classes import ClassIndex, classes_of
from internet_search.readers.html.markup.tags import CALLOUT

# These classes always mean a callout. The others do so only together with a kind, as in `alert alert-warning`.
_BOX_CLASSES = frozenset(
    {"admonition", "admonitionblock", "theme-admonition", "markdown-alert", "starlight-aside", "notecard"}
)
_POSSIBLE_CLASSES = frozenset(
    {
        *("alert", "callout", "notice", "notices", "hint", "book-hint", "custom-block"),
        *("note", "tip", "warning", "caution", "important", "danger"),
    }
)
_BOX_TAGS = ("div", "aside", "section", "blockquote", "details")
_KIND = re.compile(r"(?<![a-z])(?:note|tip|info|hint|warning|caution|important|danger)(?![a-z])")
# A box without a title shows its kind by colour. These kinds change how its text must be read.
_URGENT_KIND = re.compile(r"(?<![a-z])(?:warning|caution|important|danger)(?![a-z])")
_TITLE = "summary, [class*=title i], [class*=heading i], td.icon, td[rowspan]:has(> img) + th"
_MAX_TITLE_CHARS = 80


def mark_callouts(classes: ClassIndex) -> None:
    for box in classes.select(_BOX_CLASSES | _POSSIBLE_CLASSES, also="aside[role=note], [role=doc-notice]"):
        names = (box.attr("class") or "").lower()
        if box.tag in _BOX_TAGS and _is_callout(box, names):
            urgent = _URGENT_KIND.search(names)
            box.attrs[CALLOUT] = _take_title(box) or (_label(box, urgent[0]) if urgent else "")
            box.tag = "div"


def _is_callout(box: Element, names: str) -> bool:
    is_named = _KIND.search(names) or not _BOX_CLASSES.isdisjoint(classes_of(box)) or box.tag == "aside"
    is_named = is_named or box.attr("role") == "doc-notice"
    return bool(is_named) and any(box.stripped_strings) and not box.select_one("h1, main, article, form")


def _label(box: Element, kind: str) -> str:
    return "" if kind in next(box.stripped_strings)[:_MAX_TITLE_CHARS].lower() else kind.title()


def _take_title(box: Element) -> str:
    """Removes the short title that opens the box, unless it holds a link or is all that the box says."""
    title = box.select_one(_TITLE)
    if title is None or title.select_one('a[href]:not([href^="#"])'):
        return ""
    text, whole = " ".join(title.text.split()), box.text.split(maxsplit=_MAX_TITLE_CHARS)
    if len(text) > _MAX_TITLE_CHARS or not " ".join(whole).startswith(text) or " ".join(whole) == text:
        return ""
    if title.tag in ("td", "th"):
        _unwrap_layout(title)
    title.replace_with(*(Element("a", {"id": named.attr("id")}) for named in _with_ids(title)))
    return text


def _unwrap_layout(title_cell: Element) -> None:
    """AsciiDoc and DocBook lay a callout out as a table, with cells for its icon, its title and its text."""
    if table := title_cell.closest("table"):
        table.attrs["role"] = "presentation"
        table.remove("td[rowspan]:has(> img:only-child)")


def _with_ids(title: Element) -> list[Element]:
    return [element for element in title.iter_elements(include_self=True) if element.attr("id")]
