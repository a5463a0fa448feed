"""Rewrites a Word 97-2003 file (.doc) so that anydoc reads it as Word shows it.

The text of such a file is a list of pieces, each of which points to characters in the file, and the formatting is kept
by those places. Everything else refers to the text by counting characters. So a run can be changed by pointing its
piece to as many new characters, as Word's own "fast save" does. Where one character must become several, it becomes a
placeholder that is replaced after the conversion.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from internet_search.errors import UnsupportedContentError
from internet_search.readers.office.compound import CompoundFile, compound_file, number_at, utf16
from internet_search.readers.office.failures import encrypted
from internet_search.readers.office.fields import field_text
from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.office.ledger import Ledger, signed
from internet_search.readers.office.officeart import all_word_art
from internet_search.readers.symbols import in_unicode, symbol_font

_TOO_OLD = "This file is from Word 6 or Word 95, whose format is too old to be read. Try another source."
_LISTS_IN_TABLES = (
    "In this old Word format, list items inside tables lose their numbers, and later items may be numbered too low."
)
_LAST_OLD_VERSION = 105
# The lengths of the stories, which follow each other in the text, stand at this offset in the file's header.
_STORY_LENGTHS = 0x4C
_BODY, _FOOTNOTES, _HEADERS, _, _COMMENTS, _ENDNOTES, _TEXT_BOXES, _HEADER_BOXES = range(8)
# Where the header says the place and size of each table.
_STYLES, _COMMENT_REFERENCES, _FORMATTING, _PARAGRAPHS = 0xA2, 0xBA, 0xFA, 0x102
_FONTS, _PIECES, _AUTHORS, _DRAWINGS = 0x112, 0x1A2, 0x1BA, 0x22A
# The codes of a character's properties.
_DELETED, _HIDDEN, _STRUCK, _STRUCK_TWICE, _SCRIPT = 0x0800, 0x083C, 0x0837, 0x2A53, 0x2A48
_STYLE, _FONT, _SYMBOL, _DATA_OFFSET, _SHIFT = 0x4A30, 0x4A4F, 0x6A09, 0x6A03, 0x4845
# Those of a paragraph's.
_IN_TABLE, _LIST = 0x2416, 0x460B
_OF_PARAGRAPHS, _OF_CHARACTERS = 1, 2
_ONE_BYTE_EACH = 0x4000_0000
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13\x14\x15"
# An optional hyphen, which anydoc drops.
_NOTHING = "\x1f"
_CONTROL_OR_TEXT = re.compile(r"[\x00-\x1d]|[^\x00-\x1d]+")


class _Run(NamedTuple):
    # One character for each of the file's, so half of a surrogate pair may stand alone.
    text: str
    offset: int
    width: int
    # The piece's own change to the formatting.
    modifier: int = 0
    formatting: bytes = b""


class RewrittenDoc(NamedTuple):
    body: bytes
    # For `str.translate`.
    placeholders: dict[int, str]


def rewrite_doc(file: CompoundFile, ledger: Ledger) -> RewrittenDoc:
    doc = _Doc(file)
    if doc.has_lists_in_tables():
        ledger.warnings.append(_LISTS_IN_TABLES)
    stories = doc.stories()
    shown = [_as_shown(story, doc) for story in stories]
    ledger.margins += re.split("[\r\x07]", _plain_text(shown[_HEADERS] + shown[_HEADER_BOXES]))
    comments = _plain_text(shown[_COMMENTS]).replace("\r", " ").split("\x05")[1:]
    ledger.comments += map(signed, [*map(escape, doc.comment_authors()), *[""] * len(comments)], comments)
    # anydoc reads no text boxes, so they are moved to the end of the body.
    word_art = "".join(f"<p>{escape(text)}</p>" for text in dict.fromkeys(doc.word_art()))
    if word_art or _plain_text(shown[_TEXT_BOXES]).strip():
        label = [(_Run(" ", 0, 2), [ledger.insert(f"<b>Text boxes:</b>{word_art}")]), (_Run("\r", 0, 2), ["\r"])]
        shown[_BODY] += label + shown[_TEXT_BOXES]
    return doc.with_stories(
        shown[:_TEXT_BOXES], used={character for story in stories for run in story for character in run.text}
    )


# A run, and what each of its characters is to become, or None if they are to stay.
_Shown = tuple[_Run, list[str] | None]


class _Doc:
    def __init__(self, file: CompoundFile) -> None:
        self._main, self._data = file.read("WordDocument"), file.read("Data")
        if number_at(self._main, 2, 2) <= _LAST_OLD_VERSION:
            raise UnsupportedContentError(_TOO_OLD)
        if self._main[11] & 1:
            raise encrypted()
        names = ("1Table", "0Table") if self._main[11] & 2 else ("0Table", "1Table")
        self._tables = file.read(names[0]) or file.read(names[1])
        pieces, at = self._table(_PIECES), 0
        while pieces[at : at + 1] == b"\1":
            at += 3 + number_at(pieces, at + 1, 2)
        self._modifiers, self._pieces = pieces[:at], pieces[at + 5 :]
        self._fonts = [utf16(entry[39:]).partition("\0")[0] for entry in _entries(self._table(_FONTS), 4, 1)]
        styles = self._table(_STYLES)
        self._styles = list(_entries(styles, 2 + number_at(styles, 0, 2), 2))
        self._style_name_at = number_at(styles, 4, 2)
        self.properties = cache(self._properties)

    def stories(self) -> list[list[_Run]]:
        ends = list(accumulate(struct.unpack_from("<8I", self._main, _STORY_LENGTHS)))
        stories: list[list[_Run]] = [[] for _ in ends]
        formats = sorted(
            (offset, page[at + 1 : at + 1 + page[at]] if at else b"")
            for offset, page, at in self._pages(_FORMATTING, 1)
        )
        starts, position = [start for start, _ in formats], 0
        for length, offset, width, modifier in self._piece_list():
            end = min(offset + length * width, len(self._main))
            while end - offset >= width and position < ends[-1]:
                story, index = bisect_right(ends, position), bisect_right(starts, offset)
                stop = min(end, offset + (ends[story] - position) * width, *starts[index : index + 1])
                size = max((stop - offset) // width, 1)
                data = self._main[offset : offset + size * width]
                text = data.decode("cp1252", "replace") if width == 1 else "".join(map(chr, memoryview(data).cast("H")))
                stories[story].append(_Run(text, offset, width, modifier, formats[index - 1][1] if index else b""))
                offset, position = offset + size * width, position + size
        return stories

    def with_stories(self, stories: list[list[_Shown]], used: set[str]) -> RewrittenDoc:
        free = (character for character in map(chr, range(0xE000, 0xF8FF)) if character not in used)
        placeholders: dict[str, str] = {}

        def one_character(text: str) -> str:
            if len(text) > 1 and text not in placeholders:
                placeholders[text] = next(free)
            return placeholders.get(text, text) or _NOTHING

        main, pieces, lengths = bytearray(self._main), bytearray(), [0]
        for run, new in (shown for story in stories for shown in story):
            place = run.offset if run.width == 2 else run.offset * 2 | _ONE_BYTE_EACH
            if new is not None:
                place = len(main)
                main += "".join(map(one_character, new)).encode("utf-16-le", "surrogatepass")
            pieces += struct.pack("<HIH", 0, place, run.modifier)
            lengths.append(len(run.text))
        pieces[:0] = struct.pack(f"<{len(lengths)}I", *accumulate(lengths))
        table = self._modifiers + struct.pack("<BI", 2, len(pieces)) + pieces
        struct.pack_into("<II", main, _PIECES, len(self._tables), len(table))
        struct.pack_into("<6I", main, _STORY_LENGTHS, *(sum(len(run.text) for run, _ in story) for story in stories))
        streams = {"WordDocument": bytes(main), "1Table": self._tables + table, "Data": self._data}
        return RewrittenDoc(compound_file(streams), {ord(key): _escaped(text) for text, key in placeholders.items()})

    def font(self, properties: dict[int, int]) -> Font:
        # A switch is 1 for on, or 0x81 for the opposite of the style, which is hardly ever on.
        return Font(
            symbol_font(self._font_name(properties.get(_FONT))),
            {1: "superscript", 2: "subscript"}.get(properties.get(_SCRIPT, 0), ""),
            is_struck=any(properties.get(code, 0) & 1 for code in (_STRUCK, _STRUCK_TWICE)),
            is_hidden=any(properties.get(code, 0) & 1 for code in (_HIDDEN, _DELETED)),
            shift=(properties.get(_SHIFT, 0) ^ 0x8000) - 0x8000,
        )

    def symbol(self, operand: int | None) -> str:
        return in_unicode(chr(operand >> 16), self._font_name(operand & 0xFFFF)) if operand else ""

    def form_field(self, offset: int) -> tuple[int, list[str]]:
        """The choice that was made in a check box or a list, and the list's entries."""
        data = self._data[offset + 68 : offset + number_at(self._data, offset)]
        at = 12 + 2 * number_at(data, 10, 2) + 2
        default, choice, at = number_at(data, at, 2), number_at(data, 4, 1) >> 2 & 31, at + 2
        for _ in range(5):
            at += 2 + 2 * number_at(data, at, 2) + 2
        # The choice 25 says that the user has left the default.
        return default if choice == 25 else choice, list(map(utf16, _entries(data, at + 6, 2, unit=2)))

    def has_lists_in_tables(self) -> bool:
        for _, page, at in self._pages(_PARAGRAPHS, 13):
            # The length is in words, in the first byte or else the second. The number of the style follows.
            start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
            own = dict(_operands(page[start + 2 : start + size]))
            if at and own.get(_IN_TABLE) and (self._style(number_at(page, start, 2), _OF_PARAGRAPHS) | own).get(_LIST):
                return True
        return False

    def word_art(self) -> list[str]:
        return all_word_art(self._table(_DRAWINGS))

    def comment_authors(self) -> list[str]:
        names = dict(enumerate(map(utf16, _entries(self._table(_AUTHORS), 0, 2, unit=2))))
        return [names.get(number_at(entry, 20, 2), "") for _, _, entry in _ranges(self._table(_COMMENT_REFERENCES), 30)]

    def _table(self, header_offset: int) -> bytes:
        start, size = struct.unpack_from("<II", self._main, header_offset)
        return self._tables[start : start + size]

    def _piece_list(self) -> Iterator[tuple[int, int, int, int]]:
        """The length, offset, width of a character and modifier of each piece."""
        if not self._pieces:
            start, end = struct.unpack_from("<II", self._main, 0x18)
            yield end - start, start, 1, 0
        for start, end, entry in _ranges(self._pieces, 8):
            place, modifier = struct.unpack_from("<IH", entry, 2)
            is_narrow = place & _ONE_BYTE_EACH
            yield end - start, (place ^ is_narrow) // 2 if is_narrow else place, 1 if is_narrow else 2, modifier

    def _pages(self, header_offset: int, entry_size: int) -> Iterator[tuple[int, bytes, int]]:
        """Formatting is kept in pages of 512 bytes. Yields where each begins in the text, its page, and its place."""
        for _, _, entry in _ranges(self._table(header_offset), 4):
            start = (number_at(entry, 0) & 0x3FFFFF) * 512
            page = self._main[start : start + 512]
            for offset, _, place in _ranges(page[: (4 + entry_size) * number_at(page, 511, 1) + 4], entry_size):
                yield offset, page, place[0] * 2

    def _properties(self, formatting: bytes) -> dict[int, int]:
        own = dict(_operands(formatting))
        return self._style(own[_STYLE], _OF_CHARACTERS) | own if _STYLE in own else own

    def _style(self, number: int, kind: int) -> dict[int, int]:
        """The properties follow the style's name. A paragraph's begin with the style's number."""
        style = self._styles[number] if number < len(self._styles) else b""
        at = self._style_name_at + 2 + 2 * number_at(style, self._style_name_at, 2) + 2
        properties = style[at + 2 : at + 2 + number_at(style, at, 2)] if number_at(style, 2, 1) & 15 == kind else b""
        return dict(_operands(properties[2:] if kind == _OF_PARAGRAPHS else properties))

    def _font_name(self, number: int | None) -> str:
        return self._fonts[number] if number is not None and number < len(self._fonts) else ""


