"""Keeps superscripts and subscripts apart from the text around them, so that 10⁶ does not become 106.

anydoc drops superscript and subscript formatting. So before the conversion we put each such run of text between two
marks, and afterwards we turn the marks into HTML tags. The marks are Unicode noncharacters, which no document uses.
"""

import re
from collections.abc import Iterable

_OPENING = {"superscript": "\ufdd0", "subscript": "\ufdd1"}
_CLOSING = "\ufdd2"
_MARKED = re.compile("([\ufdd0\ufdd1])([^\ufdd0-\ufdd2]*+)\ufdd2")
_ANY_MARK = re.compile("[\ufdd0-\ufdd2]")

_WORD_RUN = re.compile(
    r"(<w:rPr>(?:(?!</?w:rPr>).)*+)(</w:rPr>\s*+(?:<w:lastRenderedPageBreak\s*/>\s*+)?<w:t(?:\s[^>]*+)?>)([^<]++)", re.S
)
_WORD_ALIGNMENT = re.compile(r'<w:vertAlign w:val="(\w+)"')
_WORD_RUN_STYLE = re.compile(r'<w:rStyle w:val="([^"]*+)"')
_WORD_STYLE = re.compile(r'<w:style\s[^>]*?w:styleId="([^"]*+)"((?:[^<]++|<(?!/?w:style[\s>]))*+)')
_SLIDE_RUN = re.compile(r'(<a:rPr\s[^>]*?baseline="(-?)[1-9](?:(?!<a:t>|</a:r>).)*+<a:t>)([^<]++)', re.S)
_ODF_STYLE = re.compile(
    r'<style:style\s[^>]*?style:name="([^"]*+)"[^>]*+>\s*+<style:text-properties\s[^>]*?text-position="([^"]*+)"'
)
_ODF_SPAN = re.compile(r'(<text:span\s[^>]*?text:style-name="([^"]*+)"[^>/]*+>)([^<]++)')
_RTF_RUN = re.compile(
    rb"(\\(super|sub)(?![a-z])(?:[ \r\n]|\\(?!u-?\d|nosupersub|plain|par\b|cell\b)[a-z]++-?\d*+)*+)"
    rb"((?:[^\\{}]|\\'[0-9a-f]{2}|\\uc?-?\d++)++)"
)


def script_text(text: str, alignment: str) -> str:
    """Writes raised text as `^6` and lowered text as `_2`. Other text, and the "nd" of "2nd", is unchanged."""
    run = text.strip()
    if alignment not in _OPENING or not run or run in ("st", "nd", "rd", "th", "®", "™"):
        return text
    mark = "^" if alignment == "superscript" else "_"
    return text.replace(run, f"{mark}{run}" if re.fullmatch(r"[-−]?[\w.]+", run) else f"{mark}({run})")


def odf_alignment(text_position: str) -> str:
    if text_position.startswith(("sub", "-")):
        return "subscript"
    return "superscript" if re.match(r"super|[1-9]", text_position) else ""


def mark_word(part: str, styles: str) -> str:
    if "</w:t>" not in part:
        return part
    by_style = {
        name: found[1] for name, style in _WORD_STYLE.findall(styles) if (found := _WORD_ALIGNMENT.search(style))
    }

    def marked_run(run: re.Match[str]) -> str:
        own, style = _WORD_ALIGNMENT.search(run[1]), _WORD_RUN_STYLE.search(run[1])
        return run[1] + run[2] + _marked(run[3], own[1] if own else by_style.get(style[1], "") if style else "")

    return _WORD_RUN.sub(marked_run, part)


def mark_slide(part: str) -> str:
    return _SLIDE_RUN.sub(lambda run: run[1] + _marked(run[3], "subscript" if run[2] else "superscript"), part)


def mark_odf(part: str, style_parts: Iterable[str]) -> str:
    by_style = {
        name: odf_alignment(position) for styles in style_parts for name, position in _ODF_STYLE.findall(styles)
    }
    return _ODF_SPAN.sub(lambda span: span[1] + _marked(span[3], by_style.get(span[2], "")), part)


def mark_rtf(body: bytes) -> bytes:
    def escaped(mark: str) -> bytes:
        return b"{\\uc0\\u%d }" % (ord(mark) - 0x10000)

    return _RTF_RUN.sub(
        lambda run: run[1] + escaped(_OPENING[f"{run[2].decode()}script"]) + run[3] + escaped(_CLOSING), body
    )


def marks_as_html(markup: str) -> str:
    """Turns the marks into `<sup>` and `<sub>`. Adjacent runs, such as the `n` and `+1` of one exponent, are joined."""
    markup = _MARKED.sub(
        lambda run: ("<sup>{}</sup>" if run[1] == "\ufdd0" else "<sub>{}</sub>").format(run[2]), markup
    )
    return _ANY_MARK.sub("", markup).replace("</sup><sup>", "").replace("</sub><sub>", "")


def _marked(text: str, alignment: str) -> str:
    return _OPENING[alignment] + text + _CLOSING if alignment in _OPENING else text
