"""Tells hidden elements that a visitor can open from those that nobody is meant to see."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from turbohtml import Element

from internet_search.readers.html.markup.siblings import child_elements, element_after, element_before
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
_LAST_CONTROL = f":scope > :is({_BUTTON}):last-child"
_HANDLERS = ":is([onclick], a[href^=javascript]):not([aria-haspopup])"
_QUOTED = re.compile(r"""["']#?([\w-]+)(?=["'])""")
_LOOKED_UP = re.compile(r"""\(["']#?([\w-]+)["']\)""")
_MORE = re.compile(
    r"(?:read|show|see|view|load)[\s_-]*(?:more|all|full|less)|^\W*more\b|expand|continue reading|mehr|weiterlesen"
    r"|(?:leer|ver) más|(?:ler|ver|leia) mais|lire la suite|voir plus|展开|全文|更多|続きを|もっと見る|더\s?보기",
    re.IGNORECASE,
)
# The classes of text that an animation brings in.
_ENTRANCE = re.compile(r"anim|fade|reveal|\bwow\b|elementor-invisible", re.IGNORECASE)
_DISCLOSURE = "button:not([type=submit], [aria-haspopup]), [aria-expanded]:not([aria-haspopup])"
_SLIDE = re.compile(r"slide|carousel|tab(?!le)|pane|step|page", re.IGNORECASE)
_MAX_WRAPPERS = 2
_LABEL_CHARS, _TITLE_CHARS = 40, 200
_PROSE_BYTES = 120


class Openers:
    """What may open a hidden element: a control that names it or stands beside it, or a script."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self._scripts = list((body.parent or body).iter_elements("script"))

    def among(self, hidden: list[Element], blank: set[Element]) -> set[Element]:
        """`blank` are those that keep their room on the page."""
        with_text = [element for element in hidden if any(element.stripped_strings)]
        opened = {element for element in hidden if element.attr("role") == "tabpanel"}
        # A custom element is blank until its script has defined it.
        opened.update(element for element in blank if "-" in element.tag)
        for element in with_text:
            if _follows_its_button(element) or (not pops_up(element) and self._is_opened(element, element in blank)):
                opened.add(element)
        return opened | _other_code_samples(with_text)

    def _is_opened(self, element: Element, is_blank: bool) -> bool:
        name = element.attr("id")
        if name and name in self._targets:
            return True
        if _is_beside(element, _offers_more):
            return True
        is_prose = _is_prose(element)
        if is_prose and (
            _is_disclosed(element) or _is_a_slide(element) or (is_blank and _ENTRANCE.search(_names(element)))
        ):
            return True
        # Scripts also show messages, such as "Sold out", which are not true yet.
        if not name or not (is_prose or _is_beside(element, lambda other: other.matches(_BUTTON))):
            return False
        return name in self._names_in_scripts

    @cached_property
    def _targets(self) -> set[str]:
        controls = self._body.select(_CONTROLS)
        handlers = (control.attr("onclick") or control.attr("href") or "" for control in self._body.select(_HANDLERS))
        return {*(name for each in controls for name in controlled_ids(each)), *_QUOTED.findall("\n".join(handlers))}

    @cached_property
    def _names_in_scripts(self) -> set[str]:
        code = (script.text for script in self._scripts if "json" not in (script.attr("type") or ""))
        return set(_LOOKED_UP.findall("\n".join(code)))


def _is_disclosed(element: Element) -> bool:
    """Whether it directly follows a button, alone or in its wrappers. Generated classes say nothing more."""
    for node in (element, *islice(element.ancestors, _MAX_WRAPPERS)):
        if before := element_before(node):
            return before.matches(_DISCLOSURE) or (
                len(before.text) < _TITLE_CHARS and bool(before.select_one("[aria-expanded]"))
            )
    return False


def _is_a_slide(element: Element) -> bool:
    kind = (element.attr("class") or "").partition(" ")[0]
    others = filter(None, (element_before(element), element_after(element)))
    return bool(_SLIDE.search(kind)) and any(other.has_class(kind) for other in others)


def _is_beside(element: Element, test: Callable[[Element], bool]) -> bool:
    """The control of the rest of a paragraph may follow that paragraph."""
    after = element_after(element)
    if after is None and element.tag == "span" and element.parent:
        after = element_after(element.parent)
    return any(map(test, filter(None, (element_before(element), after))))


def _offers_more(element: Element) -> bool:
    """Whether it is, or ends in, a control such as "Read more" that leads to no other page."""
    controls = [element] if element.matches(_BUTTON) else element.select(_LAST_CONTROL) if element.tag == "p" else []
    return any(
        len(text := each.text.strip()) < _LABEL_CHARS and _MORE.search(f"{text} {_names(each)}") for each in controls
    )


def _is_prose(element: Element) -> bool:
    """Counted in bytes, so that a Chinese character weighs as much as a few letters."""
    return len("".join(element.text[:5000].split()).encode("utf-8", "replace")) >= _PROSE_BYTES


def controlled_ids(control: Element) -> list[str]:
    targets = filter(None, map(control.attr, _TARGET_ATTRIBUTES))
    return [*(control.attr("aria-controls") or "").split(), *(each[1:] for each in targets if each.startswith("#"))]


def pops_up(element: Element) -> bool:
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