@dataclass
class _Field:
    # The index of its first run among those shown.
    start: int
    instruction: str = ""
    # Where a form's settings are.
    settings: int | None = None
    is_in_result: bool = False
    has_result: bool = False


def _as_shown(story: list[_Run], doc: _Doc) -> list[_Shown]:
    shown: list[_Shown] = []
    fields = [_Field(0, is_in_result=True)]
    for run in _split_at_controls(story):
        properties, field, new = doc.properties(run.formatting), fields[-1], None
        if run.text == _FIELD_START:
            fields.append(_Field(len(shown)))
        elif run.text == _FIELD_END and len(fields) > 1:
            fields.pop()
            form = doc.form_field(field.settings) if field.settings is not None else (0, [])
            if not field.has_result and (text := field_text(field.instruction, *form)):
                # The whole field gives way to its text.
                shown[field.start :] = [(old, [""] * len(old.text)) for old, _ in shown[field.start :]]
                new = [doc.font(properties)._replace(symbols="").marked(text)]
        elif run.text == _FIELD_RESULT:
            field.is_in_result = True
        elif run.text == "\1" and "FORM" in field.instruction:
            field.settings = properties.get(_DATA_OFFSET)
        elif not field.is_in_result:
            field.instruction += run.text
        elif run.text >= "\x1e":
            field.has_result = True
            new = _changed(run.text, doc.font(properties), doc.symbol(properties.get(_SYMBOL)))
        shown.append((run, new))
    return shown


