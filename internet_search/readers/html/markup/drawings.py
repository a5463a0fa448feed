"""The words in a chart or a diagram that is drawn with SVG."""

from turbohtml import Element

from internet_search.readers.html.markup.spacing import collapse

# A logo or a badge has fewer.
_LEAST_LABELS = 3
_MAX_LABELS = 60


def write_drawings(body: Element) -> None:
    """The labels are given in the order of drawing, under a name that shows that their places are lost."""
    labels: dict[Element, list[str]] = {}
    for label in body.iter_elements(("text", "foreignObject")):
        if (drawing := label.closest("svg")) and (text := collapse(" ".join(label.stripped_strings))):
            labels.setdefault(drawing, []).append(text)
    for drawing, texts in labels.items():
        if len(texts) >= _LEAST_LABELS and not drawing.closest("a, button"):
            more = f", and {len(texts) - _MAX_LABELS} more" if len(texts) > _MAX_LABELS else ""
            drawing.tag = "p"
            drawing.set_text(f"[Drawing with the labels: {'; '.join(texts[:_MAX_LABELS])}{more}]")
