"""Tells hidden elements that a visitor can open from those that nobody is meant to see."""

import re

from turbohtml import Element

from internet_search.readers.html.markup.siblings import child_elements, element_before
from internet_search.readers.html.markup.tags import HEADING_TAGS

_TARGET_ATTRIBUTES = ("data-bs-target", "data-target", "href")
_CONTROLS = ':is([aria-controls], [data-bs-target], [data-target], a[href^="#"]):not([aria-haspopup])'
_POP_UP = "nav, header, footer, form, [role=navigation], [role=menu], [role=dialog], [role=alertdialog], [role=listbox]"
_POP_UP_NAME = re.compile(r"modal|pop-?up|dialog|drop-?down|menu|nav|drawer|overlay|cookie|search|cart", re.IGNORECASE)
_PANEL_NAME = re.compile(
    r"accordion|collaps|tab-?_?(?:pane|content)|faq|answer|toggle-?_?content|spoiler", re.IGNORECASE
)
_BUTTON = "button, summary, dt, label, [role=button], [aria-expanded], [onclick], a[href^='#'], a[href^=javascript]"
_BUTTON_NAME = re.compile(r"question|toggle|trigger|title|head|accordion|collaps|faq|spoiler|tab", re.IGNORECASE)


def can_be_opened(hidden: list[Element], body: Element) -> set[Element]:
    opened = {element for element in hidden if element.attr("role") == "tabpanel" or _follows_its_button(element)}
    named = [element for element in hidden if element not in opened and "id" in element.attrs]
    if named := [element for element in named if any(element.stripped_strings) and not _pops_up(element)]:
        targets = {name for control in body.select(_CONTROLS) for name in controlled_ids(control)}
        opened.update(element for element in named if element.attr("id") in targets)
    return opened | _other_code_samples(hidden)


def controlled_ids(control: Element) -> list[str]:
    targets = filter(None, map(control.attr, _TARGET_ATTRIBUTES))
    return [*(control.attr("aria-controls") or "").split(), *(each[1:] for each in targets if each.startswith("#"))]


def _pops_up(element: Element) -> bool:
    """Menus and dialogs are opened by buttons too, but are no part of the page's text."""
    return bool(_POP_UP_NAME.search(_names(element)) or element.closest(_POP_UP) or element.select_one("nav, form"))


def _follows_its_button(element: Element) -> bool:
    """Scripts often open whatever follows the clicked element, so nothing in the markup links the two."""
    if element.attr("role") == "region" and "aria-labelledby" in element.attrs:
        return True
    if element.tag == "span" or not (element.attr("role") == "region" or _PANEL_NAME.search(_names(element))):
        return False
    button = element_before(element)
    if button is None and "tab" in _names(element).lower() and element.parent:
        button = element_before(element.parent)
    if button is None:
        return False
    if (
        button.tag in HEADING_TAGS
        and isinstance(element.parent, Element)
        and _PANEL_NAME.search(_names(element.parent))
    ):
        return True
    return bool(button.matches(_BUTTON) or _BUTTON_NAME.search(_names(button)) or _holds_a_button(button))


def _holds_a_button(element: Element) -> bool:
    return element.tag != "p" and element.select_one(_BUTTON) is not None


def _other_code_samples(hidden: list[Element]) -> set[Element]:
    """Hidden samples beside a visible one, as in other languages. A copy of it, for a dark theme, adds nothing."""
    samples = {element: code for element in hidden if (code := _code_in(element))}
    others = set()
    for parent in {element.parent for element in samples}:
        siblings = child_elements(parent) if isinstance(parent, Element) else []
        seen = {code for sibling in siblings if sibling not in samples and (code := _code_in(sibling))}
        for sibling in siblings if seen else ():
            if sibling in samples and samples[sibling] not in seen:
                seen.add(samples[sibling])
                others.add(sibling)
    return others


def _code_in(element: Element) -> str:
    """The element's code without white space, if it holds little else."""
    code = "".join(pre.text for pre in element.iter_elements("pre", include_self=True))
    if not code:
        return ""
    code = "".join(code.split())
    return code if 2 * len(code) >= len("".join(element.text.split())) - 40 else ""


def _names(element: Element) -> str:
    return f"{element.attr('class') or ''} {element.attr('id') or ''}"
