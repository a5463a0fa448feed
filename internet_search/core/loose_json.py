"""Takes values from other people's JSON, where any of them may be missing or of the wrong type."""

import json
from typing import Any

from internet_search.core.text import encodable

JsonObject = dict[str, Any]


def parse_json(text: bytes | str) -> Any:
    """Returns `None` for anything that is not JSON."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def parse_json_object(text: bytes | str) -> JsonObject:
    value = parse_json(text)
    return value if isinstance(value, dict) else {}


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items_at(value: Any, *keys: str) -> list[Any]:
    entries = dig(value, *keys)
    return entries if isinstance(entries, list) else []


def number(parent: JsonObject, key: str) -> int:
    """Returns 0 for anything but a whole number."""
    value = parent.get(key)
    return value if isinstance(value, int) else 0


def string(parent: JsonObject, key: str) -> str:
    """A list of strings is joined, because notebooks store text as a list of lines."""
    return "".join(strings(parent, key))


def strings(parent: JsonObject, key: str) -> list[str]:
    return [encodable(value) for value in _as_list(parent.get(key)) if isinstance(value, str)]


def objects(parent: JsonObject, key: str) -> list[JsonObject]:
    return [value for value in _as_list(parent.get(key)) if isinstance(value, dict)]


def child(parent: JsonObject, key: str) -> JsonObject:
    return next(iter(objects(parent, key)), {})


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
