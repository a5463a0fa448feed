"""The formatting that changes what a run of text says: "106" may be 10⁶, "4025" a corrected price, and "mg" μg."""

import re
from typing import NamedTuple

from internet_search.readers.symbols import in_unicode, symbol_font

# anydoc drops raised and lowered text's formatting. So before the conversion such text is put between marks, which
# become HTML tags afterwards. They are Unicode noncharacters, which no document uses.
_MARKS = {"superscript": "\ufdd0\ufdd1", "subscript": "\ufdd2\ufdd3", "struck": "\ufdd4\ufdd5"}
_TAGS = dict(zip("".join(_MARKS.values()), ["<sup>", "</sup>", "<sub>", "</sub>", "<del>", "</del>"], strict=True))
_MARK = re.compile("[\ufdd0-\ufdd5]")
_SEAM = re.compile("\ufdd1\ufdd0|\ufdd3\ufdd2|\ufdd5\ufdd4|\ufde1\ufde0|\ufde3\ufde2|</del><del>")
# Text is also moved only to line it up. So it is an exponent or an index only if it is short and touches its base.
_RAISED, _LOWERED = "\ufde0{}\ufde1", "\ufde2{}\ufde3"
_SHIFTED = re.compile("([^\\s<>\ufde0-\ufde3](?:</?[bi]>)*+)([\ufde0\ufde2])([^\\s<>\ufde0-\ufde3]{1,8})[\ufde1\ufde3]")
_SHIFT_MARK = re.compile("[\ufde0-\ufde3]")
_LEAST_SHIFT = 4


class Font(NamedTuple):
    # The name of a font of symbols, or empty for any other.
    symbols: str = ""
    alignment: str = ""
    is_struck: bool = False
    is_hidden: bool = False
    # How far above the line it is set, in half points.
    shift: int = 0

    def marked(self, text: str) -> str:
        """The text as it is shown, with marks for `marks_as_html`."""
        if self.is_hidden or not text:
            return ""
        text = in_unicode(text, self.symbols) if self.symbols else text
        if abs(self.shift) >= _LEAST_SHIFT and not self.alignment:
            text = (_RAISED if self.shift > 0 else _LOWERED).format(text)
        for kind in (self.alignment, "struck" if self.is_struck else ""):
            if kind in _MARKS:
                text = _MARKS[kind][0] + text + _MARKS[kind][1]
        return text

    def written(self, text: str) -> str:
        """The text as it is shown, for a sheet's cell: `^6`, `_2` or `~~40~~`. The "nd" of "2nd" is unchanged."""
        text = in_unicode(text, self.symbols)
        run = shown = text.strip()
        if self.alignment in _MARKS and run not in ("st", "nd", "rd", "th", "®", "™"):
            mark = "^" if self.alignment == "superscript" else "_"
            shown = f"{mark}{run}" if re.fullmatch(r"[-−]?[\w.]+", run) else f"{mark}({run})"
        return text.replace(run, f"~~{shown}~~" if self.is_struck else shown) if run else text


PLAIN = Font()


def marks_as_html(markup: str) -> str:
    """Adjacent runs, such as the `n` and `+1` of one exponent, are joined."""
    markup = _SEAM.sub("", _SEAM.sub("", markup))
    if _SHIFT_MARK.search(markup):
        markup = _SHIFT_MARK.sub("", _SHIFTED.sub(_as_script, markup))
    return _MARK.sub(lambda mark: _TAGS[mark[0]], markup)


def _as_script(shifted: re.Match[str]) -> str:
    return shifted[1] + Font(alignment="superscript" if shifted[2] in _RAISED else "subscript").marked(shifted[3])


def drawingml_font(attributes: dict[str, str], typeface: str = "") -> Font:
    baseline = attributes.get("baseline", "0")
    alignment = "subscript" if baseline.startswith("-") else "superscript" if baseline.strip("0%") else ""
    return Font(symbol_font(typeface), alignment, attributes.get("strike", "noStrike") != "noStrike")
