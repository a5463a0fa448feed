"""The two output formats. Each says how a finished piece of text is marked."""

import re

from internet_search.core.markdown import plain

# Stands before a heading until its offset is known. Control characters in a page never get this far.
HEADING_MARK = "\x01"

_UNSEEN = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_ZERO_WIDTH = "\xad\u200b\u2060\ufeff\ue000-\uf8ff\U000e0000-\U000e007f"
# Code keeps the harmless controls in UTF-8 that a site once misread as Latin-1: without them it could not be mended.
_UNSEEN_IN_CODE = re.compile(f"[{_UNSEEN}\u200b\U000e0000-\U000e007f](?<![\x80-\xf4][\x80-\x8f\x91-\x9a\x9c])")
_UNSEEN_IN_PROSE = re.compile(f"[{_UNSEEN}{_ZERO_WIDTH}]")
_MAY_NEED_CARE = re.compile(rf"[*_`<\]~\\{_UNSEEN}{_ZERO_WIDTH}]")
# Deleting these from bytes is several times quicker than searching for them with the pattern.
_ASCII_NEEDING_CARE = bytes(code for code in range(128) if _MAY_NEED_CARE.match(chr(code)))
# Only what Markdown would misread is escaped, and TeX that a script would have typeset is left as it is.
_MISREAD = re.compile(
    r"(?P<tex>\\\((?:[^\\]|\\[^()]){1,500}+\\\)|\\\[(?:[^\\]|\\[^][]){1,2000}+\\\]|\$\$[^$]{1,2000}+\$\$"
    r"|\$(?=[^$\s]{0,30}[\\^_])[^$]{1,200}+(?<=\S)\$)"
    r"|`|\*(?:(?<=\S\*)|(?!\s))|_(?:(?<![^\W_]_)|(?![^\W_]))|<(?=[a-zA-Z/!?])|\](?=\()|~(?=~)"
)
_OPENS_A_BLOCK = re.compile(r"^(?:(?=#{1,6}(?: |$)|[-+*] |>|[-=]+$)|\d{1,9}(?=[.)] ))", re.MULTILINE)
_BRACKETED = re.compile(r"\[[^][]*+\]|(?<!\\)[][]")
_MARKED_UP = re.compile(r"[][*`~\\]")
# Most headings with marks are one link or one name in code, which this undoes in a fraction of the time.
_WHOLLY_MARKED = re.compile(r"\[([^][*`~\\]++)\]\([^ ()]++\)|`([^`]++)`")
_BACKTICKS = re.compile("`+")


class PlainText:
    def words(self, text: str) -> str:
        return _UNSEEN_IN_PROSE.sub("", text)

    def paragraph(self, text: str) -> str:
        return text

    def heading(self, level: int, text: str) -> str:
        return f"{HEADING_MARK}{level}{text}"

    def title(self, heading: str) -> str:
        """A heading's line as it reads, without marks."""
        return heading

    def stressed(self, mark: str, text: str) -> str:
        """Struck text keeps its mark, because without one it would read as still true."""
        return f"~~{text}~~" if mark == "~~" else text

    def code(self, text: str) -> str:
        return _UNSEEN_IN_CODE.sub("", text)

    def formula(self, tex: str) -> str:
        return _UNSEEN_IN_CODE.sub("", tex)

    def listing(self, text: str, language: str) -> str:
        return _UNSEEN_IN_CODE.sub("", text)

    def link(self, text: str, url: str) -> str:
        return text

    def picture(self, description: str, url: str) -> str:
        return ""

    def frame(self, label: str, url: str) -> str:
        return f"{label} ({url})"

    def labelled(self, label: str, value: str) -> str:
        if not label:
            return value
        is_one_line = "\n" not in value and not value.startswith((HEADING_MARK, "- ", "> "))
        return self.stressed("**", f"{label}:") + (" " if is_one_line else "\n\n") + value

    def quotation(self, text: str) -> str:
        return text

    def table(self, rows: list[list[str]], *, headed: bool) -> str:
        return "\n".join(map("\t".join, rows))


class Markdown(PlainText):
    def words(self, text: str) -> str:
        if text.isascii() and len(text.encode().translate(None, _ASCII_NEEDING_CARE)) == len(text):
            return text
        return _MISREAD.sub(_escape, super().words(text)) if _MAY_NEED_CARE.search(text) else text

    def paragraph(self, text: str) -> str:
        may_open_a_block = "\n" in text or (not text[0].isalpha() and _OPENS_A_BLOCK.match(text))
        return _OPENS_A_BLOCK.sub(r"\g<0>\\", text) if may_open_a_block else text

    def heading(self, level: int, text: str) -> str:
        return super().heading(level, f"{'#' * level} {text}")

    def title(self, heading: str) -> str:
        text = heading.partition(" ")[2]
        if simple := _WHOLLY_MARKED.fullmatch(text):
            return simple[simple.lastindex or 0]
        return plain(text) if _MARKED_UP.search(text) else text

    def stressed(self, mark: str, text: str) -> str:
        return f"{mark}{text}{mark}"

    def code(self, text: str) -> str:
        text = super().code(text)
        if "`" not in text:
            return f"`{text}`"
        ticks = _fence(text, 1)
        return f"{ticks} {text} {ticks}"

    def listing(self, text: str, language: str) -> str:
        text = super().listing(text, language)
        fence = _fence(text, 3)
        return f"{fence}{language}\n{text}\n{fence}"

    def link(self, text: str, url: str) -> str:
        return url if text == url else f"[{_label(text)}]({url})"

    def picture(self, description: str, url: str) -> str:
        return f"![{_label(description)}]({url})"

    def frame(self, label: str, url: str) -> str:
        return self.link(label, url)

    def quotation(self, text: str) -> str:
        return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))

    def table(self, rows: list[list[str]], *, headed: bool) -> str:
        """Only the header is padded to the full width: Markdown fills out short rows by itself."""
        width = max(map(len, rows))
        header, body = (rows[0], rows[1:]) if headed else ([], rows)
        lines = [_row(header + [""] * (width - len(header))), "|---" * width + "|", *map(_row, body)]
        return "\n".join(lines)


def _escape(match: re.Match[str]) -> str:
    tex = match["tex"]
    if not tex:
        return "\\" + match[0]
    dollars = {"(": "$", "[": "$$"}.get(tex[1]) if tex[0] == "\\" else None
    return f"{dollars}{tex[2:-2].strip()}{dollars}" if dollars else tex


def _label(text: str) -> str:
    """A bracket without its partner would end the label early."""
    if "[" in text or "]" in text:
        text = _BRACKETED.sub(lambda found: found[0] if len(found[0]) > 1 else "\\" + found[0], text)
    return text.replace("\n", " ")


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, _BACKTICKS.findall(text)), default=0) + 1)


def _row(cells: list[str]) -> str:
    return "| " + " | ".join([cell.replace("|", "\\|") for cell in cells]) + " |"
