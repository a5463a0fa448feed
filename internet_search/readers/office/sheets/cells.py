"""Writes a value as its cell's style shows it, for all three of Excel's formats."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import groupby, pairwise

from internet_search.readers.office.fonts import PLAIN, Font
from internet_search.readers.office.sheets.number_formats import (
    BUILT_IN_FORMATS,
    NumberWriter,
    general,
    number_writer,
    text_frame,
)
from internet_search.readers.symbols import symbol_font

ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

# A string, or its runs. A run without a font has the cell's.
Text = str | list[tuple[str, Font | None]]


class CellStyles:
    def __init__(
        self,
        styles: Sequence[tuple[int, int]],
        codes: dict[int, str],
        fonts: Sequence[Font],
        *,
        from_1904: bool,
        as_stored: bool,
    ) -> None:
        """Each style is the number of a format and that of a font. `codes` has the workbook's own formats."""
        writer, codes = (
            cache(partial(number_writer, from_1904=from_1904, as_stored=as_stored)),
            BUILT_IN_FORMATS | codes,
        )
        self._writers = {style: writer(codes.get(code, "")) for style, (code, _) in enumerate(styles)}
        frames = {number: text_frame(code) for number, code in codes.items() if "@" in code and not as_stored}
        self._frames = {style: frames[code] for style, (code, _) in enumerate(styles) if code in frames}
        notable = {number: font for number, font in enumerate(fonts) if font != PLAIN}
        self._fonts = {style: notable[font] for style, (_, font) in enumerate(styles) if font in notable}

    def number_writer(self, style: int) -> NumberWriter:
        write, font = self._writers.get(style, general), self._fonts.get(style)
        return (lambda number: font.written(write(number))) if font else write

    def shown(self, value: Text | float, style: int) -> str:
        if isinstance(value, str):
            if value and style in self._frames:
                value = value.join(self._frames[style]).strip()
            return self._fonts[style].written(value) if style in self._fonts else value
        if isinstance(value, list):
            return joined(value, self._fonts.get(style, PLAIN))
        return self.number_writer(style)(value)


def joined(text: Text, font: Font = PLAIN) -> str:
    runs = groupby([(text, font)] if isinstance(text, str) else text, lambda run: run[1] or font)
    return "".join(own.written("".join(piece for piece, _ in same)) for own, same in runs).strip()


def binary_font(name: str, escapement: int, is_struck: bool) -> Font:
    return Font(symbol_font(name), {1: "superscript", 2: "subscript"}.get(escapement, ""), is_struck)


def with_runs(text: str, runs: Iterable[tuple[int, ...]], fonts: Sequence[Font]) -> Text:
    """The binary formats give each run as its start and the number of its font."""
    starts = [(start, fonts[font] if font < len(fonts) else None) for start, font in runs]
    if not starts:
        return text.strip()
    return [(text[start:end], font) for (start, font), (end, _) in pairwise([(0, None), *starts, (len(text), None)])]
