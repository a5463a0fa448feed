"""Writes the signatures in Sphinx's manuals as code. Their markup has an element for every token."""

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex

_NAME_CLASSES = ("sig-name", "descname")
_NOT_SIGNATURE = ".headerlink, .viewcode-link, .viewcode-back"


def rewrite_signatures(classes: ClassIndex) -> None:
    for term in dict.fromkeys(name.closest("dt") for name in classes.select(_NAME_CLASSES)):
        if term is None:
            continue
        term.remove(_NOT_SIGNATURE)
        for line_break in term.select("br"):
            line_break.replace_with(Text(" "))
        targets = [Element("a", {"id": named.attr("id")}) for named in term.select("[id]")]
        signature = Element("code", children=[Text(" ".join(term.text.split()))])
        term.clear()
        term.extend([*targets, signature])
