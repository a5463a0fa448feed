"""Removes what a visitor cannot see or open."""

import re
from collections.abc import Mapping
from itertools import accumulate, takewhile

from turbohtml import Element, Node, Text

from internet_search.readers.html.css.cascade import Styles
from internet_search.readers.html.css.style import Style
from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.siblings import element_before
from internet_search.readers.html.markup.tags import HEADING_TAGS
from internet_search.readers.html.visibility.collapsed import Openers, pops_up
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
# A script shows an element in this way, whatever its classes are.
_DISPLAYED = re.compile(r"display\s*:\s*+(?!none)", re.IGNORECASE)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
# Utility classes that show an element again on a wide screen.
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|\d?xl)[:-](?:block|flex|grid|inline|table|contents)")
# With them go MediaWiki's "edit" links, the tooltips in Doxygen's code and VitePress's column of line numbers.
_UNSEEN_CLASSES = SCREEN_READER_CLASSES | ICON_FONT_CLASSES | {"mw-editsection", "ttc", "line-numbers-wrapper"}
_SITE_FRAME = "nav, header, footer, aside, a, button, [role=dialog], [role=alertdialog]"
_UNFILLED_PANEL = ":is(h2, h3, h4) + [role=region][aria-labelledby]"
# A visible text shorter than this is a placeholder, if something hidden is much longer.
_PLACEHOLDER_CHARS = 120
_LABEL_CHARS = 40
_PASSAGE_CHARS = 400


def remove_hidden(
    body: Element, classes: ClassIndex, styles: Mapping[Element, Style], noscripts: list[Element]
) -> list[str]:
    """Keeps panels that a click opens, and a hidden container that holds the page itself.

    Returns a paragraph from each hidden stretch of prose that lay in the run of the page's text.
    """
    openers = Openers(body)
    body.remove(_NEVER_TEXT)
    for frame in list(body.iter_elements(FRAME_TAGS)):
        if may_hold_content(frame):
            frame.clear()
        else:
            frame.extract()
    closed = _closed(body, classes, styles, openers)
    emptied = _empty_blank_boxes(closed, styles)
    samples = list(filter(None, map(_sample_of_prose, closed)))
    _remove_unless_the_page(body, [element for element in closed if element not in emptied] + noscripts)
    return samples


def _sample_of_prose(hidden: Element) -> str:
    if len(hidden.text) < _PASSAGE_CHARS or pops_up(hidden) or hidden.closest("aside"):
        return ""
    before = element_before(hidden)
    if not hidden.closest("main, article") and not (before and before.tag in ("p", *HEADING_TAGS)):
        return ""
    paragraphs = [text for text in hidden.stripped_strings if len(text) > _PLACEHOLDER_CHARS]
    return max(paragraphs, key=len) if sum(map(len, paragraphs)) >= _PASSAGE_CHARS else ""


def closed_elements(body: Element, classes: ClassIndex) -> list[Element]:
    """The elements that their own attributes hide, and that nothing opens."""
    return _closed(body, classes, Styles(body, classes, sheets=[]).altering(), Openers(body))


def _closed(body: Element, classes: ClassIndex, styles: Mapping[Element, Style], openers: Openers) -> list[Element]:
    hidden = _hidden_elements(body, classes, styles)
    blank = {element for element in hidden if element in styles and styles[element].hidden_by == "visibility"}
    for panel in hidden:
        if not len(panel) and panel.matches(_UNFILLED_PANEL) and _follows_a_question(panel):
            panel.set_text("[This part is loaded only when a visitor opens it.]")
    opened = openers.among(hidden, blank)
    closed = [element for element in hidden if element not in opened]
    # A rule that blanks the page until a script runs often matches boxes within it too.
    for page in [element for element in closed if element in blank and element.select_one("h1, main")][:1]:
        inner = {each for each in blank if "hidden" not in (each.attr("style") or "") and page in each.ancestors}
        closed = [element for element in closed if element not in inner]
    return closed


def _follows_a_question(panel: Element) -> bool:
    heading = element_before(panel)
    return heading is not None and heading.text.rstrip().endswith(("?", "？"))


def _empty_blank_boxes(closed: list[Element], styles: Mapping[Element, Style]) -> set[Element]:
    """An invisible cell keeps its column, and an invisible box its visible parts. Returns those cells and boxes."""
    visible = [element for element, style in styles.items() if style.is_visible]
    blank = {element for element in closed if element in styles and styles[element].hidden_by == "visibility"}
    holders: set[Node] = set()
    for element in visible if blank else ():
        holders.update(takewhile(lambda outer: outer not in holders, element.ancestors))
    kept = holders.union(visible)
    emptied = {element for element in blank if element in holders or element.tag in ("td", "th")}
    pending = list(emptied)
    while pending:
        for child in pending.pop().children:
            if child not in kept:
                child.extract()
            elif isinstance(child, Element) and child not in blank and not styles.get(child, Style()).is_visible:
                pending.append(child)
    return emptied


def _remove_unless_the_page(body: Element, hidden: list[Element]) -> None:
    candidates = []
    for element in hidden:
        if element.parent is not None and _may_hold_the_page(element):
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
    is_text = length > _PLACEHOLDER_CHARS + 3 * visible or element.select_one("p ~ p") is not None
    return visible < _PLACEHOLDER_CHARS and is_text


def _hidden_elements(body: Element, classes: ClassIndex, styles: Mapping[Element, Style]) -> list[Element]:
    marked = body.select('[hidden]:not([hidden="until-found"])')
    unseen = []
    for element in classes.select(_HIDING_CLASSES | _UNSEEN_CLASSES):
        names = element.attr("class") or ""
        if not _UNSEEN_CLASSES.isdisjoint(names.split()):
            unseen.append(element)
        elif not _SHOWING_CLASS.search(names):
            marked.append(element)
    hidden = [element for element in marked if not _DISPLAYED.search(element.attr("style") or "")]
    for element, style in styles.items():
        if not style.hidden_by or style.may_show:
            continue
        if style.hidden_by == "place":
            unseen.append(element)
        # A zero font size on a container only closes the gaps between its children, which set their own.
        elif style.hidden_by != "font-size" or not element.select_one("*"):
            hidden.append(element)
    # Without the headings that only a screen reader gets, a table's columns would shift or have no names.
    hidden += (element for element in unseen if element.tag not in ("th", "td", "tr", "thead"))
    return list(dict.fromkeys(hidden))


def prose_length(element: Element) -> int:
    """The length of the text outside menus, links and dialogs."""
    chrome = sum(_length(part) for part in element.select(f":is({_SITE_FRAME}):not(:scope :is({_SITE_FRAME}) *)"))
    return _length(element) - chrome


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
