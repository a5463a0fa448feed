"""Mathematics as TeX between dollar signs, wherever the page has its source."""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from internet_search.readers.html.markup.tags import FORMULA

# What KaTeX, MathJax and MediaWiki put round a formula, with a drawing of it that reads as noise.
_WRAPPERS = ".katex-display, .katex, mjx-container, .mwe-math-element"
_WRAPPER_DEPTH = 4
_MATHJAX_DRAWINGS = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML"
_MEDIAWIKI_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_PICTURE_CLASSES = frozenset({"latex", "tex", "math", "mwe-math-fallback-image-inline"})
_MATHML_FORMS = {
    ("msup", 2): "{0}^{{{1}}}",
    ("mover", 2): "\\overset{{{1}}}{{{0}}}",
    ("msub", 2): "{0}_{{{1}}}",
    ("munder", 2): "{0}_{{{1}}}",
    ("msubsup", 3): "{0}_{{{1}}}^{{{2}}}",
    ("munderover", 3): "{0}_{{{1}}}^{{{2}}}",
    ("mfrac", 2): "\\frac{{{0}}}{{{1}}}",
    ("mroot", 2): "\\sqrt[{1}]{{{0}}}",
}
_MATHML_ENCLOSURES = {
    "msqrt": ("\\sqrt{", "", "}"),
    "mfenced": ("(", ", ", ")"),
    "mtable": ("\\begin{matrix}", " \\\\ ", "\\end{matrix}"),
    "mtr": ("", " & ", ""),
}
_MATHML_DEPTH = 40


def write_formulas(body: Element) -> None:
    for element, tex, displayed in list(_formulas(body)):
        tex = " ".join(tex.split())
        if styled := _MEDIAWIKI_STYLE.fullmatch(tex):
            tex = styled[1].strip()
        if tex and element.parent is not None:
            formula = Element(FORMULA, children=[Text(f"$${tex}$$" if displayed else f"${tex}$")])
            element.replace_with(Element("div", children=[formula]) if displayed else formula)


def _formulas(body: Element) -> Iterator[tuple[Element, str, bool]]:
    """Each formula's outermost element, its TeX, and whether it stands on a line of its own."""
    if scripts := body.select('script[type^="math/tex"]'):
        body.remove(_MATHJAX_DRAWINGS)
        for script in scripts:
            yield script, script.text, "display" in (script.attr("type") or "")
    for math in body.select("math:not(math math)"):
        annotation = math.select_one('annotation[encoding*="tex" i]')
        tex = annotation.text if annotation else math.attr("alttext") or _from_mathml(math)
        wrapper = _wrapper(math)
        yield wrapper, tex, math.attr("display") == "block" or wrapper.matches(".katex-display, [display=true]")
    for picture in body.select("img[alt][class]"):
        if not _PICTURE_CLASSES.isdisjoint(picture.attrs["class"] or ()):
            yield picture, picture.attr("alt") or "", False


def _wrapper(math: Element) -> Element:
    outermost = math
    for _, ancestor in zip(range(_WRAPPER_DEPTH), math.ancestors, strict=False):
        if isinstance(ancestor, Element) and ancestor.matches(_WRAPPERS):
            outermost = ancestor
    return outermost


def _from_mathml(element: Element, depth: int = 0) -> str:
    """TeX for the common shapes of MathML that comes without its source."""
    children = [child for child in element if isinstance(child, Element) and not child.tag.startswith("annotation")]
    if not children or depth > _MATHML_DEPTH:
        return element.text.strip()
    parts = [_from_mathml(child, depth + 1) for child in children]
    if form := _MATHML_FORMS.get((element.tag, len(parts))):
        return form.format(*parts)
    opening, separator, closing = _MATHML_ENCLOSURES.get(element.tag, ("", "", ""))
    return opening + separator.join(parts) + closing
