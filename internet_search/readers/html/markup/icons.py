"""Ticks, crosses and checkboxes that carry a meaning: in a table's cell, or before an item of a list."""

import re

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.siblings import child_elements
from internet_search.readers.html.markup.tags import ICON_NAME, ITEM_MARK
from internet_search.readers.html.visibility.hidden import ICON_FONT_CLASSES, SCREEN_READER_CLASSES

_ICONS = "svg, use, img, input[type=checkbox i], input[type=radio i], [role=img], [aria-label], [title], i, span:empty"
_LABELS = 'svg title, svg desc, span[style*="-999"], span[style*="-1000"]'
_TICK, _CROSS = "✓", "✗"
# The names that icon sets give them, as in `fa-check`, `bi-x-lg` or `#icon-tick`.
_TICK_NAME = re.compile(r"(?<![a-z])(?:check(?:mark)?|tick|yes|ok|done)(?![a-z])", re.IGNORECASE)
_CROSS_NAME = re.compile(
    r"(?<![a-z])(?:times|xmark|cross|close|cancel)(?![a-z])|(?:icon|bi|lucide|feather|fa)-(?:circle-)?(?:x|no)(?![a-z])",
    re.IGNORECASE,
)
_CROSS_CLASSES = (
    *("fa-times", "fa-times-circle", "fa-xmark", "fa-circle-xmark", "fa-close", "bi-x", "bi-x-lg", "bi-x-circle"),
    *("lucide-x", "lucide-circle-x", "feather-x", "icon-cross", "icon-x"),
)
_NAMING_ATTRIBUTES = ("class", "data-icon", "data-testid", "href", "xlink:href", "src")
_MAX_NAME_CHARS = 100


def name_icon_cells(body: Element, classes: ClassIndex) -> None:
    """Notes on each cell what its icon means. The writer uses that only if the cell shows no text."""
    if not body.select_one("table"):
        return
    labels = classes.selector(SCREEN_READER_CLASSES | ICON_FONT_CLASSES, also=_LABELS)
    spoken: dict[Element, str] = {}
    drawn: dict[Element, str] = {}
    for icon in body.select(f":is(td, th) :is({labels}, {_ICONS}), td[aria-label], td[title]"):
        cell = icon.closest("td, th")
        if cell is None or cell in spoken or icon.closest("a[href]"):
            continue
        if name := (icon.text if icon.matches(labels) else _accessible_name(icon)).strip():
            spoken[cell] = name
        elif symbol := _symbol(icon):
            drawn.setdefault(cell, symbol)
    for cell, name in (drawn | spoken).items():
        if len(name) <= _MAX_NAME_CHARS:
            cell.attrs[ICON_NAME] = name


def _accessible_name(icon: Element) -> str:
    if icon.tag == "input":
        return "[x]" if "checked" in icon.attrs else "[ ]"
    return icon.attr("aria-label") or icon.attr("alt") or icon.attr("title") or ""


def _symbol(icon: Element) -> str:
    names = " ".join(filter(None, map(icon.attr, _NAMING_ATTRIBUTES)))
    return _CROSS if _CROSS_NAME.search(names) else _TICK if _TICK_NAME.search(names) else ""


def mark_tasks(body: Element) -> None:
    for box in body.select("li input[type=checkbox i], li [role=checkbox]:empty, li[data-checked]"):
        item = box.closest("li")
        if item and ITEM_MARK not in item.attrs and _is_task(box, item):
            is_done = "checked" in box.attrs or "true" in (box.attr("aria-checked"), box.attr("data-checked"))
            item.attrs[ITEM_MARK] = "[x]" if is_done else "[ ]"


def mark_crossed_items(classes: ClassIndex) -> None:
    """A list of features says the opposite without its crosses. Ticks alone are only bullets."""
    crossed = (icon.closest("li") for icon in classes.select(_CROSS_CLASSES) if not icon.closest("a, button"))
    for features in {item.parent for item in crossed if item}:
        for item in child_elements(features) if isinstance(features, Element) else ():
            if symbol := next(filter(None, map(_symbol, item.iter_elements(("i", "svg", "span")))), ""):
                item.attrs[ITEM_MARK] = symbol


def _is_task(box: Element, item: Element) -> bool:
    """Checkboxes in lists also fold menus and filter a shop's goods. Those have a name or an id, to be of use."""
    if "task" in f"{item.attr('class')} {item.attr('data-type')} {box.attr('class')}".lower():
        return True
    if "disabled" in box.attrs and "name" not in box.attrs:
        return True
    after = box.next_sibling
    has_label = type(after) is Text and bool(after.data.strip())
    return "name" not in box.attrs and ("id" not in box.attrs or has_label)
