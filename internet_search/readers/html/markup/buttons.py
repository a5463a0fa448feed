"""A button usually stands apart from the text beside it. One in the middle of a sentence is some of its words."""

from turbohtml import Element, Text


def inline_buttons(body: Element) -> None:
    for button in body.select("button"):
        before, after = button.previous_sibling, button.next_sibling
        is_surrounded = type(before) is Text and type(after) is Text and before.text.strip() and after.text.strip()
        if is_surrounded and before and before.text[-1].isspace():
            button.tag = "span"
