"""Tables without a grid, whose cells are told apart by how they line up."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from internet_search.readers.pdf.hyphenation import Spelling
from internet_search.readers.pdf.lines import Line, Word, by_baseline
from internet_search.readers.pdf.prose import BULLETS, CAPTION, LEADER
from internet_search.readers.pdf.rules import Rule
from internet_search.readers.pdf.tables.close_cells import with_close_cells_divided
from internet_search.readers.pdf.tables.columns import YEAR, borders_of, by_column, gaps_of, in_columns, is_aligned
from internet_search.readers.pdf.tables.lookalikes import is_table
from internet_search.readers.pdf.tables.rows import is_subheading, ruled_off, table_rows
from internet_search.readers.pdf.tables.spans import with_spanning_headings
from internet_search.readers.pdf.tables.table import Piece, Row, Table, build_table, is_number, uncertain_table

_CURRENCY_SIGNS = frozenset("$€£¥₹")
_CELL_GAP_EMS = 0.7
_FIXED_PITCH_CELL_GAP_EMS = 1.0
_MIN_PROSE_WORDS = 7
_EVEN_GAP_EMS = 0.06
_MAX_ROW_STEP_EMS = 3.4
_MAX_LEADING_EMS = 1.55
_SIZE_TOLERANCE = 0.22
_TABLE_GAP_RATIO = 1.2
_MAX_DIVISIONS = 5

# The separate texts on one baseline, from left to right.
_Level = list[Line]


def aligned_tables(lines: list[Line], rules: list[Rule], spelling: Spelling) -> tuple[list[Table], list[Line]]:
    """The tables among the lines of one column of a page, and the lines that are left."""
    whole = by_baseline(lines)
    levels = with_close_cells_divided([[part for line in level for part in _separate_texts(line)] for level in whole])
    tables, taken = [], set()
    for region in _regions(levels):
        for table, place in _tables(levels, region, rules, spelling):
            tables.append(table)
            taken |= {id(line) for at in place for line in whole[at]}
    return tables, [line for line in lines if id(line) not in taken]


def _separate_texts(line: Line) -> list[Line]:
    if line.widest_gap < _CELL_GAP_EMS * line.size:
        return [line]
    if LEADER.search(line.text):
        # Dots lead to a page number in a table of contents, or to several values in a table.
        words = [word for word in line.words if word[0].strip(".·")]
        if not words or len(LEADER.split(line.text)[-1].strip(". \t").split()) < 2:
            return [line]
        line = line.with_words(words)
    line = _with_currency_signs_joined(line)
    parts = line.split(_FIXED_PITCH_CELL_GAP_EMS if line.fixed_pitch else _CELL_GAP_EMS)
    if len(parts) == 2 and parts[0].text in BULLETS:
        return [line]
    if len(parts) == 1 or line.fixed_pitch:
        return parts
    return [line] if _is_prose(line) else _without_justified_gaps(line, parts)


def _with_currency_signs_joined(line: Line) -> Line:
    """Accounts print the currency's sign at the left of a cell, far from its amount."""
    words: list[Word] = []
    for text, left, right in line.words:
        is_amount = words and words[-1][0] in _CURRENCY_SIGNS and (is_number(text) or text in "-–—")
        words.append((words.pop()[0] + text, left, right) if is_amount else (text, left, right))
    return line if len(words) == len(line.words) else line.with_words(words)


def _is_prose(line: Line) -> bool:
    """Whether a line is a long stretch of a sentence, with no gap much wider than the others."""
    words = line.words
    if len(words) < _MIN_PROSE_WORDS or sum(text[0].islower() for text, _, _ in words) < 0.4 * len(words):
        return False
    return line.widest_gap < 2.2 * median(after[1] - before[2] for before, after in pairwise(words))


