"""Shortens pages' texts evenly, so that their responses together fit a number of bytes of JSON."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from internet_search.core.compact_json import json_bytes
from internet_search.models import PageContent

_WARNING = "The text was shortened to fit the limit on a result's size."
# For that warning and a `next_start_index` in each page, and for the keys around the pages.
_BYTES_ADDED_TO_A_PAGE = len(_WARNING) + 20
_BYTES_AROUND_THE_PAGES = 150
_MIN_CHARS = 100
# A query that has less room may choose other passages, with wider characters, so one round is not always enough.
_MAX_ROUNDS = 5


def shortened(
    pages: Sequence[PageContent], max_bytes: int, cut_again: Callable[[int, int], PageContent]
) -> list[PageContent]:
    """`cut_again` takes a page's index and a `max_chars`. Cutting anew keeps `next_start_index` exact in every view."""
    pages = list(pages)
    for _ in range(_MAX_ROUNDS):
        excess = json_bytes([page.to_dict() for page in pages]) + _BYTES_AROUND_THE_PAGES - max_bytes
        if excess <= 0:
            break
        sizes = [json_bytes(page.text) for page in pages]
        share = _even_share(sizes, sum(sizes) - excess - len(pages) * _BYTES_ADDED_TO_A_PAGE)
        for index, page in enumerate(pages):
            if sizes[index] > share and len(page.text) > _MIN_CHARS:
                shorter = cut_again(index, max(_MIN_CHARS, _chars_that_fit(page.text, share)))
                pages[index] = replace(shorter, warnings=[*shorter.warnings, _WARNING])
    return pages


def _even_share(sizes: Sequence[int], total: int) -> int:
    """The most that any one text may have. What short texts leave over goes to the long ones."""
    return bisect_right(range(max(total, 0) + 1), total, key=lambda share: sum(min(size, share) for size in sizes)) - 1


def _chars_that_fit(text: str, max_bytes: int) -> int:
    return bisect_right(range(len(text) + 1), max_bytes, key=lambda length: json_bytes(text[:length])) - 1
