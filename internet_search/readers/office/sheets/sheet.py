"""A sheet's cells, whichever format they came in, and the limit on how many are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from internet_search.readers.office.ledger import is_page_number

MAX_CELLS = 3_000_000
MAX_CHARS = 40_000_000
MAX_COLUMNS = 16_384
# The codes for a header's sections, fonts, colours and fields. Two ampersands stand for one.
_MARGIN_CODE = re.compile(r'&(?:(&)|"[^"]*"|K[\dA-F+-]{6}|\d+|[A-Z])')
TIME_LIMIT = "the time limit"

Position = tuple[int, int]


@dataclass
class Sheet:
    """Rows and columns count from 0. Empty cells and rows are not stored."""

    name: str
    is_hidden: bool = False
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    links: dict[Position, str] = field(default_factory=dict)
    comments: dict[Position, str] = field(default_factory=dict)
    # For a cell that is merged with those below it, the last row that it covers.
    merged_down_to: dict[Position, int] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # The lines of text in shapes and charts, and in the printed pages' headers and footers.
    drawings: list[str] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)
    has_check_boxes: bool = False

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(max(first, 0), min(last + 1, MAX_COLUMNS)))

    def add_chart(self, titles: list[str]) -> None:
        """Its values are left out, since they are those of cells."""
        if titles:
            self.drawings.append(f"Chart: {' / '.join(dict.fromkeys(titles))}")

    def add_margin(self, code: str) -> None:
        text = _MARGIN_CODE.sub(lambda found: found[1] or " ", code).strip()
        if not is_page_number(text):
            self.margins.append(text)


class Budget:
    """Counts the cells and characters of one workbook, and stops the reading at a limit or when time is out."""

    def __init__(self, out_of_time: Callable[[], bool]) -> None:
        # Why the reading stopped early, if it did.
        self.stopped_by = ""
        self._cells = self._chars = 0
        self._out_of_time = out_of_time

    def admits(self, row: dict[int, str]) -> bool:
        self._cells += len(row)
        self._chars += sum(map(len, row.values()))
        if self._cells > MAX_CELLS or self._chars > MAX_CHARS:
            self.stopped_by = f"the limit of {MAX_CELLS:,} cells or {MAX_CHARS:,} characters"
        elif self._out_of_time():
            self.stopped_by = TIME_LIMIT
        return not self.stopped_by
