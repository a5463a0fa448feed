"""Writes a footnote's mark in brackets, both where the text refers to it and at the start of the note."""

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex
from internet_search.readers.html.markup.siblings import element_after

_REFERENCE_CLASSES = ("footnote-reference", "footnote-ref", "footnote-anchor")
_REFERENCE = "a[role=doc-noteref], a[data-footnote-ref], a[rel=footnote]"
_NOTE_CLASSES = ("footnote", "citation")
# The lists of links that lead back from a note to each place that cites it.
_BACKLINK_CLASSES = ("mw-cite-backlink", "backrefs", "fn-backref")
_MAX_MARK_CHARS = 20


def rewrite_footnotes(classes: ClassIndex) -> None:
    for backlinks in classes.select(_BACKLINK_CLASSES):
        if not backlinks.closest(".label"):
            backlinks.extract()
    for reference in classes.select(_REFERENCE_CLASSES, also=_REFERENCE):
        if reference.tag == "a" and (mark := _mark(reference)):
            reference.set_text(mark)
    for note in classes.select(_NOTE_CLASSES):
        for label in note.select(":scope > .label"):
            _join_label(label)


def _join_label(label: Element) -> None:
    """Sphinx puts the mark in an element of its own, before the note's first paragraph."""
    label.remove(".fn-backref")
    note = element_after(label)
    paragraph = note and (note if note.tag == "p" else note.select_one("p"))
    if paragraph and (mark := _mark(label)):
        paragraph.insert(0, Text(f"{mark} "))
        label.clear()


def _mark(element: Element) -> str:
    text = " ".join(element.text.split()).strip("[]")
    return f"[{text}]" if 0 < len(text) <= _MAX_MARK_CHARS else ""
