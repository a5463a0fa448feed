"""Writes JATS, the XML of journal articles, as HTML. PubMed's abstracts use a few of HTML's own tags."""

import re
from html import escape
from xml.etree.ElementTree import Element

from internet_search.core.urls import is_web_url

_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_HREF = "{http://www.w3.org/1999/xlink}href"
_SAME_IN_HTML = "p b i sub sup table thead tbody tfoot tr th td code"
_BLOCKS = "sec ack app notes fn fig table-wrap table-wrap-foot caption boxed-text disp-formula ref statement"
_HTML_TAGS = {
    **{tag: tag for tag in _SAME_IN_HTML.split()},
    **dict.fromkeys((*_BLOCKS.split(), "supplementary-material", "verse-line", "attrib"), "div"),
    "bold": "b",
    "italic": "i",
    "monospace": "code",
    "strike": "s",
    "preformat": "pre",
    "disp-quote": "blockquote",
    "list-item": "li",
    "def-list": "dl",
    "term": "dt",
    "def": "dd",
}
_SECTIONS = ("sec", "ack", "app", "app-group", "notes", "glossary", "ref-list", "fn-group", "abstract")
# These hold data with no spaces or punctuation between the parts.
_SEPARATORS = {"name": " ", "person-group": ", ", "element-citation": ". ", "nlm-citation": ". "}
_CITATION_LABELS = {"volume": "vol. ", "issue": "no. ", "fpage": "pp. ", "lpage": "-"}
_NUMBERINGS = {"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}
_UNSEEN = ("object-id", "colgroup", "col")


def plain(element: Element | None) -> str:
    """One line of text, in which an exponent stays apart from its base."""
    if element is None:
        return ""
    parts = (("^" if child.tag == "sup" else "") + plain(child) + (child.tail or "") for child in element)
    return re.sub(r"\s+", " ", (element.text or "") + "".join(parts))


def inner_html(parent: Element, level: int = 2) -> str:
    """A section's title becomes a heading of this `level`."""
    if parent.tag in _SEPARATORS and not "".join([parent.text or "", *(each.tail or "" for each in parent)]).strip():
        parts = (_labelled(child) for child in parent if child.tag not in ("comment", "month", "day"))
        return _SEPARATORS[parent.tag].join(part.removesuffix(".") for part in parts if part).replace(". -", "-")
    pieces, label = [escape(parent.text or "")], ""
    has_title = parent.tag in _SECTIONS and parent.find("title") is not None
    for child, following in zip(parent, [*parent[1:], None], strict=False):
        if has_title and child.tag == "label":
            label = f"{inner_html(child)} "
        elif has_title and child.tag == "title":
            pieces.append(f"<h{min(level, 6)}>{label}{inner_html(child)}</h{min(level, 6)}>")
        elif child.tag == "xref" and child.get("ref-type") in ("bibr", "fn", "table-fn"):
            pieces.append(_citation(child, pieces[-1]))
        else:
            pieces.append(_html(child, level + has_title))
        # Two citations side by side would read as one number.
        is_run_on = child.tag == "xref" and following is not None and following.tag == "xref"
        pieces.append(escape(child.tail or "") or ("," if is_run_on and _is_cited(following) else ""))
    return "".join(pieces)


def _html(element: Element, level: int) -> str:
    tag = element.tag
    if tag.startswith(_MATHML):
        return _wrapped(tag.removeprefix(_MATHML), element, level, *element.attrib)
    if tag == "alternatives":
        forms = (element.find(name) for name in ("table", f"{_MATHML}math", "tex-math", "*"))
        return next((_html(form, level) for form in forms if form is not None), "")
    # A raised citation or footnote would read as an exponent.
    if tag == "sup" and element.find("xref") is not None:
        return _bracketed(element)
    if tag == "xref" and element.find("sup") is not None:
        parts = ((_bracketed(each) if each.tag == "sup" else _html(each, level), each.tail) for each in element)
        return escape(element.text or "") + "".join(html + escape(tail or "") for html, tail in parts)
    if tag == "tex-math":
        formula = (element.text or "").rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
        return f"<code>{escape(formula.strip())}</code>"
    if tag in ("ext-link", "uri") and is_web_url(url := element.get(_HREF, "")):
        return f'<a href="{escape(url)}">{inner_html(element) or escape(url)}</a>'
    if tag in ("graphic", "inline-graphic"):
        return f" (picture) {inner_html(element)}"
    if tag == "list":
        numbering, items = _NUMBERINGS.get(element.get("list-type", "")), inner_html(element, level)
        return f'<ol type="{numbering}">{items}</ol>' if numbering else f"<ul>{items}</ul>"
    if tag in _HTML_TAGS:
        return _wrapped(_HTML_TAGS[tag], element, level, "colspan", "rowspan")
    content = "" if tag in _UNSEEN else inner_html(element, level)
    return {"break": "<br>", "label": f"{content} ", "title": f"<p>{content}</p>"}.get(tag, content)


def _wrapped(tag: str, element: Element, level: int, *attributes: str) -> str:
    kept = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in attributes)
    return f"<{tag}{kept}>{inner_html(element, level)}</{tag}>"


def _citation(reference: Element, before: str) -> str:
    """A bare number, which the journal would raise, must not join the word or the figure before it."""
    text = _html(reference, 0) if _is_cited(reference) else ""
    return f"[{text}]" if (text[:1].isdigit() or len(text) == 1) and re.search(r"[\w.%)]$", before[-1:]) else text


def _is_cited(reference: Element | None) -> bool:
    """Some journals fill a range of citations, such as 10-13, with this placeholder."""
    return plain(reference) not in ("", "undefined")


def _bracketed(raised: Element) -> str:
    return f"[{inner_html(raised).strip('[]')}]"


def _labelled(part: Element) -> str:
    label = f"{escape(part.get('pub-id-type', 'id'))}: " if part.tag == "pub-id" else _CITATION_LABELS.get(part.tag, "")
    return label + _html(part, 0).strip()
