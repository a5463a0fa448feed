"""The words of buttons, lists of options and fields that can only be read."""

import re

from turbohtml import Element, Text

from internet_search.readers.html.markup.prices import PRICE
from internet_search.readers.html.markup.siblings import is_amid_text
from internet_search.readers.html.markup.spacing import collapse

_SHORT_LIST, _LONGEST_LIST = 12, 100
# These lead to other pages or rearrange this one, and state nothing.
_SITE_CONTROL = re.compile(
    "sort|order|search|lang|locale|currency|archive|categor|quantity|qty|jump|nav|per.?page", re.IGNORECASE
)


def write_controls(body: Element) -> None:
    """Each keeps its attributes, so that one that is hidden is still removed."""
    for control in list(body.iter_elements(("select", "textarea", "input"))):
        if control.tag == "select":
            if text := _options(control):
                control.tag = "span"
                control.set_text(f" ({text}) ")
        elif "readonly" in control.attrs and (control.attr("type") or "text").lower() in ("text", "url", "number"):
            if control.tag == "textarea":
                control.tag = "pre"
            else:
                control.tag = "span"
                control.append(Text(f" {control.attr('value') or ''} "))


def _options(select: Element) -> str:
    """Of a long list, such as that of the world's countries, only the option that is shown."""
    if _SITE_CONTROL.search(" ".join(filter(None, map(select.attr, ("name", "id", "class", "aria-label"))))):
        return ""
    options = [option for option in select.iter_elements("option") if _is_a_choice(option)]
    if not options or select.closest("nav, header, footer"):
        return ""
    if len(options) <= _SHORT_LIST or (len(options) <= _LONGEST_LIST and PRICE.search(select.text)):
        return " / ".join(map(_label, options))
    shown = next((option for option in options if "selected" in option.attrs), options[0])
    return f"{_label(shown)}, and {len(options) - 1} more options"


def _is_a_choice(option: Element) -> bool:
    """An option without a value only asks the visitor to choose."""
    return option.attr("value") != "" and "hidden" not in option.attrs and bool(option.text.strip())


def _label(option: Element) -> str:
    group = (
        option.parent.attr("label") if isinstance(option.parent, Element) and option.parent.tag == "optgroup" else ""
    )
    return collapse(f"{group}: {option.text}" if group else option.text) + " [unavailable]" * (
        "disabled" in option.attrs
    )


def inline_buttons(body: Element) -> None:
    """A button usually stands apart from the text beside it. One in the middle of a sentence is some of its words."""
    for button in body.select("button"):
        if is_amid_text(button):
            button.tag = "span"
