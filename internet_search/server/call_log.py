"""What the log line of a tool call shows of its arguments and of its response."""

from collections.abc import Mapping

from internet_search.core.text import one_line
from internet_search.core.urls import redacted, without_credentials
from internet_search.tools.definitions import Json, Tool

_LOGGED_CHARS = 500
_LOGGED_ITEMS = 20


def logged_input(tool: Tool, given: Mapping[str, object]) -> Json:
    """An argument that the tool does not have may be a client's key, so only its name is logged."""
    known, names = {argument.name for argument in tool.arguments}, list(given)[:_LOGGED_ITEMS]
    return {one_line(name, 80): _logged(name, given[name]) if name in known else "***" for name in names}


def _logged(name: str, value: object) -> object:
    if isinstance(value, list):
        return [_logged(name, "[...]" if isinstance(item, list) else item) for item in value[:_LOGGED_ITEMS]]
    if isinstance(value, str):
        text = value[: 4 * _LOGGED_CHARS]
        return redacted(without_credentials(text) if name in ("url", "urls", "site") else text)[:_LOGGED_CHARS]
    return "{...}" if isinstance(value, dict) else value


def logged_output(response: Json) -> Json:
    is_page = "text" in response and not response["error"]
    items = [response] if is_page else response.get("results") or response.get("pages") or response.get("sources", [])
    return {
        "provider": response.get("provider"),
        "result_count": len(items),
        "top_url": (items[0].get("final_url") or items[0]["url"])[:_LOGGED_CHARS] if items else None,
        "cached": response.get("cached", bool(items) and all(item.get("cached") for item in items)),
        "error_type": response.get("error_type"),
    }
