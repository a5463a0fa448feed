"""Removes what a visitor cannot see or open."""

import re
from itertools import accumulate

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.visibility.collapsed import can_be_opened
from internet_search.readers.html.visibility.frames import FRAME_TAGS, may_hold_content

SCREEN_READER_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screenreader-only", "show-for-sr"}
)
# The text in these is the name of an icon, which their font draws.
ICON_FONT_CLASSES = frozenset({"material-icons", "material-symbols-outlined"})

# A password field has no text either. It stays as the sign of a sign-in page.
_NEVER_TEXT = (
    "script, style, template, svg, canvas, video, audio, map, select, datalist, input:not([type=password i]), "
    "textarea, noframes, noembed, title, meter, progress, rp, rt, dialog:not([open])"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px|pt)?\s*(?:;|$)"
    r"|(?:left|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_MAY_BE_STYLED_AWAY = (
    "[style]:is([style*=none i], [style*=hidden i], [style*=font-size i], [style*=indent i], [style*=left i])"
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
# Utility classes that show an element again on a wide screen.
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|\d?xl)[:-](?:block|flex|grid|inline|table|contents)")
# With them go MediaWiki's "edit" links, the tooltips in Doxygen's code and VitePress's column of line numbers.
_UNSEEN_CLASSES = SCREEN_READER_CLASSES | ICON_FONT_CLASSES | {"mw-editsection", "ttc", "line-numbers-wrapper"}
_SITE_FRAME = "nav, header, footer, aside, a, button, [role=dialog], [role=alertdialog]"
# A visible text shorter than this is a placeholder, if something hidden is much longer.
_PLACEHOLDER_CHARS = 120
_LABEL_CHARS = 40


def remove_hidden(body: Element, classes: ClassIndex, noscripts: list[Element]) -> None:
    """Keeps panels that a click opens, and a hidden container that holds the page itself."""
    body.remove(_NEVER_TEXT)
    for frame in list(body.iter_elements(FRAME_TAGS)):
        if may_hold_content(frame):
            frame.clear()
        else:
            frame.extract()
    _remove_unless_the_page(body, closed_elements(body, classes) + noscripts)


def closed_elements(body: Element, classes: ClassIndex) -> list[Element]:
    """The hidden elements that nothing opens."""
    hidden = _hidden_elements(body, classes)
    opened = can_be_opened(hidden, body)
    return [element for element in hidden if element not in opened]


def _remove_unless_the_page(body: Element, hidden: list[Element]) -> None:
    candidates = []
    for element in dict.fromkeys(hidden):
        if _may_hold_the_page(element):
            candidates.append((element, Text("")))
            element.replace_with(candidates[-1][1])
        else:
            element.extract()
    # The first paragraphs decide most pages, which show far more than they hide.
    hidden_length = max((len(element.text) for element, _ in candidates), default=0)
    if not candidates or _shows_more_than(body, hidden_length // 2):
        return
    visible = prose_length(body)
    for element, placeholder in candidates:
        if _holds_the_page(element, visible):
            placeholder.replace_with(element)


def _may_hold_the_page(element: Element) -> bool:
    return len(element.text) > _LABEL_CHARS and not element.matches(f"p, span, {_SITE_FRAME}")


def _shows_more_than(body: Element, length: int) -> bool:
    paragraphs = (
        len(paragraph.text.strip()) for paragraph in body.iter_elements("p") if not paragraph.closest(_SITE_FRAME)
    )
    return any(shown > length for shown in accumulate(paragraphs))


def _holds_the_page(element: Element, visible: int) -> bool:
    if len(element.text) < 2 * visible or (length := prose_length(element)) < 2 * visible:
        return False
    if element.select_one("h1, main, article") or element.matches("main, article"):
        return True
    return visible < _PLACEHOLDER_CHARS and length > _PLACEHOLDER_CHARS + 3 * visible


def _hidden_elements(body: Element, classes: ClassIndex) -> list[Element]:
    hidden = body.select('[hidden]:not([hidden="until-found"])')
    styled = body.select(_MAY_BE_STYLED_AWAY)
    hidden += filter(_is_styled_away, styled)
    for element in classes.select(_HIDING_CLASSES | _UNSEEN_CLASSES):
        names = element.attr("class") or ""
        if _UNSEEN_CLASSES.isdisjoint(names.split()):
            if not _SHOWING_CLASS.search(names):
                hidden.append(element)
        # Without the headings that only a screen reader gets, a table's columns would shift or have no names.
        elif element.tag not in ("th", "td", "tr", "thead"):
            hidden.append(element)
    return hidden


def _is_styled_away(element: Element) -> bool:
    hiding = _HIDING_STYLE.search(element.attr("style") or "")
    # A zero font size on a container only closes the gaps between its children, which set their own.
    return hiding is not None and not ("font-size" in hiding[0].lower() and element.select_one("*"))


def prose_length(element: Element) -> int:
    """The length of the text outside menus, links and dialogs."""
    chrome = sum(_length(part) for part in element.select(f":is({_SITE_FRAME}):not(:scope :is({_SITE_FRAME}) *)"))
    return _length(element) - chrome


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
