"""Reads a PowerPoint 97-2003 file (.ppt), which is a tree of records.

anydoc reads these too, but reads 10⁶ as 106, and knows neither tables nor where one slide ends.
"""

import struct
from collections.abc import Iterator
from html import escape
from itertools import chain, groupby, islice, repeat
from typing import NamedTuple

from internet_search.readers.office.blocks import table_html
from internet_search.readers.office.compound import CompoundFile, number_at, utf16
from internet_search.readers.office.failures import encrypted
from internet_search.readers.office.fonts import Font
from internet_search.readers.office.ledger import EMBEDDED_FILES, Ledger, signed
from internet_search.readers.office.officeart import options, word_art
from internet_search.readers.office.slides import Box, Slide, in_reading_order, speakers_notes
from internet_search.readers.symbols import private_use_in_unicode, symbol_font

_SLIDE_ATOM, _TRANSITION, _TEXT_LIST, _LIST_ENTRY, _FONT, _STRING = 1007, 1017, 4080, 1011, 4023, 4026
_TEXT_REFERENCE, _TEXT_START, _WIDE_TEXT, _TEXT_STYLES, _NARROW_TEXT, _PLACEHOLDER = 3998, 3999, 4000, 4001, 4008, 3011
_LINK, _ACTION, _LINK_RANGE, _FOOTERS, _EMBEDDED, _TAG_DATA, _COMMENT = 4055, 4082, 4063, 4057, 4035, 5003, 12000
_DRAWING, _GROUP, _TEXT_BOX, _PLACE_IN_GROUP, _PLACE = 0xF002, 0xF003, 0xF00D, 0xF00F, 0xF010
_OPTIONS, _MORE_OPTIONS, _IS_TABLE = 0xF00B, 0xF122, 0x39F
# The records that say where a text has an asterisk in place of the slide's number, the date or a footer.
_FIELDS = (4056, 4087, 4088, 4089, 4090, 4117)
_SAVE, _NUMBERING = b"\0\0\xf5\x0f", 4012
_NUMBERED_LISTS = "In this old PowerPoint format, numbered lists read as bullets."
_ENCRYPTED = 0xF3D1C4DF
# The kinds of text, and those of placeholder that stand in a page's margin.
_TITLES, _BULLETED, _MARGINS = (0, 6), (1, 7, 8), (7, 8, 9, 10)
# Each property that a style may have, as its bits in the style's mask and its size. Tab stops state their own size.
_TABS = 0x100000
_PARAGRAPH_PROPERTIES = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x800: 2, 0x1000: 2, 0x2000: 2, 0x4000: 2}
_PARAGRAPH_PROPERTIES |= {0x100: 2, 0x400: 2, 0x8000: 2, _TABS: 2, 0x10000: 2, 0xE0000: 2, 0x200000: 2}
_SWITCHES, _TYPEFACE, _SYMBOLS, _POSITION = 0xFFFF, 0x10000, 0x800000, 0x80000
_RUN_PROPERTIES = {
    _SWITCHES: 2,
    _TYPEFACE: 2,
    0x200000: 2,
    0x400000: 2,
    _SYMBOLS: 2,
    0x20000: 2,
    0x40000: 4,
    _POSITION: 2,
}
_MAX_DEPTH = 30


class _Record(NamedTuple):
    kind: int
    instance: int
    data: bytes
    children: list["_Record"]

    def all(self, kind: int) -> Iterator["_Record"]:
        for child in self.children:
            yield from [child] if child.kind == kind else child.all(kind)

    def value(self, kind: int) -> bytes:
        """The data of the first descendant of this kind."""
        return next((found.data for found in self.all(kind)), b"")

    def strings(self) -> dict[int, str]:
        return {found.instance: utf16(found.data) for found in self.all(_STRING)}


class _Style(NamedTuple):
    length: int
    level: int
    mask: int
    values: dict[int, int]


def ppt_slides(file: CompoundFile, ledger: Ledger) -> Iterator[Slide]:
    stream, user = file.read("PowerPoint Document"), file.read("Current User")
    if number_at(user, 12) == _ENCRYPTED:
        raise encrypted()
    edit = number_at(user, 16)
    if not stream.startswith(_SAVE, edit):
        edit = stream.rindex(_SAVE)
    offsets = _offsets(stream, edit)

    def stored(number: int) -> _Record:
        return next(_records(stream, offsets[number], len(stream)))

    document = stored(number_at(stream, edit + 24))
    lists = {found.instance: _listed(found) for found in document.all(_TEXT_LIST)}
    notes = {number_at(entry, 12): number_at(entry, 0) for entry, _ in lists.get(2, ())}
    writer = _Writer(document)
    if document.value(_EMBEDDED):
        ledger.warnings.append(EMBEDDED_FILES)
    for number, (entry, texts) in enumerate(lists.get(0, ()), start=1):
        slide = stored(number_at(entry, 0))
        title, content = writer.page(slide, texts)
        if any(
            _is_numbered(found.data)
            for found in chain(slide.all(_NUMBERING), document.all(_NUMBERING) if number == 1 else ())
        ):
            ledger.warnings.append(_NUMBERED_LISTS)
        if own_notes := notes.get(number_at(slide.value(_SLIDE_ATOM), 16)):
            content += speakers_notes("".join(writer.page(stored(own_notes), [])))
        for comment in (found.strings() for found in slide.all(_COMMENT)):
            ledger.comments.append(escape(f"Slide {number}, {signed(comment.get(0, ''), comment.get(1, ''))}"))
        for footers in chain(slide.all(_FOOTERS), document.all(_FOOTERS) if number == 1 else ()):
            ledger.margins += map(escape, footers.strings().values())
        yield Slide(number, bool(number_at(slide.value(_TRANSITION), 10, 1) & 4), title, content)


