"""Mathematics as TeX between dollar signs, from whichever source the page has."""

import re
from itertools import islice

from turbohtml import Element, Text

from internet_search.readers.html.markup.classes import ClassIndex, classes_of
from internet_search.readers.html.markup.katex import tex_from_drawing
from internet_search.readers.html.markup.mathml import tex_from_mathml
from internet_search.readers.html.markup.tags import FORMULA

_MATHML_TAGS = ("math", "mml:math", "m:math")
_TEX_ATTRIBUTES = ("data-math", "data-latex", "data-tex", "data-formula", "data-equation", "data-expr")
_SOURCES = ", ".join(
    [
        *(tag.replace(":", "\\:") for tag in _MATHML_TAGS),
        *(f"[{attribute}]" for attribute in _TEX_ATTRIBUTES),
        'math-renderer, script[type^="math/tex"]',
        r'img:is([alt*="\\"], [alt*="^"], [alt*="="], [alt*="_{"], [alt^="$"])',
    ]
)
_SOURCE_CLASSES = frozenset({"latex", "tex", "math", "arithmatex", "math-container", "mwe-math-fallback-image-inline"})
# What KaTeX, MathJax and MediaWiki put round a formula, with a drawing of it that reads as noise.
_WRAPPERS = ".katex-display, .katex, mjx-container, .mwe-math-element, .MathJax, .MathJax_SVG, .MathJax_CHTML"
_WRAPPER_DEPTH = 4
_MATHJAX_DRAWINGS = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML"
_DISPLAYED = "[display=block], [display=true], [type*=display], .katex-display, .math-display, .display, div"
_ANNOTATION = 'annotation:is([encoding$="tex" i], [encoding*="latex" i])'
_MEDIAWIKI_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}")
_DELIMITED = re.compile(
    r"\\\((?P<inline>.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(?P<dollars>[^$]*)\$|(?P<bare>\\begin\{.*\})"
)
_TEX_COMMAND = re.compile(r"(?<![:\\])\\[a-zA-Z]{2,}|[_^]\{")
_POWER = re.compile(r"[a-zA-Z\d)]\^[-a-zA-Z\d(]")
_FILE_PATH = re.compile(r"[A-Z]:\\|\\\\\w|\.\w{3,4}$")
_FORMULA_ADDRESS = re.compile(r"latex|(?<![a-z])(?:math|tex|eq|eqn|equations?|formulas?)(?![a-z])", re.IGNORECASE)
_SPOKEN = re.compile(r"(?<![\\\w{])[a-zA-Z]{3,} [a-zA-Z]{2,} ")
_COMMENT = re.compile(r"(?<!\\)%.*\n")


def write_formulas(body: Element, classes: ClassIndex) -> None:
    elements = classes.select(_SOURCE_CLASSES, also=_SOURCES)
    if any(element.tag == "script" for element in elements):
        body.remove(_MATHJAX_DRAWINGS)
    for element in elements:
        # A formula with several sources leaves the page with the first of them.
        if element.closest("body") and (tex := _source(element)):
            _replace(element, tex)
    for drawing in classes.select(["katex"]):
        if drawing.closest("body"):
            _replace(drawing, tex_from_drawing(drawing))


def _source(element: Element) -> str:
    if element.tag == "script":
        return element.text if (element.attr("type") or "").startswith("math/tex") else ""
    if element.tag == "img" and (tex := _description_as_tex(element)):
        return tex
    written = next(filter(None, map(element.attr, _TEX_ATTRIBUTES)), "")
    if written and _stands_for_its_element(written, element):
        return written
    if element.tag in _MATHML_TAGS:
        annotation, alternative = element.select_one(_ANNOTATION), element.attr("alttext") or ""
        if annotation and annotation.text.strip():
            return annotation.text
        return alternative if alternative and not _SPOKEN.search(alternative) else tex_from_mathml(element)
    is_bare = len(element) == 1 and type(element[0]) is Text and not element.closest("pre, code")
    return element.text if is_bare and _DELIMITED.fullmatch(" ".join(element.text.split())) else ""


def _stands_for_its_element(written: str, element: Element) -> bool:
    """Pages also use these attributes as switches, as in `data-math="true"` on a whole article."""
    if written.lower() in ("true", "false", "inline", "block", "display") or element.select_one("p, li, td, h1, h2"):
        return False
    is_drawn = element.closest(_WRAPPERS) or element.select_one(f"{_WRAPPERS}, math")
    is_named = "data-latex" in element.attrs or "data-tex" in element.attrs or "data-math" in element.attrs
    return bool(is_drawn or is_named or _TEX_COMMAND.search(written))


def _description_as_tex(picture: Element) -> str:
    description = picture.attr("alt") or ""
    if not _SOURCE_CLASSES.isdisjoint(classes_of(picture)) or picture.closest("div.math, span.math"):
        return description
    if _SPOKEN.search(description) or _FILE_PATH.search(description):
        return ""
    is_tex = _TEX_COMMAND.search(description) or _POWER.search(description) or _DELIMITED.fullmatch(description)
    return description if is_tex or _FORMULA_ADDRESS.search(picture.attr("src") or "") else ""


def _replace(element: Element, source: str) -> None:
    wrapper = _wrapper(element)
    tex = " ".join(_COMMENT.sub("", source).split())
    is_displayed = element.matches(_DISPLAYED) or wrapper.matches(_DISPLAYED)
    if delimited := _DELIMITED.fullmatch(tex):
        tex = delimited[delimited.lastindex or 0].strip()
        is_displayed |= delimited.lastgroup is None
    if styled := _MEDIAWIKI_STYLE.fullmatch(tex):
        tex = styled[1].strip()
    if tex:
        name = wrapper.attr("id")
        formula = Element(FORMULA, {"id": name} if name else {}, [Text(f"$${tex}$$" if is_displayed else f"${tex}$")])
        wrapper.replace_with(Element("div", children=[formula]) if is_displayed else formula)


def _wrapper(source: Element) -> Element:
    outermost = source
    for ancestor in islice(source.ancestors, _WRAPPER_DEPTH):
        if isinstance(ancestor, Element) and ancestor.matches(_WRAPPERS):
            outermost = ancestor
    return outermost
