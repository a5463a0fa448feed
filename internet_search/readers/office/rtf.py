"""Rewrites an RTF file so that anydoc reads it as it is shown, and takes out its comments, headers and footers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from internet_search.readers.office.blocks import LABEL_END, LABEL_START
from internet_search.readers.office.fields import field_text
from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.symbols import symbol_font

_TEXT_WORDS = "tab|[lr](?:dbl)?quote|e[mn]dash|bullet"
_NOT_NOTABLE = (
    f"(?!(?:{_TEXT_WORDS}|uc?|bin|up|dn|super|sub|nosupersub|v|deleted|f|plain|ffres|ffdefres|s|ls)(?![a-zA-Z]))"
)
# The file is handled as Latin-1, which keeps each byte as it is. anydoc decodes it by the fonts' code pages.
_TOKEN = re.compile(
    r"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}~_-]|\\uc\d++ ?|\\u-?\d++ ?"
    rf"|\\(?:{_TEXT_WORDS})(?![a-z]) ?)++)"
    # Most of a file is formatting that needs no attention, and is passed on many words at a time.
    rf"|(?P<others>(?:\\{_NOT_NOTABLE}[a-zA-Z]++-?\d*+ ?)++)"
    r"|\\(?P<word>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?"
    rf"|(?P<opens>\{{[\r\n]*+(?P<optional>\\\*\s*+)?(?:\\{_NOT_NOTABLE}(?P<destination>[a-zA-Z]++)-?\d*+ ?)?)"
    r"|(?P<closes>\})|\\(?P<symbol>.)",
    re.DOTALL,
)
_CHARACTER = re.compile(r"\\'(\w\w)|\\uc(\d+) ?|\\u(-?\d+) ?|\\([a-z]+) ?|\\(.)|([^\r\n])", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]++-?\d*+| |\{\\\*[^{}]*+\}){1,12}+((?i:symbol|wingdings(?: 2)?|webdings)) ?[;{]")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)\\[^{}]{0,1000}? heading ([1-9]);", re.IGNORECASE)
_WORD_ART = re.compile(r"\{\\sp\s*\{\\sn gtextUNICODE\}\s*\{\\sv ([^{}]*+)\}\s*\}")
_CODE_PAGE = re.compile(r"\\ansicpg(\d+)")
_MARGINS = [f"{edge}{page}" for edge in ("header", "footer") for page in ("", "l", "r", "f")]
# Groups that hold no text to show, and those inside them that do.
_DATA = ("fonttbl", "colortbl", "stylesheet", "info", "pict", "listtable", "object", "sp", "nonshppict", "mmath")
_SHOWN = ("shptxt", "result", "footnote", "dptxbxtext")
_FONT_CHANGES = {
    "super": ("alignment", "superscript"),
    "sub": ("alignment", "subscript"),
    "nosupersub": ("alignment", ""),
    "v": ("is_hidden", True),
    "deleted": ("is_hidden", True),
}


class RewrittenRtf(NamedTuple):
    """Each of these is a whole file."""

    body: bytes
    comments: list[bytes]
    margins: bytes


@dataclass
class _Field:
    instruction: str = ""
    settings: dict[str, int] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)
    has_result: bool = False


class _Group(NamedTuple):
    destination: str = ""
    # Where the group begins in the output.
    start: int = 0
    font: Font = PLAIN
    is_data: bool = False
    # How many characters follow each Unicode one, for programs that do not know it.
    fallbacks: int = 1


def rewrite_rtf(body: bytes) -> RewrittenRtf:
    return _Rewriter(_WORD_ART.sub(r"{\\shptxt \1\\par}", body.decode("latin-1"))).rewrite()


class _Rewriter:
    def __init__(self, rtf: str) -> None:
        self._rtf, self._output = rtf, list[str]()
        self._symbol_fonts = {int(number): symbol_font(name) for number, name in _FONT.findall(rtf)}
        # anydoc knows a heading by its outline level, but LibreOffice may write only the name of its style.
        self._levels = {int(style): int(level) - 1 for style, level in _HEADING_STYLE.findall(rtf)}
        self._has_labels = "\\listtext" in rtf
        self._code_page = found[1] if (found := _CODE_PAGE.search(rtf)) else "1252"
        self._groups, self._fields = [_Group()], [_Field()]
        self._font_table = self._author = self._margins = ""
        self._comments: list[str] = []

    def rewrite(self) -> RewrittenRtf:
        at = 0
        while token := _TOKEN.search(self._rtf, at):
            at = token.end()
            if token["text"]:
                self._output.append(self._text(token[0]))
            elif token["others"]:
                self._output.append(_ended(token[0]))
            elif token["word"] == "bin":
                at += max(int(token["number"] or 0), 0)
            elif token["word"]:
                self._output.append(self._word(token["word"], int(token["number"] or 1), token[0]))
            elif token["opens"]:
                self._open(token["destination"] or "", bool(token["optional"]), token[0])
            elif token["closes"]:
                self._close()
            # Only at the start of a group does "\*" make it optional. anydoc would drop the rest of the group.
            elif token["symbol"] != "*":
                self._output.append(token[0])

        def file(content: str) -> bytes:
            return f"{{\\rtf1\\ansi\\ansicpg{self._code_page}{self._font_table}{content}}}".encode("latin-1")

        return RewrittenRtf(
            "".join(self._output).encode("latin-1"), list(map(file, self._comments)), file(self._margins)
        )

    def _open(self, destination: str, is_optional: bool, written: str) -> None:
        outer = self._groups[-1]
        is_data = (outer.is_data or is_optional or destination in _DATA) and destination not in (*_SHOWN, "annotation")
        font = PLAIN._replace(is_hidden=outer.font.is_hidden) if destination in _SHOWN else outer.font
        self._groups.append(_Group(destination, len(self._output), font, is_data, outer.fallbacks))
        self._output.append(_ended(written) if destination else written)
        if destination == "field":
            self._fields.append(_Field())
        elif destination == "dptxbxtext":
            # The text box of Word 95.
            self._output.append("\\shptxt ")

    def _close(self) -> None:
        self._output.append("}")
        if len(self._groups) == 1:
            return
        group = self._groups.pop()
        if group.destination == "fonttbl":
            self._font_table = "".join(self._output[group.start :])
        elif group.destination == "atnauthor":
            self._author = self._take(group)
        elif group.destination == "annotation":
            self._comments.append(f"{{{self._author}: }}" * bool(self._author) + self._take(group))
            self._author = ""
        elif group.destination in _MARGINS:
            self._margins += f"{{\\pard {self._take(group)}\\par}}"
        elif group.destination == "listtext":
            # anydoc counts the items itself, and may count on from another list. The file has the numbers as shown.
            label = self._take(group)
            self._output.append(f"{{\\listtext -}}{{{_encoded(LABEL_START)}{label}{_encoded(LABEL_END)}}}")
        elif group.destination == "ffl":
            self._fields[-1].entries.append(self._decoded("".join(self._output[group.start + 1 : -1])))
        elif group.destination == "field":
            self._end_field(self._fields.pop())

    def _take(self, group: _Group) -> str:
        """Removes a group from the output, and returns its content."""
        content = "".join(self._output[group.start + 1 : -1])
        del self._output[group.start :]
        return content

    def _end_field(self, ended: _Field) -> None:
        if not ended.has_result:
            # The result 25 says that the user has left the default.
            choice = ended.settings.get("ffres", 25)
            choice = ended.settings.get("ffdefres", 0) if choice == 25 else choice
            text = field_text(self._decoded(ended.instruction), choice, ended.entries)
            self._output.append(_encoded(self._groups[-1].font._replace(symbols="").marked(text)))

    def _word(self, word: str, number: int, written: str) -> str:
        group = self._groups[-1]
        if word in _FONT_CHANGES:
            name, value = _FONT_CHANGES[word]
            self._set_font(group.font._replace(**{name: value if number else getattr(PLAIN, name)}))  # type: ignore[arg-type]
        elif word in ("up", "dn"):
            self._set_font(group.font._replace(shift=number if word == "up" else -number))
        elif word == "f":
            self._set_font(group.font._replace(symbols=self._symbol_fonts.get(number, "")))
        elif word == "plain":
            self._set_font(PLAIN)
        elif word in ("ffres", "ffdefres"):
            self._fields[-1].settings[word] = number
        elif word == "s" and number in self._levels:
            return f"\\s{number}\\outlinelevel{self._levels[number]} "
        elif word == "ls" and self._has_labels and not group.is_data:
            return ""
        return _ended(written)

    def _set_font(self, font: Font) -> None:
        self._groups[-1] = self._groups[-1]._replace(font=font)

    def _text(self, text: str) -> str:
        if "\\uc" in text and (counts := re.findall(r"\\uc(\d+)", text)):
            group, self._groups[-1] = self._groups[-1], self._groups[-1]._replace(fallbacks=int(counts[-1]))
        else:
            group = self._groups[-1]
        if group.is_data or self._is_in("fldinst"):
            if self._is_in("fldinst") and not self._is_in("formfield") and not self._is_in("datafield"):
                self._fields[-1].instruction += text
            return text
        if text.strip():
            self._fields[-1].has_result = True
        if group.font == PLAIN or not text.strip("\r\n"):
            return text
        setting = f"\\uc{self._groups[-1].fallbacks} "
        if group.font.symbols:
            return _encoded(group.font.marked(self._decoded(text, "latin-1", group.fallbacks))) + setting
        start, found, end = group.font.marked("x").partition("x")
        return _encoded(start) + text + _encoded(end) if found else setting

    def _is_in(self, destination: str) -> bool:
        return len(self._fields) > 1 and any(group.destination == destination for group in self._groups[-5:])

    def _decoded(self, text: str, codec: str = "", fallbacks: int = 1) -> str:
        pieces, pending, skipped = [], bytearray(), 0
        for code, count, unicode, word, escaped, plain in _CHARACTER.findall(text):
            if count:
                fallbacks = int(count)
            elif unicode:
                pieces += [self._in_code_page(pending, codec), chr(int(unicode) % 0x10000)]
                pending, skipped = bytearray(), fallbacks
            elif skipped:
                skipped -= 1
            else:
                pending.append(
                    int(code, 16) if code else ord(plain or (escaped if escaped in "\\{}" and not word else " "))
                )
        return "".join(pieces) + self._in_code_page(pending, codec)

    def _in_code_page(self, data: bytearray, codec: str) -> str:
        try:
            return data.decode(codec or f"cp{self._code_page}", "replace")
        except LookupError:
            return data.decode("cp1252", "replace")


def _ended(words: str) -> str:
    """A space keeps the last word apart from any text that a rewrite puts after it."""
    return words if words.endswith(" ") else f"{words} "


def _encoded(text: str) -> str:
    """Every character here is in the basic plane, or is half of a surrogate pair."""
    return "{\\uc0" + "".join(f"\\u{ord(character)} " for character in text) + "}" if text else ""
