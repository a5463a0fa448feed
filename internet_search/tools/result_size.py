"""Keeps a tool's result within `MCP_MAX_RESULT_BYTES`.

The fetcher has shortened the pages' texts already (`fetch/shortening.py`). What can still be too long is a list of
results or passages, which loses its last items.
"""

from internet_search.config.settings import PREFIX
from internet_search.core.compact_json import json_bytes
from internet_search.errors import ValidationError
from internet_search.tools.definitions import Json, Tool

_WARNING = "The last {} were left out, to fit the limit on a result's size."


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


def _without_last_result(response: Json) -> Json:
    results = response["results"][:-1]
    return _warned(response, "results") | {"results": results, "count": len(results), "truncated": True}


def _without_last_passage(response: Json) -> Json:
    *sources, last = response["sources"]
    if passages := last["passages"][:-1]:
        sources.append(last | {"passages": passages})
    return _warned(response, "passages") | {"sources": sources}


def _warned(response: Json, items: str) -> Json:
    return response | {"warnings": list(dict.fromkeys([*response["warnings"], _WARNING.format(items)]))}