class _Writer:
    def __init__(self, document: _Record) -> None:
        self._fonts = {font.instance: utf16(font.data[:64]).partition("\0")[0] for font in document.all(_FONT)}
        self._links = {number_at(link.children[0].data, 0): link.strings().get(1, "") for link in document.all(_LINK)}
        self._title = ""
        self._unplaced: dict[int, list[_Record]] = {}

    def page(self, page: _Record, texts: list[list[_Record]]) -> tuple[str, str]:
        """Returns the title and the rest. `texts` are the page's placeholders' texts, if they are stored apart."""
        self._title, self._unplaced = "", dict(enumerate(texts))
        groups = (child for drawing in page.all(_DRAWING) for child in drawing.children if child.kind == _GROUP)
        content = "".join(self._group(group) for group in groups)
        content += "".join(map(self._text, self._unplaced.values()))
        return self._title, content

    def _group(self, group: _Record) -> str:
        """A group's first shape stands for the group itself."""
        shapes = [
            (self._group(child), _box(child.children[0])) if child.kind == _GROUP else (self._shape(child), _box(child))
            for child in group.children[1:]
            if child.children
        ]
        own_options = (found for own in group.children[:1] for found in own.all(_MORE_OPTIONS))
        if any(_IS_TABLE in options(found.data, found.instance) for found in own_options):
            # The other shapes of a table are its lines.
            cells = {(box.top, box.left): html for html, box in shapes if box and box.width and box.height}
            tops, lefts = (sorted({place[axis] for place in cells}) for axis in (0, 1))
            rows = [[cells.get((top, left), "") for left in lefts] for top in tops]
            return table_html([list(map(_without_bold, row)) for row in rows[:1]] + rows[1:])
        return "".join(in_reading_order([shape for shape in shapes if shape[0]]))

    def _shape(self, shape: _Record) -> str:
        records = next((box.children for box in shape.all(_TEXT_BOX)), [])
        if reference := shape.value(_TEXT_REFERENCE):
            records = self._unplaced.pop(number_at(reference, 0), [])
        if number_at(shape.value(_PLACEHOLDER), 4, 1) in _MARGINS:
            return ""
        art = "".join(word_art(found.data, found.instance) for found in shape.all(_OPTIONS))
        return self._text(records) or (art and f"<p>{escape(art)}</p>")

    def _text(self, records: list[_Record]) -> str:
        text = _Record(0, 0, b"", records)
        kind = number_at(text.value(_TEXT_START), 0)
        paragraphs = [paragraph for paragraph in self._paragraphs(text, kind) if paragraph[0].strip()]
        if kind in _TITLES and not self._title:
            self._title = _without_bold(" ".join(html for html, _ in paragraphs))
            return ""
        return _with_lists(paragraphs)

    def _paragraphs(self, record: _Record, kind: int) -> Iterator[tuple[str, int]]:
        """Yields each paragraph's HTML and its depth in a list, which is 0 if it has no bullet."""
        wide = record.value(_WIDE_TEXT)
        text = "".join(map(chr, memoryview(wide[: len(wide) & ~1]).cast("H"))) or record.value(_NARROW_TEXT).decode(
            "latin-1"
        )
        data, length = record.value(_TEXT_STYLES), len(text) + 1
        paragraph_styles, end = _styles(data, 0, length, _PARAGRAPH_PROPERTIES)
        of_paragraph, of_run = (
            _by_character(styles, length)
            for styles in (paragraph_styles, _styles(data, end, length, _RUN_PROPERTIES)[0])
        )
        fields = {number_at(child.data, 0) for child in record.children if child.kind in _FIELDS}
        links, start = self._links_by_character(record, length), 0
        for line in text.split("\r"):
            html = ""
            for (run, link), same in groupby(range(start, start + len(line)), lambda at: (of_run[at], links[at])):
                html += self._run("".join(text[at] for at in same if at not in fields), run, link)
            style = of_paragraph[start]
            has_bullet = style.values[0xF] & 1 if style.mask & 1 else kind in _BULLETED
            yield html, min(style.level, 8) + 1 if has_bullet else 0
            start += len(line) + 1

    def _links_by_character(self, record: _Record, length: int) -> list[str]:
        links, target = [""] * length, ""
        for child in record.children:
            if child.kind == _ACTION and child.children:
                target = self._links.get(number_at(child.children[0].data, 4), "")
            elif child.kind == _LINK_RANGE:
                start, end = (min(number_at(child.data, at), length) for at in (0, 4))
                links[start:end] = [target] * (end - start)
        return links

    def _run(self, text: str, style: _Style, link: str) -> str:
        typeface, symbols = (self._fonts.get(style.values.get(key, -1), "") for key in (_TYPEFACE, _SYMBOLS))
        position = style.values.get(_POSITION, 0)
        font = Font(symbol_font(typeface), "subscript" if position >= 0x8000 else "superscript" if position else "")
        text = private_use_in_unicode(utf16(text.encode("utf-16-le", "surrogatepass")), symbols)
        html = escape(font.marked(text)).replace("\x0b", "<br>")
        switches = style.values.get(_SWITCHES, 0) & style.mask
        html = f"<i>{html}</i>" if switches & 2 else html
        html = f"<b>{html}</b>" if switches & 1 else html
        return f'<a href="{escape(link)}">{html}</a>' if ":" in link else html


