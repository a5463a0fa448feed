"""Takes values from the JSON of feeds and notebooks, where any of them may be missing or of the wrong type."""

import json
from typing import Any

from internet_search.core.text import encodable

JsonObject = dict[str, Any]


def parse_json_object(text: str) -> JsonObject:
    """Returns an empty object for text that is no JSON object."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def string(parent: JsonObject, key: str) -> str:
    """A list of strings is joined, because notebooks store text as a list of lines."""
    return encodable("".join(value for value in _as_list(parent.get(key)) if isinstance(value, str)))


def objects(parent: JsonObject, key: str) -> list[JsonObject]:
    return [value for value in _as_list(parent.get(key)) if isinstance(value, dict)]


def child(parent: JsonObject, key: str) -> JsonObject:
    return next(iter(objects(parent, key)), {})


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
