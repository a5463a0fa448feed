"""The characters of a page and their positions, as PDFium reports them."""

import ctypes
import math
import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

# PDFium joins a line that ends in a hyphen to the next, and puts this character in the hyphen's place.
LINE_END_HYPHEN = "\ufffe"

_FIXED_PITCH_NAME = re.compile(
    rb"mono(?!type)|monl|courier|consol|menlo|typewriter|cursor|(?:cm|sf|tx|ec|t1x)(?:sl|i|b)?tt", re.I
)
_BOLD_NAME = re.compile(
    rb"bold|black|heavy|demi(?!l)|-medi\b|-mediital|[-.](?:bd|b)(?:cn|it|i)?$|libertine?[to]b|(?:cm|sf|ec)(?:ss)?(?:b|sx)",
    re.I,
)
_FIXED_PITCH_FLAG = 1
_FONT_NAME_BYTES = ctypes.c_ulong(128)
_BATCH = 256
_ANGLE_SAMPLES = 15
_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
# Letters whose baseline is this many points below the page still show.
_OVERHANG = 3


class Font(NamedTuple):
    name: str = ""
    is_fixed_pitch: bool = False
    is_bold: bool = False


class Glyph(NamedTuple):
    """A character at (x, y). `index_in_page` is the number by which PDFium knows it."""

    character: str
    index_in_page: int
    x: float
    y: float


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of the page, measured along and across writing that is turned by `angle` degrees."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin


