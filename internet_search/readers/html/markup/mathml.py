"""Converts presentation MathML to TeX, for formulas that come without their source."""

import re

from turbohtml import Element

from internet_search.readers.html.markup.siblings import child_elements

_MAX_DEPTH = 40
_LIMITS = {"msup": "^", "msub": "_", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_OVER_ACCENTS = {
    **dict.fromkeys("¯‾―_\u0304\u0305", "overline"),
    **dict.fromkeys("^ˆ\u0302", "hat"),
    **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("→\u20d7", "vec"),
    **dict.fromkeys(".˙\u0307", "dot"),
    "¨": "ddot",
    "⏞": "overbrace",
}
_UNDER_ACCENTS = {**dict.fromkeys("_¯‾―\u0332", "underline"), "⏟": "underbrace"}
_ENCLOSURES = {
    **dict.fromkeys(("box", "roundedbox", "circle"), "boxed"),
    **dict.fromkeys(("updiagonalstrike", "downdiagonalstrike", "horizontalstrike", "verticalstrike"), "cancel"),
    "radical": "sqrt",
    "top": "overline",
    "bottom": "underline",
}
_VARIANTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
}
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|log|ln|exp|lim|min|max|sup|inf|det|gcd")
# TeX's own signs are escaped, and the invisible operators, such as "times", are dropped.
_TOKENS = str.maketrans({sign: f"\\{sign}" for sign in "{}%#&$"} | dict.fromkeys("\u2061\u2062\u2063\u2064", ""))
_NO_LINE = re.compile(r"\s*0*\.?0+\s*[a-z%]*\s*")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_ONE_SYMBOL = re.compile(r".|[\d.]+|\\[a-zA-Z]+(?:\{[^{}]*\})?|\([^()]*\)|\[[^][]*\]")


def tex_from_mathml(element: Element, depth: int = 0) -> str:
    tag = _tag(element)
    if tag in ("mphantom", "annotation", "annotation-xml"):
        return ""
    children = child_elements(element)
    if not children or depth > _MAX_DEPTH:
        tex = _token(tag, element.text)
    else:
        tex = _layout(element, tag, children, [tex_from_mathml(child, depth + 1) for child in children])
    variant = _VARIANTS.get(element.attr("mathvariant") or "")
    return _command(variant, tex) if variant and tex else tex


def _tag(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _token(tag: str, written: str) -> str:
    text = written.strip().translate(_TOKENS)
    if tag == "mspace":
        return " "
    if tag in ("mtext", "ms"):
        return _command("text", written.translate(_TOKENS) if tag == "mtext" else f'"{text}"') if text else " "
    if _FUNCTION.fullmatch(text):
        return f"\\{text}"
    return _command("mathrm", text) if len(text) > 1 and text.isalpha() else text


def _layout(element: Element, tag: str, children: list[Element], parts: list[str]) -> str:
    match tag, parts:
        case "mfrac", [above, below]:
            return f"{{{above} \\atop {below}}}" if _is_stack(element) else _command("frac", above, below)
        case "mroot", [base, degree]:
            return f"\\sqrt[{degree}]{{{base}}}"
        case "msqrt", _:
            return _command("sqrt", _row(children, parts))
        case "mover", [base, mark]:
            return _command(_OVER_ACCENTS[mark], base) if mark in _OVER_ACCENTS else _command("overset", mark, base)
        case "munder", [base, mark] if mark in _UNDER_ACCENTS:
            return _command(_UNDER_ACCENTS[mark], base)
        case _, [base, *scripts] if len(_LIMITS.get(tag, "")) == len(scripts) > 0:
            return _grouped(base) + _scripts(_LIMITS[tag], scripts)
        case "mmultiscripts", [base, *scripts]:
            split = next((at for at, child in enumerate(children[1:]) if _tag(child) == "mprescripts"), len(scripts))
            before = _scripts("_^", scripts[split + 1 :])
            return ("{}" + before if before else "") + _grouped(base) + _scripts("_^", scripts[:split])
    return _group(element, tag, children, parts)


def _group(element: Element, tag: str, children: list[Element], parts: list[str]) -> str:
    match tag, parts:
        case "mfenced", _:
            return _fenced(element, children, parts)
        case "menclose", _:
            return _enclosed(element.attr("notation") or "longdiv", _row(children, parts))
        case "mtable", _:
            return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
        case "mtr", _:
            return " & ".join(parts)
        case "mlabeledtr", [label, *cells]:
            return " & ".join(cells) + _command("tag", label)
        case "maction", [shown, *_]:
            return shown
    return _row(children, parts)


def _row(children: list[Element], parts: list[str]) -> str:
    written = list(parts)
    for at in range(1, len(parts)):
        if (
            parts[at - 1] == "("
            and parts[at + 1 : at + 2] == [")"]
            and (binomial := _binomial(children[at], parts[at]))
        ):
            written[at - 1 : at + 2] = "", binomial, ""
    # A space ends a command's name, and keeps two numbers from reading as one.
    pieces = list(filter(None, written))
    return "".join(
        f"{piece} " if _would_merge(piece, following) else piece
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False)
    )


def _would_merge(piece: str, following: str) -> bool:
    if piece[-1].isdigit():
        return following[:1].isdigit()
    return following[:1].isalpha() and bool(_ENDS_IN_COMMAND.search(piece[-20:]))


def _is_stack(element: Element) -> bool:
    return _tag(element) == "mfrac" and bool(_NO_LINE.fullmatch(element.attr("linethickness") or ""))


def _binomial(element: Element, tex: str) -> str:
    """The binomial coefficient that a fraction without a line makes between parentheses, or "" for anything else."""
    while len(inner := child_elements(element)) == 1 and _tag(element) in ("mrow", "mstyle"):
        element = inner[0]
    halves = tex[1:-1].split(" \\atop ")
    return _command("binom", *halves) if _is_stack(element) and len(halves) == 2 else ""


def _fenced(element: Element, children: list[Element], parts: list[str]) -> str:
    opening, closing, separators = (
        (element.attr(name) or "") if name in element.attrs else default
        for name, default in (("open", "("), ("close", ")"), ("separators", ","))
    )
    if (opening, closing, len(parts)) == ("(", ")", 1) and (binomial := _binomial(children[0], parts[0])):
        return binomial
    signs = "".join(separators.split()) or " "
    inner = "".join(f"{part}{signs[min(at, len(signs) - 1)]} " for at, part in enumerate(parts[:-1])) + parts[-1]
    return opening.translate(_TOKENS) + inner + closing.translate(_TOKENS)


def _enclosed(notation: str, tex: str) -> str:
    names = notation.split()
    if len(names) == 1 and names[0] in _ENCLOSURES:
        return _command(_ENCLOSURES[names[0]], tex)
    return _command("enclose", ",".join(names), tex)


def _scripts(signs: str, scripts: list[str]) -> str:
    return "".join(f"{signs[at % len(signs)]}{{{script}}}" for at, script in enumerate(scripts) if script)


def _grouped(base: str) -> str:
    return base if _ONE_SYMBOL.fullmatch(base) else f"{{{base}}}"


def _command(name: str, *arguments: str) -> str:
    return f"\\{name}" + "".join(f"{{{argument}}}" for argument in arguments)
