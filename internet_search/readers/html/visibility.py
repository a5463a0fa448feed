"""What a visitor would see: content that scripts would reveal is put in place, and what stays invisible is removed."""

import re
from itertools import accumulate

from turbohtml import Comment, Element, Text

_NEVER_TEXT = (
    "script, style, template, svg, iframe, object, embed, canvas, video, audio, map, select, datalist, input, "
    "textarea, noframes, noembed, title, meter, progress, rp, rt, dialog:not([open])"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px|pt)?\s*(?:;|$)"
    r"|(?:left|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
# Utility classes that show an element again on a wide screen.
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|\d?xl)[:-](?:block|flex|grid|inline|table|contents)")
_UNSEEN_CLASSES = frozenset(
    {
        *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screenreader-only"),
        *("material-icons", "material-symbols-outlined", "mw-editsection"),
    }
)
_SUSPECTS = ", ".join(f".{name}" for name in sorted(_HIDING_CLASSES | _UNSEEN_CLASSES))
_PANEL_NAME = re.compile(
    r"accordion|collaps|tab-?_?(?:pane|content)|faq|answer|toggle-?_?content|spoiler", re.IGNORECASE
)
_NOSCRIPT_TAG = re.compile("<noscript[^<>]*>", re.IGNORECASE)
_CHROME = "nav, header, footer, aside, a, button, [role=dialog], [role=alertdialog]"
# A visible text shorter than this is a placeholder, if something hidden is much longer.
_PLACEHOLDER_CHARS = 120
_LABEL_CHARS = 40
_ARTICLE_CHARS = 600


def keep_visible(body: Element) -> None:
    _place_streamed_content(body)
    for shadow in body.select("template[shadowrootmode]"):
        shadow.replace_with(*(child for content in shadow for child in content))
    hidden_by_scripts = _open_noscripts(body)
    body.remove(_NEVER_TEXT)
    _remove_hidden(body, hidden_by_scripts)


def _place_streamed_content(body: Element) -> None:
    """React streams late content into hidden containers, which a script then swaps for their placeholders."""
    streamed = body.select('[hidden][id^="S:"], table[hidden] [id^="S:"]')
    slots = {(slot.attr("id") or "")[2:]: slot for slot in body.select('template[id^="B:"], template[id^="P:"]')}
    for container in streamed:
        slot = slots.pop((container.attr("id") or "")[2:], None)
        if slot is None or container in slot.ancestors:
            container.attrs.pop("hidden", None)
            continue
        if (slot.attr("id") or "").startswith("B:"):
            _remove_fallback(slot)
        slot.replace_with(*container.children)


def _remove_fallback(slot: Element) -> None:
    """Remove the "Loading" stand-in that runs from a slot to the comment that closes it."""
    fallback, depth = [], 1
    for sibling in slot.next_siblings:
        if isinstance(sibling, Comment):
            depth += sibling.data.startswith("$") - (sibling.data == "/$")
        if not depth or (isinstance(sibling, Element) and sibling.matches('[id^="S:"], [id^="B:"]') and depth == 1):
            break
        fallback.append(sibling)
    if not depth:
        for node in fallback:
            node.extract()


def _open_noscripts(body: Element) -> list[Element]:
    """Parse each <noscript> that may hold text. Most hold a picture, a tracker or a plea to turn scripts on."""
    opened = []
    for noscript in body.select("noscript"):
        markup = noscript.text
        noscript.tag = "div"
        markup = _NOSCRIPT_TAG.sub("", markup)
        noscript.set_inner_html(
            "" if markup.lstrip().startswith(("<img", "<iframe")) and len(markup) < 2000 else markup
        )
        if not noscript.text.strip():
            noscript.extract()
        elif _prose_length(noscript) < _ARTICLE_CHARS:
            opened.append(noscript)
    return opened


def _remove_hidden(body: Element, noscripts: list[Element]) -> None:
    """Remove hidden elements, save panels that a click opens and a container that holds the page itself."""
    hidden = [element for element in _hidden_elements(body) if not _is_panel(element)]
    placeholders = [(element, Text("")) for element in dict.fromkeys([*hidden, *noscripts])]
    for element, placeholder in placeholders:
        element.replace_with(placeholder)
    candidates = [pair for pair in placeholders if _may_hold_the_page(pair[0])]
    # The first paragraphs decide most pages, which show far more than they hide.
    hidden_length = max((len(element.text) for element, _ in candidates), default=0)
    if not candidates or _shows_more_than(body, hidden_length // 2):
        return
    visible = _prose_length(body)
    for element, placeholder in candidates:
        if _holds_the_page(element, visible):
            placeholder.replace_with(element)


def _may_hold_the_page(element: Element) -> bool:
    return len(element.text) > _LABEL_CHARS and not element.matches(f"p, span, {_CHROME}")


def _shows_more_than(body: Element, length: int) -> bool:
    paragraphs = (
        len(paragraph.text.strip()) for paragraph in body.iter_elements("p") if not paragraph.closest(_CHROME)
    )
    return any(shown > length for shown in accumulate(paragraphs))


def _holds_the_page(element: Element, visible: int) -> bool:
    if len(element.text) < 2 * visible or (length := _prose_length(element)) < 2 * visible:
        return False
    if element.select_one("h1, main, article") or element.matches("main, article"):
        return True
    return visible < _PLACEHOLDER_CHARS and length > _PLACEHOLDER_CHARS + 3 * visible


def _hidden_elements(body: Element) -> list[Element]:
    hidden = body.select('[hidden]:not([hidden="until-found"])')
    hidden += [element for element in body.select("[style]") if _is_styled_away(element)]
    for element in body.select(_SUSPECTS):
        names = element.attr("class") or ""
        classes = names.split()
        if not _UNSEEN_CLASSES.isdisjoint(classes) or (
            not _HIDING_CLASSES.isdisjoint(classes) and not _SHOWING_CLASS.search(names)
        ):
            hidden.append(element)
    return hidden


def _is_styled_away(element: Element) -> bool:
    hiding = _HIDING_STYLE.search(element.attr("style") or "")
    # A zero font size on a container only closes the gaps between its children, which set their own.
    return hiding is not None and not ("font-size" in hiding[0].lower() and element.select_one("*"))


def _is_panel(element: Element) -> bool:
    if element.attr("role") in ("tabpanel", "region"):
        return True
    return element.tag != "span" and bool(_PANEL_NAME.search(f"{element.attr('class')} {element.attr('id')}"))


def _prose_length(element: Element) -> int:
    """The length of the text outside menus, links and dialogs."""
    chrome = sum(_length(part) for part in element.select(f":is({_CHROME}):not(:scope :is({_CHROME}) *)"))
    return _length(element) - chrome


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
