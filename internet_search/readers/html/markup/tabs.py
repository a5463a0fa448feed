"""Gives each panel of a set of tabs the name of its tab."""

from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.siblings import child_elements, element_after, element_before
from internet_search.readers.html.markup.tags import TAB_NAME
from internet_search.readers.html.visibility.collapsed import controlled_ids

_TAB = "[role=tab], [data-toggle=tab], [data-toggle=pill], [data-bs-toggle=tab], [data-bs-toggle=pill]"
_PANEL = "[role=tabpanel]"
# Tabs made of radio buttons: a row of labels before a box of panels, or each label before its panel.
_LABEL_ROW_CLASSES = ("tabbed-labels", "tabs")
_LABEL_BEFORE_PANEL = "input[type=radio] + label + :is(div, section)[class*=tab]"
_PANEL_CLASSES = ("tab-pane", "tab-panel", "tabpanel", "tab-content", "tabcontent", "tabs-panel", "tabs__panel")
# How far above a row of tabs the element may be that also holds their panels.
_MAX_WRAPPERS = 3
_MAX_NAME_CHARS = 80

Pair = tuple[Element, Element]


def name_tab_panels(body: Element, classes: ClassIndex) -> None:
    for tab, panel in [*_scripted_tabs(body), *_radio_tabs(body, classes), *_tabs_by_class(classes)]:
        name = " ".join(_name(tab).split())
        # An accordion may use the same roles. Its headings already stand before their panels.
        is_heading = tab.closest("h2, h3, h4, h5, h6") or tab.select_one("h2, h3, h4, h5, h6")
        if is_heading and element_after(tab) == panel:
            continue
        if 0 < len(name) <= _MAX_NAME_CHARS and TAB_NAME not in panel.attrs and any(panel.stripped_strings):
            if not _opens_with(panel, name):
                panel.attrs[TAB_NAME] = name
            panel.attrs["role"] = "tabpanel"
            if tab not in panel.ancestors:
                tab.extract()


def _name(tab: Element) -> str:
    tab.remove("svg, style, script")
    picture = tab.select_one("img[alt]")
    return " ".join(tab.stripped_strings) or tab.attr("aria-label") or (picture and picture.attr("alt")) or ""


def _opens_with(panel: Element, name: str) -> bool:
    """Many panels repeat their name as a heading."""
    heading = panel.select_one("h2, h3, h4, h5, h6")
    first = next(panel.stripped_strings).casefold()
    return heading is not None and heading.text.strip().casefold() == first == name.casefold()


def _scripted_tabs(body: Element) -> Iterator[Pair]:
    elements = body.select(f"{_TAB}, {_PANEL}")
    if not elements:
        return
    by_id = {element.attr("id"): element for element in reversed(body.select("[id]"))}
    paired: set[Element] = set()
    for element in elements:
        if element.matches(_PANEL):
            tab, panel = by_id.get(element.attr("aria-labelledby") or ""), element
        else:
            tab, panel = element, next(filter(None, map(by_id.get, controlled_ids(element))), element)
        if tab and tab != panel and tab.matches(_TAB) and paired.isdisjoint((tab, panel)):
            paired.update((tab, panel))
            yield tab, panel
    yield from _by_position([element for element in elements if element not in paired])


def _by_position(elements: list[Element]) -> Iterator[Pair]:
    """Pairs tabs and panels that do not name each other. A panel belongs to the nearest row of tabs before it."""
    rows: dict[object, tuple[list[Element], list[Element]]] = {}
    row_under: dict[object, object] = {}
    for element in elements:
        if element.matches(_PANEL):
            wrappers = islice(element.ancestors, _MAX_WRAPPERS)
            if row := next(filter(None, map(row_under.get, wrappers)), None):
                rows[row][1].append(element)
        elif row := element.closest("[role=tablist], ul") or element.parent:
            rows.setdefault(row, ([], []))[0].append(element)
            for wrapper in islice(row.ancestors, _MAX_WRAPPERS):
                row_under[wrapper] = row
                if isinstance(wrapper, Element) and wrapper.matches(_PANEL):
                    break
    for tabs, panels in rows.values():
        # Some scripts put only the selected tab's panel in the page.
        named = tabs if len(tabs) == len(panels) else [tab for tab in tabs if tab.attr("aria-selected") == "true"]
        if len(named) == len(panels):
            yield from zip(named, panels, strict=True)


def _tabs_by_class(classes: ClassIndex) -> Iterator[Pair]:
    """Tabs without roles: as many buttons or links as there are panels, just before those."""
    groups: dict[object, list[Element]] = {}
    for panel in classes.select(_PANEL_CLASSES):
        groups.setdefault(panel.parent, []).append(panel)
    for panels in groups.values():
        row = element_before(panels[0]) or (panels[0].parent and element_before(panels[0].parent))
        tabs = (row.select("a[href^='#'], button") or row.select("li")) if row else []
        if len(tabs) == len(panels) > 1 and not any(tab.matches(_TAB) for tab in tabs):
            by_id = {panel.attr("id"): panel for panel in panels}
            for tab, panel in zip(tabs, panels, strict=True):
                yield tab, next(filter(None, map(by_id.get, controlled_ids(tab))), panel)


def _radio_tabs(body: Element, classes: ClassIndex) -> Iterator[Pair]:
    for row in classes.select(_LABEL_ROW_CLASSES):
        labels, box = [child for child in child_elements(row) if child.tag == "label"], element_after(row)
        if len(labels) > 1 and box and len(panels := child_elements(box)) == len(labels):
            yield from zip(labels, panels, strict=True)
    for label in body.select("input[type=radio] + label"):
        if (panel := element_after(label)) and panel.matches(_LABEL_BEFORE_PANEL):
            yield label, panel