def _without_justified_gaps(line: Line, parts: list[Line]) -> list[Line]:
    """Justified text in a cell has wide gaps too, but they are equal and fall in the middle of a sentence."""
    gaps = [0.0, *(after.left - before.right for before, after in pairwise(parts)), 0.0]
    texts = [parts[0]]
    for at, part in enumerate(parts[1:], 1):
        is_even = min(abs(gaps[at] - gaps[at - 1]), abs(gaps[at] - gaps[at + 1])) < _EVEN_GAP_EMS * line.size
        if is_even and part.text[0].islower() and not is_number(texts[-1].words[-1][0]):
            texts[-1] = line.with_words([*texts[-1].words, *part.words])
        else:
            texts.append(part)
    # A few words that are evenly spaced from end to end may as well be a row.
    return texts if len(texts) > 1 else parts


def _step(above: _Level, below: _Level) -> float:
    return (above[0].baseline - below[0].baseline) / below[0].size


def _regions(levels: list[_Level]) -> Iterator[range]:
    """Each run of baselines through which a channel of white space runs."""
    start = floor = 0
    while start < len(levels):
        end = _region_end(levels, start) if len(levels[start]) > 1 else start + 1
        if end - start > 1:
            # The first row's wrapped cells may begin above the baseline that it shares with the others.
            first_drawn = min(line.order for line in levels[start])
            while start > floor and levels[start - 1][0].order > first_drawn and _is_close(levels, start - 1):
                start -= 1
            yield range(start, end)
            floor = end
        start = end


def _is_close(levels: list[_Level], at: int) -> bool:
    return _step(levels[at], levels[at + 1]) < _MAX_LEADING_EMS


def _region_end(levels: list[_Level], start: int) -> int:
    fullest = latest = levels[start]
    end, widest_step = start + 1, 0.0
    for at in range(start + 1, len(levels)):
        level, distance = levels[at], _step(levels[at - 1], levels[at])
        is_wide_step = at - start > 2 and distance > max(1.6 * widest_step, 2.0)
        is_apart = distance > _MAX_ROW_STEP_EMS or (is_wide_step and not _has_figures_under(level, latest))
        is_contents_entry = any(LEADER.search(text.text) for text in level) and len(level) < 3
        if is_apart or is_contents_entry or abs(level[0].size / latest[0].size - 1) > _SIZE_TOLERANCE:
            break
        channels = gaps_of(fullest)
        if distance < _MAX_LEADING_EMS and end == at and _wraps_a_cell(level, latest):
            end = at + 1
        elif len(level) > 1:
            if not any(a < d and c < b for a, b in gaps_of(level) for c, d in channels + gaps_of(latest)):
                break
            latest, fullest, end = level, max(level, fullest, key=len), at + 1
        elif any(level[0].left < a and b < level[0].right for a, b in channels) and not (
            at + 1 < len(levels) and _has_figures_under(levels[at + 1], fullest) and not CAPTION.match(level[0].text)
        ):
            break
        widest_step = max(widest_step, distance)
    return end


def _has_figures_under(level: _Level, row: _Level) -> bool:
    """Whether a table goes on with this row, in spite of a gap or a subheading before it."""
    if len(level) != len(row) or len(level) < 3 or not all(is_number(text.text) for text in level[1:]):
        return False
    are_years = all(YEAR.fullmatch(text.text) for text in level[1:])
    return not are_years and all(a.left < b.right and b.left < a.right for a, b in zip(level, row, strict=True))


def _wraps_a_cell(level: _Level, row: _Level) -> bool:
    """Whether these texts could be further lines of the cells in `row`."""
    if len(level) == 1 and level[0].order < row[-1].order:
        return True
    left = level[0].left
    if any(abs(left - text.left) < 1 for text in row[1:]):
        return len(level) == 1 or level[0].text[0].islower()
    if len(level) == 1 and level[0].text[0].islower() and len(row) > 2 and level[0].right < row[1].left:
        return all(is_number(text.text) for text in row[1:])
    crosses = any(left < start and end < level[0].right for start, end in gaps_of(row))
    return len(level) == 1 and left > row[0].right and not crosses


def _tables(
    levels: list[_Level], region: range, rules: list[Rule], spelling: Spelling, divisions: int = 0
) -> list[tuple[Table, range]]:
    """The tables in a region, which may hold several with little space between them."""
    whole = _table(levels, region, rules, spelling)
    if not whole:
        return []
    cut = _second_table_start(levels, region, is_certain=whole[0].is_certain)
    if cut is None or divisions == _MAX_DIVISIONS:
        return [whole]
    halves = (_trimmed(levels, half) for half in (range(region.start, cut), range(cut, region.stop)))
    parts = [_tables(levels, half, rules, spelling, divisions + 1) if half else [] for half in halves]
    # A part without headings of its own is the rest of the first, and its columns must not be counted afresh.
    return parts[0] + parts[1] if all(parts) and parts[1][0][0].has_headings else [whole]


