"""A document's sections, and the line above a passage or a match that says which one it is in."""

from bisect import bisect_right
from collections.abc import Sequence

from internet_search.core.document import Heading
from internet_search.core.text import one_line

SEPARATOR = "\n\n"

_MAX_PATH_CHARS = 100
_MIN_PATH_CHARS = 15
_MAX_PATH_SHARE = 0.1


class SectionTree:
    """The tree of a document's headings. Sections are numbered from 1; section 0 is the text before any heading."""

    def __init__(self, headings: Sequence[Heading]) -> None:
        self.titles = ["", *(heading.title for heading in headings)]
        self.starts = [0, *(heading.start for heading in headings)]
        self.parents = [0]
        levels = [0, *(heading.level for heading in headings)]
        for number, heading in enumerate(headings, 1):
            parent = number - 1
            while parent and levels[parent] >= heading.level:
                parent = self.parents[parent]
            self.parents.append(parent)
        self._has_one_root = self.parents.count(0) == 2

    def start_of(self, position: int) -> int:
        return self.starts[self.number_at(position)]

    def path_at(self, position: int) -> str:
        """The titles of the sections around `position`, as in "Help > Refunds"."""
        return self._path(self.number_at(position), _MAX_PATH_CHARS)

    def label(self, start: int, max_chars: int) -> str:
        """The first line of an entry that begins at `start`, in a reply of at most `max_chars` characters."""
        room = max(_MIN_PATH_CHARS, min(int(max_chars * _MAX_PATH_SHARE), _MAX_PATH_CHARS))
        path = self._path(self.number_at(start), room)
        return f"[{path} | start_index={start}]\n" if path else f"[start_index={start}]\n"

    def number_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def _path(self, section: int, room: int) -> str:
        """The section's title, after as many of those above it as fit."""
        path = one_line(self.titles[section], room)
        # A heading over the whole page tells no two places apart.
        while (section := self.parents[section]) > int(self._has_one_root):
            longer = f"{self.titles[section]} > {path}"
            if len(longer) > room:
                break
            path = longer
        return path