def turned_box(box: Sequence[float], angle: int) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of a box that is given by two opposite corners, measured as `turned` does."""
    (x0, y0), (x1, y1) = turned(box[0], box[1], angle), turned(box[2], box[3], angle)
    return min(x0, x1), max(y0, y1), max(x0, x1), min(y0, y1)


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """A PDFium function that converts no arguments and keeps the GIL, which makes a call several times cheaper."""
    unchecked = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    unchecked.argtypes = None  # type: ignore[assignment]
    return unchecked


_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_get_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
_get_unicode = _unchecked(pdfium.FPDFText_GetUnicode)
_is_unmapped = _unchecked(pdfium.FPDFText_HasUnicodeMapError)
_get_font_size = _unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_get_font = _unchecked(pdfium.FPDFText_GetFontInfo)


class _Slots:
    """Memory for the results of a batch of calls, with a ready pointer for each call."""

    def __init__(self, typecode: str, width: int) -> None:
        self._values: array[Any] = array(typecode, [0]) * (width * _BATCH)
        self._width = width
        memory = ctypes.c_char.from_buffer(self._values)
        self.pointers = [ctypes.byref(memory, slot * width * self._values.itemsize) for slot in range(_BATCH)]

    def first(self, count: int) -> list[float]:
        return self._values[: count * self._width].tolist()


class Buffers:
    """Where PDFium writes its answers. Making the pointers costs as much as a call, so all pages share them."""

    def __init__(self) -> None:
        self.xs, self.ys, self.boxes, self.matrices = _Slots("d", 1), _Slots("d", 1), _Slots("f", 4), _Slots("f", 6)
        self.font_name, self.font_flags = ctypes.create_string_buffer(_FONT_NAME_BYTES.value), (ctypes.c_int * 1)()


def _batches(indices: Sequence[int]) -> Iterator[Sequence[int]]:
    return (indices[start : start + _BATCH] for start in range(0, len(indices), _BATCH))


class Glyphs:
    """A page's text with the origin of each character. A position is an index into `text`, `xs` and `ys`.

    Coordinates are turned by `angle` degrees, so that most of the writing is upright even on a sideways page.
    A character outside the basic plane takes two positions, as in UTF-16.
    """

    def __init__(self, page: pypdfium2.PdfTextPage, buffers: Buffers) -> None:
        self._page = ctypes.byref(page.raw.contents)
        self._buffers = buffers
        self._fonts: dict[tuple[bytes, int], Font] = {}
        self._indices: Sequence[int] = range(page.count_chars())
        self.text: str = page.get_text_range(errors="replace")
        if len(self.text) != len(self._indices):
            self.text = "".join(
                map(self._character, self._indices, map(_get_unicode, repeat(self._page), self._indices))
            )
        self.xs: list[float] = []
        self.ys: list[float] = []
        for batch in _batches(self._indices):
            deque(map(_get_origin, repeat(self._page), batch, buffers.xs.pointers, buffers.ys.pointers), maxlen=0)
            self.xs += buffers.xs.first(len(batch))
            self.ys += buffers.ys.first(len(batch))
        self.angle = 0
        samples = range(0, len(self.text), 1 + len(self.text) // _ANGLE_SAMPLES)
        angles = Counter(self.size_and_angle(at)[1] for at in samples if not self.text[at].isspace())
        self.angle = max(angles, key=angles.__getitem__, default=0)
        if self.angle:
            self.xs, self.ys = map(list, zip(*map(turned, self.xs, self.ys, repeat(self.angle)), strict=True))

    def crop(self, left: float, top: float, right: float, bottom: float) -> None:
        """Leave out the words outside this box, such as the facing page of a book that was cut from spreads."""
        xs, ys = self.xs, self.ys
        if not xs or (left <= min(xs) and max(xs) <= right and bottom <= min(ys) and max(ys) <= top):
            return
        # A word that the edge cuts stays whole, since part of a number would be another number.
        self.replace(
            (*word.span(), [])
            for word in _WORD.finditer(self.text)
            if not any(left <= xs[at] < right and bottom - _OVERHANG <= ys[at] <= top for at in range(*word.span()))
        )

    def _character(self, index: int, code: int) -> str:
        if code == 2 and pdfium.FPDFText_IsHyphen(self._page, index):
            return LINE_END_HYPHEN
        return chr(code) if 0 <= code <= 0x10FFFF else "\ufffd"

    def at(self, position: int) -> Glyph:
        return Glyph(self.text[position], self._indices[position], self.xs[position], self.ys[position])

    def unmapped(self) -> list[int]:
        """The positions of the glyphs for which the file names no character. PDFium gives their codes instead."""
        flagged = compress(range(len(self.text)), map(_is_unmapped, repeat(self._page), self._indices))
        return sorted({*flagged, *(zero.start() for zero in re.finditer("\0", self.text))})

    def code(self, position: int) -> int:
        return int(_get_unicode(self._page, self._indices[position]))

    def replace(self, edits: Iterable[tuple[int, int, list[Glyph]]]) -> None:
        """Put other glyphs in place of each stretch (start, end). The stretches are in order and do not overlap."""
        text: list[str] = []
        indices: list[int] = []
        xs: list[float] = []
        ys: list[float] = []
        done = 0
        for start, end, glyphs in [*edits, (len(self.text), len(self.text), [])]:
            text += [self.text[done:start], *(glyph.character for glyph in glyphs)]
            indices += [*self._indices[done:start], *(glyph.index_in_page for glyph in glyphs)]
            xs += self.xs[done:start] + [glyph.x for glyph in glyphs]
            ys += self.ys[done:start] + [glyph.y for glyph in glyphs]
            done = end
        self.text, self._indices, self.xs, self.ys = "".join(text), indices, xs, ys

    def boxes(self, positions: Sequence[int]) -> list[float]:
        """The left, top, right and bottom of each of these characters, in one flat list."""
        boxes: list[float] = []
        for batch in _batches(positions):
            indices = map(self._indices.__getitem__, batch)
            deque(map(_get_box, repeat(self._page), indices, self._buffers.boxes.pointers), maxlen=0)
            boxes += self._buffers.boxes.first(len(batch))
        if self.angle:
            return [edge for at in range(0, len(boxes), 4) for edge in turned_box(boxes[at : at + 4], self.angle)]
        return boxes

    def middle_of_ink(self, position: int) -> float:
        """The height of the middle of the glyph's own shape."""
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._page, self._indices[position], *edges)
        return turned((left.value + right.value) / 2, (bottom.value + top.value) / 2, self.angle)[1]

    def size_and_angle(self, position: int) -> tuple[float, int]:
        """The font's size in points, and the degrees by which the writing is turned."""
        index = self._indices[position]
        _get_matrix(self._page, index, self._buffers.matrices.pointers[0])
        a, b, c, d, _, _ = self._buffers.matrices.first(1)
        size = abs(_get_font_size(self._page, index)) * math.hypot(c, d)
        if not math.isfinite(size + a + b):
            return 1.0, 0
        return max(1.0, size), (round(math.degrees(math.atan2(b, a))) - self.angle) % 360

    def font(self, position: int) -> Font:
        name_buffer, flags_buffer = self._buffers.font_name, self._buffers.font_flags
        if not _get_font(self._page, self._indices[position], name_buffer, _FONT_NAME_BYTES, flags_buffer):
            return Font()
        name, flags = key = name_buffer.value, flags_buffer[0]
        if key not in self._fonts:
            is_fixed_pitch = bool(flags & _FIXED_PITCH_FLAG or _FIXED_PITCH_NAME.search(name))
            self._fonts[key] = Font(name.decode("latin-1"), is_fixed_pitch, bool(_BOLD_NAME.search(name)))
        return self._fonts[key]