def _split_at_controls(story: list[_Run]) -> Iterator[_Run]:
    for run in story:
        for found in _CONTROL_OR_TEXT.finditer(run.text):
            yield run._replace(text=found[0], offset=run.offset + found.start() * run.width)


def _changed(text: str, font: Font, symbol: str) -> list[str] | None:
    if symbol:
        return [font._replace(symbols="").marked(symbol)] * len(text)
    if font == PLAIN:
        return None
    return [font.marked(character.replace("\x1e", "-").replace(_NOTHING, "")) for character in text]


def _plain_text(story: list[_Shown]) -> str:
    """A story's text as HTML, without the instructions of its fields."""
    pieces, open_instructions = [], [False]
    for run, new in story:
        if new is not None:
            pieces += new
            continue
        if run.text == _FIELD_START:
            open_instructions.append(True)
        elif run.text == _FIELD_RESULT:
            open_instructions[-1] = False
        elif run.text == _FIELD_END:
            del open_instructions[max(len(open_instructions) - 1, 1) :]
        if not open_instructions[-1]:
            pieces.append(run.text)
    return _escaped(re.sub("[\0-\4\x08\x13-\x15\x1f]", "", "".join(pieces)).replace("\x1e", "-").replace("\x0b", " "))


def _escaped(text: str) -> str:
    """Also joins the halves of surrogate pairs."""
    return escape(utf16(text.encode("utf-16-le", "surrogatepass")))


def _operands(formatting: bytes) -> Iterator[tuple[int, int]]:
    """The top three bits of a property's code say how long its value is."""
    at = 0
    while at + 2 < len(formatting):
        code = number_at(formatting, at, 2)
        size = (1, 1, 2, 4, 2, 2, 1 + formatting[at + 2], 3)[code >> 13]
        yield code, number_at(formatting, at + 2, size)
        at += 2 + size


def _ranges(table: bytes, size: int) -> Iterator[tuple[int, int, bytes]]:
    """Such a table has the bounds of all its ranges first, and then an entry of `size` bytes for each."""
    count = max(len(table) - 4, 0) // (4 + size)
    bounds = [number_at(table, 4 * index) for index in range(count + 1)]
    for index, (start, end) in enumerate(pairwise(bounds)):
        at = 4 * len(bounds) + index * size
        yield start, end, table[at : at + size]


def _entries(table: bytes, at: int, prefix: int, unit: int = 1) -> Iterator[bytes]:
    """Each entry begins with its length, in `prefix` bytes."""
    while at + prefix <= len(table):
        end = at + prefix + unit * number_at(table, at, prefix)
        yield table[at + prefix : end]
        at = end
