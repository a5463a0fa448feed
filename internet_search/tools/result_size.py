"""Keeps a tool's result within `MCP_MAX_RESULT_BYTES`.

First the pages' texts are shortened evenly. What is then still too long is a list of results or passages, which loses
its last items.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from internet_search.config.settings import PREFIX
from internet_search.core.compact_json import json_bytes
from internet_search.errors import ValidationError
from internet_search.models import PageContent
from internet_search.tools.definitions import Json, Tool

_LEFT_OUT = "The last {} were left out, to fit the limit on a result's size."
_SHORTENED = "The text was shortened to fit the limit on a result's size."
# For that warning and a `next_start_index` in each page, and for the keys around the pages.
_BYTES_ADDED_TO_A_PAGE = len(_SHORTENED) + 20
_BYTES_AROUND_THE_PAGES = 150
_MIN_CHARS = 100
# A query that has less room may choose other passages, with wider characters, so one round is not always enough.
_MAX_ROUNDS = 5


def shortened(
    max_bytes: int,
    pages: list[PageContent],
    cutters: list[Callable[[int], PageContent]],
    response_of: Callable[[list[PageContent]], object],
) -> list[PageContent]:
    """Each cutter takes its page's new `max_chars`. Cutting anew keeps `next_start_index` exact in every view."""
    pages = list(pages)
    for _ in range(_MAX_ROUNDS):
        if (excess := json_bytes(response_of(pages)) + _BYTES_AROUND_THE_PAGES - max_bytes) <= 0:
            break
        sizes = [json_bytes(page.text) for page in pages]
        share = _even_share(sizes, sum(sizes) - excess - len(pages) * _BYTES_ADDED_TO_A_PAGE)
        for index, page in enumerate(pages):
            if sizes[index] > share and len(page.text) > _MIN_CHARS:
                shorter = cutters[index](max(_MIN_CHARS, _chars_that_fit(page.text, share)))
                pages[index] = replace(shorter, warnings=[*shorter.warnings, _SHORTENED])
    return pages


def within_limit(response: Json, tool: Tool, max_bytes: int) -> Json:
    # A picture travels in a block of its own.
    while (size := json_bytes(tool.shape(response) | {"image": None})) > max_bytes:
        if len(response.get("results", ())) > 1:
            response = _without_last_result(response)
        elif sum(len(source["passages"]) for source in response.get("sources", ())) > 1:
            response = _without_last_passage(response)
        else:
            raise ValidationError(
                f"The result would have {size} bytes, but {PREFIX}MCP_MAX_RESULT_BYTES is {max_bytes}. Ask for less."
            )
    return response


def _even_share(sizes: Sequence[int], total: int) -> int:
    """The most that any one text may have. What short texts leave over goes to the long ones."""
    return bisect_right(range(max(total, 0) + 1), total, key=lambda share: sum(min(size, share) for size in sizes)) - 1


def _chars_that_fit(text: str, max_bytes: int) -> int:
    return bisect_right(range(len(text) + 1), max_bytes, key=lambda length: json_bytes(text[:length])) - 1


def _without_last_result(response: Json) -> Json:
    results = response["results"][:-1]
    return _warned(response, "results") | {"results": results, "count": len(results), "truncated": True}


def _without_last_passage(response: Json) -> Json:
    *sources, last = response["sources"]
    if passages := last["passages"][:-1]:
        sources.append(last | {"passages": passages})
    return _warned(response, "passages") | {"sources": sources}


def _warned(response: Json, items: str) -> Json:
    return response | {"warnings": list(dict.fromkeys([*response["warnings"], _LEFT_OUT.format(items)]))}
