"""Right-to-left text. A PDF holds glyphs at positions, so the order in which they are read must be worked out.

PDFium's own order varies with the program that made the file, and it swaps the letters of a ligature. So the glyphs
are first sorted from left to right, and each finished line or cell is then turned into reading order.
"""

import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from internet_search.readers.pdf.glyphs import Glyph, Glyphs

_LETTERS = "\u0590-\u05ff\u0608-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LEFT_TO_RIGHT = re.compile(rf"[^\W\d_{_LETTERS}]")
_PRINTED_LINE = re.compile(r"[^\r\n]+")
_NUMBER = r"[$€£^]?\d+(?:[.,:/\u066b\u066c-]\d+)*%?"
_LATIN_RUN = rf"\d*{_LEFT_TO_RIGHT.pattern}(?:[^{_LETTERS}\t()]*[^\W{_LETTERS}])?"
_FORWARD_RUN = re.compile(f"({_LATIN_RUN}|{_NUMBER})")
_BACKWARD_RUN = re.compile(rf"[{_LETTERS}](?:[\W\d{_LETTERS}]*[{_LETTERS}])?")
# Files and PDFium each may or may not mirror a bracket, so its place beside a word decides which way it faces.
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?![^\s.,:;!?،؛؟])")
_MIRRORED = str.maketrans("()[]", ")(][")
_MARK_OVERHANG_EMS = 0.2
_WORD_GAP_EMS = 0.12


def reads_leftwards(text: str) -> bool:
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def in_reading_order(text: str) -> str:
    """Reorder text that is given as it is printed, from left to right."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return text
    text = _reversed(text) if reads_leftwards(text) else _BACKWARD_RUN.sub(lambda run: _reversed(run[0]), text)
    return _BACKWARD_BRACKET.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)


def _reversed(text: str) -> str:
    """Numbers and Latin words keep their own order."""
    parts = _FORWARD_RUN.split(text)
    parts[::2] = [part[::-1].translate(_MIRRORED) for part in parts[::2]]
    return "".join(reversed(parts))


def sort_from_left_to_right(glyphs: Glyphs) -> None:
    """Sort each upright line that has right-to-left letters."""
    if RIGHT_TO_LEFT.search(glyphs.text):
        glyphs.replace([(start, end, _sorted(glyphs, start, end)) for start, end in _lines(glyphs)])


def _lines(glyphs: Glyphs) -> Iterator[tuple[int, int]]:
    """PDFium may break a line at a vowel mark, so neighbours on one baseline are taken together."""
    start = end = 0
    baseline = 0.0
    for line in _PRINTED_LINE.finditer(glyphs.text):
        letter = RIGHT_TO_LEFT.search(glyphs.text, *line.span()) or _backward_start(glyphs, line)
        if not letter:
            continue
        size, angle = glyphs.size_and_angle(letter.start())
        if angle:
            continue
        if end and line.start() - end <= 2 and abs(glyphs.ys[letter.start()] - baseline) < 0.7 * size:
            end = line.end()
            continue
        if end:
            yield start, end
        (start, end), baseline = line.span(), glyphs.ys[letter.start()]
    if end:
        yield start, end


def _backward_start(glyphs: Glyphs, line: re.Match[str]) -> re.Match[str] | None:
    """The first letter of a line of Latin words that PDFium reversed along with the right-to-left text beside it."""
    letter = _LEFT_TO_RIGHT.search(glyphs.text, *line.span())
    return letter if letter and glyphs.xs[letter.start()] > glyphs.xs[line.end() - 1] else None


def _sorted(glyphs: Glyphs, start: int, end: int) -> list[Glyph]:
    clusters: dict[float, list[int]] = defaultdict(list)
    for position in range(start, end):
        if not glyphs.text[position].isspace():
            clusters[glyphs.xs[position]].append(position)
    size = glyphs.size_and_angle(clusters[min(clusters)][0])[0]
    # A vowel mark that is placed by itself joins the letter that it stands over.
    xs = sorted(x for x, cluster in clusters.items() if not all(_is_mark(glyphs.at(at)) for at in cluster))
    xs = xs or [min(clusters)]
    for x in sorted(clusters.keys() - set(xs)):
        clusters[xs[max(bisect(xs, x + _MARK_OVERHANG_EMS * size) - 1, 0)]] += clusters[x]
    result: list[Glyph] = []
    edge = xs[0]
    for x in xs:
        cluster = [glyphs.at(position) for position in clusters[x]]
        letters = _as_printed([glyph for glyph in cluster if not _is_mark(glyph)])
        base = (letters or cluster)[0]
        if x - edge > _WORD_GAP_EMS * size:
            result.append(base._replace(character=" "))
        result += [base._replace(character=glyph.character) for glyph in cluster if _is_mark(glyph)] + letters
        edge = max(glyphs.boxes(clusters[x])[2::4])
    return result


def _is_mark(glyph: Glyph) -> bool:
    return bool(unicodedata.combining(glyph.character))


def _as_printed(cluster: list[Glyph]) -> list[Glyph]:
    """The letters of one glyph, last letter first.

    PDFium has already reversed them, unless it spelled out one of Unicode's ligatures or the file gave their text.
    """
    letters = "".join(glyph.character for glyph in cluster)
    is_in_reading_order = len(letters) > 1 and letters in _ligatures()
    return cluster[::-1] if is_in_reading_order else cluster


@cache
def _ligatures() -> frozenset[str]:
    """The spellings of Unicode's Arabic ligatures, except those that spell another ligature backwards."""
    codes = [*range(0xFC00, 0xFDFC), *range(0xFEF5, 0xFEFD)]
    spellings = {unicodedata.normalize("NFKC", chr(code)) for code in codes}
    return frozenset(spelling for spelling in spellings if spelling[::-1] not in spellings)
