"""A sheet's cells, whichever format they came in, and the limit on how many are read."""

from collections.abc import Callable
from dataclasses import dataclass, field

MAX_CELLS = 3_000_000
MAX_CHARS = 40_000_000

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
            self.stopped_by = "the time limit"
        return not self.stopped_by
