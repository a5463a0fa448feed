"""A button usually stands apart from the text beside it. One in the middle of a sentence is some of its words."""

from turbohtml import Element

from internet_search.readers.html.markup.siblings import is_amid_text


def inline_buttons(body: Element) -> None:
    for button in body.select("button"):
        if is_amid_text(button):
            button.tag = "span"