def _without_bold(html: str) -> str:
    """A heading or a header cell needs no such mark."""
    return html.replace("<b>", "").replace("</b>", "")


def _is_numbered(styles: bytes) -> bool:
    """A style has a mask for the paragraph, the values that it names, and two more masks, which are nearly always 0."""
    at = 0
    while at < len(styles):
        mask = number_at(styles, at)
        at += 6 if mask & 0x800000 else 4
        if mask & 0x2000000 and number_at(styles, at, 2):
            return True
        at += 8 + (2 if mask & 0x2000000 else 0) + (4 if mask & 0x1000000 else 0)
    return False


def _with_lists(paragraphs: list[tuple[str, int]]) -> str:
    html, depth = "", 0
    for content, wanted in [*paragraphs, ("", 0)]:
        wanted = min(wanted, depth + 1)
        html += "<ul>" * (wanted - depth) + "</ul>" * (depth - wanted)
        html += f"<li>{content}" if wanted else content and f"<p>{content}</p>"
        depth = wanted
    return html


def _styles(data: bytes, at: int, length: int, properties: dict[int, int]) -> tuple[list[_Style], int]:
    """Reads the styles that cover `length` characters, and also returns where they end."""
    styles = []
    while length > 0 and at < len(data):
        level_size = 2 if properties is _PARAGRAPH_PROPERTIES else 0
        style = _Style(
            number_at(data, at), number_at(data, at + 4, level_size), number_at(data, at + 4 + level_size), {}
        )
        at += 8 + level_size
        for bits, size in properties.items():
            if style.mask & bits:
                style.values[bits] = number_at(data, at, size)
                at += size + (4 * style.values[bits] if bits == _TABS else 0)
        styles.append(style)
        length -= style.length
    return styles, at


def _by_character(styles: list[_Style], length: int) -> list[_Style]:
    each = chain(*(repeat(style, style.length) for style in styles), repeat(_Style(0, 0, 0, {})))
    return list(islice(each, length))


def _box(shape: _Record) -> Box | None:
    data = shape.value(_PLACE_IN_GROUP) or shape.value(_PLACE)
    if len(data) == 8:
        top, left, right, bottom = struct.unpack("<4h", data)
    elif len(data) == 16:
        left, top, right, bottom = struct.unpack("<4i", data)
    else:
        return None
    return Box(left, top, right - left, bottom - top)


def _listed(text_list: _Record) -> list[tuple[bytes, list[list[_Record]]]]:
    """The entry of each page in a list, with the records of each of its texts."""
    pages: list[tuple[bytes, list[list[_Record]]]] = []
    for record in text_list.children:
        if record.kind == _LIST_ENTRY:
            pages.append((record.data, []))
        elif record.kind == _TEXT_START:
            pages[-1][1].append([record])
        elif pages and pages[-1][1]:
            pages[-1][1][-1].append(record)
    return pages


def _offsets(stream: bytes, edit: int) -> dict[int, int]:
    """Where each numbered object is. Each save appends what has changed, and points back to the save before it."""
    offsets: dict[int, int] = {}
    seen = set()
    while edit and edit not in seen:
        seen.add(edit)
        at = number_at(stream, edit + 20) + 8
        end = min(at + number_at(stream, at - 4), len(stream))
        while at < end:
            count, first = divmod(number_at(stream, at), 1 << 20)
            for index in range(count):
                offsets.setdefault(first + index, number_at(stream, at + 4 + 4 * index))
            at += 4 + 4 * count
        edit = number_at(stream, edit + 16)
    return offsets


def _records(stream: bytes, at: int, end: int, depth: int = 0) -> Iterator[_Record]:
    while at + 8 <= end:
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        start, at = at + 8, min(at + 8 + size, end)
        if (version & 15 == 15 or kind in (_TAG_DATA, _TEXT_BOX)) and depth < _MAX_DEPTH:
            yield _Record(kind, version >> 4, b"", list(_records(stream, start, at, depth + 1)))
        else:
            yield _Record(kind, version >> 4, stream[start:at], [])