def _second_table_start(levels: list[_Level], region: range, *, is_certain: bool) -> int | None:
    """The first row of bold headings after a plain line or a wide gap. With unclear columns, the gap alone will do."""
    steps = {at: _step(levels[at - 1], levels[at]) for at in region[1:]}
    wide = _TABLE_GAP_RATIO * median(steps.values())
    for at in region[2:]:
        level = levels[at]
        are_headings = len(level) > 1 and all(text.font.is_bold and not is_number(text.text) for text in level)
        if are_headings and (len(levels[at - 1]) == 1 or steps[at] > wide):
            return at
    widest = max(steps, key=steps.__getitem__)
    return widest if not is_certain and steps[widest] > wide else None


def _trimmed(levels: list[_Level], region: range) -> range:
    """The region without the plain lines at its ends."""
    rows = [at for at in region if len(levels[at]) > 1]
    return range(rows[0], rows[-1] + 1) if rows else range(0)


def _table(levels: list[_Level], region: range, rules: list[Rule], spelling: Spelling) -> tuple[Table, range] | None:
    """The table in a region with the baselines that it takes, if there is one."""
    borders = borders_of(levels[region.start : region.stop])
    printed = [in_columns(levels[at], borders) for at in region]
    while printed and _is_outside(printed[0], is_first=True):
        printed, region = printed[1:], region[1:]
    while printed and _is_outside(printed[-1], is_first=False):
        printed, region = printed[:-1], region[:-1]
    if sum(len(row) > 1 for row in printed) < 2:
        return None
    lines = [piece.line for row in printed for piece in row]
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    heights = [rule.at for rule in rules if min(rule.end, right) - max(rule.start, left) > 0.8 * (right - left)]
    rows = table_rows(printed, heights)
    if len(rows) < 2:
        return None
    rows = with_spanning_headings(rows, rules)
    rows[1:] = [[Piece(row[0].line, 0, row[0].last)] if is_subheading(row) else row for row in rows[1:]]
    is_ruled = ruled_off(rows, heights)
    table = build_table(rows, borders, spelling, is_underlined=is_ruled[0] and not all(is_ruled[1:3]))
    if not is_table(rows, is_ruled=any(is_ruled), has_headings=table.has_headings):
        return None
    body = [row for row in rows[1 + len(rows) - len(table.rows) :] if not is_subheading(row)]
    # A heading may be centred over a column that is not, but a single row has nothing else to line up with.
    if all(map(_has_clear_cells, body)) and (is_ruled[0] or _lines_up(body if len(rows) > 2 else rows)):
        return table, region
    looks_like_table = len(rows) > 2 and median(len({piece.first for piece in row}) for row in rows) > 2
    return (uncertain_table(rows, spelling), region) if looks_like_table else None


def _is_outside(row: Row, *, is_first: bool) -> bool:
    """A caption, a heading or a note may touch the table and lie across its columns. So may a frame's corners."""
    crosses = row[0].first < row[0].last and (len(row) == 1 or (is_first and row[0].first == 0))
    is_caption = len(row) == 2 and CAPTION.fullmatch(row[0].line.text.rstrip(":")) and row[1].line.text.endswith(".")
    return crosses or bool(is_caption) or not any(character.isalnum() for piece in row for character in piece.line.text)


def _lines_up(rows: list[Row]) -> bool:
    return all(is_aligned(cells, may_be_indented=not at) for at, cells in enumerate(by_column(rows)) if len(cells) > 1)


def _has_clear_cells(row: Row) -> bool:
    """No text crosses a border, and each cell is drawn from the top down. Two cells taken for one would not be."""
    orders = ([line.order for line in cell] for cell in by_column([row]))
    return all(piece.first == piece.last for piece in row) and all(order == sorted(order) for order in orders)
